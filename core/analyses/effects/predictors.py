"""A model's predictors: the values that they take in the fitted rows, and the shapes in which they enter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...columns import Array, as_numbers, kind, level_codes, level_name
from ...errors import HatmatrixError, unknown
from ...formula import editing, syntax
from ...formula.functions import has_derived, is_basis, is_condition
from ...formula.syntax import Expression
from ...model.fit import Fit
from ...model.remembered import remembered
from ...text import tr
from .effects import factor_columns

Values = dict[Any, Any]  # what the model takes, under what a reader calls it: a level's name, or the number itself


@dataclass(frozen=True, eq=False)
class Predictor:
    """A factor has levels, a number has a mean, and a number with two values has both."""

    levels: tuple[str, ...]  # the reference first
    level_values: Array
    mean: float = np.nan
    sd: float = np.nan
    low: float = np.nan
    high: float = np.nan

    @property
    def is_factor(self) -> bool:
        return bool(np.isnan(self.mean))


@remembered
def _known(fit: Fit) -> dict[str, Predictor]:
    return {}


def predictor(fit: Fit, name: str) -> Predictor:
    known, names = _known(fit), fit.design.formula.predictors
    if name not in known:
        if name not in names:
            raise unknown(tr('The model has no predictor "{name}".', name=str(name)), name, names)
        known[name] = _factor(fit, name) if name in factor_columns(fit) else _number(fit, name)
    return known[name]


def _factor(fit: Fit, name: str) -> Predictor:
    column, used = fit.rows.table[name], fit.rows.used
    coded = fit.design.variables.factors.get(syntax.name(name))
    codes, names = (coded.codes, list(coded.levels)) if coded else level_codes(column)
    present, first = np.unique(codes[used], return_index=True)
    present, first = present[present >= 0], first[present >= 0]
    reference = level_name(dict(fit.model.reference).get(name))
    order = np.argsort([names[code] != reference for code in present], kind="stable")
    values = column.array.take(np.arange(len(column))[used][first[order]])
    return Predictor(
        tuple(names[code] for code in present[order]), np.asarray(values, object if column.dtype.kind in "MO" else None)
    )


def _number(fit: Fit, name: str) -> Predictor:
    values = observed(fit, name)
    if np.isnan(values.min()):  # as an item of a scale may be, or x in is.na(x)
        values = np.nan_to_num(values) if np.isnan(values).all() else values[~np.isnan(values)]
    low, high = float(values.min()), float(values.max())
    ends = [low, high] if low < high and ((values == low) | (values == high)).all() else []
    sd = float(values.std(ddof=1)) if low < high else 0.0
    return Predictor(tuple(map(level_name, ends)), np.array(ends), float(values.mean()), sd, low, high)


def observed(fit: Fit, name: str) -> Array:
    """A numeric predictor in the fitted rows."""
    return np.asarray(fit.rows.numbers(name)[fit.rows.used], dtype=float)


def level_places(fit: Fit, name: str) -> Array:
    """For each fitted row, the place of its level among the predictor's `levels`."""
    own = predictor(fit, name)
    if not own.is_factor:
        return np.asarray(observed(fit, name) == own.high, dtype=int)
    codes, names = level_codes(fit.rows.column(name))
    return np.asarray(np.append(pd.Index(own.levels).get_indexer(pd.Index(names)), -1)[codes])


def values_of(fit: Fit, name: str, given: Any = None) -> Values:
    """The `given` value or values, checked. By default: the levels, or the mean − SD, the mean and the mean + SD."""
    own = predictor(fit, name)
    levels = dict(zip(own.levels, own.level_values, strict=True))
    wanted = [] if given is None else list(given) if pd.api.types.is_list_like(given) else [given]
    if own.is_factor:
        for level in map(level_name, wanted):
            if level not in levels:
                raise unknown(tr('"{name}" has no level "{level}".', name=name, level=level), level, levels)
        return {level: levels[level] for level in map(level_name, wanted)} or levels
    usual = own.level_values if levels else own.mean + own.sd * np.array([-1, 0, 1])
    return {value: value for value in [_as_number(fit, name, each) for each in wanted] or usual.tolist()}


