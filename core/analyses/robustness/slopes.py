"""A coefficient as a slope or a difference at typical values.

Within an interaction or a curve, the coefficient itself holds only where the other variables are zero.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...columns import Array
from ...formula import editing, syntax
from ...formula.functions import has_derived, is_basis, is_call
from ...formula.polynomials import polynomial
from ...formula.syntax import Expression
from ...model.computed import why_tied
from ...model.design import Column, Part
from ...model.fit import Fit
from ..effects import effects
from ..effects.combinations import Cases, Step, numeric_step, slope_rows
from ..effects.predictors import is_curved


@dataclass(frozen=True, eq=False)
class Slope:
    """A difference of fitted values. That of an interaction is a difference of differences."""

    held: Cases  # one case, with every predictor at its typical value
    steps: list[Step]
    where: dict[str, Any]  # the typical values that it depends on

    def weights(self, model: Fit) -> Array:
        """L, for which the slope in this model is L b."""
        return np.asarray(slope_rows(model, self.held, self.steps)[0])


def typical_slope(fit: Fit, column: Column) -> Slope | None:
    """None where the coefficient is the same at all values, or is no slope, as that of a square is not."""
    names = [along(part) for part in column]
    if not column or len(set(names)) < len(names) or not all(_is_step(fit, column, part) for part in column):
        return None
    terms = (term for term in fit.design.formula.terms if set(names) <= set(term.columns))
    straight = {name for variable, _ in column if not is_curved(fit, variable) for name in variable.columns}
    matter = {name for term in terms for name in term.columns} - straight
    if not matter or why_tied(fit, names):
        return None
    typical = effects.typical(fit)
    held = {name: np.array([value]) for name, value in typical.items()}
    where = {name: value for name, value in typical.items() if name in matter}
    return Slope(held, [_step(fit, part, held) for part in column], where)


def along(part: Part) -> str:
    """The predictor that a part belongs to. In a surface, that is the first of which it has a power."""
    variable, which = part
    if is_call(variable, "poly"):
        shape = polynomial(variable)
        variable = shape.variables[np.flatnonzero(shape.powers[which or 0])[0]]
    return variable.columns[0]


def is_base(fit: Fit, variable: Expression) -> bool:
    """Whether it is the lowest piece of a curve."""
    return is_curved(fit, variable) and editing.base(fit.design.formula, variable.columns[0]) == variable


def _is_step(fit: Fit, column: Column, part: Part) -> bool:
    """Whether this part of the column stands for a step in a predictor."""
    variable, which = part
    if has_derived(variable):
        return False
    if variable in fit.design.variables.factors:
        reference = tuple((variable, 0) if each == part else each for each in column)
        return fit.design.place(reference) is None and not is_curved(fit, variable)
    if along(part) in effects.factor_columns(fit):
        return False
    if is_call(variable, "poly"):
        return sum(polynomial(variable).powers[which or 0]) == 1
    return not which and (is_base(fit, variable) or not is_curved(fit, variable))


def _step(fit: Fit, part: Part, held: Cases) -> Step:
    (variable, which), name, factors = part, along(part), fit.design.variables.factors
    if variable in factors:
        codes = factors[variable].codes
        return Step(name, *fit.rows.table[name].iloc[[np.argmax(codes == code) for code in (0, which)]])
    return numeric_step(fit, name, syntax.name(name) if is_basis(variable) else variable, held)
