"""How well a model predicts each row from all the others: e / (1 - h), with no refit."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import null_space

from ..columns import Array
from .fit import Fit
from .sandwich import LEVERAGE_ONE

_MODELS_A_PRODUCT = 7


def total_weight(fit: Fit) -> float:
    return fit.nobs if fit.rows.weights is None else float(np.sum(fit.rows.weights, dtype=float))


def loo_error(fit: Fit) -> float:
    """The root of the (weighted) mean squared error; NaN if some row cannot be predicted without itself."""
    return float(loo_errors(fit, [np.eye(fit.rank)])[0])


def loo_errors(fit: Fit, bases: Sequence[Array]) -> Array:
    """The same for models within `fit`, each an orthonormal basis among its effects, in one pass."""
    effects, residuals = fit.solution.effects, fit.weighted_residuals
    left_over = np.array([effects - basis @ (effects @ basis) for basis in bases])
    # A model's leverage is the sum of squares along its own directions, or the whole less that along the others.
    large = np.array([2 * basis.shape[1] > fit.rank for basis in bases])
    sides = [null_space(basis.T) if flip else basis for basis, flip in zip(bases, large, strict=True)]
    # Several models to a product, since a narrow one takes twice the time a column.
    groups = (sides[start : start + _MODELS_A_PRODUCT] for start in range(0, len(sides), _MODELS_A_PRODUCT))
    stacks = [(np.hstack(group).T, np.cumsum([side.shape[1] for side in group[:-1]], dtype=int)) for group in groups]
    press = np.zeros(len(bases))
    for rows, q in fit.solution.orthonormal():
        owns = (own for stack, cuts in stacks for own in np.split(stack @ q.T, cuts))
        leverage = np.array([np.einsum("ij,ij->j", own, own) for own in owns])
        leverage[large] = np.einsum("ij,ij->i", q, q) - leverage[large]
        errors = (residuals[rows] + left_over @ q.T) / np.where(leverage > LEVERAGE_ONE, np.nan, 1 - leverage)
        press += np.einsum("ij,ij->i", errors, errors)
    return np.sqrt(press / total_weight(fit))