def _as_number(fit: Fit, name: str, value: Any) -> float:
    is_date = not isinstance(value, int | float | np.number) and kind(fit.rows.table[name]) == "date"
    try:
        number = float(as_numbers(pd.Series([pd.Timestamp(value)]))[0] if is_date else value)
    except (TypeError, ValueError):
        number = np.nan
    if not np.isfinite(number):
        raise HatmatrixError(tr('"{text}" is not a value that {name} can take.', text=str(value), name=name))
    return number


def chosen(fit: Fit, varied: Sequence[str], at: Mapping[str, Any] | None) -> dict[str, Values]:
    """The values of the predictors that `at` holds fixed, then of the `varied` ones."""
    at = at or {}
    if len(set(varied)) < len(varied):
        raise HatmatrixError(tr("A predictor cannot be split by itself. Choose another."))
    held = {name: values_of(fit, name, value) for name, value in at.items() if name not in varied}
    for name in (name for name, values in held.items() if len(values) > 1):
        raise HatmatrixError(tr("{name} has several values. Give it one, or split by it.", name=name))
    return held | {name: values_of(fit, name, at.get(name)) for name in varied}


def labelled(values: Mapping[str, Values], varied: Sequence[str]) -> pd.Index:
    """The index of a table with a row for each combination."""
    if len(varied) == 1:
        return pd.Index(list(values[varied[0]]), name=varied[0])
    return pd.MultiIndex.from_product([list(values[name]) for name in varied], names=varied)


def is_curved(fit: Fit, variable: Expression) -> bool:
    """Whether it is one of several pieces of a column's effect, as x and I(x^2) are."""
    return is_basis(variable) or any(_holders(fit).get(name, set()) - {variable} for name in variable.columns)


@remembered
def _holders(fit: Fit) -> dict[str, set[Expression]]:
    """The variables that each predictor is in."""
    found: dict[str, set[Expression]] = {}
    for variable in fit.design.formula.variables:
        for name in variable.columns:
            found.setdefault(name, set()).add(variable)
    return found


def is_straight(fit: Fit, variable: Expression) -> bool:
    """Whether the model is a straight line in it, whatever the other predictors are."""
    is_used = any(variable in _holders(fit).get(name, ()) for name in variable.columns)
    return is_used and not is_curved(fit, variable) and not has_derived(variable)


def is_binned(fit: Fit, column: str) -> bool:
    """Whether it is a number that enters only by classes, as in cut(x, 3) or I(x > 5), and so has no slope."""
    return column not in _smooth_columns(fit) and not predictor(fit, column).is_factor


@remembered
def _smooth_columns(fit: Fit) -> set[str]:
    numeric = (each for each in fit.design.formula.variables if each not in fit.design.variables.factors)
    return {name for each in numeric if not is_condition(each) for name in each.columns}


def form(fit: Fit, column: str) -> Expression:
    """A column as the model takes it, log(x) say, if that is one number a row."""
    own = editing.base(fit.design.formula, column)
    return syntax.name(column) if own in fit.design.variables.factors or is_basis(own) or has_derived(own) else own


@remembered
def by_strength(fit: Fit) -> list[str]:
    """The predictors, by how much the RSS would rise without all their terms."""
    solution, losses = fit.solution, {}
    rows = {place: row for row, place in enumerate(solution.kept)}
    own: dict[str, list[int]] = {name: [] for name in fit.design.formula.predictors}
    for term, span in fit.design.spans.items():
        for name in term.columns:
            own[name] += [rows[place] for place in span if place in rows]
    for name, kept in own.items():
        losses[name] = np.linalg.norm(solution.effects @ np.linalg.qr(solution.r_inverse[kept].T)[0])
    return sorted(own, key=lambda name: -losses[name])
