"""The lesson "Another sample"."""

from collections.abc import Iterator

import numpy as np

from ...display import wording
from ...display.blocks import Block
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...text import numbers
from .. import repeated
from ..repeated import Lines
from .board import Part, around, axis, board, marks, panel, picture, readout, straight
from .data import CROWD, pair_of

SOURCES = {"model": "Known model"}
COUNTS = {count: f"{count:,}" for count in (1, 6, 10, 1000)}
FLAWS = {
    "none": "All assumptions hold",
    "variance": "Unequal variance",
    "skew": "Skewed errors",
    "curve": "A curve, not a line",
    "dependence": "Dependent errors",
}
INSTRUCTION = "Draw again and again. How far does the slope stray from the truth?"
POINTS = {
    "rows": "Your rows stand for the population, and each sample from them gives another line. "
    "The standard error is the spread of those slopes, and it shrinks as the samples grow.",
    "none": "Each sample gives another line, and the standard error is the spread of their slopes. "
    "A 95% interval is one that catches the true slope in 95% of samples.",
    "variance": "Unequal variance leaves the slope right on average, but here the usual intervals are too narrow. "
    "HC3 errors allow for it, and bring the coverage back near 95%.",
    "skew": "The slope averages over many errors, so it is close to normal even when they are not. "
    "Unless the sample is tiny, the intervals still cover about 95% of the time.",
    "curve": "The lines agree with each other, and all miss the curve: they estimate only the best straight line. "
    "The misfit is taken for noise, which widens the intervals, and no standard error mends that.",
    "dependence": "When neighbouring errors move together, a sample holds less information than its size suggests. "
    "The intervals are far too narrow, and HC3 does not mend that.",
}
_BINS, _INTERVALS, _POPULATION = 45, 20, 400


def from_model(count: int, n: int, flaw: str, hc3: bool, seed: int) -> Iterator[Block]:
    across, responses = repeated.design(n), repeated.from_model(n, count, flaw, seed)
    lines, truth, sd = repeated.fit_lines(across, responses, hc3), repeated.SLOPE, repeated.slope_sd(n)
    x, slopes = axis("x", 0, repeated.X_RANGE), axis("Slope", truth - 0.65, truth + 0.65)
    # Each from a sample of its own, so that dependent errors do not show as a pattern.
    others = np.c_[repeated.design(_POPULATION), np.diag(repeated.from_model(_POPULATION, _POPULATION, flaw, 0))]
    fan = panel(
        x,
        axis("y", -2, 12),
        marks("dots", "residual", others, "faint"),
        *_fan(x, lines, repeated.INTERCEPT, truth),
        marks("dots", "data", np.c_[across, responses[0]], "small" * (n > CROWD)),
        title=f"One sample lit; the {'best' if flaw == 'curve' else 'true'} line dashed",
    )
    readouts = [*_summary(lines, truth), readout("SD in theory", numbers.number(sd, 3))]
    if n > 2:
        covered = int(lines.cover(truth).sum())
        share = numbers.percent(covered / count) if count > 10 else f"{covered} of {count}"
        readouts.append(readout("Coverage", share, "data"))
    panels = [fan, _histogram(slopes, lines, truth, sd), _intervals(slopes, lines, truth)]
    yield board("Lines, slopes and intervals of repeated samples", picture(panels, readouts), layout="stack")


