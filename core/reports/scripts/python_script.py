"""The model as a Python script, for statsmodels."""

import json
from collections.abc import Sequence

import numpy as np

from ...formula.functions import is_call
from ...formula.polynomials import polynomial
from ...formula.splines import spline_df
from ...formula.syntax import Expression
from ...model.design import Column, Part
from ...model.fit import Fit
from ..data_table import DataTable
from ..templates import render
from .scripts import number, script_context, spelled, triangle


def python_script(fit: Fit, data: DataTable, notes: Sequence[str] = ()) -> str:
    """The model matrix is written out, since patsy orders and codes terms in its own way."""

    def value(variable: Expression) -> str:
        return spelled(variable, lambda name: f"d[{_literal(name)}]", " ** ", _call)

    def part(piece: Part) -> str:
        variable, which = piece
        if which is None:
            return value(variable)
        if variable in data.factors:
            level = data.factors[variable].values[which]
            return f"(factors[{_literal(variable.code)}] == {_literal(level)})"
        if is_call(variable, "ns"):
            return f"ns({value(variable.parts[0])}, {spline_df(variable)})[{which}]"
        shape = polynomial(variable)
        return " * ".join(
            f"({value(inner)}) ** {power}" if shape.raw else f"poly({value(inner)}, {shape.degree})[{power}]"
            for inner, power in zip(shape.variables, shape.powers[which], strict=True)
            if power
        )

    def product(column: Column) -> str:
        return " * ".join(map(part, column)) or "1"

    design = fit.design
    columns = [(design.names[place], product(design.columns[place])) for place in fit.solution.kept]
    context = script_context(fit, data, notes) | {"ill_conditioned": np.linalg.cond(triangle(fit)) > 1e6}
    return render("scripts/analysis.py", context, columns=columns, y=value(design.formula.response), literal=_literal)


def _call(node: Expression, argument: str) -> str:
    function = {"I": "", "center": "center", "scale": "scale"}.get(node.head, f"np.{node.head}")
    return f"{function}({argument})"


def _literal(value: str | float) -> str:
    if not isinstance(value, str):
        return number(value)
    return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)
