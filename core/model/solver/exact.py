"""The high-accuracy path: a Gram matrix summed almost without rounding, then solved in decimals."""

from collections.abc import Callable, Iterable
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from scipy.linalg import blas

from ...columns import Array

MOST_COLUMNS = 100  # the decimal solve is cubic, in Python objects
_DIGITS = 60
# Products of two 21-bit slices, summed over 2,048 rows, fit exactly in the 53 bits of a double.
# The last slice is what two leave over, so small that its rounding falls past the 28th digit.
_SLICES, _BITS = 3, 21
_decimals: Callable[[Array], Any] = np.frompyfunc(Decimal, 1, 1)


def exact_gram(chunks: Iterable[Array]) -> Array:
    """A'A (k, k) as decimals, from chunks of A (at most 2,048, k), which are overwritten.

    Each chunk is split as A = A1 + A2 + A3, in slices so short that BLAS finds the products Ai'Aj without rounding
    (Ozaki, Ogita, Oishi and Rump 2012, Numerical Algorithms 59). Chunks are added by Knuth's two-sum.
    """
    total = error = np.zeros(())
    for chunk in chunks:
        height, width = chunk.shape
        slices = np.empty((height, _SLICES * width), order="F")
        # Adding this and taking it off again rounds a column to its leading bits.
        splitter = np.ldexp(1.5, np.frexp(np.abs(chunk).max(axis=0))[1] + 52 - _BITS)
        for k in range(_SLICES - 1):
            piece = slices[:, k * width : (k + 1) * width]
            np.add(chunk, splitter, out=piece)
            piece -= splitter
            chunk -= piece
            splitter = np.ldexp(splitter, -_BITS)
        slices[:, -width:] = chunk
        products = blas.dsyrk(1.0, slices, trans=True)
        summed = total + products
        carried = summed - total
        error = error + (total - (summed - carried)) + (products - carried)
        total = summed
    with localcontext(prec=_DIGITS):
        gram = np.zeros((width, width), dtype=object)
        for upper in (total, error) if error.any() else (total,):
            pairs = (upper + np.triu(upper, 1).T).reshape(_SLICES, width, _SLICES, width)
            gram += _decimals(pairs).sum(axis=(0, 2))
    return gram


def exact_solve(gram: Array) -> tuple[Array, Array, float]:
    """b (k,), inverse(R) (k, k) and the RSS, from the Gram matrix G (k + 1, k + 1) of [X, y].

    With G = L D L', the last row of inverse(L) is [-b, 1] and the last pivot is the RSS. Over the columns of X,
    R = sqrt(D) L'. See Golub and Van Loan, Matrix Computations, section 4.1.
    """
    size = len(gram) - 1
    with localcontext(prec=_DIGITS):
        # Eliminating on [G I] leaves inverse(L) on the right.
        work = np.hstack([gram, _decimals(np.eye(size + 1))])
        for k in range(size):
            live = slice(k + 1, size + k + 2)
            work[k + 1 :, live] -= np.outer(work[k + 1 :, k] / work[k, k], work[k, live])
    inverse, pivots = work[:, size + 1 :].astype(float), work.diagonal().astype(float)
    return (
        0.0 - inverse[size, :size],
        inverse[:size, :size].T / np.sqrt(pivots[:size]),
        max(pivots[size], 0.0),
    )
