"""What a model cannot say, because of how its predictors were computed."""

from collections.abc import Iterable, Mapping

from ..errors import HatmatrixError
from ..formula.compute import inputs_of
from ..formula.functions import grouping, is_call
from ..formula.syntax import Expression
from ..text import tr
from .fit import Fit
from .remembered import remembered


@remembered
def ties(fit: Fit) -> dict[str, list[str]]:
    """For each predictor that cannot change alone, as x beside a computed x², itself and those that it is tied to.

    Classes and conditions tie nothing: a computed `year > 2015` stands for a treatment, which is read on its own.
    """
    names, found = fit.design.formula.predictors, dict[str, set[str]]()
    recipes = {
        name: each
        for name, each in fit.rows.recipes.items()
        if not (fit.rows.is_category(name) or _compares(each.computed.node))
    }

    def source(name: str) -> str:
        """The column of which this one is another form, as a centred one is."""
        inputs = list(recipes[name].inputs.values()) if name in recipes else []
        return source(inputs[0]) if len(inputs) == 1 else name

    for name in filter(recipes.__contains__, names):
        others = {other: source(other) for other in names if other != name}
        if (inputs := set(inputs_of([name], recipes, others.values()))) <= set(others.values()):
            group = {name, *(other for other, own in others.items() if own in inputs)}
            for each in group:
                found.setdefault(each, set()).update(group)
    return {name: [each for each in names if each in group] for name, group in found.items()}


def _compares(node: Expression) -> bool:
    return node.kind == "relation" or any(map(_compares, node.parts))


def why_tied(fit: Fit, columns: Iterable[str]) -> str | None:
    tied = next((ties(fit)[name] for name in columns if name in ties(fit)), None)
    if tied is None:
        return None
    return tr(
        "{names} are tied by a computed column, so none can change alone. "
        "To see their effect, write that column in the formula, as in x * z or I(x^2).",
        names=tied,
    )


def require_untied(fit: Fit, columns: Iterable[str]) -> None:
    if reason := why_tied(fit, columns):
        raise HatmatrixError(reason)


def require_blind(fit: Fit) -> None:
    """A group's mean of the response is taken over the whole table, so it holds the answers of held-out rows."""
    formula, recipes = fit.design.formula, fit.rows.recipes
    response = set(inputs_of(formula.response.columns, recipes))

    def sees(node: Expression, inputs: Mapping[str, str]) -> bool:
        if is_call(node, "lag"):
            return False
        if node.kind == "name":
            recipe = recipes.get(inputs.get(node.head, node.head))
            return recipe is not None and sees(recipe.computed.node, recipe.inputs)
        if is_call(node, "mean", "sd", "min", "max") and grouping(node):
            summarised = (inputs.get(name, name) for name in node.parts[0].columns)
            return response <= set(inputs_of(summarised, recipes))
        return any(sees(part, inputs) for part in node.parts)

    for variable in formula.variables:
        if sees(variable, {}):
            raise HatmatrixError(
                tr(
                    "{name} is computed from the response of all rows, held-out ones too. "
                    "Drop it, or predict another file.",
                    name=variable.label,
                )
            )
