"""The table of coefficients."""

import math
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from ..data.columns import Array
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
    return pd.Series(_with_blanks(fit, values), fit.design.names)


def table(fit: "Fit", level: float | None) -> pd.DataFrame:
    estimate = _with_blanks(fit, fit.solution.params)
    error = _with_blanks(fit, fit.covariance.standard_errors(fit.solution.root))
    t = estimate / np.where(error > 0, error, np.nan)
    p = 2 * special.stdtr(fit.covariance.df, -np.abs(t))
    margin = fit.critical_t(level) * error
    values = [estimate, error, t, p, estimate - margin, estimate + margin, _standardized(fit)]
    return pd.DataFrame(np.column_stack(values), fit.design.names, _COLUMNS.copy())


def covariance_table(fit: "Fit") -> pd.DataFrame:
    root = np.full((len(fit.places), fit.rank), np.nan)
    root[fit.solution.kept] = fit.solution.root @ fit.covariance.root
    root[fit.bse.isna().to_numpy()] = np.nan
    return pd.DataFrame(root @ root.T, fit.design.names, fit.design.names)


@remembered
def _standardized(fit: "Fit") -> Array:
    """The coefficients once the response and each numeric variable are z-scores. Dummies stay 0 and 1.

    Putting x = mean + sd z into each product gives them without a refit, provided that the model has the
    lower-order terms. Otherwise z-scores would make it another model, and they are blank. A model with
    no constant is only scaled.
    """
    design, moments = fit.design, cache(partial(_moments, fit))
    constant, estimate = design.express(()), _with_blanks(fit, fit.solution.params)

    def expand(part: Part) -> dict[Part | None, float]:
        if part[0] in design.variables.factors:
            return {part: 1.0}
        mean, sd = moments(part)
        return {part: sd} if constant is None else {part: sd, None: mean}

    change, blank = design.recode(expand), np.isnan(estimate)
    if change is None:
        return np.full(len(estimate), np.nan)
    mean, sd = _mean_and_sd(fit, fit.factor.raw[:, -1])
    values = (change @ np.where(blank, 0, estimate) - (0 if constant is None else mean * constant)) / sd
    # What lands on an aliased column belongs to those that it depends on.
    blank |= np.isnan(values).any() or values[blank].any()
    blank[: design.formula.intercept] = True
    return np.where(blank, np.nan, values)


def _moments(fit: "Fit", part: Part) -> tuple[float, float]:
    weights = fit.design.express((part,))
    if weights is None:
        return np.nan, np.nan
    used = np.flatnonzero(weights)
    return _mean_and_sd(fit, fit.factor.raw[:, [fit.places[k] for k in used]] @ weights[used])


def _mean_and_sd(fit: "Fit", column: Array) -> tuple[float, float]:
    """Those of a column of the factor, with the fit's weights."""
    ones = fit.factor.raw[0, 0]
    return column[0] / ones, math.sqrt(column[1:] @ column[1:] * fit.nobs / (fit.nobs - 1)) / abs(ones)
