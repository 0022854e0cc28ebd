"""Least squares for some of a factor's columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...columns import Array
from ...lazy import cached_property
from . import exact
from .algebra import inflation, invert, slabs
from .chunks import blocks
from .triangle import Factor

# Above this inflation, a condition number of about 100, doubles no longer give 13 digits.
_WELL_CONDITIONED = 5000
# Residuals this small, against the numbers that were subtracted to get them, are rounding.
_ROUNDING = 2e-15


@dataclass(frozen=True, eq=False)
class Solution:
    """With X = QR over the columns that are not aliased: b = root @ effects, and inverse(X'X) = root root'."""

    factor: Factor
    kept: list[int]  # places in the model's design
    places: list[int]  # the same columns' places in the factor
    params: Array
    root: Array  # the inverse of R
    effects: Array  # Q'y
    rss: float
    # The same for the shifted columns, in which sums over a row do not cancel.
    shift: Array
    shifted_params: Array
    shifted_root: Array

    def coordinates(self, combinations: Array) -> Array:
        """L inverse(R), for rows L over the kept columns. For rows of X, these are rows of Q."""
        return np.asarray((self.shifted_root.T @ self._shifted(combinations).T).T)  # by columns, as L is

    def values(self, combinations: Array) -> Array:
        """L b, for rows L over the kept columns."""
        level = combinations[:, :1].sum(axis=1) * self.shift[-1]
        return np.asarray(self._shifted(combinations) @ self.shifted_params + level)

    def _shifted(self, combinations: Array) -> Array:
        shifted = np.multiply(combinations[:, :1], -self.shift[self.places], order="F")
        shifted += combinations
        return np.asarray(shifted)

    @cached_property
    def residuals(self) -> Array:
        """y - Xb, without weights."""
        weights, residuals = np.zeros(len(self.shift)), np.zeros(len(self.factor.design.variables.rows))
        weights[self.places], weights[-1] = -self.shifted_params, 1.0
        for span, block in self._blocks(weighted=False) if self.rss else ():
            np.matmul(block, weights, out=residuals[span])
        return residuals

    def orthonormal(self) -> Iterator[tuple[slice, Array]]:
        """Q, a block of the fitted rows at a time, for the model with its weights multiplied in."""
        root = np.zeros((len(self.shift), len(self.places)), order="F")
        root[self.places] = self.shifted_root
        for span, block in self._blocks(weighted=True):
            q = np.empty((len(block), len(self.places)), order="F")
            # NumPy's BLAS, as in every loop over these blocks: its threads and SciPy's would fight for the cores.
            np.matmul(root.T, slabs(block), out=slabs(q))
            yield span, q

    def _blocks(self, weighted: bool) -> Iterator[tuple[slice, Array]]:
        start = 0
        for block in blocks(self.factor.design, self.shift, weighted):
            yield slice(start, start + len(block)), block
            start += len(block)


def solve(factor: Factor, places: Sequence[int]) -> Solution:
    kept = factor.estimable(places)
    used, rank = [places[k] for k in kept], len(kept)
    centred = used[:1] == [0]
    shift = factor.shift if centred else np.zeros_like(factor.shift)
    upper = factor.reduce(used, shifted=centred)
    root = invert(upper[:rank, :rank])
    effects = upper[:rank, rank].copy()
    params, rss = root @ effects, float(upper[rank, rank] ** 2)
    shifted_params, shifted_root = params.copy(), root.copy()
    if centred:
        params[0] += shift[-1] - shift[used] @ params
        root[0] -= shift[used] @ root
        effects[0] += upper[0, 0] * shift[-1]
    if rank and len(shift) <= exact.MOST_COLUMNS + 2 and inflation(upper[centred:, centred:]) > _WELL_CONDITIONED:
        params, root, rss = exact.exact_solve(factor.gram[np.ix_([*used, -1], [*used, -1])])
        shifted_params, shifted_root = params.copy(), root.copy()
        if centred:
            means = upper[0, 1:] / upper[0, 0]
            shifted_params[0] = means[-1] - means[:-1] @ params[1:]
            shifted_root[0, 1:] = -means[:-1] @ root[1:, 1:]
    if np.sqrt(rss) <= _ROUNDING * (factor.norms[-1] + np.abs(params) @ factor.norms[used]):
        rss = 0.0
    return Solution(factor, kept, used, params, root, effects, rss, shift, shifted_params, shifted_root)
