"""SPSS, Stata and SAS files."""

import re
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from ... import limits
from ..options import ReadOptions
from ..size import check_size
from .declared import SECONDS_A_DAY, Variable, datetimes

READERS = {".zsav": "sav", ".xpt": "xport"}  # the others go by their suffix

# A date or a time is a number with a display format. The library knows only the usual formats, and wraps
# durations at 24 hours. These are (formats, what the number counts, from when); a duration has no origin.
SPSS = (
    (r"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)[\d.]*", "s", "1582-10-14"),
    (r"[DM]?TIME[\d.]*", "s", None),
)
STATA = (
    (r"%-?t[cC]([Hh]{1,2}|MM|mm|SS|ss|\.s+|[aApP]\.?[mM]\.?|[:._])+", "ms", None),
    (r"%-?t[cC].*", "ms", "1960"),
    (r"%-?t?d.*", "D", "1960"),
    (r"%-?tw.*", "W", "1960"),
    (r"%-?tm.*", "M", "1960"),
    (r"%-?tq.*", "3M", "1960"),
    (r"%-?th.*", "6M", "1960"),
)
SAS = (
    (r"(DATETIME|DATEAMPM|MDYAMPM|DT[A-Z]+|NLDATM[A-Z]*|EURDFDT|(E|B|IS)8601(D[NTXZ]|LX))[\d.]*", "s", "1960"),
    (r"(TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|NLTIM[A-Z]+|(E|B|IS)8601(T[MXZ]|LZ))[\d.]*", "s", None),
    (
        r"(DATE|DAY|DOWNAME|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|YYMON|MONYY|MONNAME|MONTH|QTRR?|YEAR|"
        r"JULDAY|JULIAN|WEEK(DAT[EX]|DAY|[UVW])|WORDDAT[EX]|NLDATE[A-Z]*|EURDF[A-Z]+|(E|B|IS)8601DA)[\d.]*",
        "D",
        "1960",
    ),
)
FORMATS = {"sav": SPSS, "por": SPSS, "dta": STATA, "sas7bdat": SAS, "xport": SAS}
SECONDS = {"ms": 1e-3, "s": 1, "D": SECONDS_A_DAY}
MONTHS = {"M": 1, "3M": 3, "6M": 6}


def read_statistical(content: bytes, suffix: str, options: ReadOptions) -> list[Variable]:
    kind = READERS.get(suffix, suffix[1:])
    if kind == "xport" and len(content) % 80:  # it states no count of rows, but is made of whole records
        raise ValueError("the file is cut short")
    reader = getattr(pyreadstat, f"read_{kind}")
    settings: dict[str, Any] = {"encoding": options.encoding} if options.encoding and kind != "por" else {}
    if kind == "sav":
        settings["user_missing"] = True  # left to `declared`, which tells the user
    _, meta = reader(BytesIO(content), metadataonly=True, **settings)
    check_size(meta.number_rows or 0, meta.number_columns)
    if not meta.number_rows:  # some files do not say
        settings["row_limit"] = limits.TABLE_CELLS // max(meta.number_columns, 1) + 1
    # The filters and levels of a format 1 project name the values as the library converts them.
    table, meta = reader(BytesIO(content), disable_datetime_conversion=options.rules > 1, **settings)
    formats = meta.original_variable_types if options.rules > 1 else {}
    return [
        Variable(
            name,
            table[name],
            meta.column_names_to_labels.get(name) or "",
            meta.variable_value_labels.get(name, {}),
            tuple((span["lo"], span["hi"]) for span in meta.missing_ranges.get(name, ())),
            _clock(kind, formats.get(name) or ""),
        )
        for name in table
    ]


def _clock(kind: str, shown: str) -> Any:
    """The function that turns a column's numbers into dates or days, if its format is one of time."""
    for pattern, unit, origin in FORMATS[kind]:
        if re.fullmatch(pattern, shown if kind == "dta" else shown.upper()):
            return lambda counts: _times(counts, unit, origin)
    return None


def _times(counts: pd.Series, unit: str, origin: str | None) -> pd.Series:
    if origin is None:
        return counts * SECONDS[unit] / SECONDS_A_DAY
    if unit in SECONDS:
        return datetimes(counts * SECONDS[unit], origin)
    # Stata's year has 52 weeks, of which the last is longer.
    months, days = (counts // 52 * 12, counts % 52 * 7) if unit == "W" else (counts * MONTHS[unit], counts * 0)
    start = np.datetime64(origin, "M")
    firsts = (start + months.clip(-1e6, 1e6).to_numpy().astype("m8[M]")).astype("M8[D]")
    return datetimes(((firsts - start) / np.timedelta64(1, "D") + days) * SECONDS_A_DAY, origin)
