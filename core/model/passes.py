"""Passes over the rows: [1, X, y] in blocks, and its reduction to a triangle."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas, lapack

from ..data.columns import Array
from .design import Design
from .linear import condition, invert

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


def reduced(design: Design) -> tuple[Array, Array]:
    """R, with R'R = A'A for A = [1, X, y] - shift; and the shift."""
    with np.errstate(all="ignore"):
        shift = next(blocks(design, weighted=False)).mean(axis=0)
    shift[0] = 0.0
    upper = _by_cholesky(design, shift) if len(design.variables.rows) > BLOCK_ROWS else None
    return _by_reflections(design, shift) if upper is None else upper, shift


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
