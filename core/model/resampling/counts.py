"""A resample is a count for each row, and its Gram matrix is the counts times the rows' pairwise products."""

from collections.abc import Iterable, Iterator
from functools import cache
from numbers import Integral
from timeit import repeat

import numpy as np

from ... import limits
from ...columns import Array
from ...errors import HatmatrixError
from ...progress import Progress
from ...text import tr
from ..fit import Fit
from ..solver.dummies import dummy_terms, widest

MOST_RESAMPLES = 100_000
CHUNK_ROWS = 4096
_CACHE_CELLS, _PRODUCT_CELLS, _BATCH_CELLS = 2**15, 2**18, 2**20
_LEAST_BATCH = 8
_RARE_LEVEL = 8  # rows; some of 2,000 resamples miss a level with fewer
_PROBE_SECONDS = 4.6e-4  # on the computer where the costs of work were measured


def generator(resamples: int, seed: int) -> np.random.Generator:
    if not isinstance(resamples, Integral) or not 2 <= resamples <= MOST_RESAMPLES:
        raise HatmatrixError(tr("The number of resamples is a whole number from 2 to {most}.", most=MOST_RESAMPLES))
    if not isinstance(seed, Integral) or seed < 0:
        raise HatmatrixError(tr("The seed is a whole number from 0 up."))
    return np.random.default_rng(seed)


def require_room(rows: int, width: int) -> None:
    """For dense rows, and the smallest batch of Gram matrices with the copies that solving them takes."""
    limits.require_room(rows * width + 6 * _LEAST_BATCH * width**2)


def unit_rows(fit: Fit) -> Array:
    """[Q, residuals], with the weights multiplied in and every column of length one."""
    rows = np.empty((fit.nobs, fit.rank + 1), order="F")
    for span, q in fit.solution.orthonormal():
        rows[span, :-1] = q
    rows[:, -1] = fit.weighted_residuals / np.sqrt(fit.ssr)
    return rows


def units(fit: Fit) -> Array:
    """What each row is drawn with, numbered from 0: its cluster, or itself alone."""
    return np.arange(fit.nobs) if fit.inference.cluster is None else fit.rows.groups(fit.inference.cluster)


def spans(count: int) -> Iterator[slice]:
    return (slice(start, min(start + CHUNK_ROWS, count)) for start in range(0, count, CHUNK_ROWS))


def batches(
    rng: np.random.Generator, total: int, width: int, unit: Array, progress: Progress | None, levels: int = 0
) -> Iterator[tuple[int, Iterator[Array]]]:
    """Each batch's size and counts. It is small enough for those, its Gram matrices and sums by level to be held.

    A batch of long data takes seconds, so `progress` hears of each chunk of rows, and may raise to stop the work.
    """

    def drawn(done: int, size: int) -> Iterator[Array]:
        for span, chunk in zip(spans(len(unit)), draw(rng, size, unit), strict=True):
            yield chunk
            if progress:
                progress((done + size * span.stop / len(unit)) / total)

    count = int(unit.max()) + 1
    held = max(min(len(unit), CHUNK_ROWS), count // 8 if count < len(unit) else 0)  # a cluster's count is a byte
    most = max(_LEAST_BATCH, _BATCH_CELLS // max(width * (width + levels), held))
    for done in range(0, total, most):
        size = min(most, total - done)
        yield size, drawn(done, size)


def draw(rng: np.random.Generator, resamples: int, unit: Array) -> Iterator[Array]:
    """How often each row is in each resample, a chunk of rows at a time. Units are drawn with replacement."""
    count = int(unit.max()) + 1
    if count == len(unit):
        return _counts(rng, resamples, count)
    clusters = np.hstack(list(_counts(rng, resamples, count)))
    return (clusters[:, unit[span]] for span in spans(len(unit)))


def _counts(rng: np.random.Generator, resamples: int, count: int) -> Iterator[Array]:
    """A binomial number of the draws that are left fall in each chunk, and evenly within it."""
    left = np.full(resamples, count)
    for span in spans(count):
        size = span.stop - span.start
        taken = rng.binomial(left, size / (count - span.start)) if span.stop < count else left
        left = left - taken
        counts, step = np.empty((resamples, size), dtype=np.uint8), _CACHE_CELLS // size
        for start in range(0, resamples, step):
            part = counts[start : start + step]
            cells = np.arange(0, part.size, size, dtype=np.uint16).repeat(taken[start : start + step])
            cells += rng.integers(size, size=len(cells), dtype=np.uint16)  # short integers are drawn faster
            part[:] = np.bincount(cells, minlength=part.size).reshape(part.shape)
        yield counts


def grams(rows: Array, counts: Iterable[Array]) -> tuple[Array, Array]:
    """rows' diag(c) rows and sum(c) for each resample's counts c, which come a chunk of rows at a time."""
    total, sizes = np.zeros(()), np.zeros((), dtype=int)
    for span, chunk in zip(spans(len(rows)), counts, strict=True):
        total, sizes = total + chunk_grams(rows[span], chunk), sizes + chunk.sum(axis=1, dtype=np.int32)
    return total, sizes


def chunk_grams(rows: Array, counts: Array) -> Array:
    width = rows.shape[1]
    if width > 2 * len(counts):  # too few resamples to repay the products
        found = np.empty((len(counts), width, width))
        for own, gram in zip(counts, found, strict=True):
            root = rows[own > 0]
            root *= np.sqrt(own[own > 0], dtype=float)[:, None]
            np.matmul(root.T, root, out=gram)
        return found
    first, second = np.triu_indices(width)
    sums = np.zeros((len(counts), len(first)))
    step = max(64, _PRODUCT_CELLS // max(sums.shape))
    for start in range(0, len(rows), step):
        columns = rows[start : start + step].T.copy()
        sums += counts[:, start : start + step].astype(float) @ (columns[first] * columns[second]).T
    pair = np.empty((width, width), dtype=int)
    pair[first, second] = pair[second, first] = np.arange(len(first))
    return sums.take(pair, axis=1)


def expected_seconds(fit: Fit, resamples: int, absorbed: bool = True) -> float:
    """Roughly how long this many resamples take to draw and solve, to tell what should wait for a button."""
    term = widest(fit.design, dummy_terms(fit.design)) if absorbed else None
    span = fit.design.spans[term] if term else range(0)
    width = sum(place not in span for place in fit.solution.kept)
    factors = (each.codes[fit.rows.used] for each in fit.design.variables.factors.values())
    # A resample that loses a column needs a whole inverse.
    incomplete = fit.nobs < 2 * fit.rank or any(np.bincount(codes).min() < _RARE_LEVEL for codes in factors)
    solving = 1.5e-10 * width**3 + (4e-8 if incomplete else 5e-9) * width**2
    summing = fit.nobs * (7e-9 + (4e-11 if width < 128 else 2.5e-11) * width**2)
    by_level = (fit.nobs * 1.5e-9 + len(span) * 1e-8) * (width + 2) if term else 0
    return (resamples * (summing + solving + by_level) + 1e-8 * fit.nobs * fit.rank) * slowness()


@cache
def slowness() -> float:
    """How many times longer this computer takes over the same work."""
    rows = np.ones((1024, 128))
    return max(0.5, min(repeat(lambda: rows.T @ rows, number=1, repeat=7)) / _PROBE_SECONDS)
