"""Weights that follow from one predictor: those that would even out the spread, and those that a fit already has."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy import special
from scipy.linalg import lapack

from ...columns import Array, kind
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.lm import fit_model
from ...model.remembered import remembered
from .auxiliary import basis, unexplained
from .lack_of_fit import is_replicated, lack_of_fit, pure_errors

SPARE_COLUMN = "\0weight"  # no column has this name; not translated
_MOST_ROWS = 50_000  # ample for two digits of a rate
_FEW_ROWS, _FEW_COLUMNS = 2000, 50
FEW_DF = 10  # with fewer, a steep trend in the spread can go unseen
_WEAK_DF = 30  # with fewer, the tests of constant variance miss many a trend that sets off the other tests
_CLEAR, _PLAUSIBLE = 0.05, 0.3  # levels of the test for a trend
_DOUBT = 1.645  # standard errors of a rate: its one-sided 95% limit
_Scale = tuple[str, bool, Array]  # a column, whether it is logged, and its values


@dataclass(frozen=True)
class Trend:
    """A variance that goes as x ^ rate if it is a `power`, and otherwise as exp(rate * (x - centre))."""

    column: str
    power: bool
    rate: float
    centre: float  # of x, or of its log
    error: float = 0.0  # the rate's standard error, if it is estimated

    def weights(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(np.exp(-self.rate * ((np.log(x) if self.power else x) - self.centre)))


def fitted_variance(fit: Fit, alpha: float = _CLEAR) -> Trend | None:
    """The likeliest trend of the residuals' variance along one predictor, if there is one at this level."""
    return next((trend for p, trend in _trends(fit) if p < alpha), None)


@remembered
def _trends(fit: Fit) -> list[tuple[float, Trend]]:
    few = _is_small(fit)
    # Where most rows have replicates, those show the spread apart from any bend that the model misses.
    replicated = few and is_replicated(fit) and lack_of_fit(fit).df_denom >= fit.df_resid / 2
    sample = slice(None, None, 1 + fit.nobs // _MOST_ROWS)
    # In few rows, the noisy ones pull the fit and so swell the quiet ones' residuals. Refitting undoes that.
    found = replicated and _trend(fit, *pure_errors(fit)), _trend(fit, sample, fit.residuals[sample], refit=few)
    return [each for each in found if each]


def _is_small(fit: Fit) -> bool:
    return fit.nobs <= _FEW_ROWS and fit.rank <= _FEW_COLUMNS


def _trend(fit: Fit, places: slice | Array, errors: Array, refit: bool = False) -> tuple[float, Trend] | None:
    """After its p-value, which allows for the number of trends that were tried."""
    if not (scales := list(_scales(fit, places))):
        return None
    gain, trend = _likeliest(errors[:, None], scales)
    if refit:
        columns = np.column_stack([fit.design.matrix()[:, fit.solution.kept], errors])
        gain, trend = _likeliest(columns, [each for each in scales if each[0] == trend.column])
    return special.chdtrc(1, max(gain, 0)) * len(scales), trend


def evened_out(fit: Fit, suspects: Sequence[Hashable] = ()) -> Fit | None:
    """The fit, weighted by the trend in its variance. None if there is no clear one.

    `suspects` have no say in the trend, but get the benefit of the doubt: it is the steepest that the others allow.
    """
    if fit.model.weights or not _is_small(fit):
        return None
    without = replace(fit.model, exclude=(*fit.model.exclude, *suspects))
    with suppress(HatmatrixError):
        others = fit_model(without, fit.rows.table, fit.inference) if suspects else fit
        if others.ssr and (trend := fitted_variance(others, _PLAUSIBLE if suspects else _CLEAR)):
            if suspects:
                trend = replace(trend, rate=trend.rate + np.copysign(_DOUBT * trend.error, trend.rate))
            return _weighted(fit, trend.weights(fit.rows.numbers(trend.column)))
    return None


def unseen_trends(fit: Fit) -> Iterator[Fit]:
    """The fit, weighted for an SD in proportion to each positive predictor, if its rows are too few to show that."""
    if fit.model.weights or fit.df_resid >= FEW_DF:
        return
    for column, power, values in _scales(fit, slice(None)):
        if power:
            with suppress(HatmatrixError):
                yield _weighted(fit, Trend(column, power, 2, values.mean()).weights(fit.rows.numbers(column)))


def likely_spreads(fit: Fit, departures: Iterable[Array]) -> Iterator[Fit]:
    """The fit, weighted for each growing spread that its few rows allow, beside these columns of a suspected fault.

    The SD is in proportion to a predictor, above a floor that is slight or that reaches its median, as in Rocke and
    Lorenzato's model of an instrument's error. That allows for a blank.
    """
    if fit.model.weights or fit.df_resid >= _WEAK_DF or not _is_small(fit):
        return
    added = basis(unexplained(fit, departures))
    if fit.df_resid - len(added) < 2:
        return
    columns = np.column_stack([fit.design.matrix()[:, fit.solution.kept], *added, fit.residuals])
    equal = _deviance(columns, np.zeros(fit.nobs))
    for column, power, x in _scales(fit, slice(None)):
        if power or x.min() < 0:
            continue
        floors = x[x > 0].min() / 2, np.median(x[x > 0])
        sds = [np.hypot(floor, fit.rows.numbers(column)) / x.max() for floor in floors]
        deviances = [_deviance(columns, np.log(sd[fit.rows.used])) for sd in sds]
        for sd, deviance in zip(sds, deviances, strict=True):
            if deviance < min(equal, *deviances) + _DOUBT**2:
                with suppress(HatmatrixError):
                    yield _weighted(fit, sd**-2)


def _deviance(columns: Array, log_sds: Array) -> float:
    """All of REML's that depends on the SDs of the last column's errors on the others: log det(X'WX) + df log(RSS)."""
    weighted = columns * np.exp((log_sds.sum() / len(log_sds) - log_sds).clip(-100, 100))[:, None]
    logs = np.log(np.maximum(np.abs(lapack.dgeqrf(weighted)[0].diagonal()), 1e-300))
    return 2 * float(logs[:-1].sum() + (len(columns) - columns.shape[1] + 1) * logs[-1])


def _weighted(fit: Fit, weights: Array) -> Fit:
    table = fit.rows.table.assign(**{SPARE_COLUMN: weights})
    return fit_model(replace(fit.model, weights=SPARE_COLUMN), table, fit.inference)


def _likeliest(columns: Array, scales: list[_Scale]) -> tuple[float, Trend]:
    """For the errors of the last column on the others, with the likelihood-ratio statistic against no trend."""
    from scipy.optimize import minimize_scalar

    df, found = len(columns) - columns.shape[1] + 1, []

    def deviance(rate: float, z: Array) -> float:
        return _deviance(columns, rate * z / 2)

    for column, power, values in scales:
        mean, sd = values.mean(), values.std()
        z = (values - mean) / sd
        best = minimize_scalar(deviance, bounds=(-10, 10), args=(z,), options={"xatol": 1e-3})
        found.append((deviance(0, z) - best.fun, Trend(column, power, best.x / sd, mean, np.sqrt(2 / df) / sd)))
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
