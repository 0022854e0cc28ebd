"""The table of coefficients."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from ..data.columns import Array
from .design import Part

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
    values = [estimate, error, t, p, estimate - margin, estimate + margin, _standardized(fit, estimate)]
    return pd.DataFrame(np.column_stack(values), fit.design.names, _COLUMNS.copy())


def covariance_table(fit: "Fit") -> pd.DataFrame:
    root = np.full((len(fit.places), fit.rank), np.nan)
    root[fit.solution.kept] = fit.solution.root @ fit.covariance.root
    root[fit.bse.isna().to_numpy()] = np.nan
    return pd.DataFrame(root @ root.T, fit.design.names, fit.design.names)


def _standardized(fit: "Fit", estimate: Array) -> Array:
    """The coefficients once the response and each numeric variable are z-scores. Dummies stay 0 and 1.

    Putting x = mean + sd z into each product gives them without a refit, provided that the model has the
    lower-order terms. Otherwise z-scores would make it another model, and they are blank.
    """
    design, raw = fit.design, fit.factor.raw
    means = raw[0] / raw[0, 0]
    sds = np.linalg.norm(raw[1:], axis=0) / abs(raw[0, 0]) * np.sqrt(fit.nobs / (fit.nobs - 1))
    products = any(len(column) > 1 for column in design.columns)

    def expand(part: Part) -> dict[Part | None, float]:
        if part[0] in design.variables.factors:
            return {part: 1.0}
        place = design.place((part,))
        if place is None:
            return {part: np.nan, None: np.nan}
        mean, sd = means[fit.places[place]], sds[fit.places[place]]
        return {part: sd, None: mean} if products else {part: sd}

    change = design.recode(expand)
    if change is None:
        return np.full(len(estimate), np.nan)
    values = np.where(np.isnan(estimate), np.nan, change @ np.nan_to_num(estimate) / sds[-1])
    values[: design.formula.intercept] = np.nan
    return values
