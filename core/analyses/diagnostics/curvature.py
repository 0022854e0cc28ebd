"""Tests of linearity: would a power of a predictor, or of the fitted values, add anything?"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from ...columns import Array
from ...formula import editing
from ...formula.functions import is_basis, is_call
from ...formula.polynomials import polynomial
from ...formula.syntax import Expression, parse_expression
from ...formula.terms import Formula, Term
from ...model.fit import Fit
from ...model.hypothesis import FTest
from ...model.remembered import remembered
from .auxiliary import added_test, basis, unexplained


@dataclass(frozen=True)
class Bend:
    """The test of a variable's next power. Tukey's test, of the squared fitted values, has no variable."""

    variable: Expression | None
    power: int
    t: float
    test: FTest

    @property
    def id(self) -> str:
        """Its row of `check_model`."""
        return f"curvature[{self.variable.label}]" if self.variable else "tukey"


@remembered
def bends(fit: Fit) -> list[Bend]:
    """One for each numeric predictor, then Tukey's. A power that the model already spans has NaN."""
    powers = list(_next_powers(fit))
    values = ((fit.design.variables.values(inner(variable)), power) for variable, power in powers)
    centre, residuals = fit.design.formula.intercept, fit.weighted_residuals
    columns = (
        fit.rows.weighted(scaled(each, centre) ** power)
        for each, power in chain(values, [(fit.response - fit.residuals, 2)])
    )
    found = []
    for (variable, power), column in zip([*powers, (None, 2)], unexplained(fit, columns), strict=True):
        test = added_test(fit, basis([column]))
        found.append(Bend(variable, power, float(np.copysign(np.sqrt(test.fvalue), column @ residuals)), test))
    return found


def reset(fit: Fit) -> FTest:
    """Ramsey's test of the fitted values' squares and cubes."""
    centre = fit.design.formula.intercept and fit.rows.weights is None
    fitted = scaled(fit.rows.weighted(fit.response - fit.residuals), centre)
    return added_test(fit, basis(unexplained(fit, [fitted**2, fitted**2 * fitted])))


def inner(variable: Expression) -> Expression:
    """x for poly(x, 2) or ns(x, 4); any other variable as it is."""
    return variable.parts[0] if is_basis(variable) else variable


def with_power(formula: Formula, variable: Expression, power: int) -> Formula:
    if not is_call(variable, "poly"):
        return formula.with_terms([*formula.terms, Term.of(parse_expression(_power_code(variable, power)))])
    raw = ", raw = TRUE" if polynomial(variable).raw else ""
    higher = parse_expression(f"poly({inner(variable).code}, {power}{raw})")
    return editing.with_variable(formula, variable.columns[0], higher)


def _power_code(variable: Expression, power: int) -> str:
    return f"I({variable.code}^{power})"


def _next_powers(fit: Fit) -> Iterator[tuple[Expression, int]]:
    """Each numeric main effect that is not itself a power, with the lowest power that the model lacks."""
    mains = {term.code: term.variables[0] for term in fit.design.formula.terms if len(term.key) == 1}
    for variable in mains.values():
        if is_call(variable, "poly"):
            shape = polynomial(variable)
            # A surface is tested along each of its variables.
            yield from ((each, shape.degree + 1) for each in (shape.variables if shape.variables[1:] else [variable]))
        elif variable not in fit.design.variables.factors and not (
            is_call(variable, "ns") or (is_call(variable, "I") and variable.parts[0].kind == "power")
        ):
            yield variable, next(power for power in count(2) if _power_code(variable, power) not in mains)


def scaled(values: Array, centre: bool) -> Array:
    """Centring keeps a power's digits, and changes nothing while the model has all the lower ones."""
    values = np.asarray(values, dtype=float)
    centred = values - values.mean() * centre
    size = np.abs(centred).max()
    return np.asarray(centred / size) if size > 1e-13 * abs(values[0]) else np.zeros_like(values)
