"""Weights that follow from one predictor: those that would even out the spread, and those that a fit already has."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ...columns import Array, kind
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.lm import fit_model
from ...model.remembered import remembered
from .lack_of_fit import is_replicated, lack_of_fit, pure_errors

SPARE_COLUMN = "\0weight"  # no column has this name; not translated
_MOST_ROWS = 50_000  # ample for two digits of a rate
_FEW_ROWS, _FEW_COLUMNS, _REFITS = 2000, 50, 3
_Scale = tuple[str, bool, Array]  # a column, whether it is logged, and its values


@dataclass(frozen=True)
class Trend:
    """A variance that goes as x ^ rate if it is a `power`, and otherwise as exp(rate * (x - centre))."""

    column: str
    power: bool
    rate: float
    centre: float  # of x, or of its log

    def weights(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(np.exp(-self.rate * ((np.log(x) if self.power else x) - self.centre)))


def fitted_variance(fit: Fit) -> Trend | None:
    """The likeliest trend of the squared residuals along one predictor, if there is a clear one."""
    few = fit.nobs <= _FEW_ROWS and fit.rank <= _FEW_COLUMNS
    # Where most rows have replicates, those show the spread apart from any bend that the model misses.
    replicated = few and is_replicated(fit) and lack_of_fit(fit).df_denom >= fit.df_resid / 2
    if replicated and (trend := _clear_trend(fit, *pure_errors(fit))):
        return trend
    sample = slice(None, None, 1 + fit.nobs // _MOST_ROWS)
    if not (trend := _clear_trend(fit, sample, fit.residuals[sample])) or not few:
        return trend
    # In few rows, the noisy ones pull the fit and so swell the quiet ones' residuals. Weighted refits undo that.
    scales = [each for each in _scales(fit, sample) if each[0] == trend.column]
    matrix, x = fit.design.matrix()[:, fit.solution.kept], fit.rows.numbers(trend.column)[fit.rows.used]
    for _ in range(_REFITS):
        root = np.sqrt(trend.weights(x))
        q = np.linalg.qr(matrix * root[:, None])[0]
        rest, room = fit.residuals - q @ (q.T @ (fit.residuals * root)) / root, 1 - np.sum(q**2, axis=1)
        trend = _likeliest(rest / np.sqrt(np.maximum(room, 1e-6)), scales)[1]
    return trend


def _clear_trend(fit: Fit, places: slice | Array, errors: Array) -> Trend | None:
    if not (scales := list(_scales(fit, places))):
        return None
    gain, trend = _likeliest(errors, scales)
    return trend if gain > special.chdtri(1, 0.05 / len(scales)) else None


def evened_out(fit: Fit, without: Iterable[Hashable] = ()) -> Fit | None:
    """The fit, weighted by the variance that the rows other than these show. None if they show no trend."""
    if fit.model.weights or fit.nobs > _FEW_ROWS or fit.rank > _FEW_COLUMNS:
        return None
    table, model = fit.rows.table, fit.model
    with suppress(HatmatrixError):
        others = fit_model(replace(model, exclude=(*model.exclude, *without)), table, fit.inference)
        if others.ssr and (trend := fitted_variance(others)):
            weighted = table.assign(**{SPARE_COLUMN: trend.weights(fit.rows.numbers(trend.column))})
            return fit_model(replace(model, weights=SPARE_COLUMN), weighted, fit.inference)
    return None


def _likeliest(residuals: Array, scales: list[_Scale]) -> tuple[float, Trend]:
    """With its likelihood-ratio statistic against a constant variance."""
    from scipy.optimize import minimize_scalar

    squares, found = (residuals / np.abs(residuals).max()) ** 2, []
    for column, power, values in scales:
        z = (values - values.mean()) / values.std()
        # With z centred, this is all of the normal log-likelihood that depends on the rate.
        best = minimize_scalar(lambda rate, z=z: np.log(squares @ np.exp(np.minimum(-rate * z, 500))), bounds=(-10, 10))
        gain = len(z) * (np.log(squares.sum()) - best.fun)
        found.append((gain, Trend(column, power, best.x / values.std(), values.mean())))
    return max(found, key=lambda pair: pair[0])


@remembered
def weight_trend(fit: Fit) -> Trend | None:
    """The rule of the fit's weights, if they obey one exactly, as 1/x² does. It gives a new row its weight."""
    weights = fit.rows.weights
    if weights is None or fit.model.weights in fit.design.formula.predictors:
        return None
    logs, low, high = np.log(weights, dtype=float), weights.argmin(), weights.argmax()
    if not ((weights > weights[low]) & (weights < weights[high])).any():  # two weights obey any rule
        return None
    for column, power, values in _scales(fit, slice(None)):
        if values[low] != values[high]:
            rate = (logs[high] - logs[low]) / (values[low] - values[high])
            if np.allclose(logs, logs[low] - rate * (values - values[low]), 0, 1e-6):
                return Trend(column, power, rate, values[low] + logs[low] / rate)
    return None


def _scales(fit: Fit, sample: slice | Array) -> Iterator[_Scale]:
    """Each numeric predictor that varies, as its log where it has one, and as it is."""
    for name in fit.design.formula.predictors:
        if kind(fit.rows.table[name]) == "number":
            values = fit.rows.numbers(name)[fit.rows.used].astype(float)
            if np.ptp(values[sample]):
                if values.min() > 0:
                    yield name, True, np.log(values[sample])
                yield name, False, values[sample]
