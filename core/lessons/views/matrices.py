"""The lesson "The matrices"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...columns import Array
from ...display.blocks import Block, Columns, Figure, Latex, Metrics, Note
from ...display.heat_map import heat_map
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...text import listing, numbers
from .. import matrices

STEPS = {
    "x": "X and y",
    "xx": "X′X and X′y",
    "inverse": "The inverse, and b",
    "covariance": "s² and Cov(b)",
    "hat": "The hat matrix",
    "correlations": "R² from correlations",
    "projection": "A projection, in 3D",
}
SCALED_STEPS = ("x", "xx", "inverse", "covariance")
SCALINGS = {"raw": "As they are", "centred": "Centred", "standardised": "Standardised"}
INSTRUCTION = "Go through the steps, from your model's columns to its coefficients."
POINTS = {
    "x": "X has a row for each observation and a column for each coefficient, with ones for the intercept. "
    "Centring or standardising rewrites the columns, and leaves the fit as it was.",
    "xx": "However many rows there are, b needs only these sums of squares and products. Centring clears the "
    "intercept's row, and standardising turns the rest into n − 1 times the correlations.",
    "inverse": "The inverse solves the normal equations X′X b = X′y. Centring changes only the intercept, which "
    "becomes the mean of y, and standardising gives slopes in standard deviations.",
    "covariance": "The residual variance times the same inverse is the covariance of the coefficients. "
    "The roots of its diagonal are their classical standard errors.",
    "hat": "H turns y into the fitted values, and its diagonal holds the leverages. It is symmetric, applying it "
    "twice changes nothing, and what it leaves is at right angles to every column of X.",
    "correlations": "Invert the correlations of y and the predictors, and y's diagonal entry is 1 / (1 − R²). "
    "The same holds for each variable on all the others, which is how a VIF is found.",
    "projection": "With three observations, y is one point in space and all that the model can fit is a plane. "
    "Least squares takes the nearest point of that plane, so the residual meets it at a right angle.",
}
_ROWS, _COLUMNS, _HEIGHT = 6, 7, 330


def step(fit: Fit, which: str, scaling: str) -> Iterator[Block]:
    if which == "hat":
        yield from _hat(fit)
    elif which == "correlations":
        yield from _correlations(fit)
    else:
        yield from _algebra(fit, which, scaling)
    remarks = [
        f"The first {_COLUMNS} of {fit.rank:,} columns are shown." * (fit.rank > _COLUMNS and which != "hat"),
        f"Left out as aliased: {listing(fit.aliased)}." * bool(fit.aliased),
        "Each row is multiplied by the root of its weight." * (fit.model.weights is not None),
    ]
    if any(remarks):
        yield Note(" ".join(filter(None, remarks)))


def _drawn(name: str, shades: pd.DataFrame, labels: Sequence[str]) -> Figure:
    figure = heat_map(shades, name, labels, 1.7 * np.abs(shades.to_numpy()).max())  # pale, for the numbers
    return replace(figure, spec={**figure.spec, "height": _HEIGHT, "title": name})


def _matrix(name: str, values: Array, shades: Array, rows: Sequence[object], columns: Sequence[str]) -> Figure:
    """A matrix's corner. Columns beyond those that have `shades` are vectors, which stand beside it."""
    width = shades.shape[1]
    shown = [*range(min(width, _COLUMNS)), *range(width, len(columns))]
    # The hair space keeps a vector apart from a column of the same name.
    names = [columns[k] + "\u200a" * (k >= width) for k in shown]
    frame = pd.DataFrame(np.c_[shades, 0 * values[:, width:]][:_COLUMNS, shown], rows[:_COLUMNS], names)
    return _drawn(name, frame, [_brief(value) for value in values[:_COLUMNS, shown].flat])


