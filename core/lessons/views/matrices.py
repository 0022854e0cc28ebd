"""The lesson "The matrices"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...columns import Array
from ...display import glossary
from ...display.blocks import Block, Columns, Figure, Latex, Metrics, Note
from ...display.heat_map import heat_map
from ...display.names import labels_of
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...text import later, numbers, sentences, tr
from .. import matrices

SCALED_STEPS = ("x", "xx", "inverse", "covariance")
INSTRUCTION = later("Go through the steps, from your model's columns to its coefficients.")
POINTS = {
    "x": later(
        "X has a row for each observation and a column for each coefficient, with ones for the intercept. "
        "Centring or standardising rewrites the columns, and leaves the fit as it was."
    ),
    "xx": later(
        "However many rows there are, b needs only these sums of squares and products. Centring clears the "
        "intercept's row, and standardising turns the rest into n − 1 times the correlations."
    ),
    "inverse": later(
        "The inverse solves the normal equations X′X b = X′y. Centring changes only the intercept, which "
        "becomes the mean of y, and standardising gives slopes in standard deviations."
    ),
    "covariance": later(
        "The residual variance times the same inverse is the covariance of the coefficients. "
        "The roots of its diagonal are their classical standard errors."
    ),
    "hat": later(
        "H turns y into the fitted values, and its diagonal holds the leverages. It is symmetric, applying it "
        "twice changes nothing, and what it leaves is at right angles to every column of X."
    ),
    "correlations": later(
        "Invert the correlations of y and the predictors, and y's diagonal entry is 1 / (1 − R²). "
        "The same holds for each variable on all the others, which is how a VIF is found."
    ),
    "projection": later(
        "With three observations, y is one point in space and all that the model can fit is a plane. "
        "Least squares takes the nearest point of that plane, so the residual meets it at a right angle."
    ),
}
_ROWS, _COLUMNS, _HEIGHT, _HAT_HEIGHT = 6, 7, 310, 280


def step(fit: Fit, which: str, scaling: str) -> Iterator[Block]:
    if which == "hat":
        yield from _hat(fit)
    elif which == "correlations":
        yield from _correlations(fit)
    else:
        yield from _algebra(fit, which, scaling)
    cropped = fit.rank > _COLUMNS and which != "hat"
    remarks = sentences(
        tr("The first {shown} of {total} columns are shown.", shown=_COLUMNS, total=fit.rank) if cropped else None,
        tr("Left out as aliased: {names}.", names=list(fit.aliased)) if fit.aliased else None,
        None if fit.model.weights is None else tr("Each row is multiplied by the root of its weight."),
    )
    if remarks:
        yield Note(remarks)


def _drawn(name: str, shades: pd.DataFrame, labels: Sequence[str], height: int = _HEIGHT) -> Figure:
    figure = heat_map(shades, name, labels, 1.7 * np.abs(shades.to_numpy()).max())  # pale, for the numbers
    return replace(figure, spec={**figure.spec, "height": height, "title": name})


def _matrix(name: str, values: Array, shades: Array, rows: Sequence[object], columns: Sequence[str]) -> Figure:
    """A matrix's corner. Columns beyond those that have `shades` are vectors, which stand beside it."""
    width = shades.shape[1]
    shown = [*range(min(width, _COLUMNS)), *range(width, len(columns))]
    names = [columns[k] for k in shown]
    while names.count(names[-1]) > 1:  # a vector that has the name of a user's column
        names[-1] = f"[{names[-1]}]"
    frame = pd.DataFrame(np.c_[shades, 0 * values[:, width:]][:_COLUMNS, shown], rows[:_COLUMNS], names)
    return _drawn(name, frame, [_brief(value) for value in values[:_COLUMNS, shown].flat])


def _square(name: str, values: Array, names: Sequence[str], vector: tuple[str, Array] | None = None) -> Figure:
    """Shaded as correlations are, so that units do not count."""
    sizes = np.sqrt(np.diag(values)) + 1e-150
    shades = values / np.outer(sizes, sizes)
    if vector is None:
        return _matrix(name, values, shades, names, names)
    return _matrix(
        tr("{matrix}, then {vector}", matrix=name, vector=vector[0]),
        np.c_[values, vector[1]],
        shades,
        names,
        [*names, vector[0]],
    )


