"""What readers see for columns, variables, terms and coefficients. Formulas and results keep R's names, as ids."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ..formula import syntax
from ..formula.functions import is_call
from ..formula.syntax import Expression
from ..labels import Texts, texts
from ..model.design import Column
from ..model.fit import Fit
from ..model.yes_no import outcome
from ..text import tr
from .abridging import abridged

LONGEST_LABEL = 60
_CUT_TO = 40  # what a chart shows, since a second cut would lose the words that tell two labels apart
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def label_of(subject: Fit | pd.DataFrame, key: str | Expression) -> str:
    """A variable or a column; or, by its id, a term or a coefficient of a fit."""
    if isinstance(key, Expression):
        return _variable(_table(subject), key)
    return labels_of(subject, [key])[0]


def labels_of(subject: Fit | pd.DataFrame, keys: Iterable[str]) -> list[str]:
    table, keys = _table(subject), list(keys)
    own: dict[str, str] = {}
    if isinstance(subject, Fit) and not set(keys) <= set(subject.design.formula.columns):
        own = coefficients(subject) | terms(subject)
    return [own.get(key) or _column(table, key) for key in keys]


def choices_of(subject: Fit | pd.DataFrame, keys: Iterable[str]) -> dict[Any, str]:
    """For a picker: each id as formulas have it, and then its label if it has one."""
    keys, table = list(keys), _table(subject)
    if not (labels := _labels(table)):
        return {key: key for key in keys}
    sources = _sources(subject) if isinstance(subject, Fit) else {}
    return {
        key: beside(key, labels[key] if key in labels and key not in sources else shown)
        if any(column in labels for column in sources.get(key, [key]))
        else key
        for key, shown in zip(keys, labels_of(subject, keys), strict=True)
    }


def choice(table: pd.DataFrame, *variables: Expression) -> str:
    """As `choices_of`, for a variable or an interaction that need not be in a model."""
    key = ":".join(each.label for each in variables)
    labelled = any(column in _labels(table) for each in variables for column in each.columns)
    return beside(key, " × ".join(_variable(table, each) for each in variables)) if labelled else key


def beside(key: str, label: str) -> str:
    return key if label == key else f"{key} · {label.removesuffix(f' ({key})')}"


def event_of(fit: Fit) -> str | None:
    """What a yes/no model gives the probability of, such as "Passed the exam = yes"."""
    response = fit.design.formula.response
    level = fit.rows.outcomes.get(response.label, ("1",))[-1]
    return f"{variable(fit, response)} = {level}" if outcome(fit) else None


def unit(table: pd.DataFrame, variable: str | Expression) -> str:
    """A transformed variable has none."""
    if isinstance(variable, Expression):
        return unit(table, variable.head) if variable.kind == "name" else ""
    return texts(table, "units").get(variable, "")


def titled(table: pd.DataFrame, variable: str | Expression) -> str:
    """With its unit, for an axis or a row of a table."""
    return _with_unit(label_of(table, variable), unit(table, variable))


def described(table: pd.DataFrame, column: str) -> str:
    """The name, the whole label and the unit, which tie a formula to the results."""
    return _with_unit(beside(column, texts(table, "labels").get(column, column)), unit(table, column))


def _with_unit(shown: str, unit: str) -> str:
    said = shown.endswith((f"_{unit}", f" {unit}")) or f"({unit})" in shown or f"[{unit}]" in shown
    return f"{shown} ({unit})" if unit and not said else shown


def name(fit: Fit, parts: Column) -> str:
    """A product of variables, each whole or as one of its columns."""
    variables, words = fit.design.variables, []
    for variable, which in parts:
        own = _variable(fit.rows.table, variable)
        if which is not None and variable in variables.factors:
            words.append(f"{own}: {variables.factors[variable].levels[which]}")
        else:
            words.append(own + variables.suffix(variable, which))
    return " × ".join(words) or tr("Intercept")


def measured(fit: Fit, parts: Column) -> str:
    """As `name`, with the unit of a number that stands alone."""
    alone = len(parts) == 1 and parts[0][0] not in fit.design.variables.factors
    return _with_unit(name(fit, parts), unit(fit.rows.table, parts[0][0]) if alone else "")


def variable(fit: Fit, *variables: Expression) -> str:
    """One variable, or the term that crosses several."""
    return name(fit, tuple((each, None) for each in variables))


def terms(fit: Fit) -> dict[str, str]:
    return _distinct({label: variable(fit, *term.variables) for term, label in fit.design.formula.labels.items()})


def coefficients(fit: Fit, units: bool = False) -> dict[str, str]:
    design, worded = fit.design, measured if units else name
    return _distinct({key: worded(fit, column) for key, column in zip(design.names, design.columns, strict=True)})


def _distinct(shown: dict[str, str]) -> dict[str, str]:
    """Two that would look the same keep their ids."""
    uses = Counter(shown.values())
    return {key: each if uses[each] == 1 else key for key, each in shown.items()}


def _table(subject: Fit | pd.DataFrame) -> pd.DataFrame:
    return subject.rows.table if isinstance(subject, Fit) else subject


def _sources(fit: Fit) -> dict[str, tuple[str, ...]]:
    """The columns behind each term and coefficient."""
    design, found = fit.design, dict[str, tuple[str, ...]]()
    for term, label in design.formula.labels.items():
        found |= dict.fromkeys([label, *(design.names[place] for place in design.spans[term])], term.columns)
    return found


def _labels(table: pd.DataFrame) -> dict[str, str]:
    return texts(table, "labels").derived(_tidied) if "labels" in table.attrs else {}


def _tidied(labels: Texts) -> dict[str, str]:
    """On one line and not too long. Columns that share a label add their names."""
    tidy = {column: text for column, label in labels.items() if (text := " ".join(label.split()))}
    uses = Counter(tidy.values())
    cut = {text: text for text in uses} | abridged((text for text in uses if len(text) > LONGEST_LABEL), _CUT_TO)
    return {column: cut[text] if uses[text] == 1 else f"{cut[text]} ({column})" for column, text in tidy.items()}


def _column(table: pd.DataFrame, column: str) -> str:
    labels = _labels(table)
    label = labels.get(column, column)
    is_anothers_name = label != column and label not in labels and label in table.columns
    return f"{label} ({column})" if is_anothers_name else label


def _variable(table: pd.DataFrame, node: Expression) -> str:
    if node.kind == "name":
        return _column(table, node.head)
    if is_call(node, "center"):
        return tr("{name} (centred)", name=_variable(table, node.parts[0]))
    if is_call(node, "scale"):
        return tr("{name} (standardised)", name=_variable(table, node.parts[0]))
    if is_call(node, "I", "factor"):
        return _variable(table, node.parts[0])
    if node.kind == "power" and node.parts[0].kind in ("name", "call") and node.parts[1].code.isdigit():
        inner = node.parts[0]
        base = _variable(table, inner)
        bracketed = is_call(inner, "I") or (inner.kind == "name" and base != inner.head and not base.isidentifier())
        return (f"({base})" if bracketed else base) + node.parts[1].code.translate(_RAISED)
    shown = {column: _column(table, column) for column in node.columns if column in _labels(table)}
    if not _only_calls(node):  # in arithmetic, a label's own words and signs must not read as part of it
        shown = {column: label if label.isidentifier() else f"[{label}]" for column, label in shown.items()}
    return syntax.relabelled(node, shown)


def _only_calls(node: Expression) -> bool:
    return node.kind == "name" or not node.columns or (node.kind == "call" and all(map(_only_calls, node.parts)))
