"""R's rds and rda files.

The parsed objects are read here, since the library's own conversion drops labels, dates and repeated names.
"""

import gzip
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import CharFlags, RData, RObject, RObjectType

from ...errors import HatmatrixError, unknown
from ...text import later, tr
from ..options import ENCODINGS, AmbiguityError, Choice, ReadOptions
from ..quoting import quote, quoted
from ..size import check_size
from .declared import SECONDS_A_DAY, Variable, datetimes
from .robjects import NUMERIC, pairs, parse, written

ATTRIBUTES = {"class", "names", "row.names", "levels", "label", "labels", "na_values", "na_range", "units", "tzone"}
UNITS_A_DAY = {"secs": SECONDS_A_DAY, "mins": 1440, "hours": 24, "days": 1, "weeks": 1 / 7}


def read_r(content: bytes, options: ReadOptions, choices: list[Choice]) -> list[Variable]:
    parsed, _, frame = _frame(content, options, choices)
    encoding = options.encoding or parsed.extra.encoding or "utf-8"
    try:
        return _variables(frame, encoding, options, choices)
    except (UnicodeError, LookupError):
        cause = later("The file is not {encoding} text.", encoding=encoding)
        raise AmbiguityError(cause, later("Choose its encoding."), "encoding", ENCODINGS) from None


def frame_alone(content: bytes, options: ReadOptions) -> bytes:
    """A packed file of only the data frame that is read."""
    return gzip.compress(written(*_frame(content, options, []), ATTRIBUTES), 3)


def _frame(content: bytes, options: ReadOptions, choices: list[Choice]) -> tuple[RData, str, RObject]:
    parsed, objects = parse(content, options.rules)
    frames = {name: each for name, each in objects.items() if "data.frame" in _attribute(each, "class", "latin-1")}
    if not frames:
        raise HatmatrixError(tr("The file holds no data frame. In R, save as.data.frame() of the data."))
    if options.sheet is not None and options.sheet not in frames:
        raise unknown(tr('There is no data frame "{name}".', name=options.sheet), options.sheet, frames)
    name = options.sheet or next(iter(frames))
    if len(frames) > 1:
        sentence = later("The data frame {name} is read, of {total}.", name=quote(name), total=len(frames))
        choices.append(Choice(sentence, "sheet", name, tuple(frames)))
    return parsed, name, frames[name]


def _attribute(vector: RObject, name: str, encoding: str) -> Any:
    found = pairs(vector.attributes).get(name)
    return [] if found is None else _plain(found, encoding)


def _plain(vector: RObject, encoding: str) -> Any:
    if vector.info.type in NUMERIC:
        numbers: Any = np.ma.filled(np.ma.asarray(vector.value, dtype=float), np.nan)
        if "integer64" in _attribute(vector, "class", encoding):  # the bits of an integer, kept in a double
            whole = numbers.view(np.int64)
            return np.where(whole == np.iinfo(np.int64).min, np.nan, whole)
        return np.where(np.isnan(numbers), np.nan, numbers)  # R's NA is a NaN that signals
    return [_string(each, encoding) for each in vector.value] if vector.info.type == RObjectType.STR else []


def _string(char: RObject, encoding: str) -> str | None:
    flags = char.info.gp
    declared = "utf-8" if flags & CharFlags.UTF8 else "cp1252" if flags & CharFlags.LATIN1 else encoding
    return None if char.value is None else str(char.value.decode(declared))


def _variables(frame: RObject, encoding: str, options: ReadOptions, choices: list[Choice]) -> list[Variable]:
    rows = _attribute(frame, "row.names", encoding)
    is_named = isinstance(rows, list)
    count = abs(int(rows[1])) if not is_named and len(rows) == 2 and np.isnan(rows[0]) else len(rows)
    check_size(count, len(frame.value))
    variables, skipped = [], []
    if is_named and not all(row.isdigit() for row in rows):
        variables.append(Variable("row_name", pd.Series(rows, dtype="str")))
    for name, vector in zip(_attribute(frame, "names", encoding), frame.value, strict=True):
        values = _plain(vector, encoding)
        if len(values) == count:
            variable = _variable(name or "", vector, pd.Series(values), encoding)
            variables.append(_timed(variable, vector, encoding, choices) if options.rules > 1 else variable)
        else:
            skipped.append(name)
    if skipped:
        sentence = later("Columns that hold lists or matrices are left out: {columns}.", columns=quoted(skipped))
        choices.append(Choice(sentence, lossy=True))
    return variables


def _variable(name: str, vector: RObject, values: pd.Series, encoding: str) -> Variable:
    attributes = pairs(vector.attributes)
    classes, label, codes, single, span = (
        _attribute(vector, key, encoding) for key in ("class", "label", "labels", "na_values", "na_range")
    )
    if "factor" in classes:
        levels = [level or "" for level in _attribute(vector, "levels", encoding)]
        values = pd.Series(pd.Categorical.from_codes(values.fillna(0).astype(int) - 1, levels))
    elif "Date" in classes:  # not translated
        values = datetimes(values * SECONDS_A_DAY)
    elif "POSIXct" in classes:
        values = datetimes(values)
    elif vector.info.type == RObjectType.LGL:
        values = values.map({0: "FALSE", 1: "TRUE"})
    # The haven package keeps what SPSS and Stata declared.
    texts = _attribute(attributes["labels"], "names", encoding) if len(codes) else []
    missing = (*((code, code) for code in single), *([tuple(span)] if len(span) == 2 else []))
    return Variable(name, values, str(label[0]) if len(label) else "", dict(zip(codes, texts, strict=False)), missing)


def _timed(variable: Variable, vector: RObject, encoding: str, choices: list[Choice]) -> Variable:
    """With a duration in days, and a moment in its time zone."""
    classes, units, zone = (_attribute(vector, key, encoding) for key in ("class", "units", "tzone"))
    values = variable.values
    if "difftime" in classes or "ITime" in classes:
        return replace(variable, values=values / UNITS_A_DAY[units[0] if units else "secs"])
    if "POSIXct" not in classes or zone[:1] in (["UTC"], ["GMT"]):
        return variable
    if zone and zone[0]:
        with suppress(LookupError, ValueError, OverflowError):  # a zone that only its writer's system knows
            return replace(variable, values=values.dt.tz_localize("UTC").dt.tz_convert(zone[0]))
    # Midnights in a zone that is not named share one time in UTC, or two with summer time.
    days = (values + pd.Timedelta(hours=13)).dt.floor("D")
    offsets = ((days - values).dropna() / pd.Timedelta(hours=1)).unique()
    are_midnights = 0 < len(offsets) <= 2 and np.ptp(offsets) in (0, 1) and not (offsets % 0.25).any()
    if not (are_midnights and offsets.any() and days.nunique() == values.nunique()):
        return variable
    sentence = later(
        "{column} has one time of day and names no time zone. It is read as calendar days.", column=quote(variable.name)
    )
    choices.append(Choice(sentence, lossy=True))
    return replace(variable, values=days)