def from_data(fit: Fit, predictor: str, count: int, n: int, seed: int) -> Iterator[Block]:
    pair = pair_of(fit, predictor)
    m, places = pair.moments, repeated.from_rows(len(pair.x), n, count, seed)
    lines = repeated.fit_lines(pair.x[places], pair.y[places])
    sloped = np.isfinite(lines.slopes)
    if not sloped.any():
        raise HatmatrixError(f"Each sample fell on one {predictor}, so none has a slope. Draw again, or draw more.")
    lines = Lines(*(values[sloped] for values in lines))
    # Wide enough for samples of ten, whatever their size, so that the spread can be seen to shrink.
    reach = max(4 * np.sqrt(m.rss / m.sxx / 10), abs(m.slope) / 1000)
    x, slopes = around(pair.x_title, pair.x), axis("Slope", m.slope - reach, m.slope + reach)
    fan = panel(
        x,
        around(pair.y_title, pair.y, 0.15),
        pair.dots("residual", "faint" if pair.crowded else "small"),
        *_fan(x, lines, m.intercept, m.slope),
        pair.dots("data", "small" * (n > CROWD), places[sloped][0]),
        title="One sample lit; the line of all rows dashed",
    )
    shown = picture([fan, _histogram(slopes, lines, m.slope)], _summary(lines, m.slope))
    notes = pair.notes
    if not sloped.all():
        notes.append(f"Left out for lying on one {predictor}: {wording.count(int((~sloped).sum()), 'sample')}.")
    if n == m.n:
        notes.append("Each sample is the whole of the data, so all give the same line.")
    elif n > m.n / 10:
        notes.append(f"Samples of {n} from {m.n:,} rows overlap, so their slopes vary less than fresh samples' would.")
    yield board("Lines and slopes of repeated samples", shown, layout="pair", notes=notes)


def _summary(lines: Lines, truth: float) -> list[Part]:
    several = len(lines.slopes) > 1
    spread = np.std(lines.slopes - lines.slopes[0], ddof=1) if several else np.nan
    return [
        readout("True slope", numbers.number(truth, 3)),
        readout("Mean slope" if several else "Slope", numbers.number(lines.slopes.mean(), 3), "fit"),
        readout("SD of slopes", numbers.number(0.0 if spread < 1e-12 * abs(truth) else spread, 3), "fit"),
    ]


def _fan(x: Part, lines: Lines, intercept: float, slope: float) -> list[Part]:
    style = "mist" if len(lines.slopes) > 10 else "bold" * (len(lines.slopes) == 1)
    return [
        marks("lines", "fit", straight(x, lines.intercepts, lines.slopes), style),
        marks("lines", "ink", straight(x, intercept, slope), "bold dashed"),
    ]


def _histogram(x: Part, lines: Lines, truth: float, sd: float | None = None) -> Part:
    """With the normal curve of this SD: to the same scale, unless the slopes are too few to have a shape."""
    counts, edges = np.histogram(lines.slopes, _BINS, (x["low"], x["high"]))
    top, curve = max(counts.max(), 4), []
    if sd is not None:
        at = np.linspace(x["low"], x["high"], 200)
        peak = len(lines.slopes) * (edges[1] - edges[0]) / (sd * np.sqrt(2 * np.pi)) if len(lines.slopes) > 10 else top
        top, curve = max(top, peak), [np.c_[at, peak * np.exp(-(((at - truth) / sd) ** 2) / 2)]]
    beyond = len(lines.slopes) - counts.sum()
    return panel(
        x | {"title": x["title"] * (sd is None)},
        axis("", 0, 1.05 * top, ticks=False),
        marks("boxes", "fit", np.c_[edges[:-1], 0 * counts, edges[1:], counts], "solid"),
        marks("lines", "ink", curve),
        marks("lines", "ink", [[truth, 0, truth, 2 * top]], "dashed"),
        title="Slopes" + ", and theory" * (sd is not None) + f" ({beyond:,} off the scale)" * bool(beyond),
    )


def _intervals(x: Part, lines: Lines, truth: float) -> Part:
    slopes, margins, cover = lines.slopes[:_INTERVALS], lines.margins[:_INTERVALS], lines.cover(truth)[:_INTERVALS]
    heights = (np.arange(len(slopes)) + 0.5) / len(slopes)
    spans = np.c_[slopes - margins, heights, slopes + margins, heights]
    title = "95% intervals" + f": the first {_INTERVALS}" * (len(lines.slopes) > _INTERVALS)
    if np.isnan(margins).all():
        spans, cover, title = spans[:0], cover[:0], "Two points leave no error for an interval"
    return panel(
        x,
        axis("", 0, 1, ticks=False),
        marks("lines", "data", spans[cover]),
        marks("lines", "flagged", spans[~cover], "bold"),
        marks("lines", "ink", [[truth, 0, truth, 1]], "dashed"),
        title=title,
    )
