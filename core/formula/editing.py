"""The changes that clicks make to a formula."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from ..errors import HatmatrixError
from ..text import tr
from . import syntax
from .functions import BASES, is_call
from .splines import spline_df
from .syntax import Expression
from .terms import Formula, Term

TRANSFORMS = ("", "log", "log10", "sqrt", "center", "scale", "ns", "factor")
SPLINE_DF = 4
_MOST_TO_PAIR = 30


def with_response(formula: Formula, column: str) -> Formula:
    """A predictor that becomes the response changes places with it."""
    others = [formula.response.columns[0] if name == column else name for name in formula.predictors]
    return replace(with_predictors(formula, others), response=syntax.name(column))


def with_predictors(formula: Formula, columns: Iterable[str]) -> Formula:
    """A column that stays keeps its transforms and interactions; a new one enters as it is."""
    wanted = list(columns)
    terms = [term for term in formula.terms if set(term.columns) <= set(wanted)]
    present = {name for term in terms for name in term.columns}
    terms += [Term.of(syntax.name(name)) for name in wanted if name not in present]
    return replace(formula, intercept=formula.intercept or not terms).with_terms(terms)


def base(formula: Formula, column: str) -> Expression:
    """The form in which a column enters: `x` or `log(x)`, say, but not a power of either."""
    return _split_power(formula.first_of.get((column,)) or syntax.name(column))[0]


def transform(formula: Formula, column: str) -> str | None:
    """Which of `TRANSFORMS` the column has; None for one that was typed."""
    if spline_size(formula, column):
        return "ns"
    return next((each for each in TRANSFORMS if _wrapped(each, column) == base(formula, column)), None)


def with_transform(formula: Formula, column: str, function: str) -> Formula:
    return with_variable(formula, column, _wrapped(function, column))


def spline_size(formula: Formula, column: str) -> int | None:
    """The degrees of freedom, if the column enters as a spline of itself."""
    own = base(formula, column)
    return spline_df(own) if is_call(own, "ns") and own.parts[0] == syntax.name(column) else None


def with_spline(formula: Formula, column: str, df: int = SPLINE_DF) -> Formula:
    return with_variable(formula, column, _spline(column, df))


def with_variable(formula: Formula, column: str, new: Expression) -> Formula:
    """Puts `new` wherever the column's present form stands, in powers and interactions too."""
    old = base(formula, column)

    def swapped(variable: Expression) -> Expression:
        inner, power = _split_power(variable)
        return _power(new, 1 if is_call(new, "factor", *BASES) else power) if inner == old else variable

    terms = [Term.of(*map(swapped, term.variables)) for term in formula.terms]
    return replace(formula, response=swapped(formula.response)).with_terms(terms)


def degree(formula: Formula, column: str) -> int:
    own = base(formula, column)
    return max((power for inner, power in map(_split_power, formula.variables) if inner == own), default=1)


def with_degree(formula: Formula, column: str, highest: int) -> Formula:
    """The column and each of its powers up to `highest`."""
    own = base(formula, column)
    if is_call(own, "factor", *BASES):
        raise HatmatrixError(
            tr("{name} makes several columns, so it has no powers. Change its form first.", name=own.label)
        )

    def too_high(term: Term) -> bool:
        return any(inner == own and power > highest for inner, power in map(_split_power, term.variables))

    powers = [Term.of(_power(own, power)) for power in range(1, highest + 1)]
    return formula.with_terms([*(term for term in formula.terms if not too_high(term)), *powers])


def interactions(formula: Formula) -> list[Term]:
    return [term for term in formula.terms if len(term.key) > 1]


def possible_interactions(formula: Formula) -> list[Term]:
    """Those in the model, then every pair of its predictors."""
    bases = [base(formula, name) for name in formula.predictors[:_MOST_TO_PAIR]]
    return list(dict.fromkeys([*interactions(formula), *(Term.of(*pair) for pair in combinations(bases, 2))]))


def with_interactions(formula: Formula, wanted: Iterable[Term]) -> Formula:
    return formula.with_terms([*(term for term in formula.terms if len(term.key) == 1), *wanted])


def with_column_renamed(text: str, old: str, new: str) -> str:
    """The same formula as it was typed, for a column's new name."""
    return syntax.renamed(syntax.columns_first(text, [old]), {old: new})


def _spline(column: str, df: int) -> Expression:
    return syntax.parse_expression(f"ns({syntax.quote(column)}, df = {df})")  # not translated


def _wrapped(function: str, column: str) -> Expression:
    if function == "ns":
        return _spline(column, SPLINE_DF)
    return syntax.call(function, syntax.name(column)) if function else syntax.name(column)


def _power(variable: Expression, power: int) -> Expression:
    return variable if power == 1 else syntax.parse_expression(f"I({variable.code}^{power})")


def _split_power(variable: Expression) -> tuple[Expression, int]:
    """(x, 2) for I(x^2); anything else is its own first power."""
    if is_call(variable, "I") and variable.parts[0].kind == "power":
        inner, exponent = variable.parts[0].parts
        if exponent.code.isdecimal() and int(exponent.code) > 1 and inner.kind in ("name", "call"):
            return inner, int(exponent.code)
    return variable, 1
