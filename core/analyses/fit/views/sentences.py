"""Each coefficient in words, in the data's own units.

One sentence says what it compares. Where that holds only at some values of other variables, a second names them.
"""

import numpy as np

from ....columns import kind
from ....display import wording
from ....display.names import event_of, label_of, labels_of
from ....formula.functions import bare, evaluate, has_derived, is_basis, is_call, is_condition
from ....formula.syntax import Expression
from ....formula.terms import Term
from ....model.aliasing import arbitrary
from ....model.computed import why_tied
from ....model.design import Column, Part
from ....model.fit import Fit
from ....model.yes_no import outcome
from ....text import later, listing, numbers, sentences, tr
from ...effects.effects import describe_value
from ...effects.slopes import undetermined

_BASES = {"log": np.e, "log2": 2.0, "log10": 10.0}
_ONE = {"years": later("1 year"), "dollars": later("1 dollar"), "%": later("1 percentage point")}


def sentence(fit: Fit, place: int, value: float) -> str:
    """What the coefficient at this place among the design's columns says."""
    column, name = fit.design.columns[place], fit.design.names[place]
    if name in fit.aliased:
        return wording.aliased(fit, name)
    if name in arbitrary(fit):
        return str(undetermined(label_of(fit, name)))
    if not column:
        return _intercept(fit, value)
    if tied := _why_tied(fit, column):
        return tied
    if shared := _shared_columns(fit, column):
        return _piece(fit, shared)
    if not _has_margins(fit, column):
        return _within_cells(fit, column, value)
    if len(column) > 1:
        return _interaction(fit, column, value)
    compare = _difference if column[0][0] in fit.design.variables.factors else _slope
    return sentences(compare(fit, column[0], value), _holds_where(_baseline(fit, _partners(fit, column))))


def spline(fit: Fit, term: Term) -> str:
    """A spline as a whole: the change from its column's lower quartile to the median, and from there to the upper."""
    if tied := why_tied(fit, term.columns):
        return tied
    variable, name, span = term.variables[0], term.columns[0], fit.design.spans[term]
    alone = len(term.columns) == 1 and sum(name in each.columns for each in fit.design.formula.terms) == 1
    if not alone or term in fit.entangled or has_derived(variable):
        return _piece(fit, list(term.columns))
    x = np.unique(np.quantile(fit.rows.numbers(name)[fit.rows.used], [0.25, 0.5, 0.75], method="nearest"))
    curve = fit.params.to_numpy()[span] @ np.array(evaluate(variable, lambda _: x, fit.design.variables.learned))
    at = [numbers.datum(describe_value(fit, name, each)) for each in x]
    steps = (
        _between(fit, {"name": label_of(fit, name), "level": level, "reference": reference}, change)
        for reference, level, change in zip(at, at[1:], np.diff(curve), strict=False)
    )
    return sentences(*steps, tr("The effect plot shows the whole curve."))


def _piece(fit: Fit, names: list[str]) -> str:
    return tr(
        "One piece of the way in which {response} depends on {names}. "
        "It cannot change while the other pieces stay fixed, so read it from the effect plot.",
        response=label_of(fit, fit.design.formula.response),
        names=labels_of(fit, names),
    )


def _slope(fit: Fit, part: Part, value: float) -> str:
    if is_condition(part[0]):
        truth = {"level": "TRUE", "reference": "FALSE"}  # not translated
        return _between(fit, {"name": label_of(fit, bare(part[0])), **truth}, value)
    step, size = _step(fit, part[0])
    is_median, change = _change(fit, value * size)
    places = step | change
    if outcome(fit) and value >= 0:
        return tr("With a rise of {step} in {name}, the probability that {outcome} is {amount} higher.", **places)
    if outcome(fit):
        return tr("With a rise of {step} in {name}, the probability that {outcome} is {amount} lower.", **places)
    if is_median and value >= 0:
        # Translators: here and below, {step} is a quantity, such as "1 year" or "10%".
        return tr("With a rise of {step} in {name}, the median {response} is {amount} higher.", **places)
    if is_median:
        return tr("With a rise of {step} in {name}, the median {response} is {amount} lower.", **places)
    if value >= 0:
        return tr("With a rise of {step} in {name}, {response} is on average {amount} higher.", **places)
    return tr("With a rise of {step} in {name}, {response} is on average {amount} lower.", **places)


