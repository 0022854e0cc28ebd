"""The stationary point of a response surface of the second degree."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.remembered import remembered
from ...text import listing, tr
from .combinations import mean_rows
from .predictors import form, is_binned, is_straight, observed, predictor
from .slopes import undetermined

_ROUNDING = 1e-8


@remembered
def continuous(fit: Fit) -> list[str]:
    """The numeric predictors with more than two values."""
    found = ((name, predictor(fit, name)) for name in fit.design.formula.predictors)
    return [name for name, own in found if own.sd > 0 and not own.levels and not is_binned(fit, name)]


@remembered
def bent(fit: Fit) -> list[str]:
    """The continuous predictors that enter as a curve, or in a product with another."""
    names = continuous(fit)
    products = (each for each in fit.design.formula.joined_columns if len(set(each).intersection(names)) > 1)
    crossed = set[str]().union(*products)
    return [name for name in names if name in crossed or not is_straight(fit, form(fit, name))]


def stationary_point(fit: Fit, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """A row a predictor, with the `estimate` at which the fitted surface is level.

    The other columns describe the point: its `kind` (top, bottom or saddle), its `fitted` value, whether it lies
    `inside` the convex hull of the data, and whether it is on a `ridge`, along which the bend is not significant.
    `columns` defaults to those that bend. Other predictors are held as `means` holds them.

    >>> import hatmatrix.core as hm
    >>> point = hm.stationary_point(hm.lm("prestige ~ poly(income, 2) + education", hm.example("prestige")))
    >>> point.loc["income", "kind"], round(point.loc["income", "estimate"])
    ('top', 20670)
    """
    names = bent(fit) if columns is None else [columns] if isinstance(columns, str) else list(dict.fromkeys(columns))
    own = [predictor(fit, name) for name in names]
    if not names or not all(each.sd > 0 for each in own):
        raise _not_quadratic()
    centre, half = np.array([[each.high + each.low, each.high - each.low] for each in own]).T / 2

    def rows(coded: Array) -> Array:
        """At points whose coordinates run from -1 to 1 across the data."""
        return mean_rows(fit, dict(zip(names, (centre + half * coded).T, strict=True)))

    gradient_rows, hessian_rows = _derivatives(rows(_probes(len(names))), len(names))
    gradient = fit.estimate(gradient_rows)[0]
    hessian = fit.estimate(hessian_rows.reshape(-1, len(fit.places)))[0].reshape(len(names), -1)
    if np.isnan(gradient).any() or np.isnan(hessian).any():
        raise undetermined(listing(names))
    bends, axes = np.linalg.eigh(hessian)
    if np.abs(bends).min() <= _ROUNDING * max(np.abs(bends).max(), np.abs(gradient).max()):
        raise HatmatrixError(
            tr("The surface is a ridge: it does not bend in one direction, so no single point is level.")
        )
    errors = fit.estimate(np.einsum("ia,ja,ijp->ap", axes, axes, hessian_rows))[1]
    coded = -np.linalg.solve(hessian, gradient)
    cloud = (np.column_stack([observed(fit, name) for name in names]) - centre) / half
    point = {
        "estimate": centre + half * coded,
        "kind": "top" if (bends < 0).all() else "bottom" if (bends > 0).all() else "saddle",
        "fitted": fit.estimate(rows(coded[None]))[0][0],
        "inside": _within_hull(cloud, coded),
        "ridge": bool((np.abs(bends) < fit.critical_t() * errors).any()),
    }
    return pd.DataFrame(point, names)


def _probes(count: int) -> Array:
    """The centre, each axis's two ends, halfway along each pair of axes, and a point off all of those."""
    axes = np.eye(count)
    pairs = (axes[:, None] + axes).reshape(-1, count) / 2
    return np.vstack([np.zeros(count), axes, -axes, pairs, np.cos(np.arange(1, count + 1))])


def _derivatives(rows: Array, count: int) -> tuple[Array, Array]:
    """From L at the `_probes`, L for the gradient (k, p) and the Hessian (k, k, p). They are exact for a quadratic."""
    rows = rows - rows[0]
    _, up, down, pairs, (last,) = np.split(rows, np.cumsum([1, count, count, count**2]))
    gradient, squares = (up - down) / 2, up + down
    halves = gradient / 2 + squares / 8
    hessian = 4 * (pairs.reshape(count, count, -1) - halves[:, None] - halves)
    hessian[np.diag_indices(count)] = squares
    point = _probes(count)[-1]
    miss = last - point @ gradient - np.einsum("i,j,ijp->p", point, point, hessian) / 2
    if not (np.abs(miss) <= _ROUNDING * np.abs(rows).max(axis=0)).all():
        raise _not_quadratic()
    return gradient, hessian


def _not_quadratic() -> HatmatrixError:
    return HatmatrixError(tr("A stationary point needs a surface of the second degree, as in poly(a, b, degree = 2)."))


def _within_hull(cloud: Array, point: Array) -> bool:
    """Whether the point is an average of the rows, with no negative weight."""
    from scipy.optimize import nnls

    if np.abs(point).max() > 1:
        return False
    return bool(nnls(np.vstack([cloud.T, np.ones(len(cloud))]), np.append(point, 1))[1] < _ROUNDING)
