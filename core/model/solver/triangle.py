"""The small triangle that stands for [1, X, y], and answers all but questions about single rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag

from ...columns import Array
from ...lazy import cached_property
from ..design import Design
from ..variables import undefined_error
from .algebra import independent, qr_triangle
from .chunks import row_chunks
from .exact import exact_gram
from .reduction import reduced
from .rounding import rounding_errors


@dataclass(frozen=True, eq=False)
class Triangle:
    """R, with R'R = A'A for A = [1, X, y] - shift. The shift keeps the digits of columns far from zero."""

    design: Design
    shifted: Array  # R, (p + 2, p + 2)
    shift: Array  # (p + 2,); zero for the column of ones
    rounding: Array  # the length of what was taken from each column to make a rounded dependency exact

    @cached_property
    def raw(self) -> Array:
        """The triangle of [1, X, y] itself, which differs in the first row alone."""
        raw = self.shifted.copy(order="F")
        raw[0] += raw[0, 0] * self.shift
        return raw

    @cached_property
    def norms(self) -> Array:
        """The length of each column of [1, X, y]."""
        return np.asarray(np.linalg.norm(self.raw, axis=0))

    @cached_property
    def _own(self) -> list[int]:
        """The places of the design's columns."""
        return list(range(int(not self.design.formula.intercept), len(self.shift) - 1))

    @cached_property
    def _independent(self) -> list[int]:
        return independent(self.raw[:, self._own])

    @property
    def full_rank(self) -> bool:
        """Whether no choice of the model's columns can be aliased."""
        return len(self._independent) == len(self._own)

    @cached_property
    def gram(self) -> Array:
        """[1, X, y]'[1, X, y] to about 28 digits. It costs a second pass."""
        return exact_gram(row_chunks(self.design))

    def places(self, design: Design) -> list[int] | None:
        """Where the columns of another design on the same rows stand here, if they all do."""
        start = int(not self.design.formula.intercept)
        found = []
        for column in design.columns:
            place = self.design.place(column)
            if column and place is None:
                return None
            found.append((place or 0) + start if column else 0)
        return found

    def holding(self, design: Design) -> "Triangle":
        """A triangle with the columns of another design on the same rows. A pass over them is the last resort."""
        if self.places(design) is not None:
            return self
        own = replace(self.design, columns=((), *filter(None, self.design.columns)))
        sums = [own.express(column) for column in filter(None, design.columns)]
        if any(each is None for each in sums):
            return factorize(design)
        # The other design's [1, X, y] is this one's times `change`, so its triangle is that of R times `change`.
        change = block_diag(np.array([own.express(()), *sums]).T, 1.0)
        shift = self.shift @ change + change[0]
        shift[0] = change[0, 1:] = 0.0
        recoded = Triangle(design, qr_triangle(self.shifted @ change), shift, self.rounding @ np.abs(change))
        # A small difference of large columns has lost the digits that aliasing is judged by.
        return recoded if (self.norms @ np.abs(change) <= 100 * recoded.norms).all() else factorize(design)

    def estimable(self, places: Sequence[int]) -> list[int]:
        """Which of these columns, by their order here, are not aliased with earlier ones."""
        if self.full_rank and (self.design.formula.intercept or 0 not in places):
            return list(range(len(places)))
        return list(self._independent) if list(places) == self._own else independent(self.raw[:, places])

    def reduce(self, places: Sequence[int], shifted: bool = False) -> Array:
        """The triangle (k + 1, k + 1) of these k columns and the response: [[R, Q'y], [0, sqrt(RSS)]]."""
        return qr_triangle((self.shifted if shifted else self.raw)[:, [*places, -1]])


def factorize(design: Design) -> Triangle:
    """The one pass over the rows."""
    return mended(design, *reduced(design))


def mended(design: Design, shifted: Array, shift: Array) -> Triangle:
    """With rounded dependencies made exact. Values that are undefined, or whose squares overflow, are refused here."""
    triangle = Triangle(design, shifted, shift, np.zeros_like(shift))
    with np.errstate(all="ignore"):
        largest = np.abs(triangle.raw).max(axis=0)
    if not ((largest < 1e150) & ((largest > 1e-150) | (largest == 0))).all():
        raise undefined_error(design.formula, design.variables)
    errors = rounding_errors(design, triangle.raw)
    return Triangle(design, shifted - errors, shift, np.linalg.norm(errors, axis=0)) if errors.any() else triangle
