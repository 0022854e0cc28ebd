"""A resample is a count for each row, and its Gram matrix is the counts times the rows' pairwise products."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np

from ..data.columns import Array
from ..errors import HatmatrixError
from ..model.fit import Fit
from ..model.influence import weighted

MOST_RESAMPLES = 100_000
_CACHE_CELLS, _BLOCK_CELLS, _GRAM_CELLS, _COUNT_BYTES = 2**15, 2**19, 2**20, 2**25


def generator(resamples: int, seed: int) -> np.random.Generator:
    if not isinstance(resamples, Integral) or not 2 <= resamples <= MOST_RESAMPLES:
        raise HatmatrixError(f"The number of resamples is a whole number from 2 to {MOST_RESAMPLES:,}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise HatmatrixError("The seed is a whole number from 0 up.")
    return np.random.default_rng(seed)


def unit_rows(fit: Fit) -> Array:
    """[Q, residuals], with the weights multiplied in and every column of length one."""
    rows = np.empty((fit.nobs, fit.rank + 1), order="F")
    for span, q in fit.solution.orthonormal():
        rows[span, :-1] = q
    rows[:, -1] = weighted(fit, fit.residuals) / np.sqrt(fit.ssr)
    return rows


def units(fit: Fit) -> Array:
    """What each row is drawn with, numbered from 0: its cluster, or itself alone."""
    return np.arange(fit.nobs) if fit.inference.cluster is None else fit.rows.groups(fit.inference.cluster)


def batches(total: int, rows: Array) -> Iterator[int]:
    """Sizes that add up to `total`, each few enough for its counts and Gram matrices to be held at once."""
    most = max(8, min(_GRAM_CELLS // rows.shape[1] ** 2, _COUNT_BYTES // len(rows)))
    return (min(most, total - start) for start in range(0, total, most))


def draw(rng: np.random.Generator, resamples: int, unit: Array) -> Array:
    """How often each row is in each resample, when as many units as there are are drawn with replacement."""
    n = int(unit.max()) + 1
    counts = np.empty((resamples, n), dtype=np.uint8)
    step = max(1, _CACHE_CELLS // n)
    for start in range(0, resamples, step):
        part = counts[start : start + step]
        kind: Any = np.uint16 if n <= 2**12 else np.uint32  # short integers are drawn faster
        drawn = rng.integers(n, size=part.shape, dtype=kind) + np.arange(0, part.size, n, dtype=kind)[:, None]
        part[:] = np.bincount(drawn.ravel(), minlength=part.size).reshape(part.shape)
    return counts if n == len(unit) else counts[:, unit]


def grams(rows: Array, counts: Array) -> Array:
    """rows' diag(c) rows, for each c in `counts`."""
    width = rows.shape[1]
    if width > 2 * len(counts):  # too few resamples to repay the products
        roots = (rows[c > 0] * np.sqrt(c[c > 0], dtype=float)[:, None] for c in counts)
        return np.array([root.T @ root for root in roots])
    first, second = np.triu_indices(width)
    sums = np.zeros((len(counts), len(first)))
    step = max(64, _BLOCK_CELLS // max(sums.shape))
    for start in range(0, len(rows), step):
        block = rows[start : start + step].T.copy()
        sums += counts[:, start : start + step].astype(float) @ (block[first] * block[second]).T
    pair = np.empty((width, width), dtype=int)
    pair[first, second] = pair[second, first] = np.arange(len(first))
    return sums.take(pair, axis=1)


def expected_seconds(fit: Fit, resamples: int) -> float:
    """Roughly how long this many resamples take to draw and solve, to tell what should wait for a button."""
    return resamples * (fit.nobs * (8e-9 + 4e-11 * fit.rank**2) + 2e-10 * fit.rank**3)
