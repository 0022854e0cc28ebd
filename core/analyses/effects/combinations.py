"""Means, slopes and their differences. Each is L b, for rows L made from the model matrix at chosen values.

As in R's emmeans, a predictor that is given no value is at its mean or, if it has levels, averaged over them equally.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array, level_name
from ...formula.functions import is_basis
from ...formula.syntax import Expression
from ...formula.terms import Term
from ...model.computed import require_untied, ties
from ...model.fit import Fit
from ...model.hypothesis import FTest, f_test_along
from .predictors import is_straight, observed, predictor

Cases = Mapping[str, Array]  # for some predictors, a value in each case, or one for all
_COLUMNS = pd.Index(["estimate", "std_error", "t", "p_value", "lower", "upper"])
_UNTESTED = _COLUMNS.drop(["t", "p_value"])
_STEP = 1e-4  # of a predictor's SD, to each side of where a curve's slope is taken
_ROUNDING = 1e-7


@dataclass(frozen=True, eq=False)
class Step:
    """A change in one predictor. Each field is one value, or one for each case."""

    column: str
    start: Any
    end: Any
    run: Any = 1.0  # its length, in the unit that the slope is per


def crossed(values: Mapping[str, Sequence[Any] | Array]) -> dict[str, Array]:
    """A case for every combination of the values, the last changing fastest."""
    if len(values) < 2:
        return {name: np.asarray(each) for name, each in values.items()}
    sizes = [len(each) for each in values.values()]
    places = np.indices(sizes).reshape(len(sizes), -1)
    return {name: np.asarray(each)[own] for (name, each), own in zip(values.items(), places, strict=True)}


@np.errstate(all="ignore")
def mean_rows(fit: Fit, cases: Cases, within: Collection[str] = ()) -> Array:
    """L (cases, columns) for the fitted mean. It is zero in terms that lack any of the predictors `within`.

    Each term is averaged over its own factors only, since all of them together may have millions of cells.
    """
    require_untied(fit, (name for name in ties(fit) if len(set(cases.get(name, ()))) > 1))
    design = fit.design
    rows = np.zeros((_count(cases), len(design.columns)), order="F")
    rows[:, : design.formula.intercept] = not within
    for term, span in design.spans.items():
        if not set(within) <= set(term.columns):
            continue
        free = {name: predictor(fit, name) for name in term.columns if name not in cases}
        cells = crossed({name: own.level_values for name, own in free.items() if own.levels})
        cells |= {name: np.array([own.mean]) for name, own in free.items() if not own.levels}
        # Cases run down, and the cells to average over run across.
        grid = {name: cases[name][:, None] if name in cases else cells[name][None] for name in term.columns}
        values = {variable: _values(fit, variable, grid) for variable in term.variables}
        for place in span:
            parts = (values[each][which] for each, which in design.columns[place])
            cell_values = reduce(np.multiply, parts)
            rows[:, place] = cell_values.sum(axis=1) / cell_values.shape[1]
    rows[~np.isfinite(rows).all(axis=1)] = np.nan
    return rows


def _count(cases: Cases) -> int:
    return max(map(len, cases.values()), default=1)


def _values(fit: Fit, variable: Expression, grid: Cases) -> dict[int | None, Array]:
    """Each part of a variable, on arrays of its columns that broadcast together."""
    variables = fit.design.variables
    factor = variables.factors.get(variable)
    if variable.kind == "name" and factor:  # most variables are names, and making a table is slow
        places, given = {level: code for code, level in enumerate(factor.levels)}, grid[variable.head]
        found = np.reshape([places.get(level_name(value), -1) for value in given.flat], given.shape)
    elif variable.kind == "name":
        found = grid[variable.head].astype(float)
    else:
        columns = np.broadcast_arrays(*(grid[name] for name in variable.columns))
        table = pd.DataFrame({name: each.ravel() for name, each in zip(variable.columns, columns, strict=True)})
        found = np.asarray(variables.on(table, fit.design.formula.with_terms([Term.of(variable)])).values(variable))
        found = found.reshape(*found.shape[:-1], *columns[0].shape)
    if factor:
        return {code: np.where(found < 0, np.nan, found == code) for code in range(len(factor.levels))}
    return dict(enumerate(found)) if is_basis(variable) else {None: found}


def slope_rows(fit: Fit, cases: Cases, steps: Sequence[Step]) -> Array:
    """L for the change over a step, per unit of its run. Two steps give a difference of differences."""
    count = _count(cases)
    corners = np.indices([2] * len(steps)).reshape(len(steps), -1)
    ends = {name: np.tile(values, corners.shape[1]) for name, values in cases.items()}
    for step, sides in zip(steps, corners, strict=True):
        ends[step.column] = np.concatenate([np.broadcast_to((step.start, step.end)[side], count) for side in sides])
    rows = mean_rows(fit, ends, [step.column for step in steps]).reshape(*[2] * len(steps), count, -1)
    for step in steps:
        rows = (rows[1] - rows[0]) / np.where(step.run, step.run, np.nan).reshape(-1, 1)
    return rows


def numeric_step(fit: Fit, column: str, unit: Expression, cases: Cases) -> Step:
    """The step that gives the slope along `column`, per unit of a variable such as x or log(x)."""
    own = predictor(fit, column)
    if is_straight(fit, unit):  # it has one slope, so a long step loses nothing and rounds less
        seen = fit.design.variables.values(unit)
        start, end = observed(fit, column)[[np.argmin(seen), np.argmax(seen)]]
    else:
        at = cases.get(column, own.mean)
        half = _STEP * (np.minimum(own.sd, np.abs(at)) if own.low > 0 else own.sd)  # a log bends sharply near zero
        start, end = at - half, at + half

    def value(position: Any) -> Array:
        grid = {name: cases.get(name, predictor(fit, name).mean) for name in unit.columns}
        return _values(fit, unit, {name: np.atleast_1d(each) for name, each in (grid | {column: position}).items()})[
            None
        ]

    return Step(column, start, end, value(end) - value(start))


def estimates(fit: Fit, rows: Array, index: pd.Index, family: int = 2) -> pd.DataFrame:
    """L b with the columns of `Fit.tidy`, blank where the data does not determine it.

    For all the differences among a `family` of more than two means, p and the interval are Tukey's.
    """
    return pd.DataFrame(_estimates(fit, rows, family), index, _COLUMNS.copy())


def intervals(fit: Fit, rows: Array, index: pd.Index) -> pd.DataFrame:
    """`estimates` without the test, for a mean, where zero is no hypothesis."""
    return pd.DataFrame(_estimates(fit, rows, 2)[:, [0, 1, 4, 5]], index, _UNTESTED.copy())


@np.errstate(all="ignore")
def heights(fit: Fit, rows: Array) -> Array:
    """The estimates alone, for many rows, whose standard errors would cost far more."""
    return np.where(fit.estimable(rows), fit.solution.values(rows[:, fit.solution.kept]), np.nan)


def _estimates(fit: Fit, rows: Array, family: int) -> Array:
    with np.errstate(all="ignore"):
        estimate, error = fit.estimate(rows)
    t, df = estimate / np.where(error > 0, error, np.nan), fit.covariance.df
    if family == 2:
        p, critical = 2 * special.stdtr(df, -np.abs(t)), fit.critical_t()
    else:
        from scipy.stats import studentized_range

        p = studentized_range.sf(np.sqrt(2) * np.abs(t), family, df)
        critical = studentized_range.ppf(fit.inference.level, family, df) / np.sqrt(2)
    values = [estimate, error, t, p, estimate - critical * error, estimate + critical * error]
    return np.column_stack(values)


def all_equal(fit: Fit, rows: Array) -> FTest | None:
    """The test that L b is the same in every row; None unless the data determines them all and they can differ."""
    if not (fit.ssr and np.isfinite(rows).all() and fit.estimable(rows).all()):
        return None
    own, differences = (fit.solution.coordinates(each[:, fit.solution.kept]) for each in (rows, rows - rows[0]))
    directions, lengths, _ = np.linalg.svd(differences.T, full_matrices=False)
    test = f_test_along(fit, directions[:, lengths > _ROUNDING * np.linalg.norm(own)])
    return test if np.isfinite(test.fvalue) and test.df_num else None
