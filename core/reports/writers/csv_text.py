"""A table as CSV that is safe to open in a spreadsheet."""

import codecs
import io

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ...data.grid import matches

_FORMULA = r"[\s\p{Z}\p{Cc}]*[=+\-@＝＋－＠]|[\t\r]"
_NUMBER = r"-|[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?%?"  # as it may be typed, or a dash for none


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs, and without the index. Numbers keep all their digits."""
    columns = [column if column.dtype.kind in "fiub" else _inert(column) for _, column in table.items()]
    arrays = [pa.array(column, from_pandas=True) for column in columns]
    out = io.BytesIO()
    out.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table(arrays, names=_inert(pd.Series(list(map(str, table.columns)))).tolist()), out)
    return out.getvalue()


def _inert(column: pd.Series) -> pd.Series:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    text = column.astype("str")
    cells = pa.array(text.fillna(""))  # pandas would match these patterns a cell at a time
    runs = matches(cells, f"(?:{_FORMULA})(?s:.*)").copy()
    runs[runs] = ~matches(cells.filter(runs), _NUMBER)
    return text.mask(runs, "'" + text) if runs.any() else text
