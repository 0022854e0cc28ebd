"""The value of a numeric variable: arithmetic, and the functions that a formula may call."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from ..columns import Array
from ..errors import HatmatrixError, unknown
from ..text import tr
from .polynomials import orthonormal, polynomial
from .splines import learn_spline, spline_df
from .syntax import Expression

# What `center`, `scale` and `poly` took from the fitted rows, by variable, to reuse on new rows.
Learned = dict[Expression, Any]

_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_PLAIN: dict[str, Callable[[Array], Array]] = {
    "I": np.asarray,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
}
BASES = ("poly", "ns")  # each makes several columns
FUNCTIONS = (*_PLAIN, "center", "scale", *BASES, "factor")


def evaluate(node: Expression, column: Callable[[str], Array], learned: Learned) -> Any:
    """One value a row; for a basis, one such array a column. Undefined values come out as NaN."""
    if node.kind == "name":
        return column(node.head)
    with np.errstate(all="ignore"):
        if is_call(node, "poly"):
            return _poly(node, [_value(each, column, learned) for each in polynomial(node).variables], learned)
        if is_call(node, "ns"):
            return _spline(node, _value(basis_variables(node)[0], column, learned), learned)
        return _value(node, column, learned)


def is_call(node: Expression, *functions: str) -> bool:
    return node.kind == "call" and node.head in functions


def is_basis(node: Expression) -> bool:
    return is_call(node, *BASES)


def basis_variables(node: Expression) -> tuple[Expression, ...]:
    """What a polynomial or a spline is a curve in."""
    if is_call(node, "poly"):
        return polynomial(node).variables
    spline_df(node)
    return node.parts[:1]


def basis_names(node: Expression) -> list[str]:
    """What tells its columns apart, as in R."""
    if is_call(node, "poly"):
        return [".".join(map(str, powers)) for powers in polynomial(node).powers]
    return [str(place + 1) for place in range(spline_df(node))]


def learns(node: Expression) -> bool:
    return is_call(node, "center", "scale", *BASES) or any(learns(part) for part in node.parts)


def _value(node: Expression, column: Callable[[str], Array], learned: Learned) -> Any:
    if node.kind == "name":
        return np.asarray(column(node.head), dtype=float)
    if node.kind == "number":
        return np.float64(node.head)
    if node.kind == "call":
        _check_call(node)
    if node.kind in ("dot", "keyword") or ":" in node.operators:
        raise HatmatrixError(tr('"{name}" is not arithmetic. Inside a function, use + - * / and ^.', name=node.label))
    value, *rest = (_value(part, column, learned) for part in node.parts)
    match node.kind:
        case "signed" if node.head == "-":
            return -value
        case "power":
            return value ** rest[0]
        case "chain":
            for operator, operand in zip(node.operators, rest, strict=True):
                value = _OPERATORS[operator](value, operand)
        case "call" if node.head in _PLAIN:
            return _PLAIN[node.head](value)
        case "call":
            if node not in learned:
                sd = np.std(value, ddof=1) if np.ptp(value) > 0 else np.nan  # std(0.1, 0.1, ...) is not 0
                learned[node] = np.mean(value), sd if node.head == "scale" else 1.0
            return (value - learned[node][0]) / learned[node][1]
    return value


def _check_call(node: Expression) -> None:
    if node.head not in FUNCTIONS:
        raise unknown(tr('There is no function "{name}".', name=node.head), node.head, FUNCTIONS)
    if len(node.parts) != 1 and node.head not in BASES:
        raise HatmatrixError(tr("{name}() takes one argument, as in {name}(x).", name=node.head))
    if node.head in (*BASES, "factor"):
        raise HatmatrixError(tr("{name} makes several columns, so it cannot be part of arithmetic.", name=node.label))


def _spline(node: Expression, x: Array, learned: Learned) -> list[Array]:
    if node not in learned:
        if not np.isfinite(x).all():
            return [np.full(len(x), np.nan)] * spline_df(node)
        learned[node] = learn_spline(node, x)
    return list(learned[node].columns(x))


def _poly(node: Expression, values: Sequence[Array], learned: Learned) -> list[Array]:
    shape = polynomial(node)
    if shape.raw:
        bases = [[x**power for power in range(1, shape.degree + 1)] for x in values]
    else:
        if node not in learned and any(np.isfinite(x).all() and len(np.unique(x)) <= shape.degree for x in values):
            raise HatmatrixError(
                tr(
                    "{name} needs more than {degree} distinct values. Lower the degree.",
                    name=node.label,
                    degree=shape.degree,
                )
            )
        recurrences = learned.get(node, [None] * len(values))
        found = [orthonormal(x, shape.degree, each) for x, each in zip(values, recurrences, strict=True)]
        bases, learned[node] = [basis for basis, _ in found], [each for _, each in found]
    return [
        reduce(np.multiply, (basis[power - 1] for basis, power in zip(bases, powers, strict=True) if power))
        for powers in shape.powers
    ]
