"""Inverse prediction: the value of a predictor that gives an observed response, as in calibration."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ...columns import Array, kind
from ...errors import HatmatrixError, unknown
from ...model.fit import Fit
from ...model.prediction import new_matrix, predict
from ...model.yes_no import outcome
from ...text import listing, numbers, sentences, tr
from . import inputs
from .forecast import ranges, with_weight

_WITHIN = 1001  # points that are searched within the data's range
_BEYOND = np.geomspace(1e-3, 1e6, 400)  # and how far beyond it, in ranges


def solvable(fit: Fit) -> list[str]:
    """The predictors that can be solved for."""
    varied = (name for name, (low, high) in ranges(fit).items() if low < high and name in inputs.asked(fit))
    return [name for name in varied if kind(fit.rows.table[name]) == "number"]


def inverse_predict(
    fit: Fit,
    y: float,
    predictor: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    readings: int = 1,
    level: float | None = None,
) -> pd.DataFrame:
    """One row: the `estimate` at which the model gives `y`, and `lower` and `upper`, where the prediction band does.

    `y` is on the scale of the formula's response, and is the mean of so many `readings`. The other predictors, and
    the weight, are typical unless `at` gives them. An end that the band never reaches is infinite.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("y ~ x", pd.DataFrame({"x": [1, 2, 3, 4], "y": [2.1, 3.9, 5.9, 8.1]}))
    >>> hm.inverse_predict(fit, 5).round(2).loc["x"].tolist()
    [2.5, 2.16, 2.84]
    """
    name = _checked(fit, y, predictor, at or {}, readings)
    held = inputs.typical(fit) | dict(at or {})
    typical = predict(fit, pd.DataFrame([held]), "confidence", None)
    if np.isnan(typical["fit"].iloc[0]):
        raise HatmatrixError(sentences(tr("There is no prediction."), typical["reason"].iloc[0]))
    classical = fit.with_inference(fit.inference.classical)
    critical = classical.critical_t(level)

    def band(x: Array) -> tuple[Array, Array]:
        """How far the curve lies above y, and the band's half-width."""
        new = with_weight(fit, pd.DataFrame(held | {name: x}))
        with np.errstate(all="ignore"):
            estimate, error = classical.estimate(new_matrix(fit, new), are_data=True)
            weight = new[fit.model.weights].to_numpy(float) if fit.model.weights else 1.0
            return estimate - y, critical * np.hypot(error, fit.sigma / np.sqrt(weight * readings))

    low, high = ranges(fit)[name]
    towards_zero = low * np.geomspace(1e-9, 1, 60)  # where a log is steep
    x = np.linspace(low, high, _WITHIN), low - (high - low) * _BEYOND, high + (high - low) * _BEYOND, towards_zero
    grid = np.unique(np.concatenate(x))
    gap, margin = band(grid)
    grid, gap, margin = (each[np.isfinite(gap)] for each in (grid, gap, margin))
    estimate = _only_root(fit, name, lambda x: band(x)[0], grid, gap)

    def excess(x: Array) -> Array:
        """Positive where the band misses y."""
        gap, margin = band(x)
        return np.asarray(np.abs(gap) - margin)

    ends = [estimate, estimate] if fit.df_resid else [np.nan, np.nan]
    if fit.ssr and np.isnan(excess(np.array([estimate]))[0]):  # a weight of 1/x is undefined below zero
        ends = [np.nan, np.nan]
    elif fit.ssr:
        known = ~np.isnan(margin)
        ends = _interval(excess, grid[known], (np.abs(gap) > margin)[known], estimate, (low, high))
    return pd.DataFrame([[estimate, *ends]], [name], ["estimate", "lower", "upper"])