def _brief(value: float) -> str:
    if not value or 1e-3 <= abs(value) < 1e6:
        return numbers.short(value, 4 if abs(value) >= 1 else 3)
    digits, power = f"{value:.2e}".split("e")
    return f"{numbers.fixed(float(digits), '.2f')}e{numbers.whole(int(power))}"


def _algebra(fit: Fit, which: str, scaling: str) -> Iterator[Block]:
    a = matrices.algebra(fit, scaling, _ROWS)
    names = labels_of(fit, a.names)
    if which == "x":
        yield Latex(rf"y = Xb + e \qquad X\colon {fit.nobs} \times {fit.rank}")
        shades, rows = a.x / (np.abs(a.x).max(axis=0) + 1e-150), fit.rows.index[:_ROWS].tolist()
        name = tr("{matrix}, then {vector}", matrix="X", vector="y")
        if fit.nobs > _ROWS:
            name = tr("X, then y: the first {rows} rows", rows=_ROWS)
        yield _matrix(name, np.c_[a.x, a.y], shades, rows, [*names, "y"])
    elif which == "xx":
        yield Latex(r"X'X\,b = X'y")
        yield _square("X′X", a.xx, names, ("X′y", a.xy))
    elif which == "inverse":
        yield Latex(r"b = (X'X)^{-1}X'y")
        yield _square("(X′X)⁻¹", a.inverse, names, ("b", a.b))
    else:
        if not fit.df_resid:
            raise HatmatrixError(
                tr("With as many coefficients as rows, s² is 0 / 0. Use fewer predictors or more rows.")
            )
        variance = a.rss / fit.df_resid
        worked = rf"{numbers.tex(a.rss)} / {fit.df_resid} = {numbers.tex(variance)}"
        yield Latex(rf"s^2 = e'e / (n - p) = {worked} \qquad \allowbreak {{\mathrm{{Cov}}(b) = s^2 (X'X)^{{-1}}}}")
        yield _square("Cov(b)", variance * a.inverse, names, (tr("SE"), np.sqrt(variance * np.diag(a.inverse))))


def _hat(fit: Fit) -> Iterator[Block]:
    hat, rows = matrices.hat(fit, _ROWS), fit.rows.index[:_ROWS]
    # With many rows the entries are tiny, so they are shown in units of a power of ten.
    power = max(0, -int(np.log10(np.abs(hat.corner).max() or 1.0)))
    stacks = []
    for name, values in (("H = X(X′X)⁻¹X′", hat.corner), ("H × H", hat.squared)):
        labels = [numbers.fixed(value * 10**power, ".2f") for value in values.flat]
        unit = numbers.fixed(10.0**-power, f".{power}f")
        title = tr("{matrix}, in units of {unit}", matrix=name, unit=unit) if power else name
        stacks.append([_drawn(title, pd.DataFrame(values, rows, rows), labels, _HAT_HEIGHT)])
    angle = numbers.fixed(np.degrees(np.arccos(hat.leaning)), ".1f")
    yield Metrics(
        (
            (tr("Rows shown"), tr("{part} of {total}", part=len(rows), total=fit.nobs)),
            (glossary.term("trace"), numbers.fixed(hat.trace, ".3f")),
            (tr("Coefficients"), numbers.whole(fit.rank)),
            (tr("Angle of the residuals to X"), f"{angle}°" if fit.ssr else numbers.BLANK),
        )
    )
    yield Columns(stacks)


def _correlations(fit: Fit) -> Iterator[Block]:
    inverse = matrices.inverse_correlations(fit)
    entry = inverse.iat[0, 0]
    rsquared = numbers.fixed(1 - 1 / entry, ".4f")
    yield Latex(rf"R^2 = 1 - 1 / (C^{{-1}})_{{yy}} = 1 - 1 / {numbers.tex(entry)} = \text{{{rsquared}}}")
    yield _square(
        tr("C⁻¹, the inverse of the correlations, with y first"), inverse.to_numpy(), labels_of(fit, inverse.index)
    )