def _difference(fit: Fit, part: Part, value: float) -> str:
    return _between(fit, _contrast(fit, part), value)


def _between(fit: Fit, contrast: dict[str, str], value: float) -> str:
    is_median, change = _change(fit, value)
    places = contrast | change
    if outcome(fit) and value >= 0:
        return tr(
            "When {name} is {level} rather than {reference}, the probability that {outcome} is {amount} higher.",
            **places,
        )
    if outcome(fit):
        return tr(
            "When {name} is {level} rather than {reference}, the probability that {outcome} is {amount} lower.",
            **places,
        )
    if is_median and value >= 0:
        return tr("When {name} is {level} rather than {reference}, the median {response} is {amount} higher.", **places)
    if is_median:
        return tr("When {name} is {level} rather than {reference}, the median {response} is {amount} lower.", **places)
    if value >= 0:
        return tr("When {name} is {level} rather than {reference}, {response} is on average {amount} higher.", **places)
    return tr("When {name} is {level} rather than {reference}, {response} is on average {amount} lower.", **places)


def _interaction(fit: Fit, column: Column, value: float) -> str:
    """Gives the value that it changes too, since "smaller" says nothing of whether a negative slope steepens."""
    factors = fit.design.variables.factors
    *rest, last = sorted(column, key=lambda part: part[0] in factors)
    start, partners = fit.params.iloc[fit.design.place(tuple(rest))], _partners(fit, tuple(rest))
    if last[0] in factors:
        where = _holds_where(_baseline(fit, [each for each in partners if each != last[0]]))
        return sentences(_by_level(fit, rest, last, start, value), where)
    step, size = _step(fit, last[0])
    places = step | {"term": listing(_part_name(fit, part) for part in rest), "change": _signed(fit, value * size)}
    return sentences(
        tr("With a rise of {step} in {name}, the slope for {term} changes by {change}.", **places)
        if len(rest) == 1
        else tr("With a rise of {step} in {name}, the interaction of {term} changes by {change}.", **places),
        _holds_where(_baseline(fit, _partners(fit, column))),
        None
        if np.isnan(start)
        else tr("It starts from {value} where {values}.", value=_figure(fit, start), values=_baseline(fit, partners)),
    )


def _by_level(fit: Fit, rest: list[Part], last: Part, start: float, value: float) -> str:
    """How the coefficient of `rest`, which is `start` at the reference level, differs at the level of `last`."""
    names, places = [_part_name(fit, part) for part in rest], _contrast(fit, last)
    if np.isnan(start):
        places |= {"term": " × ".join(names), "change": _signed(fit, value)}
        return tr(
            "When {name} is {level} rather than {reference}, the coefficient of {term} changes by {change}.", **places
        )
    digits = next((k for k in range(3, 9) if numbers.short(start, k) != numbers.short(start + value, k)), 3)
    places |= {"term": listing(names), "old": _figure(fit, start, digits), "new": _figure(fit, start + value, digits)}
    if len(rest) > 1:
        return tr(
            "When {name} is {level} rather than {reference}, the interaction of {term} is {new} rather than {old}.",
            **places,
        )
    if rest[0][0] in fit.design.variables.factors:
        return tr(
            "When {name} is {level} rather than {reference}, the difference for {term} is {new} rather than {old}.",
            **places,
        )
    return tr(
        "When {name} is {level} rather than {reference}, the slope for {term} is {new} rather than {old}.", **places
    )


