"""The lesson "Covariance"."""

from collections.abc import Iterator

import numpy as np

from ...data.examples import example
from ...display.blocks import Block, Metrics, Note, Table
from ...model.fit import Fit
from ...model.lm import lm
from ...text import numbers
from .. import line
from ..simulation import correlated
from .board import around, axis, board, panel, picture
from .data import Pair, Source, pair_of

SOURCES = {"cloud": "Cloud", "parabola": "Parabola", "students": "Students"}
VIEWS = {"rectangles": "Rectangles", "worksheet": "Worksheet"}
INSTRUCTIONS = {
    "rectangles": "Drag any point across the dashed means, and watch its rectangle change sign.",
    "worksheet": "Follow one row from left to right, then read the totals.",
}
_CLOUD_ROWS, _MOST_ROWS = 20, 100


def point(source: Source, view: str) -> str:
    if source.name == "parabola":
        return (
            "On a parabola y follows exactly from x, yet the rectangles cancel and the covariance is zero. "
            "Covariance sees only the straight-line part of a relation."
        )
    if view == "worksheet":
        return (
            "The sum of products over n − 1 is the covariance, and over the sum of (x − x̄)² it is the slope. "
            "The line passes through the two means, which fixes the intercept."
        )
    return (
        "Each point makes a rectangle with the two means: positive if x and y are both above or both below them, "
        "negative if not. The covariance is the sum of these signed areas over n − 1."
    )


def _pair(fit: Fit, source: Source, correlation: float, seed: int) -> Pair:
    if source.yours:
        return pair_of(fit, source.predictor)
    if source.name == "students":
        return pair_of(lm("weight_kg ~ height_cm", example("students")), "height_cm")
    if source.name == "parabola":
        x = np.linspace(1, 9, _CLOUD_ROWS)
        return Pair(x, 1 + (x - 5) ** 2 / 2)
    u, v = correlated(_CLOUD_ROWS, correlation, np.random.default_rng(seed))
    return Pair(5 + 2 * u, 5 + 2 * v)


def rectangles(fit: Fit, source: Source, correlation: float, seed: int) -> Iterator[Block]:
    pair = _pair(fit, source, correlation, seed)
    axes = [axis("x", -0.5, 10.5), axis("y", -0.5, 10.5)]
    if pair.fit is not None:
        axes = [around(pair.x_title, pair.x), around(pair.y_title, pair.y)]
    given = pair.for_toy
    description = "Each point's rectangle with the two means"
    shown = picture([panel(*axes)], **given)
    yield board(description, shown, toy="covariance", notes=pair.notes, points=given["rows"]["points"])


def worksheet(fit: Fit, source: Source, correlation: float, seed: int) -> Iterator[Block]:
    pair = _pair(fit, source, correlation, seed)
    m, sheet = pair.moments, line.worksheet(pair.x, pair.y, _MOST_ROWS)
    shown = len(sheet) - 1
    sheet.index = [*map(str, pair.labels(np.arange(shown))), "Total"]
    yield Metrics(
        (
            ("Sum of products", numbers.number(m.sxy, 6)),
            (f"÷ {m.n:,} (n)", numbers.number(m.sxy / m.n)),
            (f"÷ {m.n - 1:,} (n − 1)", numbers.number(m.sxy / (m.n - 1))),
            ("Slope", numbers.number(m.slope, 5)),
            ("Intercept", numbers.number(m.intercept, 6)),
        )
    )
    formats = {name: ",.2f" for name, column in sheet.items() if 1 <= column.abs().max() < 1e12}
    yield Table(sheet.rename_axis("Row"), formats=formats, marked=(shown,))
    means = f"x̄ = {numbers.short(m.mean_x, 5)} and ȳ = {numbers.short(m.mean_y, 5)}."
    names = "" if pair.fit is None else f"x is {pair.x_title} and y is {pair.y_title}; "
    totals = f"The totals cover all {m.n:,} rows" + f", and the first {shown} are listed" * (shown < m.n)
    yield Note(" ".join([f"{names}{means} {totals}.", *pair.unweighted]))
