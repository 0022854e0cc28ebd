"""Tables as Excel and CSV, with every digit."""

import io
import math
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd

from ...display.blocks import Table
from ...errors import HatmatrixError
from ...text import tr
from .csv_text import csv_bytes
from .table_text import flat

EXCEL_CELLS = 1_000_000  # more would take over ten seconds to write
_DATES = "yyyy-mm-dd hh:mm:ss"  # not translated


def csv(table: Table) -> bytes:
    return csv_bytes(flat(table))


def excel(tables: Sequence[Table]) -> bytes:
    """A sheet for each table, under its title."""
    return _workbook([(table.title, flat(table)) for table in tables])


def excel_data(frame: pd.DataFrame) -> bytes:
    if frame.size > EXCEL_CELLS:
        raise HatmatrixError(tr("The data is too large to write as Excel. Take the CSV file."))
    return _workbook([("", frame)])


def _workbook(sheets: Sequence[tuple[str, pd.DataFrame]]) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": _DATES}) as book:
        bold, ruled = book.add_format({"bold": True}), book.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        for title, frame in sheets:
            # Excel allows 31 characters and few signs. The table's number keeps the names distinct.
            sheet = book.add_worksheet(" ".join(re.findall(r"\w+", title))[:31].strip() or tr("Data"))
            top = 2 * bool(title)
            sheet.write_string(0, 0, title, bold)
            for place, (name, column) in enumerate(frame.items()):
                _write(sheet, top, place, name, ruled)
                for row, value in enumerate(column.tolist(), top + 1):
                    _write(sheet, row, place, value)
                longest = max((len(str(value)) for value in column.head(100)), default=0)
                sheet.set_column(place, place, 13 if column.dtype.kind in "fiu" else min(60, max(13, longest + 2)))
            sheet.freeze_panes(top + 1, 1)
    return out.getvalue()


def _write(sheet: Any, row: int, place: int, value: Any, style: Any = None) -> None:
    """Never `sheet.write`, which takes text such as "{=1+1}" for a formula."""
    if pd.isna(value):
        return
    if isinstance(value, int | float) and math.isfinite(value):
        sheet.write_number(row, place, value, style)
    elif isinstance(value, datetime) and value.year > 1900 and value.tzinfo is None:
        sheet.write_datetime(row, place, value)
    else:
        text = str(value)
        # XlsxWriter would pass text within <r> tags through as markup.
        sheet.write_string(row, place, f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text, style)
