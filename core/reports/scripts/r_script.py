"""The model as an R script."""

import re
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np

from ...formula.functions import is_call
from ...formula.polynomials import polynomial
from ...formula.splines import spline_df
from ...formula.syntax import Expression
from ...formula.terms import Formula
from ...model.fit import Fit
from ...model.solver.algebra import unit_columns
from ...model.solver.rounding import R_TOLERANCE
from ..data_table import DataTable
from ..templates import render
from .scripts import SIMPLE_NAME, Dialect, columns_read, number, script_context, triangle

_RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_\w+_")


def r_script(fit: Fit, data: DataTable, notes: Sequence[str] = ()) -> str:
    context, formula = script_context(fit, data, notes), fit.design.formula
    names = _names([*((each.name, each.name) for each in context["numbers"]), *((v, v.label) for v in data.factors)])

    dialect = Dialect(names.__getitem__, "^", _call, _condition, columns_read(data))

    def code(variable: Expression) -> str:
        return names[variable] if variable in data.factors else dialect.spelled(variable)

    tolerance, kept = _tolerance(fit), set(fit.solution.kept)
    # At a lower tolerance R would fit the rounding of a stored sum.
    rounded = [
        term
        for term, span in fit.design.spans.items()
        if tolerance and kept.isdisjoint(span) and fit.triangle.rounding[[fit.places[k] for k in span]].any()
    ]
    context["rounded"] = [formula.labels[term] for term in rounded]
    formula = formula.with_terms(term for term in formula.terms if term not in rounded)
    terms = ["0"] * (not formula.intercept) + [":".join(map(code, term.variables)) for term in formula.terms]
    right = (" + " if sum(map(len, terms)) < 70 else " +\n    ").join(terms) or "1"
    first = "".join(f"- {code(each)} " for each in _named_first(formula))
    model = f"{code(formula.response)} ~ {first}{'+ ' * bool(first)}{right}"
    return render("scripts/analysis.R", context, names=names, model=model, tolerance=tolerance, literal=_literal)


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


def _call(node: Expression, parts: Sequence[str]) -> str:
    arguments = ", ".join(parts)
    if is_call(node, "poly"):
        shape = polynomial(node)
        return f"poly({arguments}, degree = {shape.degree}{', raw = TRUE' if shape.raw else ''})"
    if is_call(node, "ns"):
        return f"splines::ns({arguments}, df = {spline_df(node)})"
    return f"{node.head}({arguments})"


def _condition(sign: str, parts: Sequence[str]) -> str:
    return f"as.numeric(!{parts[0]})" if sign == "!" else f"as.numeric({f' {sign} '.join(parts)})"


def _names(labelled: Sequence[tuple[Any, str]]) -> dict[Any, str]:
    """A distinct name that needs no backticks, for each key; the label itself where that will do."""
    names: dict[Any, str] = {}
    for key, label in sorted(labelled, key=lambda pair: not SIMPLE_NAME.fullmatch(pair[1])):
        name = re.sub(r"[^A-Za-z0-9_.]+", "_", label)[:60].strip("_")
        name = name if name[:1].isalpha() else f"x{name}"
        stem, count = name, 1
        while name in names.values() or _RESERVED.fullmatch(name):
            count += 1
            name = f"{stem}_{count}"
        names[key] = name
    return names


def _tolerance(fit: Fit) -> str | None:
    """R drops a column that is within 1e-7 of those before it, which a timestamp can be."""
    nearest = np.abs(np.diag(np.linalg.qr(unit_columns(triangle(fit)), mode="r"))).min()
    return f"{nearest / 10:.0e}" if nearest < 1.1 * R_TOLERANCE else None


def _literal(value: str | float) -> str:
    if not isinstance(value, str):
        return number(value)
    # Bytes, because R reads \u escapes differently in each locale. Its strings cannot hold a zero byte.
    pieces = (
        "\\" * (each in '"\\') + each if each.isprintable() else "".join(f"\\x{byte:02x}" for byte in each.encode())
        for each in value.replace("\0", " ")
    )
    return f'"{"".join(pieces)}"'
