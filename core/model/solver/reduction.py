"""From the rows to a triangle: through the Gram matrix where that keeps the digits, otherwise by QR."""

import math

import numpy as np
from scipy.linalg import blas, lapack

from ...columns import Array
from ..design import Design
from . import chunks, exact
from .algebra import inflation, invert
from .chunks import row_chunks
from .dummies import Layout

# Going through A'A multiplies rounding errors by the inflation. These leave 13 digits, and 11 for wide models,
# in which a rare reference level alone inflates a factor by thousands.
_MOST_INFLATION, _MOST_WHEN_WIDE = 500, 50_000


def reduced(design: Design) -> tuple[Array, Array]:
    """R (p + 2, p + 2), with R'R = A'A for A = [1, X, y] - shift; and the shift (p + 2,), the first chunk's means."""
    with np.errstate(all="ignore"):
        shift = next(row_chunks(design, weighted=False)).mean(axis=0)
        shift[0] = 0.0
        upper = _by_cholesky(design, shift) if len(design.variables.rows) > chunks.CHUNK_ROWS else None
    return _by_reflections(design, shift) if upper is None else upper, shift


def _by_cholesky(design: Design, shift: Array) -> Array | None:
    """R = cholesky(A'A), or None where that loses digits: its error grows as the square of the condition number.

    See Higham, Accuracy and Stability of Numerical Algorithms, section 20.4.
    """
    most = _MOST_WHEN_WIDE if len(design.columns) > exact.MOST_COLUMNS else _MOST_INFLATION
    layout = Layout(design, shift)
    gram = layout.gram() if layout.terms else _dense_gram(design, shift, most)
    upper = None if gram is None else _cholesky(gram, most)
    if upper is not None and inflation(upper) > most:
        # The RSS came out as a small difference of large sums, so take it from the residuals.
        weights = layout.folded(np.append(-invert(upper[:-1, :-1]) @ upper[:-1, -1], 1.0)[:, None])
        upper[-1, -1] = math.hypot(*(np.linalg.norm(chunk.times(weights)) for _, chunk in layout.chunks()))
    return upper


def _dense_gram(design: Design, shift: Array, most: float) -> Array | None:
    """A'A, in under half the time of QR. None if the first chunk is already too ill conditioned."""
    gram = np.zeros((len(shift), len(shift)), order="F")
    for count, chunk in enumerate(row_chunks(design, shift)):
        gram = blas.dsyrk(1.0, chunk, 1.0, gram, trans=True, overwrite_c=True)
        if not count and _cholesky(gram, 4 * most) is None:
            return None
    return gram


def _cholesky(gram: Array, most: float) -> Array | None:
    """None too for a fit that may be perfect, and for squares that overflow."""
    upper, failed = lapack.dpotrf(gram)
    if failed or not np.isfinite(upper).all() or upper[-1, -1] < 1e-6 * np.sqrt(gram[-1, -1]):
        return None
    return np.asarray(upper) if inflation(upper[:-1, :-1]) <= most else None


def _by_reflections(design: Design, shift: Array) -> Array:
    """R becomes the triangle of R stacked on each chunk in turn (LAPACK's dtpqrt).

    This is the sequential tall-skinny QR of Demmel, Grigori, Hoemmen and Langou (2012).
    """
    size = len(shift)
    upper = np.zeros((size, size), order="F")
    panel = min(size, 4 if size < 64 else 16)  # the fastest measured
    for chunk in row_chunks(design, shift):
        upper = lapack.dtpqrt(0, panel, upper, chunk, overwrite_a=True, overwrite_b=True)[0]
    return upper
