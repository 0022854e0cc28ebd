"""The lesson "The matrices"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..data.columns import Array
from ..errors import HatmatrixError, listing
from ..model.fit import Fit
from ..stats import matrices
from ..stats.batched import solve_samples
from . import charts, wording
from .blocks import Block, Columns, Latex, Metrics, Note, Table
from .learn_board import board, marks, picture, readout, space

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
PROJECTION_INSTRUCTION = "Change the three responses, and drag the picture to turn it."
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
START = {1: 2.0, 2: -1.0, 3: 3.0}  # the projection's responses
_ROWS, _COLUMNS, _HAT_ROWS = 6, 7, 8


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


def _matrix(values: Array, rows: Sequence[object], columns: Sequence[str], **beside: Array) -> Table:
    frame = pd.DataFrame(values, rows, columns).iloc[:_COLUMNS, :_COLUMNS]
    extra = pd.DataFrame(beside, rows).iloc[:_COLUMNS]
    return Table(pd.concat([frame, extra], axis="columns").map(lambda value: wording.short(value, 3)))


def _algebra(fit: Fit, which: str, scaling: str) -> Iterator[Block]:
    a = matrices.algebra(fit, scaling, _ROWS)
    if which == "x":
        yield Latex(rf"y = Xb + e \qquad X \text{{ is }} {fit.nobs} \times {fit.rank}")
        yield _matrix(a.x, fit.rows.index[:_ROWS], a.names, y=a.y)
        if fit.nobs > _ROWS:
            yield Note(f"The first {_ROWS} of {fit.nobs:,} rows.")
    elif which == "xx":
        yield Latex(r"X'X\,b = X'y")
        yield _matrix(a.xx, a.names, a.names, **{"X′y": a.xy})
    elif which == "inverse":
        yield Latex(r"b = (X'X)^{-1}X'y")
        yield _matrix(a.inverse, a.names, a.names, b=a.b)
    else:
        if not fit.df_resid:
            raise HatmatrixError("With as many coefficients as rows, s² is 0 / 0. Use fewer predictors or more rows.")
        variance = a.rss / fit.df_resid
        worked = rf"{_tex(a.rss)} / {fit.df_resid} = {_tex(variance)}"
        yield Latex(rf"s^2 = e'e / (n - p) = {worked} \qquad \mathrm{{Cov}}(b) = s^2 (X'X)^{{-1}}")
        errors = np.sqrt(variance * np.diag(a.inverse))
        yield _matrix(variance * a.inverse, a.names, a.names, **{"Std. error": errors})


def _tex(value: float) -> str:
    return rf"\text{{{wording.number(value)}}}"


def _hat(fit: Fit) -> Iterator[Block]:
    hat, rows = matrices.hat(fit, _HAT_ROWS), fit.rows.index[:_HAT_ROWS]
    stacks = []
    for name, values in (("H = X(X′X)⁻¹X′", hat.corner), ("H times H", hat.squared)):
        decimals = max(2, 1 - int(np.log10(np.abs(values).max() or 1.0)))
        labels = [wording.fixed(value, f".{decimals}f").replace("0.", ".") for value in values.flat]
        figure = charts.heat_map(pd.DataFrame(values, rows, rows), name, labels, None)
        stacks.append([replace(figure, spec={**figure.spec, "height": 300, "title": name})])
    yield Metrics(
        (
            ("Rows shown", f"{len(rows)} of {fit.nobs:,}"),
            ("Trace of H", wording.fixed(hat.trace, ".3f")),
            ("Coefficients", f"{fit.rank:,}"),
            ("Angle of the residuals to X", f"{np.degrees(np.arccos(hat.leaning)):.1f}°" if fit.ssr else wording.BLANK),
        )
    )
    yield Columns(stacks)


def _correlations(fit: Fit) -> Iterator[Block]:
    inverse = matrices.inverse_correlations(fit)
    entry = inverse.iat[0, 0]
    yield Latex(rf"R^2 = 1 - 1 / (C^{{-1}})_{{yy}} = 1 - 1 / {_tex(entry)} = {1 - 1 / entry:.4f}")
    yield replace(_matrix(inverse.to_numpy(), list(inverse.index), list(inverse.columns)), marked=(0,))


def projection(responses: tuple[float, ...]) -> Iterator[Block]:
    """A line through three points at x = -1, 0 and 1, seen in the space of the observations."""
    y, x = np.array(responses), np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 1.0]])
    b = solve_samples(x, y).params
    fitted = x @ b
    residuals, origin = y - fitted, np.zeros(3)
    # Coordinates in which the plane of X is the floor; lengths and angles stay as they are.
    basis = np.c_[x, [1, -2, 1]] / np.sqrt([3, 2, 6]) / 4
    tips = np.array([x[:, 0], x[:, 1], fitted, y]) @ basis
    toward = [0.1 * v / (np.linalg.norm(v) or 1.0) for v in (-tips[2], tips[3] - tips[2])]
    corner = tips[2] + np.array([toward[0], toward[0] + toward[1], toward[1]])
    floor = 1.3 * np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    arrows = (("ink", "1", tips[0]), ("ink", "x", tips[1]), ("fit", "ŷ", tips[2]), ("data", "y", tips[3]))
    panel = space(
        marks("areas", "residual", [floor]),
        marks("lines", "flagged", [corner]),
        marks("lines", "flagged", [tips[2:]], "bold"),
        marks("labels", "flagged", [tips[2:].mean(axis=0)], "start", ["\u2002e"]),
        *(marks("arrows", tone, [[origin, tip]], "bold" * (tone != "ink")) for tone, _, tip in arrows),
        *(marks("labels", tone, [tip * (1 + 0.1 / (np.linalg.norm(tip) or 1))], "", [n]) for tone, n, tip in arrows),
        title="The plane of the columns 1 = (1, 1, 1) and x = (−1, 0, 1)",
        reach=1.0,
    )
    vectors = {"y": ("data", y), "= ŷ": ("fit", fitted), "+ e": ("flagged", residuals)}
    readouts = [readout(name, _vector(values), tone) for name, (tone, values) in vectors.items()]
    readouts.append(readout("X′e", _vector(x.T @ residuals)))
    yield board("y projected on the plane of X", picture([panel], readouts), turn=[20, 22])


def _vector(values: Array) -> str:
    return f"({', '.join(wording.short(round(value, 1)) for value in values)})"
