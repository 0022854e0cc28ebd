"""Variables cut into classes, and two of them crossed."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd

from ...columns import Array, as_numbers, kind, level_codes, level_name
from ...errors import HatmatrixError
from ...text import numbers, tr, trn

MOST_LEVELS = 30


def round_breaks(low: float, high: float, about: int) -> Array:
    """Multiples of 1, 2 or 5 times a power of ten, from at or below `low` to above `high`."""
    wanted = max((high - low) / about, 1e-12 * max(abs(low), abs(high))) or 1.0
    power = math.floor(math.log10(wanted))
    step = min((1, 2, 5, 10), key=lambda each: abs(math.log(each * 10.0**power / wanted)))
    first, last = (math.floor(end / (step * 10.0**power)) for end in (low, high))
    # Read from text, so that a break at 0.3 is the same number as a 0.3 in the data.
    breaks = np.array([float(f"{k * step}e{power}") for k in range(first - 1, last + 3)])
    return breaks[np.searchsorted(breaks, low, "right") - 1 : np.searchsorted(breaks, high, "right") + 1]


def day(days: float) -> str:
    """Days since 1970 as a date, with the time if it has one."""
    return level_name(pd.Timestamp(round(days * 86400), unit="s"))


def classify(column: pd.Series, about: int) -> tuple[Array, list[str]]:
    """A class for each row (-1 for a gap or an infinity), and their names. A class holds its lower bound."""
    if kind(column) == "category":
        return _commonest(*level_codes(column))
    values = np.asarray(as_numbers(column), dtype=float)
    finite = np.isfinite(values)
    present = values[finite]
    name = day if kind(column) == "date" else lambda value: numbers.fixed(value, ".14g")
    if len(np.unique(present[:1000])) <= about and len(breaks := np.unique(present)) <= about:
        names = list(map(name, breaks))
    else:
        breaks = round_breaks(present.min(), present.max(), about)
        names = [tr("{low} to < {high}", low=name(low), high=name(high)) for low, high in pairwise(breaks)]
    return np.where(finite, np.searchsorted(breaks, values, "right") - 1, -1), names


def _commonest(codes: Array, levels: list[str]) -> tuple[Array, list[str]]:
    """The levels that occur, with the rarest as one class if there are too many."""
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    kept = np.flatnonzero(counts)
    rest = []
    if len(kept) > MOST_LEVELS:
        rest = [trn("({n} other)", "({n} others)", len(kept) - MOST_LEVELS + 1)]
        kept = np.sort(np.argsort(-counts, kind="stable")[: MOST_LEVELS - 1])
    lookup = np.append(np.full(len(levels), len(kept)), -1)
    lookup[kept] = range(len(kept))
    return lookup[codes], [levels[code] for code in kept] + rest


def cross_tabulate(down: pd.Series, across: pd.Series, about: int) -> pd.DataFrame:
    """The number of rows in each pair of classes."""
    (first, rows), (second, columns) = classify(down, about), classify(across, about)
    both = (first >= 0) & (second >= 0)
    if not both.any():
        raise HatmatrixError(
            tr(
                "No row has a value for both {first} and {second}. Choose another pair.",
                first=str(down.name),
                second=str(across.name),
            )
        )
    counts = np.bincount(first[both] * len(columns) + second[both], minlength=len(rows) * len(columns))
    return pd.DataFrame(counts.reshape(len(rows), -1), rows, columns)
