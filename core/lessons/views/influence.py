"""The lesson "Outlier, leverage, influence"."""

from collections.abc import Iterator

import numpy as np

from ...display.blocks import Block
from ...model.fit import Fit
from ...text import later, tr
from ..simulation import correlated
from .board import axis, board, handle, marks, panel, picture
from .data import DataChoice, Points, points_of

INSTRUCTION = later("Drag the large point. Where does it pull the line the most?")
POINT = later(
    "An outlier lies far from the line, and a point of high leverage far from the other x values. "
    "It takes both to turn the line much, and Cook's distance measures the two together."
)


def your_point(fit: Fit, source: DataChoice, place: str, seed: int) -> Iterator[Block]:
    """The data with one more point, which starts at one of `options.PLACES`."""
    if source.yours:
        pair = points_of(fit, source.predictor)
    else:
        u, v = correlated(15, 0.85, np.random.default_rng(seed))
        pair = Points(5 + 1.5 * u, 5 + 1.2 * v)
    m = pair.moments
    far = pair.x.max() + 1.2 * np.ptp(pair.x)
    across = far if place in ("leverage", "influence") else m.mean_x
    spread, sign = np.sqrt(m.syy / (m.n - 1)), np.copysign(1, m.slope)
    miss = {"ordinary": 0.4, "leverage": 0.1, "outlier": 4.0, "influence": -6.0}[place] * spread * sign
    # The axes hold the point at every one of its places, so that they stay put.
    at_far = float(m.line(np.array(far)))
    heights = np.r_[pair.y.min(), pair.y.max(), at_far, at_far - 6 * spread * sign, m.mean_y + 4 * spread * sign]
    x = axis(pair.x_title, pair.x.min() - 0.2 * np.ptp(pair.x), far + 0.2 * np.ptp(pair.x))
    y = axis(pair.y_title, heights.min() - 1.2 * spread, heights.max() + 1.2 * spread)
    middle = marks("lines", "residual", [[m.mean_x, y["low"], m.mean_x, y["high"]]], "faint")
    start = [across, float(m.line(np.array(across))) + miss]
    description = tr("The line with the large point, and dashed without it")
    shown = picture([panel(x, y, middle, title=description)], **pair.for_toy)
    # Translators: "Without it" heads the slope without the large point.
    words = {"point": handle(tr("The point.")), "without": tr("Without it")}
    terms = ("slope", "leverage", "studentized", "cooks_distance")
    yield board(description, shown, toy="influence", words=words, terms=terms, notes=pair.notes, point=start)