def _checked(fit: Fit, y: object, predictor: str | None, at: Mapping[str, Any], readings: object) -> str:
    if outcome(fit):
        raise HatmatrixError(tr("A yes/no response cannot be traced back to a predictor. Choose a numeric response."))
    if not (names := solvable(fit)):
        raise HatmatrixError(tr("The model has no numeric predictor to solve for. Add one."))
    if not isinstance(y, Real) or not np.isfinite(float(y)):
        raise HatmatrixError(tr("{name} must be a finite number.", name=fit.design.formula.response.label))
    if not isinstance(readings, Real) or float(readings) < 1 or float(readings) % 1:
        raise HatmatrixError(tr("The number of readings is a whole number from 1 up."))
    known = [*inputs.asked(fit), *fit.design.formula.predictors, *filter(None, [fit.model.weights])]
    for name in at:
        if name not in known:
            raise unknown(tr('The model has no predictor "{name}".', name=name), name, known)
    if fit.model.weights and not at.get(fit.model.weights, 1) > 0:
        raise HatmatrixError(tr("The weight {name} must be a positive number.", name=fit.model.weights))
    free = [name for name in names if name not in at]
    if predictor is None and len(free) == 1:
        return free[0]
    if predictor not in names:
        raise HatmatrixError(tr("Name one predictor to solve for, among {names}.", names=listing(names)))
    return str(predictor)


def _only_root(fit: Fit, name: str, curve: Callable[[Array], Array], grid: Array, gap: Array) -> float:
    """Within the data, or else beyond it for as long as the curve keeps its direction."""
    low, high = ranges(fit)[name]
    within = np.flatnonzero((grid >= low) & (grid <= high))
    if len(within) < 2:
        raise HatmatrixError(tr("The fitted rows do not determine the model at these values."))
    if np.ptp(gap[within]) <= 1e-10 * np.ptp(fit.response):
        raise HatmatrixError(tr("The fitted curve is flat, so the response says nothing of {name}.", name=name))
    first, last, rises = within[0], within[-1], np.diff(gap) > 0
    crossings = np.flatnonzero(np.sign(gap[:-1]) != np.sign(gap[1:]))
    places = [k for k in crossings if first <= k < last] or [
        k for k in crossings if not np.ptp(1 * (rises[k : first + 1] if k < first else rises[last - 1 : k + 1]))
    ]
    roots = list(dict.fromkeys(_root(curve, grid[k], grid[k + 1]) for k in places))
    roots = [root for root in roots if abs(curve(np.array([root]))[0]) <= 1e-6 * np.ptp(fit.response)]  # not jumps
    if not roots:
        raise HatmatrixError(tr("The fitted curve never reaches that response near the data. Check the value."))
    if roots[1:]:
        raise HatmatrixError(
            tr(
                "The fitted curve gives that response at several values of {name}: {values}. "
                "Filter the data to a range where it only rises or falls.",
                name=name,
                values="; ".join(numbers.short(root, 4) for root in roots[:6]),
            )
        )
    return roots[0]


def _interval(
    excess: Callable[[Array], Array], grid: Array, misses: Array, estimate: float, data: tuple[float, float]
) -> list[float]:
    """From the estimate, and every other place in the data where the band holds y, out to where it no longer does."""
    held = np.append(grid[~misses & (grid >= data[0]) & (grid <= data[1])], estimate)
    below, above = grid[misses & (grid < held.min())], grid[misses & (grid > held.max())]
    least = 0.0 if grid[0] >= 0 else -np.inf  # where a log, or a weight, ends
    holding = np.append(grid[~misses], estimate)
    lower = _root(excess, below[-1], holding[holding > below[-1]].min()) if len(below) else least
    upper = _root(excess, holding[holding < above[0]].max(), above[0]) if len(above) else np.inf
    # The band of a line that may be flat holds y far out on both sides, with a hole between.
    if np.isinf([lower, upper]).any() and not misses[[0, -1]].any():
        return [least, np.inf]
    return [lower, upper]


def _root(function: Callable[[Array], Array], low: float, high: float) -> float:
    """Each round narrows the bracket 256 times, for a call costs the same with many points as with one."""
    for _ in range(5):
        x = np.linspace(low, high, 257)
        values = function(x)
        k = max(1, int(np.argmax(np.sign(values) != np.sign(values[0])))) if np.ptp(np.sign(values)) else 256
        low, high, before, after = x[k - 1], x[k], values[k - 1], values[k]
    return float(low if not before else high if not after or before == after else (low + high) / 2)
