"""A table before any model: its variables one at a time, and their covariances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...columns import Array, as_numbers, level_codes

_BARS, _CHUNK_ROWS = 16, 8192


@dataclass(frozen=True)
class Distribution:
    """The finite values of a numeric column. Quartiles are R's default, and the SD divides by n - 1."""

    mean: float
    sd: float
    quartiles: tuple[float, ...]  # from the minimum to the maximum
    distinct: int
    histogram: tuple[int, ...]
    infinite: int

    @property
    def iqr(self) -> float:
        return self.quartiles[3] - self.quartiles[1]

    @property
    def cv(self) -> float:
        """SD / mean, which means nothing unless all values lie on one side of zero."""
        one_sided = self.quartiles[0] >= 0 or self.quartiles[-1] <= 0
        return self.sd / abs(self.mean) if self.mean and one_sided else np.nan


def distribution(column: pd.Series) -> Distribution:
    values = np.sort(np.asarray(as_numbers(column), dtype=float))  # NaN goes last
    start = np.searchsorted(values, -np.inf, side="right")
    stop, known = np.searchsorted(values, [np.inf, np.nan])
    values, n, infinite = values[start:stop], int(stop - start), int(start + known - stop)
    if not n:
        return Distribution(np.nan, np.nan, (np.nan,) * 5, 0, (), infinite)
    places = np.linspace(0, n - 1, 5)
    below, above = values[np.floor(places).astype(int)], values[np.ceil(places).astype(int)]
    quartiles = tuple((below + (above - below) * (places % 1)).tolist())
    distinct = 1 + int(np.count_nonzero(values[1:] != values[:-1]))
    if distinct == 1:
        return Distribution(quartiles[0], 0.0 if n > 1 else np.nan, quartiles, 1, (n,), infinite)
    mean, bars = float(values.mean()), histogram(values)
    values -= mean
    return Distribution(mean, float(np.sqrt(values @ values / (n - 1))), quartiles, distinct, bars, infinite)


def histogram(ordered: Array) -> tuple[int, ...]:
    """Counts in classes of one width. Whole numbers get a whole width, or the bars would look like a comb."""
    low, high = ordered[0], ordered[-1]
    bars = min(_BARS, 2 + int(np.sqrt(len(ordered))))
    edges = np.linspace(low, high, bars + 1)[:-1]
    if high - low < 20 * _BARS and low == np.rint(low) and (ordered == np.rint(ordered)).all():
        edges = low + np.arange(0, high - low + 1, np.ceil((high - low + 1) / bars))
    return tuple(np.diff(np.searchsorted(ordered, edges), append=len(ordered)).tolist())


def level_counts(column: pd.Series) -> pd.Series:
    """The number of rows at each level that has any, in the levels' order."""
    codes, levels = level_codes(column)
    counts = pd.Series(np.bincount(codes[codes >= 0], minlength=len(levels)), levels)
    return counts[counts > 0]


def duplicate_rows(table: pd.DataFrame) -> int:
    """Rows that repeat an earlier one. Most rows differ in their first columns, and need no further look."""
    rows, width = np.arange(len(table)), 1
    while width < table.shape[1]:
        rows = rows[table.iloc[:, :width].iloc[rows].duplicated(keep=False).to_numpy()]
        width *= 4
    return int(table.iloc[rows].duplicated().sum())


def gaps(table: pd.DataFrame) -> tuple[int, int]:
    """The number of empty cells, and of rows that have any."""
    cells, rows = 0, np.zeros(len(table), dtype=bool)
    for _, column in table.items():
        empty = np.asarray(column.array.isna())
        cells += int(np.count_nonzero(empty))
        rows |= empty
    return cells, int(rows.sum())


def covariances(columns: Sequence[Array], weights: Array | None = None) -> tuple[Array, Array, Array]:
    """Covariances over n - 1, correlations and n, each pair on the rows where both are finite.

    Weights are scaled to a mean of one on those rows.
    """
    centres = [np.mean(each[np.isfinite(each)]) if np.isfinite(each).any() else 0.0 for each in columns]
    n, total, sums, squares, products = np.zeros((5, len(columns), len(columns)))
    for start in range(0, len(columns[0]), _CHUNK_ROWS):
        span = slice(start, start + _CHUNK_ROWS)
        chunk = np.array([each[span] - centre for each, centre in zip(columns, centres, strict=True)], dtype=float)
        finite = np.isfinite(chunk)
        chunk[~finite] = 0
        # Without gaps, one row of ones stands for every column.
        present = np.ones((1, chunk.shape[1])) if finite.all() else finite.astype(float)
        weight = 1.0 if weights is None else weights[span]
        weighted = chunk * weight
        n += present @ present.T
        total += (present * weight) @ present.T
        sums += weighted @ present.T
        squares += (weighted * chunk) @ present.T
        products += weighted @ chunk.T
    with np.errstate(all="ignore"):
        cross, own = products - sums * sums.T / total, squares - sums**2 / total
        size = np.sqrt(np.where(own > 1e-12 * squares, own, np.nan))
        covariance = np.where(n > 1, cross / total * n / (n - 1), np.nan)
        return covariance, np.clip(cross / size / size.T, -1, 1), n.astype(int)
