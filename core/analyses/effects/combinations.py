"""Means, slopes and their differences. Each is L b, for rows L made from the model matrix at chosen values.

As in R's emmeans, a predictor that is given no value is at its mean or, if it has levels, averaged over them equally.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array
from ...formula.functions import evaluate
from ...formula.syntax import Expression
from ...model.fit import Fit
from ...model.hypothesis import FTest, f_test_along
from ...model.prediction import matrices
from .predictors import is_straight, predictor

Cases = Mapping[str, Array]  # for some predictors, a value in each case
_COLUMNS = pd.Index(["estimate", "std_error", "t", "p_value", "lower", "upper"])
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
    sizes = [len(each) for each in values.values()]
    places = np.indices(sizes).reshape(len(sizes), prod(sizes))
    return {name: np.asarray(each)[own] for (name, each), own in zip(values.items(), places, strict=True)}


def mean_rows(fit: Fit, cases: Cases, within: Collection[str] = ()) -> Array:
    """L (cases, columns) for the fitted mean. It is zero in terms that lack any of the predictors `within`.

    Each term is averaged over its own factors only, since all of them together may have millions of cells.
    """
    design, count = fit.design, _count(cases)
    free = {name: predictor(fit, name) for name in design.formula.predictors if name not in cases}
    # The places of the terms that need the same grid: by the factors to average over, and whether the cases matter.
    grids: dict[tuple[tuple[str, ...], bool], list[int]] = {}
    for term, span in design.spans.items():
        if set(within) <= set(term.columns):
            averaged = tuple(name for name in term.columns if name in free and free[name].levels)
            grids.setdefault((averaged, any(name in cases for name in term.columns)), []).extend(span)
    rows = np.zeros((count, len(design.columns)))
    rows[:, : design.formula.intercept] = not within
    if not grids:
        return rows
    parts, sizes = [], []
    for averaged, varies in grids:
        own = count if varies else 1
        cells = crossed({name: free[name].level_values for name in averaged})
        size = _count(cells)
        part = {
            name: np.repeat(each.level_values[:1] if each.levels else each.mean, own * size)
            for name, each in free.items()
        }
        part |= {name: np.repeat(values[:own], size) for name, values in cases.items()}
        parts.append(part | {name: np.tile(values, own) for name, values in cells.items()})
        sizes.append(np.full(own, size))
    stacked = {name: np.concatenate([part[name] for part in parts]) for name in design.formula.predictors}
    means = np.split(
        _run_means(fit, pd.DataFrame(stacked, copy=False), np.concatenate(sizes)), np.cumsum([*map(len, sizes)])
    )
    for places, found in zip(grids.values(), means, strict=False):
        rows[:, places] = found[:, places]
    return rows


def _count(cases: Cases) -> int:
    return max(map(len, cases.values()), default=1)


def _run_means(fit: Fit, new: pd.DataFrame, sizes: Array) -> Array:
    """The means of the model matrix over consecutive runs of these sizes."""
    sums, owners, start = np.zeros((len(sizes), len(fit.places))), np.repeat(np.arange(len(sizes)), sizes), 0
    for matrix in matrices(fit, new):
        runs, firsts = np.unique(owners[start : start + len(matrix)], return_index=True)
        sums[runs] += np.add.reduceat(matrix, firsts)
        start += len(matrix)
    return np.asarray(sums / sizes[:, None])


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
    at = cases.get(column, own.mean)
    if is_straight(fit, unit):  # it has one slope, so a long step loses nothing and rounds less
        start, end = own.mean, own.high
    else:
        # A log bends ever more sharply towards zero.
        half = _STEP * (np.minimum(own.sd, np.abs(at)) if own.low > 0 else own.sd)
        start, end = at - half, at + half

    def value(position: Any) -> Any:
        held = {name: cases.get(name, predictor(fit, name).mean) for name in unit.columns} | {column: position}
        return evaluate(unit, lambda name: np.atleast_1d(held[name]), fit.design.variables.learned)

    return Step(column, start, end, value(end) - value(start))


def estimates(fit: Fit, rows: Array, index: pd.Index, family: int = 2) -> pd.DataFrame:
    """L b with the columns of `Fit.tidy`, blank where the data does not determine it.

    For all the differences among a `family` of more than two means, p and the interval are Tukey's.
    """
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
    return pd.DataFrame(np.column_stack(values), index, _COLUMNS.copy())


def all_equal(fit: Fit, rows: Array) -> FTest | None:
    """The test that L b is the same in every row; None unless the data determines them all and they can differ."""
    if not (fit.ssr and np.isfinite(rows).all() and fit.estimable(rows).all()):
        return None
    own, differences = (fit.solution.coordinates(each[:, fit.solution.kept]) for each in (rows, rows - rows[0]))
    directions, lengths, _ = np.linalg.svd(differences.T, full_matrices=False)
    test = f_test_along(fit, directions[:, lengths > _ROUNDING * np.linalg.norm(own)])
    return test if np.isfinite(test.fvalue) and test.df_num else None
