"""An R script and a Python script that fit the same model to the exported data.

Users' text reaches a script only as a string literal or within a one-line comment.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np

from ..data.columns import Array, kind
from ..model.design import Column, Part
from ..model.fit import Fit
from ..model.formula import Formula
from ..model.syntax import Expression
from ..model.transforms import is_call, poly_options
from ..views import report_method, rows, wording
from .data_table import DataTable
from .templates import render

DATA_FILE = "data.csv"
_R_RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_\w+_")
_SIMPLE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.]{0,59}")


@dataclass(frozen=True)
class _Field:
    """A column of the file that a script reads."""

    name: str
    place: int
    kind: str  # number, date or category; a category that is read as a number holds True and False

    @property
    def by_name(self) -> bool:
        return bool(_SIMPLE_NAME.fullmatch(self.name))


def r_script(fit: Fit, data: DataTable, notes: Sequence[str] = ()) -> str:
    context, formula = _context(fit, data, notes), fit.design.formula
    names = _r_names([*((each.name, each.name) for each in context["numbers"]), *((v, v.label) for v in data.factors)])

    def code(variable: Expression) -> str:
        return names[variable] if variable in data.factors else _spelled(variable, names.__getitem__, "^", _r_call)

    terms = ["0"] * (not formula.intercept) + [":".join(map(code, term.variables)) for term in formula.terms]
    right = (" + " if sum(map(len, terms)) < 70 else " +\n    ").join(terms) or "1"
    first = "".join(f"- {code(each)} " for each in _named_first(formula))
    model = f"{code(formula.response)} ~ {first}{'+ ' * bool(first)}{right}"
    return render("analysis.R", context, names=names, model=model, tolerance=_tolerance(fit), literal=_r_literal)


def python_script(fit: Fit, data: DataTable, notes: Sequence[str] = ()) -> str:
    """The model matrix is written out, since patsy orders and codes terms in its own way."""

    def value(variable: Expression) -> str:
        return _spelled(variable, lambda name: f"d[{_python_literal(name)}]", " ** ", _python_call)

    def part(piece: Part) -> str:
        variable, which = piece
        if which is None:
            return value(variable)
        if variable in data.factors:
            level = data.factors[variable].values[which]
            return f"(factors[{_python_literal(variable.code)}] == {_python_literal(level)})"
        degree, raw = poly_options(variable)
        inner = value(variable.parts[0])
        return f"({inner}) ** {which + 1}" if raw else f"poly({inner}, {degree})[{which + 1}]"

    def product(column: Column) -> str:
        return " * ".join(map(part, column)) or "1"

    design = fit.design
    columns = [(design.names[place], product(design.columns[place])) for place in fit.solution.kept]
    context = _context(fit, data, notes) | {"ill_conditioned": np.linalg.cond(_triangle(fit)) > 1e6}
    return render("analysis.py", context, columns=columns, y=value(design.formula.response), literal=_python_literal)


def _context(fit: Fit, data: DataTable, notes: Sequence[str]) -> dict[str, Any]:
    formula, table, header = fit.design.formula, fit.rows.table, list(data.frame.columns)
    measured = [formula.response, *(each for each in formula.variables if each not in data.factors)]
    used = [name for each in measured for name in each.columns] + [fit.model.weights]

    def field(place: int) -> _Field:
        return _Field(header[place], place, kind(table[header[place]]) if header[place] in table else "number")

    tidy = fit.tidy().iloc[fit.solution.kept]
    return {
        "fit": fit,
        "file": DATA_FILE,
        "version": report_method.version(),
        "notes": [f"Model: {wording.formula(fit)}", *notes],
        "rows": [f"{wording.conditions(fit)[0]}.", *rows.left_out(fit)],
        "left_out": field(data.left_out),
        "numbers": [field(header.index(name)) for name in dict.fromkeys(used) if name is not None],
        "factors": [(variable, field(coding.place), coding) for variable, coding in data.factors.items()],
        "cluster": None if data.cluster is None else field(data.cluster),
        "functions": {name for each in measured for name in _functions(each)},
        "lags": fit.inference.lags_for(fit.nobs),
        "leverage_one": len(fit.covariance.blind) > 0,
        "blank": np.flatnonzero(tidy["std_error"].isna()).tolist(),
        "comment": _comment,
    }


def _spelled(node: Expression, column: Callable[[str], str], power: str, call: Callable[[Expression, str], str]) -> str:
    """Both languages give the operators the precedence that a formula does."""
    if node.kind == "name":
        return column(node.head)
    if node.kind == "number":
        return _number(float(node.head))
    first, *rest = (_spelled(part, column, power, call) for part in node.parts[: 1 if node.kind == "call" else None])
    match node.kind:
        case "call":
            return call(node, first)
        case "group":
            return f"({first})"
        case "signed":
            return node.head + first
        case "power":
            return first + power + rest[0]
    return first + "".join(f" {sign} {operand}" for sign, operand in zip(node.operators, rest, strict=True))


def _named_first(formula: Formula) -> list[Expression]:
    """R orders an interaction's variables as it first meets them, and meets even those that are subtracted."""
    pairs = [pair for term in formula.terms for pair in pairwise(term.variables)]
    met = {variable: place for place, variable in enumerate(formula.variables)}
    if all(met[earlier] < met[later] for earlier, later in pairs):
        return []
    order: TopologicalSorter[Expression] = TopologicalSorter()
    for earlier, later in pairs:
        order.add(later, earlier)
    return list(order.static_order())