def _signed(fit: Fit, value: float) -> str:
    return ("+" if value > 0 else "") + _figure(fit, value)


def _figure(fit: Fit, value: float, digits: int = 3) -> str:
    """A coefficient. That of a yes/no response is in percentage points."""
    if outcome(fit):
        return tr("{number} percentage points", number=numbers.short(100 * value, digits))
    return numbers.short(value, digits)


def _holds_where(values: str) -> str | None:
    # Translators: {values} is a list such as "type = bc and age = 0".
    return tr("This holds where {values}.", values=values) if values else None


def is_comparison(fit: Fit, place: int) -> bool:
    """Whether its sentence compares rows that differ in one predictor alone."""
    column = fit.design.columns[place]
    if not column or fit.design.names[place] in arbitrary(fit):
        return False
    return not (_shared_columns(fit, column) or _why_tied(fit, column)) and _has_margins(fit, column)


def _why_tied(fit: Fit, column: Column) -> str | None:
    return why_tied(fit, (name for variable, _ in column for name in variable.columns))


def _intercept(fit: Fit, value: float) -> str:
    formula, factors = fit.design.formula, fit.design.variables.factors
    amount = numbers.with_unit(numbers.short(value, 4), wording.unit(fit.rows.table, formula.response))
    if outcome(fit):
        amount = numbers.percent(value)
    places = {"response": modelled(fit), "amount": amount}
    if not formula.variables:
        return mean(fit, amount)
    if len(formula.variables) <= 3:
        values = _baseline(fit, list(formula.variables))
        text = tr("The fitted {response} is {amount} where {values}.", values=values, **places)
    elif any(each in factors for each in formula.variables):
        text = tr(
            "The fitted {response} is {amount} where every numeric term is 0 "
            "and every factor is at its reference level.",
            **places,
        )
    else:
        text = tr("The fitted {response} is {amount} where every numeric term is 0.", **places)
    within = all(each in factors or is_call(each, "center", "scale") for each in formula.variables)
    return sentences(text, None if within else tr("That may lie outside the data."))


def modelled(fit: Fit) -> str:
    """What the fitted values are of."""
    return f"P({event_of(fit)})" if outcome(fit) else label_of(fit, fit.design.formula.response)


def mean(fit: Fit, amount: str) -> str:
    """What a model of the intercept alone says."""
    response = label_of(fit, fit.design.formula.response)
    if outcome(fit):
        share = numbers.percent(fit.params.iloc[0])
        return tr("The predicted probability that {outcome} is {value}.", outcome=event_of(fit), value=share)
    if fit.model.weights is None:
        return tr("The mean of {response} is {amount}.", response=response, amount=amount)
    return tr("The weighted mean of {response} is {amount}.", response=response, amount=amount)


def _factor_name(fit: Fit, variable: Expression) -> str:
    return label_of(fit, variable if has_derived(variable) else variable.columns[0])


def _contrast(fit: Fit, part: Part) -> dict[str, str]:
    variable, which = part
    levels = fit.design.variables.factors[variable].levels
    return {
        "name": _factor_name(fit, variable),
        "level": levels[which or 0],
        "reference": levels[0],
    }


def _step(fit: Fit, variable: Expression) -> tuple[dict[str, str], float]:
    """A natural rise in a numeric predictor, as a sentence's places, and how far it moves the model's column."""
    plain = variable
    while is_call(plain, "center") or (is_call(plain, "I") and plain.parts[0].kind in ("name", "call")):
        plain = plain.parts[0]  # a step in it is the same step in what it holds
    if is_call(plain, *_BASES):
        size = float(np.log(1.1) / np.log(_BASES[plain.head]))
        return {"name": label_of(fit, plain.parts[0]), "step": numbers.exact_percent(0.1)}, size
    if is_call(plain, "scale"):
        # Translators: this and the other quantities of 1 follow "a rise of".
        return {"name": label_of(fit, plain.parts[0]), "step": tr("1 standard deviation")}, 1.0
    is_date = plain.kind == "name" and kind(fit.rows.table[plain.head]) == "date"
    return {"name": label_of(fit, plain), "step": tr("1 day") if is_date else _amount(fit, plain, 1)}, 1.0


