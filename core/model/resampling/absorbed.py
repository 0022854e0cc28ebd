"""Regressions on a fit's columns under other weights, such as a resample's counts, with the widest factor absorbed.

Each level's weighted mean is taken out of the other columns, so the cost hardly grows with the number of levels.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from ...columns import Array
from ...progress import Progress
from ..fit import Fit
from ..solver.dummies import dummy_terms, term_entries, widest
from . import counts

_RIDGE = 1e-14


class Within(NamedTuple):
    """For each set of weights, what is left of [dense, response] once the levels are fitted."""

    grams: Array  # (sets, d + 1, d + 1)
    means: Array  # its coefficient on each level's column, (sets, levels, d + 1)
    empty: Array  # which levels have no weight, (sets, levels)


class Absorbed:
    """The fit's weighted columns as the factor's, if it has a wide one, and d `dense` ones that are orthonormal.

    Those are the other columns after Gram-Schmidt, which takes the factor first and the design's places `last` last.
    """

    def __init__(self, fit: Fit, last: Sequence[int] = ()) -> None:
        design, solution = fit.design, fit.solution
        term = widest(design, dummy_terms(design))
        span, among_kept = design.spans[term] if term else range(0), {p: k for k, p in enumerate(solution.kept)}
        self.places = [among_kept[place] for place in span if place in among_kept]  # of the levels' coefficients
        others = [k for place, k in among_kept.items() if place not in span and place not in last]
        counts.require_room(fit.nobs, len(others) + len(last))
        # A row of inverse(R) is the direction that its column adds to all the others, so this works backwards.
        backwards = solution.r_inverse[[*others, *(among_kept[place] for place in last)][::-1]]
        self.directions = np.linalg.qr(backwards.T)[0][:, ::-1]  # `dense` is Q times these
        self.root = solution.r_inverse @ self.directions  # and X times this
        self.dense = np.empty((fit.nobs, len(backwards)))
        for rows, values in solution.basis.times(self.directions):
            self.dense[rows] = values
        self.residuals = fit.weighted_residuals / np.sqrt(fit.ssr or 1)  # of length one, or zero
        if term and self.places:
            levels, values = term_entries(design, term, fit.rows.used, fit.rows.weighted(np.ones(fit.nobs)))
            kept = np.isin(span, solution.kept)  # the rows of an aliased level are left to the dense columns
            self._levels, self._values = np.maximum(np.cumsum(kept) - 1, 0)[levels], values * kept[levels]

    def resamples(
        self, rng: np.random.Generator, total: int, unit: Array, progress: Progress | None
    ) -> Iterator[Within]:
        """For the residuals, a batch at a time."""
        for _, drawn in counts.batches(rng, total, self.dense.shape[1] + 1, unit, progress, len(self.places)):
            yield self.within(self.residuals, drawn)

    def within(self, response: Array, weights: Iterable[Array]) -> Within:
        """The weights (sets, rows) come a chunk of rows at a time."""
        grams = sums = np.zeros(())
        for span, chunk in zip(counts.spans(len(response)), weights, strict=True):
            rows = np.column_stack([self.dense[span], response[span]])
            grams, sums = grams + counts.chunk_grams(rows, chunk), sums + self._by_level(span, rows, chunk)
        sums, squares = sums[..., :-1], sums[..., -1:]
        means = sums / np.where(squares > 0, squares, np.inf)
        return Within(grams - sums.swapaxes(1, 2) @ means if self.places else grams, means, squares[..., 0] == 0)

    def _by_level(self, span: slice, rows: Array, weights: Array) -> Array:
        """Each level's weighted products with the columns of `rows`, and last with itself."""
        count, width = len(self.places), rows.shape[1] + 1
        if not count:
            return np.empty((len(weights), 0, width))
        products = np.column_stack([rows, self._values[span]]) * self._values[span, None]
        cells = self._levels[span, None] * width + np.arange(width)
        spread = csc_array(
            (products.ravel(), cells.ravel(), np.arange(len(rows) + 1) * width), (count * width, len(rows))
        )
        return np.asarray(spread @ weights.T.astype(float, order="C")).T.reshape(-1, count, width)

    def coefficients(self, slopes: Array, effects: Array) -> Array:
        """The fit's kept coefficients (..., k), from those of the dense columns (..., d) and of the levels."""
        found: Array = slopes @ self.root.T
        found[..., self.places] += effects
        return found

    def times(self, slopes: Array, effects: Array) -> Array:
        """The fitted values for those coefficients."""
        return np.asarray(self.dense @ slopes + (self._values * effects[self._levels] if self.places else 0))

    def regression(self, response: Array, weights: Array) -> tuple[Array, Array]:
        """The kept coefficients and the fitted values, under positive weights."""
        (gram,), (means,), _ = self.within(response, (weights[None, span] for span in counts.spans(len(weights))))
        # The ridge stills a direction whose rows have so little weight that the sums show only rounding.
        slopes = np.linalg.solve(gram[:-1, :-1] + _RIDGE * weights.max() * np.eye(len(gram) - 1), gram[:-1, -1])
        effects = means[:, -1] - means[:, :-1] @ slopes
        return self.coefficients(slopes, effects), self.times(slopes, effects)
