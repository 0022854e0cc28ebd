"""Two variables, with a line or a parabola through them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Block, Figure, Finding, Note, Unavailable
from ....display.layers import Layer, channel
from ....display.names import label_of
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....model.influence import positions
from ....text import listing, numbers, sentences, tr
from ...diagnostics.weighting import weight_trend
from ...effects import effects
from ...effects.views.values import held_at
from ...nested.anova import anova
from ...predict.forecast import median_weight
from ...predict.inputs import weight_is_computed
from .. import small_models
from ..smoothing import MOST_SMOOTHED, smooth
from . import plotted


@dataclass(frozen=True)
class Layers:
    """What is drawn with the points. A `degree` of 0 draws no curve."""

    degree: int = 1
    group: str | None = None
    whole_model: bool = False  # the sidebar's model, in place of a curve in x alone
    separate: bool = False
    confidence: bool = True
    prediction: bool = False
    smoother: bool = False
    residuals: bool = False


def two_variables(fit: Fit, x: Expression, y: Expression, layers: Layers) -> Iterator[Block]:
    separate = layers.group in fit.design.formula.predictors if layers.whole_model else layers.separate
    by = layers.group if separate and layers.group not in x.columns + y.columns else None
    model = fit if layers.whole_model else small_models.line(fit, x, y, layers.degree or 1, by)
    figure = _figure(model, x, layers, by)
    yield figure
    if layers.smoother and figure.data["smooth"].empty:
        yield Unavailable(
            tr("A smoother needs at least four distinct values of {x}. Use the line instead.", x=label_of(fit, x))
        )
    if layers.whole_model:
        yield Finding(sentences(*_of_whole_model(fit, x, by)))
    else:
        yield Finding(sentences(*_findings(model, x, layers.degree or 1, by), plotted.weighting(model)))
    if legend := sentences(*_legend(model, x, layers, by)):
        yield Note(legend)
    yield from plotted.rows_lost(fit, model)
    yield from charts.thinned(len(figure.data["points"]), model.nobs)


def _held(model: Fit, x: Expression, by: str | None) -> dict[str, Any]:
    """The typical values of the predictors that are not drawn."""
    return {name: value for name, value in effects.typical(model).items() if name not in (*x.columns, by)}


def _of_whole_model(fit: Fit, x: Expression, by: str | None) -> Iterator[str]:
    held = _held(fit, x, by)
    yield (
        tr("This is the whole model, where {values}.", values=held_at(fit, held))
        if held
        else tr("This is the whole model.")
    )
    yield wording.explained(fit) if fit.design.formula.intercept else ""


def _frames(model: Fit, x: Expression, layers: Layers, by: str | None) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """The chart's points, curves and smoothers, and the levels of its groups."""
    xs, ys = np.asarray(model.design.variables.values(x), dtype=float), model.response
    shown = charts.thin(xs, ys, model.residuals)
    dots = charts.named_points(model.rows.table, positions(model, shown), x=xs[shown], y=ys[shown])
    frames, levels = {"points": dots.assign(fit=ys[shown] - model.residuals[shown])}, list[str]()
    parts: dict[str, tuple[Array | slice, dict[str, Any]]] = {"": (slice(None), {})}  # each line's rows and level
    if layers.group is not None:
        codes, levels = plotted.groups(model, layers.group)
        frames["points"]["group"] = np.array(levels)[codes[shown]]
        if by is not None:
            values = effects.levels_of(model, by)
            parts = {level: (codes == code, {by: values[level]}) for code, level in enumerate(levels)}
    if layers.degree:
        seen = model.rows.numbers(x.columns[0])[model.rows.used]
        held = _held(model, x, by)
        curves = (
            small_models.curve(model, x, seen[rows], held | level, layers.prediction).assign(group=name)
            for name, (rows, level) in parts.items()
        )
        frames["curve"] = pd.concat(curves)
    if layers.smoother:
        paths = (_smoothed(xs[rows], ys[rows]).assign(group=name) for name, (rows, _) in parts.items())
        frames["smooth"] = pd.concat(paths)
    return frames, levels


def _figure(model: Fit, x: Expression, layers: Layers, by: str | None) -> Figure:
    table, y = model.rows.table, model.design.formula.response
    frames, levels = _frames(model, x, layers, by)
    dots, x_title, y_title = frames["points"], wording.titled(table, x), wording.titled(table, y)
    tips = charts.row_tips(dots)
    for field, variable, title in (("x", x, x_title), ("y", y, y_title)):
        if plotted.is_date(table, variable):
            dots[f"{field}_text"] = plotted.spelled(table, variable, dots[field].to_numpy())
            tips.append(charts.tip(f"{field}_text", title, None))
        else:
            tips.append(charts.tip(field, title, 7))
    y_title = plotted.numeric_title(table, y)
    across = charts.x(x_title, scale={"zero": False, "nice": False, "padding": 14})
    if plotted.is_date(table, x):
        across = channel("x", "x:T", title=x_title, scale={"type": "utc", "padding": 14})
        frames = {name: frame.assign(x=pd.to_datetime(frame["x"], unit="D")) for name, frame in frames.items()}
    dot_style = {} if layers.group is None else charts.by_group(label_of(table, layers.group), levels, shapes=True)
    # One of the groups is orange, so among groups a common line is drawn in ink.
    common = {"color": {"value": charts.INK if levels else charts.FIT}}
    line_style = common if by is None else {"color": dot_style["color"]}

    def layer(frame: str, field: str, mark: dict[str, Any], **more: Any) -> Layer:
        return Layer(frame, mark).encode(across, charts.y(y_title, field), **more)

    below, above = [], []
    if layers.degree:
        if layers.prediction:
            below.append(layer("curve", "low", {"type": "area", "opacity": 0.1}, y2="high", **line_style))
        if layers.confidence:
            below.append(layer("curve", "lwr", {"type": "area", "opacity": 0.22}, y2="upr", **line_style))
        if layers.residuals:
            below.append(layer("points", "y", {"type": "rule", "color": charts.RESIDUAL}, y2="fit"))
        above.append(layer("curve", "fit", {"type": "line", "strokeWidth": 2.5}, **line_style))
    if layers.smoother:
        dashes = {"type": "line", "strokeDash": [6, 4], "color": charts.INK}
        above.append(layer("smooth", "y", dashes, **({} if by is None else line_style)))
    chart = [*below, charts.points(dots, x_title, y_title, x=across, tooltip=tips, **dot_style), *above]
    return charts.figure(
        chart, tr("{y} against {x}", y=y_title, x=x_title), 385, subject=["scatter", x.label, y.label], **frames
    )


