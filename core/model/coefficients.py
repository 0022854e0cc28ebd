"""The table of coefficients."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from ..columns import Array
from .design import Part
from .remembered import remembered

if TYPE_CHECKING:
    from .fit import Fit

_COLUMNS = pd.Index(["estimate", "std_error", "t", "p_value", "lower", "upper", "standardized"])


def _with_blanks(fit: "Fit", values: Array) -> Array:
    out = np.full(len(fit.places), np.nan)
    out[fit.solution.kept] = values
    return out


def named(fit: "Fit", values: Array) -> pd.Series:
    """Values of the estimable coefficients under their names, with NaN for the aliased ones."""
    return labelled(fit, _with_blanks(fit, values))


def labelled(fit: "Fit", values: Array) -> pd.Series:
    return pd.Series(values, _index(fit).copy())


@remembered
def _index(fit: "Fit") -> pd.Index:
    return pd.Index(fit.design.names)


def t_tests(fit: "Fit") -> tuple[Array, Array, Array, Array]:
    """Each coefficient's estimate, standard error, t and p."""
    estimate = _with_blanks(fit, fit.solution.params)
    error = _with_blanks(fit, fit.covariance.standard_errors(fit.solution.r_inverse))
    t = estimate / np.where(error > 0, error, np.nan)
    return estimate, error, t, 2 * special.stdtr(fit.covariance.df, -np.abs(t))


def table(fit: "Fit", level: float | None) -> pd.DataFrame:
    estimate, error, t, p = t_tests(fit)
    margin = fit.critical_t(level) * error
    values = [estimate, error, t, p, estimate - margin, estimate + margin, _standardized(fit)]
    return pd.DataFrame(np.column_stack(values), _index(fit).copy(), _COLUMNS.copy())


def covariance_table(fit: "Fit") -> pd.DataFrame:
    half = np.full((len(fit.places), fit.rank), np.nan)
    half[fit.solution.kept] = fit.solution.r_inverse @ fit.covariance.square_root
    half[fit.bse.isna().to_numpy()] = np.nan
    return pd.DataFrame(half @ half.T, _index(fit).copy(), _index(fit).copy())


@remembered
def _standardized(fit: "Fit") -> Array:
    """The coefficients once the response and each numeric variable are z-scores. Dummies stay 0 and 1.

    Putting x = mean + sd z into each product gives them without a refit, provided that the model has the
    lower-order terms. Otherwise z-scores would make it another model, and they are blank. A model with
    no constant is only scaled.
    """
    design, raw = fit.design, fit.triangle.raw
    constant, estimate = design.express(()), _with_blanks(fit, fit.solution.params)
    used = dict.fromkeys(part for column in design.columns for part in column)
    numeric = [part for part in used if part[0] not in design.variables.factors]
    alone = [design.express((part,)) for part in numeric]
    if any(weights is None for weights in alone):
        return np.full(len(estimate), np.nan)
    columns = np.vstack([np.reshape(np.array(alone), (-1, len(estimate))) @ raw.T[fit.places], raw[:, -1]])
    means = (columns[:, 0] / raw[0, 0]).tolist()
    sds = (np.linalg.norm(columns[:, 1:], axis=1) * np.sqrt(fit.nobs / (fit.nobs - 1)) / abs(raw[0, 0])).tolist()
    sums: dict[Part, dict[Part | None, float]] = {part: {part: 1.0} for part in used}
    for part, mean, sd in zip(numeric, means, sds, strict=False):
        sums[part] = {part: sd} if constant is None else {part: sd, None: mean}
    change, blank = design.recode(sums.__getitem__), np.isnan(estimate)
    if change is None:
        return np.full(len(estimate), np.nan)
    values = (change @ np.where(blank, 0, estimate) - (0 if constant is None else means[-1] * constant)) / sds[-1]
    # What lands on an aliased column belongs to those that it depends on.
    blank |= values[blank].any()
    blank[: design.formula.intercept] = True
    return np.where(blank, np.nan, values)
