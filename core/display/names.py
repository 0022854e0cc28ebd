"""What readers see for a model's variables, terms and coefficients. Formulas and results keep R's names, as ids."""

from collections import Counter

from ..formula.functions import is_call
from ..formula.syntax import Expression
from ..model.design import Column
from ..model.fit import Fit
from ..text import tr

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def name(fit: Fit, parts: Column) -> str:
    """Every displayed name comes from here: a product of variables, each whole or as one of its columns."""
    variables, words = fit.design.variables, []
    for variable, which in parts:
        own = _variable(variable)
        if which is not None and variable in variables.factors:
            words.append(f"{own}: {variables.factors[variable].levels[which]}")
        else:
            words.append(own + variables.suffix(variable, which))
    return " × ".join(words) or tr("Intercept")


def _variable(node: Expression) -> str:
    if is_call(node, "center"):
        return tr("{name} (centred)", name=_variable(node.parts[0]))
    if is_call(node, "scale"):
        return tr("{name} (standardised)", name=_variable(node.parts[0]))
    if is_call(node, "I", "factor"):
        return _variable(node.parts[0])
    if node.kind == "power" and node.parts[0].kind in ("name", "call") and node.parts[1].code.isdigit():
        base = _variable(node.parts[0])
        whole = f"({base})" if is_call(node.parts[0], "I") else base
        return whole + node.parts[1].code.translate(_RAISED)
    return node.label


def variable(fit: Fit, *variables: Expression) -> str:
    """One variable, or the term that crosses several."""
    return name(fit, tuple((each, None) for each in variables))


def terms(fit: Fit) -> dict[str, str]:
    return _distinct({label: variable(fit, *term.variables) for term, label in fit.design.formula.labels.items()})


def coefficients(fit: Fit) -> dict[str, str]:
    design = fit.design
    return _distinct({key: name(fit, column) for key, column in zip(design.names, design.columns, strict=True)})


def _distinct(shown: dict[str, str]) -> dict[str, str]:
    """Two that would look the same keep their ids."""
    uses = Counter(shown.values())
    return {key: each if uses[each] == 1 else key for key, each in shown.items()}