def _smoothed(x: Array, y: Array) -> pd.DataFrame:
    return pd.DataFrame(dict(zip("xy", smooth(x, y), strict=True)))


def _findings(model: Fit, x: Expression, degree: int, by: str | None) -> Iterator[str]:
    explained = {"share": numbers.percent(model.rsquared), "y": label_of(model, model.design.formula.response)}
    if by is not None:
        if degree == 1:
            yield tr(
                "A line for each level of {group} accounts for {share} of the variation in {y}.",
                group=label_of(model, by),
                **explained,
            )
            yield tr("The slopes are {slopes}.", slopes=listing(_slopes(model, x, by), len(charts.GROUPS)))
        else:
            yield tr(
                "A parabola for each level of {group} accounts for {share} of the variation in {y}.",
                group=label_of(model, by),
                **explained,
            )
        if model.ssr and np.isfinite(p := anova(model)["p_value"].iloc[-2]):
            yield tr("The test that the groups run parallel gives {p}.", p=numbers.p_phrase(p))
    elif model.aliased:
        yield tr("{x} has one value in these rows, so no slope can be estimated.", x=label_of(model, x))
    elif degree == 2:
        yield tr("A parabola in {x} accounts for {share} of the variation in {y}.", x=label_of(model, x), **explained)
        if np.isfinite(p := model.tidy()["p_value"].iloc[-1]):
            yield tr("The test of no bend gives {p}.", p=numbers.p_phrase(p))
    else:
        row = model.tidy().iloc[-1]
        r = numbers.fixed(np.copysign(np.sqrt(model.rsquared), row["estimate"]), ".2f")
        yield tr(
            "On its own, {x} accounts for {share} of the variation in {y} (r = {r}).",
            x=label_of(model, x),
            r=r,
            **explained,
        )
        slope, low, high = (numbers.short(row[name]) for name in ("estimate", "lower", "upper"))
        if model.ssr and np.isfinite(row["lower"]):
            yield tr(
                "The slope is {slope} ({level} interval {low} to {high}).",
                slope=slope,
                level=wording.level(model),
                low=low,
                high=high,
            )
        else:
            yield tr("The slope is {slope}.", slope=slope)
        if plotted.is_date(model.rows.table, x):
            yield tr("That is the change in one day.")


def _slopes(model: Fit, x: Expression, by: str) -> Iterator[str]:
    seen = model.rows.numbers(x.columns[0])[model.rows.used]
    for level, value in effects.levels_of(model, by).items():
        ends = small_models.curve(model, x, np.array([seen.min(), seen.max()]), {by: value}).iloc[[0, -1]]
        slope = (ends["fit"].diff() / ends["x"].diff()).iloc[-1]
        if np.isfinite(slope):
            yield tr("{slope} for {level}", slope=numbers.short(slope), level=level)
        else:
            # Translators: in a list of slopes, one that cannot be estimated.
            yield tr("unknown for {level}", level=level)


def _legend(model: Fit, x: Expression, layers: Layers, by: str | None) -> Iterator[str]:
    level, weighted = wording.level(model), model.model.weights is not None
    if layers.degree:
        if layers.confidence and layers.prediction:
            yield tr("The inner band is the {level} confidence interval for the mean.", level=level)
        elif layers.confidence:
            yield tr("The band is the {level} confidence interval for the mean.", level=level)
        if layers.prediction:
            yield tr("The pale band is the {level} prediction interval for a new row.", level=level)
            follows = model.model.weights in model.design.formula.predictors or weight_is_computed(model)
            if weighted and not follows and not weight_trend(model):
                yield tr("That row has the median weight, {weight}.", weight=numbers.short(median_weight(model)))
            if model.inference.robust:
                yield tr("That interval cannot use robust errors, and assumes a constant variance.")
        if by is not None and (layers.confidence or layers.prediction) and not model.inference.robust:
            yield tr("The groups share one residual variance.")
        if _held(model, x, by):
            yield tr("The dots also vary with the other predictors.")
            if layers.residuals:
                yield tr("Each residual ends at its row's own fitted value.")
        elif by is None or not layers.whole_model:
            yield tr("Other variables are not held fixed, and a slope is not a cause.")
    if layers.smoother:
        yield tr("The dashes are a lowess smoother.")
        if weighted:
            yield tr("The smoother ignores the weights.")
        if model.nobs > MOST_SMOOTHED:
            yield tr("The smoother runs through the means of {count} slices.", count=MOST_SMOOTHED)
