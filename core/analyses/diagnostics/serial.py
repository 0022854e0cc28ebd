"""Tests of correlation between each residual and the one before it."""

import numpy as np
from scipy import special
from scipy.linalg import null_space

from ...columns import Array
from ...model.fit import Fit
from ...model.influence import orthonormal_rows
from ...model.remembered import remembered
from ...model.solver.dummies import Chunk
from .auxiliary import basis, unexplained

_EXACT_BELOW = 100  # rows, as in lmtest


def autocorrelation(fit: Fit) -> float:
    residuals = fit.weighted_residuals
    return float(residuals[1:] @ residuals[:-1]) / fit.ssr


@remembered
def durbin_watson(fit: Fit) -> tuple[float, float]:
    """d, and the chance of one as small: the p-value against positive correlation."""
    d = float(np.sum(np.diff(fit.weighted_residuals) ** 2)) / fit.ssr
    if fit.df_resid < 2:
        return d, np.nan
    if fit.nobs < _EXACT_BELOW:
        steps = np.diff(null_space(orthonormal_rows(fit, np.arange(fit.nobs)).T), axis=0)
        return d, _chance_negative(np.linalg.eigvalsh(steps.T @ steps) - d)
    mean, variance = _mean_and_variance(fit)
    return d, float(special.ndtr((d - mean) / np.sqrt(variance))) if variance > 0 else np.nan


def _chance_negative(weights: Array) -> float:
    """P(sum of weight * chi-squared(1) < 0), by Imhof's integral, with trapezoids in log t."""
    t, step = np.exp(np.linspace(-40, 40, 1601))[:, None] * weights, 0.05
    heights = np.sin(np.arctan(t).sum(axis=1) / 2) * np.exp(-np.log1p(t**2).sum(axis=1) / 4)
    return float(np.clip(0.5 - step * heights.sum() / np.pi, 0, 1))


def _mean_and_variance(fit: Fit) -> tuple[float, float]:
    """Of d = e'Ae / e'e. Q'AQ comes from the differences of Q's rows, and AQ from their differences."""
    n, df = fit.nobs, fit.df_resid
    q, inner, bent = fit.solution.basis, np.zeros((fit.rank, fit.rank)), 0.0
    last = None
    for _, chunk in q.chunks():
        rows = Chunk.joined([last or chunk[np.zeros(2, int)], chunk])  # the first row is no step from itself
        steps, last = rows.steps(), rows[-2:]
        steps[1:].add_gram(inner)
        bent += q.squares(steps.steps()).sum()
    bent += q.squares(steps[-1:]).sum()
    inner = q.turned(q.turned(inner).T)
    trace = 2 * (n - 1) - np.trace(inner)
    square = 2 * (3 * n - 4) - 2 * bent + np.sum(inner**2)
    return trace / df, 2 * (square - trace**2 / df) / (df * (df + 2))


def breusch_godfrey(fit: Fit) -> float:
    """Chi-squared on 1 df: n R-squared of the residuals on the model and the residual before."""
    residuals = fit.weighted_residuals
    lagged = basis(unexplained(fit, [np.append(0.0, residuals[:-1])]))
    return fit.nobs * float(lagged[0] @ residuals) ** 2 / fit.ssr if lagged and fit.df_resid > 1 else np.nan