def _square(name: str, values: Array, names: Sequence[str], vector: tuple[str, Array] | None = None) -> Figure:
    """Shaded as correlations are, so that units do not count."""
    sizes = np.sqrt(np.diag(values)) + 1e-150
    shades = values / np.outer(sizes, sizes)
    if vector is None:
        return _matrix(name, values, shades, names, names)
    return _matrix(f"{name}, then {vector[0]}", np.c_[values, vector[1]], shades, names, [*names, vector[0]])


def _brief(value: float) -> str:
    if not value or 1e-3 <= abs(value) < 1e6:
        return numbers.short(value, 4 if abs(value) >= 1 else 3)
    digits, power = f"{value:.2e}".split("e")
    return f"{digits}e{int(power)}".replace("-", "−")


def _algebra(fit: Fit, which: str, scaling: str) -> Iterator[Block]:
    a = matrices.algebra(fit, scaling, _ROWS)
    if which == "x":
        yield Latex(rf"y = Xb + e \qquad X \text{{ is }} {fit.nobs} \times {fit.rank}")
        shades, rows = a.x / (np.abs(a.x).max(axis=0) + 1e-150), fit.rows.index[:_ROWS].tolist()
        name = "X, then y" + f": the first {_ROWS} rows" * (fit.nobs > _ROWS)
        yield _matrix(name, np.c_[a.x, a.y], shades, rows, [*a.names, "y"])
    elif which == "xx":
        yield Latex(r"X'X\,b = X'y")
        yield _square("X′X", a.xx, a.names, ("X′y", a.xy))
    elif which == "inverse":
        yield Latex(r"b = (X'X)^{-1}X'y")
        yield _square("(X′X)⁻¹", a.inverse, a.names, ("b", a.b))
    else:
        if not fit.df_resid:
            raise HatmatrixError("With as many coefficients as rows, s² is 0 / 0. Use fewer predictors or more rows.")
        variance = a.rss / fit.df_resid
        worked = rf"{numbers.tex(a.rss)} / {fit.df_resid} = {numbers.tex(variance)}"
        yield Latex(rf"s^2 = e'e / (n - p) = {worked} \qquad \mathrm{{Cov}}(b) = s^2 (X'X)^{{-1}}")
        yield _square("Cov(b)", variance * a.inverse, a.names, ("SE", np.sqrt(variance * np.diag(a.inverse))))


def _hat(fit: Fit) -> Iterator[Block]:
    hat, rows = matrices.hat(fit, _ROWS), fit.rows.index[:_ROWS]
    # With many rows the entries are tiny, so they are shown in units of a power of ten.
    power = max(0, -int(np.log10(np.abs(hat.corner).max() or 1.0)))
    stacks = []
    for name, values in (("H = X(X′X)⁻¹X′", hat.corner), ("H times H", hat.squared)):
        labels = [numbers.fixed(value * 10**power, ".2f") for value in values.flat]
        unit = f", in units of {10.0**-power:.{power}f}" * bool(power)
        stacks.append([_drawn(name + unit, pd.DataFrame(values, rows, rows), labels)])
    yield Metrics(
        (
            ("Rows shown", f"{len(rows)} of {fit.nobs:,}"),
            ("Trace of H", numbers.fixed(hat.trace, ".3f")),
            ("Coefficients", f"{fit.rank:,}"),
            ("Angle of the residuals to X", f"{np.degrees(np.arccos(hat.leaning)):.1f}°" if fit.ssr else numbers.BLANK),
        )
    )
    yield Columns(stacks)


def _correlations(fit: Fit) -> Iterator[Block]:
    inverse = matrices.inverse_correlations(fit)
    entry = inverse.iat[0, 0]
    yield Latex(rf"R^2 = 1 - 1 / (C^{{-1}})_{{yy}} = 1 - 1 / {numbers.tex(entry)} = {1 - 1 / entry:.4f}")
    yield _square("C⁻¹, the inverse of the correlations, with y first", inverse.to_numpy(), list(inverse.index))
