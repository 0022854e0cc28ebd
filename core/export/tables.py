"""Tables as Excel, CSV and LaTeX. The first two keep every digit; LaTeX has the numbers as they are shown."""

import io
import math
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd

from ..errors import HatmatrixError
from ..views.blocks import Table
from .csv_text import csv_bytes
from .table_text import flat, grid, narrowed

EXCEL_CELLS = 1_000_000  # more would take over ten seconds to write
_LINE = 110  # characters of small type across a page
_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "\xa0": "~",
    "–": "{--}",
    "-": "{-}",
    # A row must not start with these, or the \\ before it would take them as its own.
    "[": "{[}",
    "*": "{*}",
}
_MATHS = {"<": "<", ">": ">", "|": "|", "−": "-", "²": "^2", "≤": r"\le", "≥": r"\ge", "×": r"\times", "±": r"\pm"}
_MATHS |= {"∞": r"\infty", "χ": r"\chi", "Δ": r"\Delta", "√": r"\surd"}
_LATEX |= {sign: f"\\({code}\\)" for sign, code in _MATHS.items()}


def csv(table: Table) -> bytes:
    return csv_bytes(flat(table))


def latex(tables: Sequence[Table]) -> bytes:
    head = "% These tables need \\usepackage{booktabs, longtable} and \\usepackage[T1]{fontenc}.\n"
    return "\n".join([head, *(_latex(piece) for table in tables for piece in narrowed(table, _LINE))]).encode(
        errors="replace"
    )


def _latex(table: Table) -> str:
    text = grid(table)
    # Columns of prose share what the others leave of a line.
    prose = [not right and width > 32 for right, width in zip(text.numeric, text.wanted, strict=True)]
    taken = sum(width for width, wraps in zip(text.wanted, prose, strict=True) if not wraps)
    wrapped = f"p{{{max(0.2, (1 - taken / (0.9 * _LINE)) / (sum(prose) or 1) - 0.04):.2f}\\linewidth}}"
    layout = "".join(wrapped if wraps else "lr"[right] for wraps, right in zip(prose, text.numeric, strict=True))
    long = sum(text.wanted) > 0.9 * _LINE
    names = zip(text.rows[0], text.numeric, strict=True)
    heading = " & ".join(_stacked(name) if long and right else _escaped(name) for name, right in names) + r" \\"
    body = [" & ".join(map(_escaped, row)) + r" \\" for row in text.rows[1:]]
    caption = _escaped(re.sub(r"^Table \d+\. ?", "", table.title))  # LaTeX numbers them itself
    start = [f"\\begin{{longtable}}{{{layout}}}", f"\\caption{{{caption}}} \\\\", r"\toprule", heading, r"\midrule"]
    small = r"{\footnotesize\setlength{\tabcolsep}{4pt}"
    again = [r"\endfirsthead", r"\toprule", heading, r"\midrule", r"\endhead"]
    return "\n".join([small, *start, *again, *body, r"\bottomrule", r"\end{longtable}}", ""])


def _stacked(heading: str) -> str:
    return r"\shortstack{" + r" \\ ".join(map(_escaped, heading.split(" "))) + "}"


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(each, each if each.isprintable() else " ") for each in text)


def excel(tables: Sequence[Table]) -> bytes:
    """A sheet for each table, under its title."""
    return _workbook([(table.title, flat(table)) for table in tables])


def excel_data(frame: pd.DataFrame) -> bytes:
    if frame.size > EXCEL_CELLS:
        raise HatmatrixError(f"The data has over {EXCEL_CELLS:,} cells, too many to write as Excel. Take the CSV file.")
    return _workbook([("", frame)])


def _workbook(sheets: Sequence[tuple[str, pd.DataFrame]]) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
        bold, ruled = book.add_format({"bold": True}), book.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        for title, frame in sheets:
            # Excel allows 31 characters and few signs. The table's number keeps the names distinct.
            sheet = book.add_worksheet(" ".join(re.findall(r"\w+", title))[:31].strip() or "Data")
            top = 2 * bool(title)
            sheet.write_string(0, 0, title, bold)
            for place, (name, column) in enumerate(frame.items()):
                _write(sheet, top, place, name.strip("\u200a"), ruled)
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
        sheet.write_string(row, place, text + " " * (text.startswith("<r>") and text.endswith("</r>")), style)
