"""The F test, as one result type for every linear hypothesis, and restrictions typed as text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from ..columns import Array
from ..errors import HatmatrixError, unknown
from ..formula.syntax import Expression, parse_equations, with_backticks
from ..text import tr
from .solver.algebra import independent, invert, unit_columns

if TYPE_CHECKING:
    from .fit import Fit


@dataclass(frozen=True)
class FTest:
    fvalue: float
    df_num: int
    df_denom: int
    sum_sq: float  # what the hypothesis adds to the RSS

    @property
    def pvalue(self) -> float:
        return float(special.fdtrc(self.df_num, self.df_denom, self.fvalue))

    def __str__(self) -> str:
        return f"F = {self.fvalue:.5g} on {self.df_num} and {self.df_denom} df, p = {self.pvalue:.4g}"


def f_test_along(fit: "Fit", directions: Array, departure: Array | None = None) -> FTest:
    """Tests that the effects Q'y have mean zero along orthonormal `directions` N (rank, df).

    For the `departure` d, by default N'Q'y, Wald's statistic is d' inverse(Var(d)) d, and F is that over df.
    """
    if departure is None:
        departure = directions.T @ fit.solution.effects
    count, sum_sq = directions.shape[1], float(departure @ departure)
    if not count or not fit.ssr:
        wald = np.nan
    elif fit.inference.robust:
        wald = fit.covariance.wald(directions, departure)
    else:
        wald = sum_sq / fit.sigma**2
    return FTest(wald / max(count, 1), count, fit.covariance.df, sum_sq)


def f_test_restrictions(fit: "Fit", text: str) -> FTest:
    """Tests L b = c, written as `a = b, c = 0`."""
    fit.require_residuals()
    equations = restrictions(text, fit.design.names)
    if not fit.estimable(equations[:, :-1]).all():
        raise HatmatrixError(
            tr(
                "The data cannot test that, because it involves a coefficient that is aliased with others. "
                "Remove the aliased term from the model first."
            )
        )
    # Each coefficient on its own scale, so that its units cannot make two equations look alike.
    sides, constants = unit_columns(equations[:, :-1]).T, equations[:, -1]
    distinct = independent(sides, 1e-10)
    implied = np.linalg.lstsq(sides[:, distinct], sides)[0]
    implied[np.abs(implied) < 1e-12] = 0.0
    if (np.abs(constants[distinct] @ implied - constants) > 1e-9 * np.abs(constants[distinct]) @ np.abs(implied)).any():
        raise HatmatrixError(tr("The restrictions contradict each other, so they cannot all hold. Remove one."))
    if not distinct:
        raise HatmatrixError(tr("That restricts no coefficient. Write an equation such as a = b, or a = 0."))
    combinations, targets = equations[distinct][:, fit.solution.kept], -equations[distinct, -1]
    directions, upper = np.linalg.qr(combinations.dot(fit.solution.r_inverse).T)
    with np.errstate(all="ignore"):
        return f_test_along(fit, directions, invert(upper).T @ (combinations @ fit.solution.params - targets))


def restrictions(text: str, names: list[str]) -> Array:
    """A row [L, -c] for each equation L b = c, with 1 as its largest weight. A lone expression is set to zero."""
    if not text.strip():
        raise HatmatrixError(tr("Write a restriction such as a = b, or several with commas between them."))
    rows = []
    with np.errstate(all="ignore"):
        for sides in parse_equations(with_backticks(text, names)):
            first, *others = (_linear(side, names) for side in sides)
            rows += [first - other for other in others] or [first]
        sizes = np.abs(np.array(rows)[:, :-1]).max(axis=1, keepdims=True)
        equations = np.array(rows) / np.where(sizes > 0, sizes, 1)
    if not (np.abs(equations) < 1e150).all():
        raise HatmatrixError(tr("A restriction divides by zero or overflows. Check its numbers."))
    return np.asarray(equations)


def _linear(node: Expression, names: list[str]) -> Array:
    """The weight on each coefficient, then the constant."""
    out = np.zeros(len(names) + 1)
    if node.kind == "number":
        out[-1] = float(node.head)
        return out
    if node.kind not in ("group", "signed", "chain", "power") or ":" in node.operators:
        if node.label not in names:
            raise unknown(tr('There is no coefficient "{name}".', name=node.label), node.label, names)
        out[names.index(node.label)] = 1.0
        return out
    value, *rest = (_linear(part, names) for part in node.parts)
    for operator, other in zip(node.operators or "^" * len(rest), rest, strict=True):
        if operator in "+-":
            value = value + other if operator == "+" else value - other
        elif operator != "^" and not other[:-1].any():
            value = value * other[-1] if operator == "*" else value / other[-1]
        elif operator == "*" and not value[:-1].any():
            value = value[-1] * other
        else:
            raise HatmatrixError(
                tr('"{name}" is not linear. Add coefficients, or multiply them by numbers.', name=node.label)
            )
    return -value if node.kind == "signed" and node.head == "-" else value
