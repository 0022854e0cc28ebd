"""One blocked pass over the rows reduces [1, X, y] to a small triangle, which answers everything else."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import blas, block_diag, lapack

from ..data.columns import Array
from .design import Design
from .exact import exact_gram
from .linear import condition, independent, invert, triangle
from .variables import undefined_error

BLOCK_ROWS = 2048
# Going through A'A squares the condition number. Up to this one, 13 digits are left.
_GRAM_CONDITION = 20


def blocks(design: Design, shift: Array | None = None, weighted: bool = True) -> Iterator[Array]:
    """[1, X, y] less `shift`, a block of rows at a time, each row times the root of its weight.

    X is without its intercept. The blocks share one buffer, so use each before asking for the next.
    """
    rows = design.variables.rows
    start = int(not design.formula.intercept)
    buffer = np.empty((0, 0))
    for chosen in rows.blocks(BLOCK_ROWS):
        response = design.variables.values(design.formula.response, chosen)
        if len(buffer) != len(response):
            buffer = np.empty((len(response), start + len(design.columns) + 1), order="F")
        with np.errstate(all="ignore"):
            buffer[:, 0], buffer[:, -1] = 1.0, response
            design.fill(buffer[:, start:], chosen)
            if shift is not None:
                buffer -= shift
            if weighted and rows.weight_column is not None:
                buffer *= np.sqrt(rows.numbers(rows.weight_column)[chosen], dtype=float)[:, None]
        yield buffer


@dataclass(frozen=True, eq=False)
class Factor:
    """R, with R'R = A'A for A = [1, X, y] - shift. The shift keeps the digits of columns far from zero."""

    design: Design
    shifted: Array
    shift: Array

    @cached_property
    def raw(self) -> Array:
        """The factor of [1, X, y] itself, which differs in the first row alone."""
        raw = self.shifted.copy(order="F")
        raw[0] += raw[0, 0] * self.shift
        return raw

    @cached_property
    def norms(self) -> Array:
        """The length of each column of [1, X, y]."""
        return np.asarray(np.linalg.norm(self.raw, axis=0))

    @cached_property
    def full_rank(self) -> bool:
        """Whether no choice of the model's columns can be aliased."""
        columns = self.raw[:, int(not self.design.formula.intercept) : -1]
        return len(independent(columns)) == len(self.design.columns)

    @cached_property
    def gram(self) -> Array:
        """[1, X, y]'[1, X, y] to about 28 digits. It costs a second pass."""
        return exact_gram(blocks(self.design))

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

    def holding(self, design: Design) -> "Factor":
        """A factor with the columns of another design on the same rows. A pass over them is the last resort."""
        if self.places(design) is not None:
            return self
        own = replace(self.design, columns=((), *filter(None, self.design.columns)))
        sums = [own.express(column) for column in filter(None, design.columns)]
        if any(each is None for each in sums):
            return factorize(design)
        change = block_diag(np.array([own.express(()), *sums]).T, 1.0)
        shift = self.shift @ change + change[0]
        shift[0] = change[0, 1:] = 0.0
        recoded = Factor(design, triangle(self.shifted @ change), shift)
        # A small difference of large columns has lost the digits that aliasing is judged by.
        return recoded if (self.norms @ np.abs(change) <= 100 * recoded.norms).all() else factorize(design)

    def estimable(self, places: Sequence[int]) -> list[int]:
        """Which of these columns, by their order here, are not aliased with earlier ones."""
        if self.full_rank and (self.design.formula.intercept or 0 not in places):
            return list(range(len(places)))
        return independent(self.raw[:, places])

    def reduce(self, places: Sequence[int], shifted: bool = False) -> Array:
        """The triangle of these columns and the response."""
        return triangle((self.shifted if shifted else self.raw)[:, [*places, -1]])


def factorize(design: Design) -> Factor:
    with np.errstate(all="ignore"):
        shift = next(blocks(design, weighted=False)).mean(axis=0)
    shift[0] = 0.0
    upper = _by_cholesky(design, shift) if len(design.variables.rows) > BLOCK_ROWS else None
    if upper is None:
        upper = _by_reflections(design, shift)
    factor = Factor(design, upper, shift)
    with np.errstate(all="ignore"):
        largest = np.abs(factor.raw).max(axis=0)
    if not ((largest < 1e150) & ((largest > 1e-150) | (largest == 0))).all():
        raise undefined_error(design.formula, design.variables)
    return factor


def _by_cholesky(design: Design, shift: Array) -> Array | None:
    """Under half the time of QR, if X is well conditioned. The first block says whether to try."""
    gram = np.zeros((len(shift), len(shift)), order="F")
    for count, block in enumerate(blocks(design, shift)):
        with np.errstate(all="ignore"):
            gram += blas.dsyrk(1.0, block, trans=True)
        if not count and _cholesky(gram, 2 * _GRAM_CONDITION) is None:
            return None
    upper = _cholesky(gram, _GRAM_CONDITION)
    if upper is not None and condition(upper) > _GRAM_CONDITION:
        # The RSS came out as a small difference of large sums, so take it from the residuals.
        weights = np.append(-invert(upper[:-1, :-1]) @ upper[:-1, -1], 1.0)
        upper[-1, -1] = math.hypot(*(blas.dnrm2(blas.dgemv(1.0, block, weights)) for block in blocks(design, shift)))
    return upper


def _cholesky(gram: Array, most_condition: float) -> Array | None:
    """None too for a fit that may be perfect, and for squares that overflow."""
    upper, failed = lapack.dpotrf(gram)
    if failed or not np.isfinite(upper).all() or upper[-1, -1] < 1e-6 * np.sqrt(gram[-1, -1]):
        return None
    return np.asarray(upper) if condition(upper[:-1, :-1]) <= most_condition else None


def _by_reflections(design: Design, shift: Array) -> Array:
    size = len(shift)
    upper = np.zeros((size, size), order="F")
    panel = min(size, 4 if size < 64 else 16)  # the fastest measured
    for block in blocks(design, shift):
        upper = lapack.dtpqrt(0, panel, upper, block, overwrite_a=True, overwrite_b=True)[0]
    return upper
