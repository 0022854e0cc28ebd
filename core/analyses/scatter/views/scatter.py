"""Two variables, with a line or a parabola through them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Block, Figure, Finding, Note, Unavailable
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....model.influence import positions
from ....text import listing, numbers
from ...effects import effects
from ...nested.anova import anova
from ...predict.forecast import median_weight
from .. import small_models as scatter
from ..smoothing import MOST_SMOOTHED, smooth
from . import plotted

SHAPES = {1: "Line", 2: "Parabola", 0: "None"}


@dataclass(frozen=True)
class Options:
    degree: int = 1
    group: str | None = None
    separate: bool = False
    confidence: bool = True
    prediction: bool = False
    smoother: bool = False
    residuals: bool = False


def two_variables(fit: Fit, x: Expression, y: Expression, options: Options) -> Iterator[Block]:
    by = options.group if options.separate and options.group not in x.columns + y.columns else None
    model = scatter.line(fit, x, y, options.degree or 1, by)
    figure = _figure(model, x, options, by)
    yield figure
    if options.smoother and figure.data["smooth"].empty:
        yield Unavailable(f"A smoother needs at least four distinct values of {x.label}. Use the line instead.")
    yield Finding(_sentence(model, x, options.degree or 1, by))
    if legend := " ".join(_legend(model, x, options, by)):
        yield Note(legend)
    yield from plotted.rows_lost(fit, model)
    yield from charts.thinned(len(figure.data["points"]), model.nobs)


def _frames(model: Fit, x: Expression, options: Options, by: str | None) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """The chart's points, curves and smoothers, and the levels of its groups."""
    xs, ys = np.asarray(model.design.variables.values(x), dtype=float), model.response
    shown = charts.thin(xs, ys, model.residuals)
    dots = charts.named_points(model.rows.table, positions(model, shown), x=xs[shown], y=ys[shown])
    frames, levels = {"points": dots.assign(fit=ys[shown] - model.residuals[shown])}, list[str]()
    parts: dict[str, tuple[Array | slice, dict[str, Any]]] = {"": (slice(None), {})}  # each line's rows and level
    if options.group is not None:
        codes, levels = plotted.groups(model, options.group)
        frames["points"]["group"] = np.array(levels)[codes[shown]]
        if by is not None:
            values = effects.levels_of(model, by)
            parts = {level: (codes == code, {by: values[level]}) for code, level in enumerate(levels)}
    if options.degree:
        seen = model.rows.numbers(x.columns[0])[model.rows.used]
        curves = (scatter.curve(model, x, seen[rows], held).assign(group=name) for name, (rows, held) in parts.items())
        frames["curve"] = pd.concat(curves)
    if options.smoother:
        paths = (_smoothed(xs[rows], ys[rows]).assign(group=name) for name, (rows, _) in parts.items())
        frames["smooth"] = pd.concat(paths)
    return frames, levels


def _figure(model: Fit, x: Expression, options: Options, by: str | None) -> Figure:
    table, y = model.rows.table, model.design.formula.response
    frames, levels = _frames(model, x, options, by)
    dots, x_title, y_title = frames["points"], wording.titled(table, x), wording.titled(table, y)
    tips = charts.row_tips(dots)
    for field, variable, title in (("x", x, x_title), ("y", y, y_title + "\u200a")):
        dots[f"{field}_text"] = plotted.spelled(table, variable, dots[field].to_numpy())
        tips.append(charts.tip(f"{field}_text", title, None))
    y_title = plotted.numeric_title(table, y)
    across: Any = charts.x(x_title, scale={"zero": False, "nice": False, "padding": 14})
    if plotted.is_date(table, x):
        across = alt.X("x:T", title=x_title, scale={"type": "utc", "padding": 14})
        frames = {name: frame.assign(x=pd.to_datetime(frame["x"], unit="D")) for name, frame in frames.items()}
    dot_style = {} if options.group is None else charts.by_group(options.group, levels, shapes=True)
    # One of the groups is orange, so among groups a common line is drawn in ink.
    common = {"color": alt.ColorValue(charts.INK if levels else charts.FIT)}
    line_style = common if by is None else {"color": dot_style["color"]}

    def layer(frame: str, field: str, mark: dict[str, Any], **more: Any) -> Any:
        return charts.layer(frame).properties(mark=mark).encode(across, charts.y(y_title, field), **more)

    below, above = [], []
    if options.degree:
        if options.prediction:
            below.append(layer("curve", "low", {"type": "area", "opacity": 0.1}, y2="high", **line_style))
        if options.confidence:
            below.append(layer("curve", "lwr", {"type": "area", "opacity": 0.22}, y2="upr", **line_style))
        if options.residuals:
            below.append(layer("points", "y", {"type": "rule", "color": charts.RESIDUAL}, y2="fit"))
        above.append(layer("curve", "fit", {"type": "line", "strokeWidth": 2.5}, **line_style))
    if options.smoother:
        dashes = {"type": "line", "strokeDash": [6, 4], "color": charts.INK}
        above.append(layer("smooth", "y", dashes, **({} if by is None else line_style)))
    chart = alt.layer(*below, charts.points(dots, x_title, y_title, x=across, tooltip=tips, **dot_style), *above)
    return charts.figure(chart, f"{y_title} against {x_title}", 385, **frames)


