"""What residual plots draw: a row's place in the picture of one term."""

import numpy as np

from ...columns import Array
from ...formula import editing
from ...formula.syntax import Expression, name
from ...model.fit import Fit
from ...model.influence import orthonormal_rows
from .curvature import inner


def added_variable(fit: Fit, coefficient: str, places: Array) -> tuple[Array, Array]:
    """The coefficient's column and the response, each less what the other columns explain, at some rows."""
    k = fit.solution.kept.index(fit.design.names.index(coefficient))
    row = fit.solution.r_inverse[k]
    column = orthonormal_rows(fit, places) @ row / (row @ row)
    return column, fit.weighted_residuals[places] + fit.solution.params[k] * column


def additive_predictors(fit: Fit) -> list[str]:
    """Those in no term with another column, so that each has a component of its own."""
    shared = {column for each in fit.design.formula.joined_columns for column in each}
    return [column for column in fit.design.formula.predictors if column not in shared]


def own_columns(fit: Fit, column: str) -> list[int]:
    """Which of the estimable coefficients belong to a term that uses this predictor."""
    own = {place for term, span in fit.design.spans.items() if column in term.columns for place in span}
    return [k for k, place in enumerate(fit.solution.kept) if place in own]


def component(fit: Fit, column: str) -> Array:
    """What all of a predictor's terms add to each fitted value, about its mean."""
    read, total = fit.design.variables.reader(fit.rows.used), np.zeros(fit.nobs)
    for k in own_columns(fit, column):
        parts = fit.design.columns[fit.solution.kept[k]]
        total += fit.solution.params[k] * np.prod([read(part) for part in parts], axis=0, dtype=float)
    return np.asarray(total - total.mean())


def entering_form(fit: Fit, column: str) -> Expression:
    """What to plot a predictor's residuals against: log(x) if it enters so, but x for its powers."""
    form = inner(editing.base(fit.design.formula, column))
    return name(column) if form == fit.design.formula.response else form