def _r_call(node: Expression, argument: str) -> str:
    if is_call(node, "poly"):
        degree, raw = poly_options(node)
        return f"poly({argument}, {degree}{', raw = TRUE' * raw})"
    return f"{node.head}({argument})"


def _python_call(node: Expression, argument: str) -> str:
    function = {"I": "", "center": "center", "scale": "scale"}.get(node.head, f"np.{node.head}")
    return f"{function}({argument})"


def _functions(node: Expression) -> set[str]:
    own = {node.head} if node.kind == "call" and not (is_call(node, "poly") and poly_options(node)[1]) else set()
    return own.union(*map(_functions, node.parts))


def _r_names(labelled: Sequence[tuple[Any, str]]) -> dict[Any, str]:
    """A distinct name that needs no backticks, for each key; the label itself where that will do."""
    names: dict[Any, str] = {}
    for key, label in sorted(labelled, key=lambda pair: not _SIMPLE_NAME.fullmatch(pair[1])):
        name = re.sub(r"[^A-Za-z0-9_.]+", "_", label)[:60].strip("_")
        name = name if name[:1].isalpha() else f"x{name}"
        stem, count = name, 1
        while name in names.values() or _R_RESERVED.fullmatch(name):
            count += 1
            name = f"{stem}_{count}"
        names[key] = name
    return names


def _triangle(fit: Fit) -> Array:
    """Stands in for the estimable columns: it has their lengths and angles."""
    return fit.factor.raw[:, fit.solution.places]


def _tolerance(fit: Fit) -> str | None:
    """R drops a column that is within 1e-7 of those before it, which a timestamp can be."""
    kept = _triangle(fit)
    nearest = np.abs(np.diag(np.linalg.qr(kept / np.linalg.norm(kept, axis=0), mode="r"))).min()
    return f"{nearest / 10:.0e}" if nearest < 1e-6 else None


def _number(value: float) -> str:
    return repr(value).removesuffix(".0").replace("inf", "1e999")


def _r_literal(value: str | float) -> str:
    if not isinstance(value, str):
        return _number(value)
    # Bytes, because R reads \u escapes differently in each locale. Its strings cannot hold a zero byte.
    pieces = (
        "\\" * (each in '"\\') + each if each.isprintable() else "".join(f"\\x{byte:02x}" for byte in each.encode())
        for each in value.replace("\0", " ")
    )
    return f'"{"".join(pieces)}"'


def _python_literal(value: str | float) -> str:
    if not isinstance(value, str):
        return _number(value)
    return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)


def _comment(text: str) -> str:
    return "# " + "".join(each if each.isprintable() else " " for each in text)[:1000]
