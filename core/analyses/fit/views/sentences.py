"""Each coefficient as a sentence in the data's own units."""

import numpy as np

from ....columns import kind
from ....display import wording
from ....formula.functions import is_call
from ....formula.syntax import Expression
from ....model.design import Column, Part
from ....model.fit import Fit
from ....model.summary import why_aliased
from ....text import listing, numbers

_BASES = {"log": np.e, "log2": 2.0, "log10": 10.0}


def sentence(fit: Fit, place: int, value: float) -> str:
    """What the coefficient at this place among the design's columns says."""
    column, name = fit.design.columns[place], fit.design.names[place]
    response = fit.design.formula.response
    if name in fit.aliased:
        return f"It cannot be estimated, because {why_aliased(fit.aliased[name])}."
    if not column:
        return _intercept(fit, value)
    shared = _shared_columns(fit, column)
    if shared:
        return (
            f"One piece of the way in which {response.label} depends on {listing(shared)}. "
            "It cannot change while the other pieces stay fixed, so read it from the effect plot."
        )
    if not _has_margins(fit, column):
        return _within_cells(fit, column, value)
    if len(column) > 1:
        return _interaction(fit, column, value)
    step, size = _step(fit, column[0])
    return f"{step}, {_change(fit, value * size)}{_where(fit, _partners(fit, column))}."


def _interaction(fit: Fit, column: Column, value: float) -> str:
    """With what it starts from, since "smaller" says nothing of whether a negative slope steepens."""
    factors = fit.design.variables.factors
    *rest, last = sorted(column, key=lambda part: part[0] in factors)
    subject = f"the {'difference' if rest[0][0] in factors else 'slope'} for {_part_name(fit, rest[0])}"
    if len(rest) > 1:
        subject = f"the interaction of {listing(_part_name(fit, part) for part in rest)}"
    step, size = _step(fit, last)
    start, partners = fit.params.iloc[fit.design.place(tuple(rest))], _partners(fit, tuple(rest))
    change = f"{'+' if value > 0 else ''}{numbers.short(value * size)}"
    if np.isnan(start):
        return f"{step}, {subject} changes by {change}{_where(fit, _partners(fit, column))}."
    if last[0] not in factors:
        zero = _baseline(fit, partners)
        return f"{step}, {subject} changes by {change}, from {numbers.short(start)} where {zero}."
    digits = next((k for k in range(3, 9) if numbers.short(start, k) != numbers.short(start + value, k)), 3)
    before, after = numbers.short(start, digits), numbers.short(start + value, digits)
    where = _where(fit, [each for each in partners if each != last[0]])
    return f"{step}, {subject} is {after} rather than {before}{where}."


def _where(fit: Fit, variables: list[Expression]) -> str:
    return f", where {_baseline(fit, variables)}" if variables else ""


def is_comparison(fit: Fit, place: int) -> bool:
    """Whether its sentence compares rows that differ in one predictor alone."""
    column = fit.design.columns[place]
    return bool(column) and not _shared_columns(fit, column) and _has_margins(fit, column)


def _intercept(fit: Fit, value: float) -> str:
    formula = fit.design.formula
    if not formula.variables:
        return f"The {wording.weighted(fit)}mean of {formula.response.label} is {numbers.short(value, 4)}."
    amount = _with_unit(fit, formula.response, value, 4)
    where = _baseline(fit, list(formula.variables)) if len(formula.variables) <= 3 else ""
    where = where or "every numeric term is 0" + " and every factor is at its reference level" * any(
        each in fit.design.variables.factors for each in formula.variables
    )
    within = all(each in fit.design.variables.factors or is_call(each, "center", "scale") for each in formula.variables)
    doubt = "" if within else ", which may lie outside the data"
    return f"The fitted {formula.response.label} is {amount} where {where}{doubt}."


