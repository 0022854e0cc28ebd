"""A coefficient as a slope or a difference at typical values.

Within an interaction or a curve, the coefficient itself holds only where the other variables are zero.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...columns import Array
from ...formula import editing
from ...formula.functions import evaluate, is_basis
from ...formula.syntax import Expression
from ...model.design import Column, Part
from ...model.fit import Fit
from ...model.prediction import new_matrix
from ..effects import effects
from ..predict.forecast import ranges

_STEP = 1e-4  # of a column's range, to each side of its mean


@dataclass(frozen=True, eq=False)
class Slope:
    """A difference of fitted values. That of an interaction is a difference of differences."""

    cases: pd.DataFrame  # both ends of each variable's step, in every combination
    run: float  # the product of the steps
    where: dict[str, Any]  # the typical values that it depends on

    def weights(self, model: Fit) -> Array:
        """L, for which the slope in this model is L b."""
        rows = new_matrix(model, self.cases)
        while len(rows) > 1:
            rows = rows[1::2] - rows[::2]
        return np.asarray(rows[0] / self.run if self.run else rows[0] * np.nan)


def typical_slope(fit: Fit, column: Column) -> Slope | None:
    """None where the coefficient is the same at all values, or is no slope, as that of a square is not."""
    names = [variable.columns[0] for variable, _ in column]
    if not column or len(set(names)) < len(names) or not all(_steps(fit, column, part) for part in column):
        return None
    terms = (term for term in fit.design.formula.terms if set(names) <= set(term.columns))
    straight = {name for variable, _ in column if not is_curved(fit, variable) for name in variable.columns}
    matter = {name for term in terms for name in term.columns} - straight
    if not matter:
        return None
    held = effects.typical(fit)
    ends, runs = zip(*(_step(fit, part, held) for part in column), strict=True)
    cases = effects.grid(held, dict(zip(names, ends, strict=True)))
    return Slope(cases, float(np.prod(runs)), {name: value for name, value in held.items() if name in matter})


def is_curved(fit: Fit, variable: Expression) -> bool:
    """Whether it is one of several pieces of a column's effect, as x and I(x^2) are."""
    others = (each for each in fit.design.formula.variables if each != variable)
    return is_basis(variable) or any(set(each.columns) & set(variable.columns) for each in others)


def is_base(fit: Fit, variable: Expression) -> bool:
    """Whether it is the lowest piece of a curve."""
    return is_curved(fit, variable) and editing.base(fit.design.formula, variable.columns[0]) == variable


def _steps(fit: Fit, column: Column, part: Part) -> bool:
    """Whether this part of the column stands for a step in a predictor."""
    variable, which = part
    if variable in fit.design.variables.factors:
        reference = tuple((variable, 0) if each == part else each for each in column)
        return fit.design.place(reference) is None and not is_curved(fit, variable)
    numeric = variable.columns[0] not in effects.factor_columns(fit)
    return numeric and not which and (is_base(fit, variable) or not is_curved(fit, variable))


def _step(fit: Fit, part: Part, held: dict[str, Any]) -> tuple[Any, float]:
    """Two values of the part's first column, and how far apart they are in the part's own unit."""
    (variable, which), variables = part, fit.design.variables
    name = variable.columns[0]
    if variable in variables.factors:
        codes = variables.factors[variable].codes
        return fit.rows.table[name].iloc[[np.argmax(codes == code) for code in (0, which)]], 1.0
    low, high = ranges(fit)[name]
    # A straight term has one slope, so a long step loses nothing and rounds less.
    steps = _STEP * (high - low) * np.array([-1, 1]) if is_curved(fit, variable) else np.array([0, high - held[name]])
    ends = held[name] + steps
    if is_basis(variable):
        return ends, float(ends[1] - ends[0])
    values = evaluate(variable, lambda each: ends if each == name else np.full(2, held[each]), variables.learned)
    return ends, float(values[1] - values[0])
