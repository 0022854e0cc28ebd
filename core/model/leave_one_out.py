"""How well a model predicts each row from all the others: e / (1 - h), with no refit."""

from collections.abc import Sequence

import numpy as np

from ..columns import Array
from .fit import Fit
from .influence import leverage
from .sandwich import LEVERAGE_ONE

_NEGLIGIBLE = 1e-13


def total_weight(fit: Fit) -> float:
    return fit.nobs if fit.rows.weights is None else float(np.sum(fit.rows.weights, dtype=float))


def loo_error(fit: Fit) -> float:
    """The root of the (weighted) mean squared error; NaN if some row cannot be predicted without itself."""
    return float(np.sqrt(_press(fit.weighted_residuals, leverage(fit)) / total_weight(fit)))


def loo_errors(fit: Fit, bases: Sequence[Array]) -> Array:
    """The same for models within `fit`, each an orthonormal basis among its effects, in one pass."""
    effects = fit.solution.effects
    order = np.argsort([basis.shape[1] for basis in bases], kind="stable")
    left_over = np.array([effects - bases[k] @ (effects @ bases[k]) for k in order])
    directions, weights = _changes([bases[k] for k in order])
    press = np.zeros(len(bases))
    matrix = np.block([[left_over.T, directions], [np.ones(len(bases)), np.zeros(directions.shape[1])]])
    for _, products in fit.solution.basis.with_residuals(matrix):
        errors, along = products.T[: len(bases)], products.T[len(bases) :]
        along *= along
        press[order] += _press(errors, weights @ along)
    return np.sqrt(press / total_weight(fit))


def _changes(bases: Sequence[Array]) -> tuple[Array, Array]:
    """Directions V, and a row of weights w for each model, such that its projection is V diag(w) V'.

    Neighbouring models differ in few directions, so each adds only those of the change from the one before.
    """
    before, values, vectors = np.zeros(()), [], []
    for basis in bases:
        projection = basis @ basis.T
        sizes, directions = np.linalg.eigh(projection - before)
        values.append(sizes[np.abs(sizes) > _NEGLIGIBLE])
        vectors.append(directions[:, np.abs(sizes) > _NEGLIGIBLE])
        before = projection
    weights, ends = np.concatenate(values), np.cumsum([len(each) for each in values])
    return np.hstack(vectors), weights * (np.arange(len(weights)) < ends[:, None])


def _press(residuals: Array, hat: Array) -> Array:
    """The sum of squared errors along the last axis."""
    errors = 1 - hat
    if hat.max() > LEVERAGE_ONE:
        errors[hat > LEVERAGE_ONE] = np.nan
    np.divide(residuals, errors, out=errors)
    return np.asarray(np.einsum("...j,...j->...", errors, errors))