def _step(fit: Fit, part: Part) -> tuple[str, float]:
    """A change in the predictor, to open a sentence, and how far it moves the model's column."""
    variable, which = part
    if which is not None:
        levels = fit.design.variables.factors[variable].levels
        return f"When {variable.columns[0]} is {levels[which]} rather than {levels[0]}", 1.0
    plain = variable
    while is_call(plain, "center") or (is_call(plain, "I") and plain.parts[0].kind in ("name", "call")):
        plain = plain.parts[0]  # a step in it is the same step in what it holds
    if is_call(plain, *_BASES):
        inner, size = plain.parts[0], float(np.log(1.1) / np.log(_BASES[plain.head]))
        return f"With 10% more {inner.label}" if inner.kind == "name" else f"With {inner.label} 10% higher", size
    if is_call(plain, "scale"):
        return f"With one standard deviation more {plain.parts[0].label}", 1.0
    if plain.kind != "name":
        return f"With a rise of 1 in {plain.label}", 1.0
    if kind(fit.rows.table[plain.head]) == "date":
        return f"With {plain.label} one day later", 1.0
    unit = wording.unit(fit.rows.table, plain.head)
    return f"With a rise of {_amount('1', unit)} in {plain.label}", 1.0


def _change(fit: Fit, amount: float) -> str:
    response = fit.design.formula.response
    if is_call(response, *_BASES):
        with np.errstate(over="ignore"):
            share = float(np.expm1(amount * np.log(_BASES[response.head])))
        direction = "higher" if share >= 0 else "lower"
        return f"the median {response.parts[0].label} is {numbers.short(100 * abs(share))}% {direction}"
    direction = "higher" if amount >= 0 else "lower"
    return f"{response.label} is on average {_with_unit(fit, response, abs(amount))} {direction}"


def _with_unit(fit: Fit, variable: Expression, value: float, digits: int = 3) -> str:
    return _amount(numbers.short(value, digits), wording.unit(fit.rows.table, variable))


def _amount(number: str, unit: str) -> str:
    unit = "percentage points" if unit == "%" else unit
    singular = number == "1" and unit in ("years", "dollars", "percentage points")
    return numbers.with_unit(number, unit[:-1] if singular else unit)


def _shared_columns(fit: Fit, column: Column) -> list[str]:
    """The data columns of this coefficient that also enter through another variable, as x does in I(x^2)."""
    own = [each for each, _ in column]
    return [
        name
        for each in own
        for name in each.columns
        if is_call(each, "poly") or any(name in v.columns for v in fit.design.formula.variables if v != each)
    ]


def _has_margins(fit: Fit, column: Column) -> bool:
    """Whether each factor here is a contrast with its reference level, as the usual reading needs."""
    factors = fit.design.variables.factors
    for at, (variable, _) in enumerate(column):
        rest = column[:at] + column[at + 1 :]
        if variable in factors and fit.design.place(((variable, 0), *rest)) is not None:
            return False
        if rest and fit.design.place(rest) is None:
            return False
    return True


def _within_cells(fit: Fit, column: Column, value: float) -> str:
    factors = fit.design.variables.factors
    cell = listing(f"{v.columns[0]} is {factors[v].levels[k or 0]}" for v, k in column if v in factors)
    numeric = [part for part in column if part[0] not in factors]
    response = fit.design.formula.response
    times = "".join(f" for each unit of {part[0].label}" for part in numeric[:1])
    times += "".join(f" times {part[0].label}" for part in numeric[1:])
    start = f"Where {cell}, this term" if cell else "This term"
    return f"{start} adds {_with_unit(fit, response, value)} to the fitted {response.label}{times}."


def _partners(fit: Fit, column: Column) -> list[Expression]:
    """The variables that interact with all of this coefficient's."""
    own = {each.code for each, _ in column}
    above = (term for term in fit.design.formula.terms if own < term.key)
    return list(dict.fromkeys(each for term in above for each in term.variables if each.code not in own))


def _baseline(fit: Fit, variables: list[Expression]) -> str:
    def zero(variable: Expression) -> str:
        if variable in fit.design.variables.factors:
            return f"{variable.columns[0]} is {fit.design.variables.factors[variable].levels[0]}"
        if is_call(variable, "center", "scale"):
            return f"{variable.parts[0].label} is at its mean"
        if is_call(variable, "poly"):
            return f"the terms of {variable.label} are 0"
        return f"{variable.label} is 0"

    return listing(map(zero, variables))


def _part_name(fit: Fit, part: Part) -> str:
    return part[0].label + fit.design.variables.suffix(*part)
