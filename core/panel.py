"""Whether a table follows the same units through time, as firms by year."""

import math
import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from .columns import Array, as_numbers, kind
from .text import numbers

LEAST_TIMES = 3
_HEAD, _MOST_COLUMNS = 2000, 50
_MOST_REPEATED = 0.05  # of the rows, as when a firm restates a year
_CHANCE = 0.001
# Months by year have a panel's shape, but make one series. Only the name tells them from firms.
_PART_OF_TIME = re.compile(
    r"(?i)(^|[\W_])(mo|mon|mth|month|q|qtr|quarter|half|season|period|week|weekday|day|hr|hour|time"
    r"|mese?|trimestre|se(tti)?mana|giorno|d[ií]a|h?ora|miesi[aą]c|k[wv]arta[lł]|tydzie[nń]|dzie[nń]|godzina"
    r"|mjesec|tjedan|dan|sat)($|[\W_\d])"
)
_NUMBERED_TIME = re.compile(
    r"(?i)(^|[\W_])(t|year|yr|wave|round|visit|session|trial|anno|ondata|a[nñ]o|ola|per[ií]odo|t(i)?empo"
    r"|rok|fala|okres|czas|godina|val|razdoblje|vrijeme)($|[\W_\d])"
)


class Panel(NamedTuple):
    unit: str
    time: str


def panel_of(table: pd.DataFrame, numbered: bool = False) -> Panel | None:
    """Years or dates, and a column whose values come once at a time, and mostly at one time after another.

    With `numbered`, times may also be 1, 2, 3 under a name of time. A factorial experiment can look just so.
    """
    if not table.columns.is_unique:
        return None
    head = table.iloc[:_HEAD, :_MOST_COLUMNS]
    dated = [name for name, column in head.items() if _is_time(column)]
    counted = [name for name, column in head.items() if numbered and name not in dated and _counts_time(column)]
    for time in dated + counted:
        times = [time] if time in dated else dated + counted  # a year is no unit for its numbered months
        for unit in (name for name, column in head.items() if name not in times and _could_name_units(column)):
            pair = [unit, time]
            if _seldom_repeat(head[pair].dropna()) and _follow_units(table[pair].dropna()):
                return Panel(str(unit), str(time))
    return None


def _is_whole(column: pd.Series) -> bool:
    if kind(column) != "number":
        return False
    values = as_numbers(column.dropna())
    return bool(np.isfinite(values).all() and not (values % 1).any())


def _is_time(column: pd.Series) -> bool:
    if kind(column) != "number":
        return kind(column) == "date"
    years = as_numbers(column.dropna())
    return len(years) > 0 and numbers.are_years([years.min(), years.max()]) and _is_whole(column)


def _counts_time(column: pd.Series) -> bool:
    return any(each.search(str(column.name)) for each in (_NUMBERED_TIME, _PART_OF_TIME)) and _is_whole(column)


def _could_name_units(column: pd.Series) -> bool:
    return (kind(column) == "category" or _is_whole(column)) and not _PART_OF_TIME.search(str(column.name))


def _seldom_repeat(pairs: pd.DataFrame) -> bool:
    return bool(pairs.duplicated().sum() <= _MOST_REPEATED * len(pairs))


def _follow_units(pairs: pd.DataFrame) -> bool:
    """Whether units fill half of the grid, or else come and go, at most of the times from their first to their last."""
    (unit, units), (time, times) = pd.factorize(pairs.iloc[:, 0]), pd.factorize(pairs.iloc[:, 1], sort=True)
    # Any series with a few repeated years would pass for a panel of two units.
    if len(times) < LEAST_TIMES or len(pairs) <= 1.5 * max(len(times), len(units)) or not _seldom_repeat(pairs):
        return False
    repeats = _alike(unit * len(times) + time)
    if not repeats and len(pairs) > max(len(units), 3) * len(times) / 2:
        return True
    # In few rows, a measure such as age seldom repeats within a year either. Units do so far less than by chance.
    by_chance = _alike(unit) * _alike(time) / math.comb(len(pairs), 2)
    spans = pd.Series(time).groupby(unit).agg(["min", "max"])
    recur = len(pairs) - len(units) > (spans["max"] - spans["min"]).sum() / 2
    return bool(recur and special.pdtr(repeats, by_chance) < _CHANCE)


def _alike(codes: Array) -> float:
    """The number of pairs of rows with the same code."""
    counts = np.unique(codes, return_counts=True)[1]
    return float(counts @ (counts - 1)) / 2
