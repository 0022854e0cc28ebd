"""Thousands of small least-squares problems at once, for resampling and simulation.

These go through X'X, so they suit well-conditioned columns, such as simulated ones or those of Q.
"""

from typing import NamedTuple

import numpy as np

from ...columns import Array

# A column is aliased when some unit combination of it and earlier ones has a smaller sum of squares than this.
_DEPENDENT, _RIDGE = 1e-10, 1e-13


class Solutions(NamedTuple):
    """The leading axes count the problems. As in `lm`, the later of dependent columns is aliased."""

    params: Array  # NaN where aliased
    rss: Array
    inverse: Array  # of X'X; zero in the rows and columns of what is aliased

    @property
    def rank(self) -> Array:
        return np.asarray(np.sum(~np.isnan(self.params), axis=-1))


def solve_samples(designs: Array, responses: Array) -> Solutions:
    """Regress responses (..., n) on designs (..., n, p). One design may serve many responses.

    For an intercept, make the first column ones.
    """
    width = designs.shape[-1]
    means, level = np.zeros((*designs.shape[:-2], width)), np.zeros((*responses.shape[:-1], 1))
    if (designs[..., 0] == 1).all():  # centring keeps the digits of columns far from zero
        means[..., 1:], level = designs[..., 1:].mean(axis=-2), responses.mean(axis=-1, keepdims=True)
    x, y = designs - means[..., None, :], responses - level
    xx, xy = x.swapaxes(-1, -2) @ x, (y[..., None, :] @ x)[..., 0, :]
    squares = np.einsum("...ii->...i", xx)
    scale = 1 / np.sqrt(np.where(squares > 0, squares, np.inf))
    scales = scale[..., :, None] * scale[..., None, :]
    params, rss, inverse = solve_grams(xx * scales, xy * scale, (y * y).sum(axis=-1))
    params, inverse = params * scale, inverse * scales
    params[..., 0] += level[..., 0] - np.nansum(means * params, axis=-1)
    inverse[..., 0, :] -= (means[..., None, :] @ inverse)[..., 0, :]
    inverse[..., :, 0] -= (inverse @ means[..., None])[..., 0]
    return Solutions(params, rss, np.broadcast_to(inverse, (*params.shape, width)))


def solve_grams(xx: Array, xy: Array, yy: Array) -> Solutions:
    """The same from X'X (..., p, p), X'y (..., p) and y'y (...), for columns of X with lengths near one."""
    kept = unaliased(xx)
    inverse = invert_within(xx, kept)
    params = (inverse @ xy[..., None])[..., 0]
    rss = np.maximum(yy - (params * xy).sum(axis=-1), 0.0)
    return Solutions(np.where(kept, params, np.nan), rss, inverse)


def unaliased(xx: Array) -> Array:
    """Which columns do not depend on earlier ones.

    A ridge r lets the factorisation pass a dependent column. Each squared pivot is then RSS + r (1 + w'w),
    for the regression of its column on the earlier ones, so a second ridge tells the two parts apart.
    """
    pivots = _pivots(xx, _RIDGE)
    if pivots.min(initial=1) > 1e-3:
        return np.ones(pivots.shape, dtype=bool)
    return np.asarray(pivots > _DEPENDENT / _RIDGE * np.abs(_pivots(xx, 2 * _RIDGE) - pivots))


def _pivots(xx: Array, ridge: float) -> Array:
    return np.asarray(np.einsum("...ii->...i", np.linalg.cholesky(xx + ridge * np.eye(xx.shape[-1]))) ** 2)


def invert_within(xx: Array, chosen: Array) -> Array:
    """The inverse of the chosen rows and columns, with zeros in the others."""
    if chosen.all():
        return np.asarray(np.linalg.inv(xx))
    both = chosen[..., :, None] & chosen[..., None, :]
    return np.asarray(np.linalg.inv(np.where(both, xx, np.eye(xx.shape[-1]))) * both)
