"""Whether a table follows the same units through time, as firms by year."""

import re
from typing import NamedTuple

import pandas as pd

from .columns import as_numbers, kind
from .text import numbers

_HEAD, _MOST_COLUMNS, _LEAST_TIMES, _LEAST_FILLED = 2000, 50, 3, 0.5
# Months by year have a panel's shape, but make one series. Only the name tells them from firms.
_PART_OF_TIME = re.compile(
    r"(?i)(^|[\W_])(mo|mon|mth|month|q|qtr|quarter|half|season|period|week|weekday|day|hr|hour|time"
    r"|mese?|trimestre|se(tti)?mana|giorno|d[ií]a|h?ora|miesi[aą]c|k[wv]arta[lł]|tydzie[nń]|dzie[nń]|godzina"
    r"|mjesec|tjedan|dan|sat)($|[\W_\d])"
)


class Panel(NamedTuple):
    unit: str
    time: str


def panel_of(table: pd.DataFrame) -> Panel | None:
    """Years or dates, and a column that has each of its values at most once at a time, and at most of the times."""
    if not table.columns.is_unique:
        return None
    head = table.iloc[:_HEAD, :_MOST_COLUMNS]
    for time in (name for name, column in head.items() if _is_time(column)):
        for unit in (name for name, column in head.items() if name != time and _could_name_units(column)):
            pair = [unit, time]
            if not head[pair].dropna().duplicated().any() and _is_grid(table[pair].dropna()):
                return Panel(str(unit), str(time))
    return None


def _is_whole(column: pd.Series) -> bool:
    return kind(column) == "number" and not (as_numbers(column.dropna()) % 1).any()


def _is_time(column: pd.Series) -> bool:
    if kind(column) != "number":
        return kind(column) == "date"
    years = as_numbers(column.dropna())
    return len(years) > 0 and numbers.are_years([years.min(), years.max()]) and _is_whole(column)


def _could_name_units(column: pd.Series) -> bool:
    return (kind(column) == "category" or _is_whole(column)) and not _PART_OF_TIME.search(str(column.name))


def _is_grid(pairs: pd.DataFrame) -> bool:
    units, times = pairs.nunique()
    # At least three units are counted, since any series with a few repeated years fills half the grid of two.
    filled = times >= _LEAST_TIMES and len(pairs) > _LEAST_FILLED * max(units, 3) * times
    return filled and not pairs.duplicated().any()
