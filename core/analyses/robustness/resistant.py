"""Huber's and the median regression, by reweighted least squares on orthogonal columns.

They give what statsmodels' RLM and QuantReg give by default. Those hold up to a dozen copies of the model matrix.
"""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from ...columns import Array
from ...model.resampling.counts import spans

_HUBER, _ROUNDING = 1.345, 1e-9
_NORMAL = NormalDist()


def huber(rows: Array) -> tuple[Array, float]:
    """For rows [X, y] with X'X = nI and y of mean square one: the coefficients, and the standard error of each."""

    def weights(residuals: Array) -> Array | None:
        bend = _bend(residuals)
        return bend / np.maximum(np.abs(residuals), bend) if bend else None

    params, residuals = _reweighted(rows, weights, 1e-8, 50)
    n, bend = len(rows), _bend(residuals)
    if not bend:  # most rows are fitted exactly
        return params, np.nan
    inside = np.mean(np.abs(residuals) <= bend)
    correction = 1 + len(params) / n * (1 - inside) / inside  # Huber's, for few rows
    scale = np.linalg.norm(residuals.clip(-bend, bend)) / np.sqrt(n - len(params))
    return params, float(correction * scale / inside / np.sqrt(n))


def median(rows: Array) -> tuple[Array, float]:
    """The median regression's coefficients and standard error, for rows scaled as `huber` takes them.

    The errors' density at zero comes from Epanechnikov's kernel, with Hall and Sheather's bandwidth.
    """
    params, residuals = _reweighted(rows, lambda residuals: 1 / np.maximum(np.abs(residuals), 1e-6), 1e-6, 1000)
    n = len(rows)
    share = (1.5 * (_NORMAL.inv_cdf(0.975) * _NORMAL.pdf(0)) ** 2 / n) ** (1 / 3)
    scale = min(rows[:, -1].std(), np.ptp(np.quantile(residuals, [0.25, 0.75])) / 1.34)
    if share >= 0.5 or scale < _ROUNDING:
        return params, np.nan
    width = scale * 2 * _NORMAL.inv_cdf(0.5 + share)
    density = np.mean(0.75 * np.maximum(1 - (residuals / width) ** 2, 0)) / width
    return params, float(0.5 / density / np.sqrt(n)) if density else np.nan


def _bend(residuals: Array) -> float:
    """Where Huber's loss turns from a square to a line, with the scale from the median absolute residual."""
    scale = float(np.median(np.abs(residuals))) / _NORMAL.inv_cdf(0.75)
    return _HUBER * scale if scale > _ROUNDING else 0.0


def _reweighted(
    rows: Array, weigh: Callable[[Array], Array | None], tolerance: float, most_steps: int
) -> tuple[Array, Array]:
    """The coefficients and residuals, from a start at least squares. No weights mean that nothing is left to fit."""
    x, y = rows[:, :-1], rows[:, -1]
    params = y @ x / len(rows)
    for _ in range(most_steps):
        if (weights := weigh(y - x @ params)) is None:
            break
        gram = np.asarray(sum((rows[span].T * weights[span]) @ rows[span] for span in spans(len(rows))))
        before, params = params, np.linalg.solve(gram[:-1, :-1], gram[:-1, -1])
        if np.abs(params - before).max() <= tolerance:
            break
    return params, y - x @ params
