"""The sweep operator on stacks of Gram matrices of [X, y], each of which may be at a different model.

Swept on a model, a matrix holds -inverse(X'X) for its columns, their coefficients in the last column, and
the RSS in the corner. What any one term would add or take away can then be read off.
"""

import numpy as np

from ...columns import Array
from ...model.resampling.batched import invert_within
from .candidates import Candidates


def swept(grams: Array, columns: Array) -> Array:
    """Each matrix, swept on its own mask over the columns."""
    inside = np.pad(columns, ((0, 0), (0, 1)))
    inverse = invert_within(grams, inside)
    slopes = (inverse @ grams) * ~inside[:, None, :]
    rest = (grams - grams @ slopes) * ~(inside[:, :, None] | inside[:, None, :])
    return np.asarray(rest + slopes + slopes.swapaxes(1, 2) - inverse)


def changes(candidates: Candidates, matrices: Array) -> Array:
    """For each matrix and term, the change in the RSS if the term went out, or came in."""
    out = np.zeros((len(matrices), len(candidates.widths)))
    for width in set(candidates.widths.tolist()) - {0}:
        terms = np.flatnonzero(candidates.widths == width)
        at = candidates.starts[terms, None] + np.arange(width)
        pivots, edge = matrices[:, at[:, :, None], at[:, None, :]], matrices[:, at, -1]
        out[:, terms] = -(edge * _solve(pivots, edge[..., None])[..., 0]).sum(axis=-1)
    return out


def move(candidates: Candidates, matrices: Array, terms: Array) -> None:
    """Sweep one term into or out of each matrix, in place."""
    widths = candidates.widths[terms]
    for width in set(widths.tolist()) - {0}:
        which = np.flatnonzero(widths == width)[:, None]
        at = candidates.starts[terms[which]] + np.arange(width)
        rows, block = matrices[which, at], (which[:, :, None], at[:, :, None], at[:, None, :])
        inverse = _solve(matrices[block], np.eye(width))
        slopes = inverse @ rows
        update = rows.swapaxes(1, 2) @ slopes if width > 1 else np.einsum("bki,bkj->bij", rows, slopes)
        matrices[slice(None) if len(which) == len(matrices) else which[:, 0]] -= update
        slopes *= np.sign(inverse[:, :1, :1])  # negative for a term on its way out
        matrices[which, at] = matrices[which, :, at] = slopes
        matrices[block] = -inverse


def _solve(pivots: Array, right: Array) -> Array:
    return np.asarray(right / pivots if pivots.shape[-1] == 1 else np.linalg.solve(pivots, right))
