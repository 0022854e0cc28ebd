"""Q = X inverse(R), the orthonormal basis of a model's weighted columns, used without being held.

A product with Q is one with X, whose zeros are skipped. Sums of squares, such as leverage and robust variances,
would square the condition of X that way. They go through Q = B T, where B is well conditioned and T is (k, k):
B has the dense columns made orthonormal among themselves, and the sparse ones merely scaled. Where there are no
sparse columns, or they nearly depend on the others, B is Q itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...columns import Array
from ...lazy import cached_property
from .algebra import invert, qr_triangle
from .dummies import Chunk, Layout

# Sums of squares in B lose as many digits as its largest VIF has. A lone row at the reference level gives n.
_MOST_INFLATION = 1e7
_COLUMNS_AN_ENTRY = 12  # with fewer, a row's pairs of entries cost more than its row of Q
_HIGH_LEVERAGE = 0.99


@dataclass(frozen=True, eq=False)
class _Factors:
    """How a chunk of the layout becomes one of B, and the T that takes it on to Q."""

    inner: Array  # from the chunk's dense columns to those of B
    places: Array  # for each of the chunk's columns, its place in B
    scales: Array  # and its factor, zero for one that the model lacks
    turn: Array  # T

    @cached_property
    def form(self) -> Array:
        return np.asarray(self.turn @ self.turn.T)

    def applied(self, chunk: Chunk) -> Chunk:
        dense, values = Chunk.of(chunk.dense).times(self.inner), chunk.values * self.scales[chunk.places]
        return Chunk(dense, self.places[chunk.places], values, len(self.turn))


class Orthonormal:
    """Orthonormal columns that are held in full, as B with no T."""

    def __init__(self, columns: Array) -> None:
        self._columns, self.rank = columns, columns.shape[1]

    def chunks(self) -> Iterator[tuple[slice, Chunk]]:
        yield slice(None), Chunk.of(self._columns)

    def in_full(self, chunk: Chunk) -> Array:
        return chunk.dense

    def leverage(self, chunk: Chunk) -> Array:
        return np.asarray(np.einsum("ij,ij->i", chunk.dense, chunk.dense))


class Basis:
    def __init__(self, layout: Layout, upper: Array, places: Sequence[int], r_inverse: Array, params: Array) -> None:
        """For the columns at `places` of the layout's A, whose triangle is `upper`, and their coefficients."""
        self._layout, self._upper, self.rank = layout, upper, len(places)
        weights, self._is_used = np.zeros((len(upper), self.rank + 1)), np.zeros(len(upper), dtype=bool)
        weights[places], weights[-1, -1], self._is_used[places] = np.column_stack([r_inverse, -params]), 1.0, True
        self._all_weights = layout.folded(weights)
        self._weights = self._all_weights[:, :-1]

    def residuals(self) -> Iterator[tuple[slice, Array]]:
        """y - Xb, without weights."""
        weights = self._all_weights[:, -1:].copy()
        return ((span, chunk.times(weights)[:, 0]) for span, chunk in self._layout.chunks(weighted=False))

    def with_residuals(self, matrix: Array) -> Iterator[tuple[slice, Array]]:
        """[Q, the weighted residuals] times a matrix (k + 1, c), in one pass."""
        weights = self._all_weights @ matrix
        return ((span, chunk.times(weights)) for span, chunk in self._layout.chunks())

    def times(self, matrix: Array | None = None) -> Iterator[tuple[slice, Array]]:
        """Q, or Q times a matrix (k, c): each chunk's span among the fitted rows, and its rows."""
        weights = self._weights.copy() if matrix is None else self._weights @ matrix
        return ((span, chunk.times(weights)) for span, chunk in self._layout.chunks())

    def along(self, columns: Sequence[Array]) -> Array:
        """Q'z as a row, for each column z."""
        sums = sum(chunk.sums(np.array([z[span] for z in columns])) for span, chunk in self._layout.chunks())
        return np.asarray(sums @ self._weights)

    def chunks(self) -> Iterator[tuple[slice, Chunk]]:
        """The spans and rows of B."""
        if self._factors is None:
            return ((span, Chunk.of(q)) for span, q in self.times())
        return ((span, self._factors.applied(chunk)) for span, chunk in self._layout.chunks())

    @property
    def is_sparse(self) -> bool:
        return self._factors is not None

    def turned(self, rows: Array) -> Array:
        """Rows (m, k) in the terms of B, in those of Q."""
        return rows if self._factors is None else np.asarray(rows @ self._factors.turn)

    def in_full(self, chunk: Chunk) -> Array:
        """The rows of Q for these of B."""
        return chunk.dense if self._factors is None else chunk.times(self._factors.turn)

    def squares(self, chunk: Chunk) -> Array:
        """The sum of squares in Q of each of these rows, or sums of rows, of B."""
        if self._factors is None:
            return np.asarray(np.einsum("ij,ij->i", chunk.dense, chunk.dense))
        return chunk.quadratic(self._factors.form)

    def leverage(self, chunk: Chunk) -> Array:
        """The same for rows of B, with all the digits of 1 - h. About k rows at most can need the care."""
        values = self.squares(chunk)
        if self.is_sparse and (high := values > _HIGH_LEVERAGE).any():
            values[high] = np.sum(self.in_full(chunk[high]) ** 2, axis=1)
        return values

    @cached_property
    def _factors(self) -> _Factors | None:
        layout, used = self._layout, self._is_used[self._layout.order]
        count = len(layout.dense)
        dense, sparse = np.flatnonzero(used[:count]), count + np.flatnonzero(used[count:])
        if not len(sparse) or self.rank < _COLUMNS_AN_ENTRY * len(layout.terms):
            return None
        own, others = qr_triangle(self._upper[:, layout.order[dense]]), layout.order[sparse]
        norms = np.linalg.norm(self._upper[:, others] + self._upper[:, :1] * layout.shift[others], axis=0)
        turn = np.vstack([own @ self._weights[dense], norms[:, None] * self._weights[sparse]])
        if not np.einsum("ij,ij->i", turn, turn).max() <= _MOST_INFLATION:
            return None
        inner, places, scales = np.zeros((count, len(dense))), np.zeros(len(used), int), np.zeros(len(used))
        inner[dense], places[sparse], scales[sparse] = invert(own), np.arange(len(dense), self.rank), 1 / norms
        return _Factors(inner, places, scales, turn)
