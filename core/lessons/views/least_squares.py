"""The lesson "Least squares"."""

from collections.abc import Iterator

import numpy as np

from ...display import glossary
from ...display.blocks import Block
from ...model.fit import Fit
from ...text import later, numbers, tr
from ..simulation import correlated
from .board import Json, around, axis, board, handle, marks, panel, picture, readout, straight
from .data import DataChoice, Points, points_of

WORDS = {
    "line": (
        later("Drag the line or its two handles, and make the squares as small as you can."),
        later(
            "Each square is one point's miss, squared, so a large miss counts for much more than a small one. "
            "One line makes their sum least, and that is the regression line."
        ),
    ),
    "parts": (
        later("Compare the three sets of squares: the first has the area of the other two together."),
        later(
            "The variation about the mean splits exactly into what the line explains and what it leaves. "
            "R² is the explained share, and with one predictor it is the correlation squared."
        ),
    ),
}


def _scene(fit: Fit, source: DataChoice, correlation: float, seed: int) -> tuple[Points, Json, Json]:
    if source.yours:
        pair = points_of(fit, source.predictor)
        return pair, around(pair.x_title, pair.x), around(pair.y_title, pair.y, 0.2)
    u, v = correlated(10, correlation, np.random.default_rng(seed))
    return Points(5 + 2.2 * u, 5 + 2 * v), axis("x", 0, 10), axis("y", -0.5, 10.5)


def your_line(fit: Fit, source: DataChoice, correlation: float, seed: int, best: bool) -> Iterator[Block]:
    pair, x, y = _scene(fit, source, correlation, seed)
    m = pair.moments
    ends = [[x["low"] + share * (x["high"] - x["low"]), m.mean_y] for share in (0.1, 0.9)]
    bars = panel(axis(tr("Sum of squares"), 0, 1, ticks=False), axis("", 0, 1.5 * m.syy, ticks=False))
    shown = picture([panel(x, y), bars], best=best, **pair.for_toy)
    description = tr("Your line, and the squares of its misses")
    words = {
        "line": handle(tr("Your line.")),
        "end": handle(tr("An end of your line.")),
        # Translators: "Yours" and "Least" label two bars, which are sums of squares.
        "yours": tr("Yours"),
        "least": tr("Least"),
        "intercept": tr("Your intercept"),
        "slope": tr("Your slope"),
        "sum": tr("Your sum of squares"),
        "least_sum": tr("Least possible"),
    }
    yield board(description, shown, layout="gauge", toy="least_squares", words=words, notes=pair.notes, ends=ends)


def parts(fit: Fit, source: DataChoice, correlation: float, seed: int) -> Iterator[Block]:
    pair, x, y = _scene(fit, source, correlation, seed)
    m, across, observed = pair.moments, pair.x[pair.drawn], pair.y[pair.drawn]
    fitted, mean, explained = m.line(across), np.full(len(across), m.mean_y), m.slope * m.sxy
    common = [
        pair.dots("ink", pair.shade),
        marks("lines", "ink", straight(x, m.mean_y, 0.0), "dashed"),
        marks("lines", "fit", straight(x, m.intercept, m.slope), "bold"),
    ]
    sums = [
        (tr("Total"), tr("Total: point to mean"), "data", observed, mean, m.syy),
        (tr("= Explained"), tr("= Explained: line to mean"), "fit", fitted, mean, explained),
        (tr("+ Residual"), tr("+ Residual: point to line"), "flagged", observed, fitted, m.rss),
    ]
    panels, readouts = [], []
    for name, title, tone, start, end, total in sums:
        squares = marks("squares", tone, np.c_[across, start, across, end], pair.shade)
        panels.append(panel(x, y, squares, *common, title=title))
        readouts.append(readout(name, numbers.number(total), tone))
    readouts += [
        readout(glossary.term("rsquared"), numbers.fixed(explained / m.syy, ".3f")),
        readout(tr("Correlation²"), f"({numbers.fixed(m.correlation, '.3f')})²"),
    ]
    yield board(tr("Total, explained and residual squares"), picture(panels, readouts), notes=pair.notes)
