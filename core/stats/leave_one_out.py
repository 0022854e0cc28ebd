"""How well a model predicts each row from all the others: e / (1 - h), with no refit."""

from collections.abc import Sequence

import numpy as np

from ..data.columns import Array
from ..model.covariance import LEVERAGE_ONE
from ..model.fit import Fit
from ..model.influence import weighted


def total_weight(fit: Fit) -> float:
    return fit.nobs if fit.rows.weights is None else float(np.sum(fit.rows.weights, dtype=float))


def loo_error(fit: Fit) -> float:
    """The root of the (weighted) mean squared error; NaN if some row cannot be predicted without itself."""
    return float(loo_errors(fit, [np.eye(fit.rank)])[0])


def loo_errors(fit: Fit, spans: Sequence[Array]) -> Array:
    """The same for models within `fit`, each an orthonormal basis among its effects, in one pass."""
    effects, residuals = fit.solution.effects, weighted(fit, fit.residuals)
    missed = np.array([effects - span @ (effects @ span) for span in spans])
    press = np.zeros(len(spans))
    for rows, q in fit.solution.orthonormal():
        leverage = np.array([np.einsum("ij,ij->j", own, own) for own in (span.T @ q.T for span in spans)])
        errors = (residuals[rows] + missed @ q.T) / np.where(leverage > LEVERAGE_ONE, np.nan, 1 - leverage)
        press += np.einsum("ij,ij->i", errors, errors)
    return np.sqrt(press / total_weight(fit))
