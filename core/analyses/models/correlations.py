"""Means, standard deviations and correlations of a model's variables, on its rows and with its weights."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ...columns import Array
from ...formula.functions import basis_variables, is_basis, is_call
from ...formula.syntax import Expression
from ...model.design import Part
from ...model.fit import Fit
from ..summary.describe import covariances

MOST_VARIABLES = 20


@dataclass(frozen=True, eq=False)
class Correlations:
    parts: list[Part]
    mean: Array
    sd: Array
    r: Array
    p: Array


def described(fit: Fit) -> list[Part]:
    """The response and the numeric predictors, uncentred, and each factor of two levels as 0 and 1."""
    formula, factors = fit.design.formula, fit.design.variables.factors
    parts: list[Part] = [(_measured(formula.response), None)]
    for each in formula.variables:
        if each not in factors:
            parts += [(_measured(own), None) for own in (basis_variables(each) if is_basis(each) else [each])]
        elif len(factors[each].levels) == 2:
            parts.append((each, 1))
    return list(dict.fromkeys(parts))


def _measured(variable: Expression) -> Expression:
    return _measured(variable.parts[0]) if is_call(variable, "center", "scale") else variable


def correlations(fit: Fit) -> Correlations:
    """Each p is that of the slope of one variable on the other."""
    parts, n = described(fit)[:MOST_VARIABLES], fit.nobs
    values = [np.asarray(each, dtype=float) for each in map(fit.design.variables.reader(fit.rows.used), parts)]
    mean = np.array([np.average(each, weights=fit.rows.weights) for each in values])
    covariance, r, _ = covariances(values, fit.rows.weights)
    sd = np.sqrt(np.where(np.isnan(np.diag(r)), 0, np.diag(covariance)))
    with np.errstate(all="ignore"):
        return Correlations(parts, mean, sd, r, 2 * special.stdtr(n - 2, -np.abs(r) * np.sqrt((n - 2) / (1 - r**2))))
