"""R's `poly`: a curve in one variable, or a surface in several."""

from dataclasses import dataclass
from math import comb

import numpy as np

from .. import limits
from ..columns import Array
from ..errors import HatmatrixError
from ..lazy import cached_property
from ..text import tr
from .syntax import Expression

_MOST_DEGREES = 25
# The mean, and the a and n of `orthonormal`.
Recurrence = tuple[float, list[float], list[float]]


@dataclass(frozen=True)
class Polynomial:
    variables: tuple[Expression, ...]
    degree: int
    raw: bool  # plain powers, rather than orthonormal ones

    @cached_property
    def powers(self) -> list[tuple[int, ...]]:
        """For each column, the power of each variable. As in R, the first changes fastest."""
        found: list[tuple[int, ...]] = [()]
        for _ in self.variables:
            found = [(power, *later) for later in found for power in range(self.degree - sum(later) + 1)]
        return found[1:]


def polynomial(node: Expression) -> Polynomial:
    """What `poly(x, 3)` or `poly(a, b, degree = 2, raw = TRUE)` asks for."""
    variables = [part for part in node.parts if part.kind != "keyword"]
    given = [(part.head, part.parts[0].code) for part in node.parts if part.kind == "keyword"]
    if len(variables) == 2 and not variables[1].columns:
        given.append(("degree", variables.pop().code))
    options = {"degree": "1", "raw": "FALSE", **dict(given)}
    degree, raw = options.pop("degree"), options.pop("raw")
    if (
        options
        or len(dict(given)) < len(given)
        or not all(each.columns for each in (node.parts[0], *variables))
        or node.parts[0].kind == "keyword"
        or degree not in map(str, range(1, _MOST_DEGREES + 1))
        or raw not in ("TRUE", "T", "FALSE", "F")
    ):
        raise HatmatrixError(
            tr(
                "poly() takes variables and a degree up to {most}, as in poly(x, 2) or poly(a, b, degree = 2).",
                most=_MOST_DEGREES,
            )
        )
    if comb(len(variables) + int(degree), len(variables)) > limits.MODEL_COLUMNS:
        raise limits.too_many_columns()
    return Polynomial(tuple(variables), int(degree), raw.startswith("T"))


def orthonormal(x: Array, degree: int, known: Recurrence | None) -> tuple[list[Array], Recurrence]:
    """p[k+1] = (x - a[k]) p[k] - (n[k] / n[k-1]) p[k-1], with n = |p|^2. Unless `known`, a and n come from x.

    This is Forsythe's (1957) three-term recurrence, which R's predict.poly uses too.
    """
    mean, centres, norms = known or (float(np.mean(x)), [], [float(len(x))])
    x = x - mean
    basis = [np.zeros_like(x), np.ones_like(x)]
    for k in range(degree):
        if not known:
            centres.append(np.sum(x * basis[-1] ** 2) / norms[k])
        basis.append((x - centres[k]) * basis[-1] - norms[k] / norms[k - 1] * basis[-2])
        if not known:
            norms.append(np.sum(basis[-1] ** 2))
    return [values / np.sqrt(norm) for values, norm in zip(basis[2:], norms[1:], strict=True)], (mean, centres, norms)
