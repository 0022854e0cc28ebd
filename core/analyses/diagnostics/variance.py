"""Tests of constant variance: regressions of the squared residuals."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ...columns import Array
from ...model.fit import Fit
from ...model.remembered import remembered
from .auxiliary import basis, unexplained
from .curvature import scaled


@dataclass(frozen=True)
class VarianceTest:
    statistic: float  # chi-squared
    df: int
    ratio: float  # of the residual SDs in the quarters of the rows with the most and least predicted variance

    @property
    def pvalue(self) -> float:
        return float(special.chdtrc(self.df, self.statistic))


def score_test(fit: Fit) -> VarianceTest:
    """Cook and Weisberg's test against the fitted values, which assumes normal errors."""
    return _against(fit, [scaled(fit.response - fit.residuals, True)], studentize=False)


@remembered
def white(fit: Fit) -> VarianceTest:
    """Against the fitted values and their squares."""
    fitted = scaled(fit.rows.weighted(fit.response - fit.residuals), True)
    return _against(fit, [fitted, fitted**2], studentize=True)


@remembered
def breusch_pagan(fit: Fit) -> VarianceTest:
    """Koenker's form, against the model's columns and a constant."""
    excess = _excess(fit)
    rest, constant = unexplained(fit, [excess, np.ones(fit.nobs)])
    extra = basis([constant])
    predicted = excess - rest + sum((column @ rest) * column for column in extra)
    return _result(excess, predicted, fit.rank + len(extra) - 1, studentize=True)


def _excess(fit: Fit) -> Array:
    """Each squared residual over their mean, less one."""
    return np.asarray(fit.weighted_residuals**2 / (fit.ssr / fit.nobs) - 1)


def _against(fit: Fit, columns: list[Array], studentize: bool) -> VarianceTest:
    directions, excess = basis([np.broadcast_to(1.0, fit.nobs), *columns]), _excess(fit)
    predicted = np.asarray(sum((column @ excess) * column for column in directions))
    return _result(excess, predicted, len(directions) - 1, studentize)


def _result(excess: Array, predicted: Array, df: int, studentize: bool) -> VarianceTest:
    variance = float(np.mean(excess**2)) if studentize else 2.0
    if not df or variance < 1e-20:
        return VarianceTest(np.nan, df, np.nan)
    quarter = max(1, len(excess) // 4)
    order = np.argpartition(predicted, (quarter - 1, -quarter))
    low, high = (max(1 + excess[part].mean(), 0.0) for part in (order[:quarter], order[-quarter:]))
    return VarianceTest(float(predicted @ predicted) / variance, df, float(np.sqrt(high / low)) if low else np.inf)
