"""What the R script and the Python script share. Each fits the same model to the exported data.

Users' text reaches a script only as a string literal or within a one-line comment.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...analyses.fit.views.model_fit import probability_model
from ...analyses.r_code import comment
from ...columns import Array, kind
from ...display import rows, wording
from ...formula.functions import basis_variables, evaluate, is_basis, is_call, sources
from ...formula.polynomials import polynomial
from ...formula.syntax import Expression
from ...model.fit import Fit
from ..data_table import DataTable
from ..method import version

DATA_FILE = "data.csv"
SIMPLE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.]{0,59}")


@dataclass(frozen=True)
class _Field:
    """A column of the file that a script reads."""

    name: str
    place: int
    kind: str  # number, date or category; a category that is read as a number holds True and False
    by_name: bool


def script_context(fit: Fit, data: DataTable, notes: Sequence[str]) -> dict[str, Any]:
    """What both templates are told."""
    formula, table, header = fit.design.formula, fit.rows.table, list(data.frame.columns)
    measured = [formula.response, *(each for each in formula.variables if each not in data.factors)]
    read, parts = columns_read(data), (part for each in measured for part in sources(each))
    used = [name for part in parts for name in ([read[part]] if part in read else part.columns)] + [fit.model.weights]

    def field(place: int) -> _Field:
        name = header[place]
        return _Field(name, place, kind(table[name]) if name in table else "number", bool(SIMPLE_NAME.fullmatch(name)))

    def measure(name: str) -> _Field:
        coded = data.outcomes.get(name)
        return field(header.index(name)) if coded is None else _Field(name, coded, "number", False)

    tidy = fit.tidy().iloc[fit.solution.kept]
    return {
        "fit": fit,
        "file": DATA_FILE,
        "version": version(),
        "notes": [f"Model: {wording.formula(fit)}", *filter(None, [probability_model(fit)]), *notes],
        "rows": [f"{wording.conditions(fit)[0]}.", *rows.left_out(fit)],
        "left_out": field(data.left_out),
        "numbers": [measure(name) for name in dict.fromkeys(used) if name is not None],
        "factors": [(variable, field(coding.place), coding) for variable, coding in data.factors.items()],
        "cluster": None if data.cluster is None else field(data.cluster),
        "functions": {name for each in measured for name in _functions(each)},
        "lags": fit.inference.lags_for(fit.nobs),
        "leverage_one": len(fit.covariance.leverage_one) > 0,
        "blank": np.flatnonzero(tidy["std_error"].isna()).tolist() if fit.inference.robust else [],
        "comment": comment,
    }


@dataclass(frozen=True)
class Dialect:
    """How a language spells an expression. A condition is a number, 0 or 1, in both."""

    column: Callable[[str], str]
    power: str
    call: Callable[[Expression, Sequence[str]], str]
    condition: Callable[[str, Sequence[str]], str]  # from a sign and its operands
    read: Mapping[Expression, str]  # parts that are columns of the file

    def spelled(self, node: Expression) -> str:
        """Both languages give arithmetic the precedence that a formula does."""
        if node.kind == "name" or node in self.read:
            return self.column(self.read.get(node, node.head))
        if not node.columns and (node.kind in ("number", "constant", "not", "relation", "call")):
            value = float(evaluate(node, lambda _: None, {}))
            return f"({number(value)})" if value < 0 else number(value)
        parts = [self.spelled(part) for part in (basis_variables(node) if is_basis(node) else node.parts)]
        first, *rest = parts
        match node.kind:
            case "call":
                return self.call(node, parts)
            case "group":
                return f"({first})"
            case "signed":
                return node.head + first
            case "power":
                return first + self.power + rest[0]
            case "not" | "relation":
                return self.condition((*node.operators, "!")[0], parts)
        return first + "".join(f" {sign} {operand}" for sign, operand in zip(node.operators, rest, strict=True))


def columns_read(data: DataTable) -> dict[Expression, str]:
    return {node: str(data.frame.columns[place]) for node, place in data.derived.items()}


def _functions(node: Expression) -> set[str]:
    own = {node.head} if node.kind == "call" and not (is_call(node, "poly") and polynomial(node).raw) else set()
    return own.union(*map(_functions, node.parts))


def triangle(fit: Fit) -> Array:
    """Stands in for the estimable columns: it has their lengths and angles."""
    return fit.triangle.raw[:, fit.solution.places]


def number(value: float) -> str:
    return repr(value).removesuffix(".0").replace("inf", "1e999")
