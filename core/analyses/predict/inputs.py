"""The columns that a prediction asks for: the predictors, with its inputs in place of each computed one."""

from typing import Any

from ...columns import level_name
from ...formula.compute import inputs_of
from ...formula.functions import grouping
from ...model.fit import Fit
from ...model.remembered import remembered
from ..effects import effects


@remembered
def asked(fit: Fit) -> list[str]:
    formula, recipes = fit.design.formula, fit.rows.recipes
    # Whoever knew the response would not ask for a prediction.
    circular = [name for name, each in recipes.items() if set(formula.response.columns) & set(each.inputs.values())]
    return inputs_of(formula.predictors, recipes, circular)


@remembered
def level_columns(fit: Fit) -> set[str]:
    """The predictors and inputs that take one of their levels, rather than any number."""
    groups = {each.inputs[name] for each in fit.rows.recipes.values() for name in grouping(each.computed.node)}
    return effects.factor_columns(fit) | {name for name in asked(fit) if name in groups or fit.rows.is_category(name)}


@remembered
def typical(fit: Fit) -> dict[str, Any]:
    """Each input's mean over the fitted rows (a date as days), or its commonest level."""
    return {name: effects.typical_value(fit, name, name in level_columns(fit)) for name in asked(fit)}


def described(fit: Fit, name: str, value: Any) -> str | float:
    """As a level's name, a date, or a number."""
    return level_name(value) if name in level_columns(fit) else effects.describe_value(fit, name, value)


def weight_is_computed(fit: Fit, *also: str) -> bool:
    """Whether a new row's weight follows from what is asked, and from any columns that are `also` known."""
    name, recipes, known = fit.model.weights, fit.rows.recipes, {*asked(fit), *also}
    return name is not None and name in recipes and set(inputs_of([name], recipes, known)) <= known