def _change(fit: Fit, amount: float) -> tuple[bool, dict[str, str]]:
    """Whether it is a change in the median, as for a logged response, and its size as a sentence's places."""
    response = fit.design.formula.response
    if event := event_of(fit):
        return False, {"outcome": event, "amount": _figure(fit, abs(amount))}
    if not is_call(response, *_BASES):
        return False, {"response": label_of(fit, response), "amount": _amount(fit, response, abs(amount))}
    with np.errstate(over="ignore"):
        percent = 100 * abs(float(np.expm1(amount * np.log(_BASES[response.head]))))
    return True, {
        "response": label_of(fit, response.parts[0]),
        "amount": numbers.with_unit(numbers.short(percent), "%"),
    }


def _amount(fit: Fit, variable: Expression, value: float) -> str:
    """A difference in the variable's unit."""
    number, unit = numbers.short(value), wording.unit(fit.rows.table, variable)
    if number == "1" and unit in _ONE:
        return str(_ONE[unit])
    return tr("{number} percentage points", number=number) if unit == "%" else numbers.with_unit(number, unit)


def _shared_columns(fit: Fit, column: Column) -> list[str]:
    """The data columns of this coefficient that also enter through another variable, as x does in I(x^2)."""
    own = [each for each, _ in column]
    return [
        name
        for each in own
        for name in each.columns
        if is_basis(each) or any(name in v.columns for v in fit.design.formula.variables if v != each)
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
    factors, response = fit.design.variables.factors, fit.design.formula.response
    cell = [f"{_factor_name(fit, v)} = {factors[v].levels[k or 0]}" for v, k in column if v in factors]
    places = {
        "amount": _figure(fit, value) if outcome(fit) else _amount(fit, response, value),
        "response": modelled(fit),
    }
    if product := " × ".join(label_of(fit, v) for v, _ in column if v not in factors):
        text = tr("This term adds {amount} to the fitted {response} for each unit of {name}.", name=product, **places)
    else:
        text = tr("This term adds {amount} to the fitted {response}.", **places)
    return sentences(text, _holds_where(listing(cell, len(cell))))


def _partners(fit: Fit, column: Column) -> list[Expression]:
    """The variables that interact with all of this coefficient's."""
    own = {each.code for each, _ in column}
    above = (term for term in fit.design.formula.terms if own < term.key)
    return list(dict.fromkeys(each for term in above for each in term.variables if each.code not in own))


def _baseline(fit: Fit, variables: list[Expression]) -> str:
    """The values at which their columns are zero: 'type = bc and age = 0'."""

    def zero(variable: Expression) -> str:
        if variable in fit.design.variables.factors:
            return f"{_factor_name(fit, variable)} = {fit.design.variables.factors[variable].levels[0]}"
        if is_call(variable, "center", "scale"):
            # Translators: an item in a list such as "type = bc and age = its mean".
            return tr("{name} = its mean", name=label_of(fit, variable.parts[0]))
        if is_call(variable, "ns") and variable.parts[0].kind == "name":
            column = variable.columns[0]
            least = fit.design.variables.learned[variable].ends[0]  # where all its columns are zero
            return f"{label_of(fit, column)} = {numbers.datum(describe_value(fit, column, least))}"
        if is_condition(variable):
            return f"({label_of(fit, bare(variable))}) = FALSE"  # not translated
        return f"{label_of(fit, variable)} = 0"

    return listing(map(zero, variables), len(variables))


def _part_name(fit: Fit, part: Part) -> str:
    return label_of(fit, part[0]) + fit.design.variables.suffix(*part)
