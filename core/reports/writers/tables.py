"""Tables as Excel and CSV, with every digit."""

import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

import pandas as pd

from ...display.blocks import Statistic, Table
from ...display.italics import plain, runs
from ...display.table_numbers import Cell
from ...display.typesetting import Typeset, typeset
from ...errors import HatmatrixError
from ...text import numbers, tr
from .csv_text import csv_bytes

EXCEL_CELLS = 1_000_000  # more would take over ten seconds to write
_DATES = "yyyy-mm-dd hh:mm:ss"  # not translated


def csv(table: Table) -> bytes:
    """For programs: every row, under the names that a formula uses, with no style and no histograms."""
    frame, index = table.frame, table.frame.index
    frame = frame.loc[:, [not any(isinstance(value, tuple) for value in each) for _, each in frame.head(1).items()]]
    frame = frame.apply(lambda column: column.map(_in_full) if column.dtype == object else column)
    frame = frame.rename(columns=lambda column: plain(str(table.heading(column)))).reset_index(drop=True)
    frame.insert(0, str(index.name or ""), index.to_flat_index(), allow_duplicates=True)
    return csv_bytes(frame)


def _in_full(value: Any) -> Any:
    if not isinstance(value, Statistic):
        return value
    return value.value if value.upper is None else f"[{value.value}, {value.upper}]"


def excel(tables: Sequence[Table]) -> bytes:
    """A sheet for each table, under its title. A number keeps its digits, and shows those of the style."""
    out = io.BytesIO()
    with _workbook(out) as (book, looks):
        for table in tables:
            # With no level, the two ends of an interval stay numbers, in a column each.
            found = typeset(replace(table, level=0)).without_histograms()
            # Excel allows 31 characters and few signs. The table's number keeps the names distinct.
            name = " ".join(re.findall(r"\w+", f"{found.number} {found.title}"))[:31].strip()
            _sheet(book.add_worksheet(name or tr("Data")), found, looks)
    return out.getvalue()


def excel_data(frame: pd.DataFrame) -> bytes:
    if frame.size > EXCEL_CELLS:
        raise HatmatrixError(tr("The data is too large to write as Excel. Take the CSV file."))
    out = io.BytesIO()
    with _workbook(out) as (book, looks):
        sheet = book.add_worksheet(tr("Data"))
        for place, (name, column) in enumerate(frame.items()):
            _write(sheet, 0, place, name, looks(bold=True, bottom=1, text_wrap=True))
            for row, value in enumerate(column.tolist(), 1):
                _write(sheet, row, place, value)
            longest = max((len(str(value)) for value in column.head(100)), default=0)
            sheet.set_column(place, place, 13 if column.dtype.kind in "fiu" else min(60, max(13, longest + 2)))
        sheet.freeze_panes(1, 1)
    return out.getvalue()


@contextmanager
def _workbook(out: io.BytesIO) -> Iterator[tuple[Any, Callable[..., Any]]]:
    """A workbook, and a function that gives its format with these properties."""
    import xlsxwriter

    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": _DATES}) as book:
        yield book, cache(lambda **properties: book.add_format(properties))


def _sheet(sheet: Any, table: Typeset, looks: Callable[..., Any]) -> None:
    def text(row: int, place: int, words: str, **look: Any) -> None:
        parts = list(runs(words))
        if len(parts) > 1:
            fonts = (each for part, italic in parts for each in (looks(italic=italic), part))
            sheet.write_rich_string(row, place, *fonts, looks(**look))
        else:
            _write(sheet, row, place, plain(words), looks(italic=any(italic for _, italic in parts), **look))

    top, is_plain = 2 if table.caption else 0, table.style.kind == "plain"
    for row, (line, bold) in enumerate(table.caption):
        text(row, 0, line, bold=bold)
    shown = [k for k, row in enumerate(table.rows) if table.style.unfolded or not row.folded]
    for place, column in enumerate(table.columns):
        align = "left" if column.align == "left" else "right"
        text(top, place, str(column.heading), bold=is_plain, top=1, bottom=1, text_wrap=True, align=align)
        for k, (own, cell, (_, gap)) in enumerate(zip(table.rows, column.cells, column.gaps(), strict=True)):
            look = {"top": int(own.ruled), "bottom": int(k == shown[-1]), "align": align}
            if own.across and place == 1:
                text(top + 1 + k, place, own.across, **look | {"align": "left"})
            elif cell.point is not None:
                _write(sheet, top + 1 + k, place, cell.value, looks(num_format=_number_format(cell, gap), **look))
            else:
                text(top + 1 + k, place, cell.text, indent=int(own.indented and not place), **look)
        sheet.set_column(place, place, min(60, max(11, column.wanted + 1)))
    for row, own in enumerate(table.rows, top + 1):
        if own.folded:
            sheet.set_row(row, options={"level": 1, "hidden": not table.style.unfolded})
    sheet.outline_settings(symbols_below=False)
    if table.note:
        text(top + 1 + len(table.rows), 0, table.note)
    sheet.hide_gridlines(0 if is_plain else 2)
    sheet.freeze_panes(top + 1, 1)


def _number_format(cell: Cell, gap: float) -> str:
    """The Excel format that shows a number as its cell does."""
    head, tail = cell.text[: cell.point], cell.text[cell.point :]
    decimals = re.match(rf"(?:{re.escape(numbers.decimal_mark())}(\d+))?(e.\d+)?", tail)
    assert decimals
    whole = "#,##0" if re.search(r"\d\D\d", head) else "0" if head[-1:].isdigit() else ""
    digits = whole + ("." + "0" * len(decimals[1]) if decimals[1] else "") + ("E+00" if decimals[2] else "")
    suffix = "".join(each if each == "%" else f"\\{each}" for each in tail[decimals.end() :]) + "_0" * round(gap)
    if "<" in head:
        return f'[<0.001]"{cell.text}";0.000'
    opening = "\\(" if head.startswith("(") else ""
    return f"{opening}{digits or '0'}{suffix}"


def _write(sheet: Any, row: int, place: int, value: Any, style: Any = None) -> None:
    """Never `sheet.write`, which takes text such as "{=1+1}" for a formula."""
    if pd.isna(value):
        return
    if isinstance(value, str) and not value:
        sheet.write_blank(row, place, None, style)
    elif isinstance(value, int | float) and math.isfinite(value):
        sheet.write_number(row, place, value, style)
    elif isinstance(value, datetime) and value.year > 1900 and value.tzinfo is None:
        sheet.write_datetime(row, place, value)
    else:
        text = str(value)
        # XlsxWriter would pass text within <r> tags through as markup.
        sheet.write_string(row, place, f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text, style)