def _smoothed(x: Array, y: Array) -> pd.DataFrame:
    return pd.DataFrame(dict(zip("xy", smooth(x, y), strict=True)))


def _sentence(model: Fit, x: Expression, degree: int, by: str | None) -> str:
    shape, share = SHAPES[degree].lower(), wording.share(model)
    if by is not None:
        text = f"A {shape} for each {by} accounts for {share}."
        if degree == 1:
            text += f" The slopes are {listing(_slopes(model, x, by), len(charts.GROUPS))}."
        if model.ssr and np.isfinite(p := anova(model)["p_value"].iloc[-2]):
            text += f" The test that the {shape}s are parallel gives {numbers.p_phrase(p)}."
        return text
    if model.aliased:
        return f"{x.label} has one value in these rows, so no slope can be estimated."
    last = model.tidy().iloc[-1]
    if degree == 2:
        test = f" The test of no bend gives {numbers.p_phrase(last['p_value'])}." * bool(np.isfinite(last["p_value"]))
        return f"A parabola in {x.label} accounts for {share}.{test}"
    slope, lower, upper = (numbers.short(last[name]) for name in ("estimate", "lower", "upper"))
    interval = f" ({wording.level(model)} interval {lower} to {upper})" * bool(model.ssr and np.isfinite(last["lower"]))
    step = " a day" * plotted.is_date(model.rows.table, x)
    if model.design.formula.intercept:
        share += f" (r = {numbers.fixed(np.copysign(np.sqrt(model.rsquared), last['estimate']), '.2f')})"
    return f"On its own, {x.label} accounts for {share}. The slope is {slope}{step}{interval}."


def _slopes(model: Fit, x: Expression, by: str) -> Iterator[str]:
    seen = model.rows.numbers(x.columns[0])[model.rows.used]
    for level, value in effects.levels_of(model, by).items():
        ends = scatter.curve(model, x, np.array([seen.min(), seen.max()]), {by: value}).iloc[[0, -1]]
        slope = (ends["fit"].diff() / ends["x"].diff()).iloc[-1]
        yield f"{numbers.short(slope) if np.isfinite(slope) else 'unknown'} for {level}"


def _legend(model: Fit, x: Expression, options: Options, by: str | None) -> Iterator[str]:
    level, weighted = wording.level(model), model.model.weights is not None
    if options.degree:
        if options.confidence:
            yield f"The {'inner ' * options.prediction}band is the {level} confidence interval for the mean."
        if options.prediction:
            yield f"The pale band is the {level} prediction interval for a new row."
            if weighted and model.model.weights not in (*x.columns, by):
                yield f"That row has the median weight, {numbers.short(median_weight(model))}."
            if model.inference.robust:
                yield "It cannot use robust errors, and assumes a constant variance."
        if by is not None and (options.confidence or options.prediction) and not model.inference.robust:
            yield "The groups share one residual variance."
        yield "Other variables are not held fixed, and a slope is not a cause."
    if options.smoother:
        sliced = f", through the means of {MOST_SMOOTHED:,} slices" * (model.nobs > MOST_SMOOTHED)
        yield f"The dashes are a{'n unweighted' * weighted} lowess smoother{sliced}."
