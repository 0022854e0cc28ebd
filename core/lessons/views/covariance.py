"""The lesson "Covariance"."""

from collections.abc import Iterator

import numpy as np

from ...data.examples import example
from ...display import glossary
from ...display.blocks import Block, Metrics, Note, Table
from ...model.fit import Fit
from ...model.lm import lm
from ...text import later, numbers, sentences, tr, trn
from .. import line
from ..simulation import correlated
from .board import around, axis, board, handle, panel, picture
from .data import DataChoice, Points, points_of

INSTRUCTIONS = {
    "rectangles": later("Drag any point across the dashed means, and watch its rectangle change sign."),
    "worksheet": later("Follow one row from left to right, then read the totals."),
}
_CLOUD_ROWS, _MOST_ROWS = 20, 100


def point(source: DataChoice, view: str, dragged: bool = False) -> str:
    if source.name == "parabola" and not dragged:
        return tr(
            "On a parabola y follows exactly from x, yet the rectangles cancel and the covariance is zero. "
            "Covariance sees only the straight-line part of a relation."
        )
    if view == "worksheet":
        return tr(
            "The sum of products over n − 1 is the covariance, and over the sum of (x − x̄)² it is the slope. "
            "The line passes through the two means, which fixes the intercept."
        )
    return tr(
        "Each point makes a rectangle with the two means: positive if x and y are both above or both below them, "
        "negative if not. The covariance is the sum of these signed areas over n − 1."
    )


def _pair(fit: Fit, source: DataChoice, correlation: float, seed: int) -> Points:
    if source.yours:
        return points_of(fit, source.predictor)
    if source.name == "students":
        return points_of(lm("weight_kg ~ height_cm", example("students")), "height_cm")
    if source.name == "parabola":
        x = np.linspace(1, 9, _CLOUD_ROWS)
        return Points(x, 1 + (x - 5) ** 2 / 2)
    u, v = correlated(_CLOUD_ROWS, correlation, np.random.default_rng(seed))
    return Points(5 + 2 * u, 5 + 2 * v)


def rectangles(fit: Fit, source: DataChoice, correlation: float, seed: int) -> Iterator[Block]:
    pair = _pair(fit, source, correlation, seed)
    axes = [axis("x", -0.5, 10.5), axis("y", -0.5, 10.5)]
    if pair.fit is not None:
        axes = [around(pair.x_title, pair.x), around(pair.y_title, pair.y)]
    given = pair.for_toy
    description = tr("Each point's rectangle with the two means")
    shown = picture([panel(*axes)], **given)
    words, terms = {"point": handle(tr("A point."))}, ("sum_of_products", "covariance", "correlation")
    points = given["rows"]["points"]
    yield board(description, shown, toy="covariance", words=words, terms=terms, notes=pair.notes, points=points)


def worksheet(
    fit: Fit, source: DataChoice, correlation: float, seed: int, dragged: tuple[tuple[float, ...], ...] = ()
) -> Iterator[Block]:
    """`dragged` has the present place of each point that `rectangles` drew."""
    pair = _pair(fit, source, correlation, seed)
    if dragged:
        pair = pair.moved(np.array(dragged, dtype=float))
    m, sheet = pair.moments, line.worksheet(pair.x, pair.y, _MOST_ROWS)
    shown = len(sheet) - 1
    sheet.index = [*map(str, pair.labels(np.arange(shown))), tr("Total")]
    yield Metrics(
        (
            (glossary.term("sum_of_products"), numbers.number(m.sxy, 6)),
            (f"÷ {numbers.whole(m.n)} (n)", numbers.number(m.sxy / m.n)),
            (f"÷ {numbers.whole(m.n - 1)} (n − 1)", numbers.number(m.sxy / (m.n - 1))),
            (glossary.term("slope"), numbers.number(m.slope, 5)),
            (glossary.term("intercept"), numbers.number(m.intercept, 6)),
        )
    )
    formats = {name: ",.2f" for name, column in sheet.items() if 1 <= column.abs().max() < 1e12}
    headings = {"x": "x", "y": "y", "dx": "x − x̄", "dy": "y − ȳ", "square": "(x − x̄)²", "product": tr("Product")}
    yield Table(sheet.rename_axis(tr("Row")), formats=formats, marked=(shown,), headings=headings)
    yield Note(
        sentences(
            None if pair.fit is None else tr("x is {x} and y is {y}.", x=pair.x_title, y=pair.y_title),
            tr("x̄ = {x} and ȳ = {y}.", x=numbers.short(m.mean_x, 5), y=numbers.short(m.mean_y, 5)),
            trn("The totals cover {n} row.", "The totals cover all {n} rows.", m.n),
            tr("The first {count} are listed.", count=shown) if shown < m.n else None,
            tr("The points are where you dragged them.") if dragged else None,
            *pair.unweighted,
        )
    )
