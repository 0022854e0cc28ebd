"""SPSS, Stata and SAS files."""

from io import BytesIO
from typing import Any

import pyreadstat

from .. import limits
from .options import ReadOptions
from .size import check_size
from .stored import Variable

READERS = {".zsav": "sav", ".xpt": "xport"}  # the others go by their suffix


def read_statistical(content: bytes, suffix: str, options: ReadOptions) -> list[Variable]:
    kind = READERS.get(suffix, suffix[1:])
    if kind == "xport" and len(content) % 80:  # it states no count of rows, but is made of whole records
        raise ValueError("the file is cut short")
    reader = getattr(pyreadstat, f"read_{kind}")
    settings: dict[str, Any] = {"encoding": options.encoding} if options.encoding and kind != "por" else {}
    if kind == "sav":
        settings["user_missing"] = True  # left to `stored`, which tells the user
    _, meta = reader(BytesIO(content), metadataonly=True, **settings)
    check_size(meta.number_rows or 0, meta.number_columns)
    if not meta.number_rows:  # some files do not say
        settings["row_limit"] = limits.TABLE_CELLS // max(meta.number_columns, 1) + 1
    table, meta = reader(BytesIO(content), **settings)
    return [
        Variable(
            name,
            table[name],
            meta.column_names_to_labels.get(name) or "",
            meta.variable_value_labels.get(name, {}),
            tuple((span["lo"], span["hi"]) for span in meta.missing_ranges.get(name, ())),
        )
        for name in table
    ]
