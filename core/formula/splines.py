"""R's `splines::ns`: a natural cubic spline, which is straight beyond the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..columns import Array
from ..errors import HatmatrixError
from ..text import tr
from .syntax import Expression

_MOST_DF = 25


def spline_df(node: Expression) -> int:
    """How many columns `ns(x, df = 4)` or `ns(x, 4)` asks for."""
    variable, *rest = node.parts
    df = rest[0].code.removeprefix("df = ") if len(rest) == 1 else ""
    if variable.kind == "keyword" or not variable.columns or df not in map(str, range(1, _MOST_DF + 1)):
        raise HatmatrixError(tr("ns() takes a variable and df up to {most}, as in ns(x, df = 4).", most=_MOST_DF))
    return int(df)


@dataclass(frozen=True, eq=False)
class Spline:
    ends: Array
    basis: Any  # SciPy's BSpline, with a value for each column

    def columns(self, x: Array) -> list[Array]:
        within = np.clip(x, *self.ends)
        values, beyond = self.basis(within), np.flatnonzero(x != within)
        values[beyond] += (x - within)[beyond, None] * self.basis(within[beyond], 1)
        return list(values.T)


def learn_spline(node: Expression, x: Array) -> Spline:
    """The knots stand at equally spaced quantiles."""
    from scipy.interpolate import BSpline  # slow to import

    df = spline_df(node)
    knots = np.quantile(x, np.linspace(0, 1, df + 1))
    if (np.diff(knots) <= 0).any() or len(np.unique(x)) <= df:
        raise HatmatrixError(tr("{name} has too few distinct values to place its knots. Lower df.", name=node.label))
    ends, padded = knots[[0, -1]], np.pad(knots, 3, mode="edge")
    # The first B-spline gives way to the intercept. The rest are combined so that neither end curves.
    splines = np.eye(df + 3)[:, 1:]
    straight = np.linalg.qr(BSpline(padded, splines, 3)(ends, 2).T, mode="complete")[0][:, 2:]
    return Spline(ends, BSpline(padded, splines @ straight, 3))
