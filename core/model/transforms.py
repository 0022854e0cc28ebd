"""The value of a numeric variable: arithmetic, and the functions that a formula may call."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..data.columns import Array
from ..errors import HatmatrixError, unknown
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
FUNCTIONS = (*_PLAIN, "center", "scale", "poly", "factor")
_MOST_DEGREES = 25


def evaluate(node: Expression, column: Callable[[str], Array], learned: Learned) -> Any:
    """One value a row; for `poly`, one such array a degree. Undefined values come out as NaN."""
    if node.kind == "name":
        return column(node.head)
    with np.errstate(all="ignore"):
        if is_call(node, "poly"):
            return _poly(node, _value(node.parts[0], column, learned), learned)
        return _value(node, column, learned)


def is_call(node: Expression, *functions: str) -> bool:
    return node.kind == "call" and node.head in functions


def learns(node: Expression) -> bool:
    return is_call(node, "center", "scale", "poly") or any(learns(part) for part in node.parts)


def _value(node: Expression, column: Callable[[str], Array], learned: Learned) -> Any:
    if node.kind == "name":
        return np.asarray(column(node.head), dtype=float)
    if node.kind == "number":
        return np.float64(node.head)
    if node.kind == "call":
        _check_call(node)
    if node.kind in ("dot", "keyword") or ":" in node.operators:
        raise HatmatrixError(f'"{node.label}" is not arithmetic. Inside a function, use + - * / and ^.')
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
                spread = np.std(value, ddof=1) if np.ptp(value) > 0 else np.nan  # std(0.1, 0.1, ...) is not 0
                learned[node] = np.mean(value), spread if node.head == "scale" else 1.0
            return (value - learned[node][0]) / learned[node][1]
    return value


def _check_call(node: Expression) -> None:
    if node.head not in FUNCTIONS:
        raise unknown("function", node.head, FUNCTIONS)
    if len(node.parts) != 1 and node.head != "poly":
        raise HatmatrixError(f"{node.head}() takes one argument, as in {node.head}(x).")
    if node.head in ("poly", "factor"):
        raise HatmatrixError(f"{node.label} makes several columns, so it cannot be part of arithmetic.")


def poly_options(node: Expression) -> tuple[int, bool]:
    """The degree of `poly(x, 3)`, and whether `raw = TRUE` asks for plain powers."""
    options = {"degree": "1", "raw": "FALSE"}
    for place, part in enumerate(node.parts[1:]):
        word, value = (part.head, part.parts[0]) if part.kind == "keyword" else (place or "degree", part)
        options[str(word)] = value.code
    degree, raw = options.pop("degree"), options.pop("raw")
    if options or degree not in map(str, range(1, _MOST_DEGREES + 1)) or raw not in ("TRUE", "T", "FALSE", "F"):
        raise HatmatrixError(f"poly() takes a variable and a degree up to {_MOST_DEGREES}, as in poly(x, 2).")
    return int(degree), raw.startswith("T")


def _poly(node: Expression, x: Array, learned: Learned) -> list[Array]:
    """R's orthonormal polynomials: p[k+1] = (x - a[k]) p[k] - (n[k] / n[k-1]) p[k-1], with n = |p|^2."""
    degree, raw = poly_options(node)
    if raw:
        return [x**power for power in range(1, degree + 1)]
    learning = node not in learned
    if learning and np.isfinite(x).all() and len(np.unique(x)) <= degree:
        raise HatmatrixError(f"{node.label} needs more than {degree} distinct values. Lower the degree.")
    if learning:
        learned[node] = np.mean(x), [], [len(x)]
    mean, centres, norms = learned[node]
    x = x - mean
    basis = [np.zeros_like(x), np.ones_like(x)]
    for k in range(degree):
        if learning:
            centres.append(np.sum(x * basis[-1] ** 2) / norms[k])
        basis.append((x - centres[k]) * basis[-1] - norms[k] / norms[k - 1] * basis[-2])
        if learning:
            norms.append(np.sum(basis[-1] ** 2))
    return [values / np.sqrt(norm) for values, norm in zip(basis[2:], norms[1:], strict=True)]
