"""The response over two predictors, with the fitted surface."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....columns import Array
from ....display import charts, scenes, wording
from ....display.blocks import Block, Finding, Note
from ....display.contours import contours
from ....display.names import label_of
from ....formula import syntax
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....model.influence import positions
from ....model.prediction import predict
from ....text import numbers, sentences, tr
from ...effects import effects
from ...effects.views.values import held_at
from .. import small_models
from . import plotted

_GRID = 25


@dataclass(frozen=True)
class Layers:
    """What is drawn with the points."""

    full: bool = False  # the whole model, with the other predictors held, rather than the two alone
    group: str | None = None
    surface: bool = True
    contours: bool = False
    residuals: bool = False
    confidence: bool = False
    ellipsoid: float | None = None  # its level


def has_others(fit: Fit, first: str, second: str) -> bool:
    """Whether both are numeric predictors of a model that has more."""
    return {first, second} <= set(small_models.numeric_predictors(fit)) and len(fit.design.formula.predictors) > 2


def scene(fit: Fit, first: str, second: str, layers: Layers) -> Iterator[Block]:
    full = layers.full and has_others(fit, first, second)
    model = fit if full else small_models.pair_model(fit, first, second)
    held = {name: value for name, value in effects.typical(model).items() if name not in (first, second)}
    table, axes = fit.rows.table, [syntax.name(first), syntax.name(second), fit.design.formula.response]
    x, y = (np.asarray(model.design.variables.values(each), dtype=float) for each in axes[:2])
    shown = charts.thin(x, y, model.response, model.residuals)
    at = np.column_stack([x[shown], y[shown], small_models.moved_response(model, held, shown)])
    titles = [wording.titled(table, each) for each in axes]
    if full:
        titles[2] = tr("adjusted {name}", name=titles[2])

    traces = list(_dots(model, shown, at, axes, titles, layers.group))
    if layers.residuals:
        traces.append(scenes.segments(at, at - np.outer(model.residuals[shown], [0, 0, 1])))
    sheets = _sheets(model, held, {first: x, second: y})
    colour = charts.FIT if layers.group is None else charts.RESIDUAL  # one of the groups is orange
    if layers.surface:
        traces.append(scenes.surface(sheets["fit"], colour))
    if layers.contours:
        traces += [scenes.lines(path[None], colour) for path in contours(sheets["fit"])]
    elif layers.surface:
        traces += scenes.wires(sheets["fit"], colour)
    if layers.confidence:
        traces += [scenes.surface(sheets[bound], colour, 0.16) for bound in ("lwr", "upr")]
    if layers.ellipsoid:
        cloud = [x, y, small_models.moved_response(model, held, np.arange(model.nobs))]
        traces.append(scenes.ellipsoid(*small_models.data_ellipsoid(cloud, model.rows.weights, layers.ellipsoid)))
    ticks = [
        plotted.ticks(table, each, np.nanmin(values), np.nanmax(values), 3) if plotted.is_date(table, each) else None
        for each, values in zip(axes, at.T, strict=True)
    ]
    description = tr("{z} over {x} and {y}, in 3D", x=titles[0], y=titles[1], z=titles[2])
    yield scenes.scene(
        traces, titles, description, ticks=ticks, legend=label_of(table, layers.group or ""), eye=_eye(sheets["fit"])
    )
    yield Finding(_sentence(fit, model, held))
    yield Note(sentences(*_legend(model, layers, bool(np.isnan(sheets["fit"]).any()))))
    yield from plotted.rows_lost(fit, model)
    yield from charts.thinned(len(shown), model.nobs)


def _dots(
    model: Fit, shown: Array, at: Array, axes: Sequence[Expression], titles: Sequence[str], group: str | None
) -> Iterator[scenes.Trace]:
    table = model.rows.table
    named = charts.named_points(table, positions(model, shown))
    heads = [tr("Row {row}", row=str(row)) for row in named["row"]]
    if "name" in named:
        heads = [f"{head}: {name}" for head, name in zip(heads, named["name"].fillna(""), strict=True)]
    lines = (
        [f"{title}: {text}" for text in plotted.spelled(table, each, values)]
        for each, title, values in zip(axes, titles, at.T, strict=True)
    )
    tips, rows = list(zip(heads, *lines, strict=True)), named["row"].to_numpy()
    size = 4.5 if len(shown) < 120 else 3.5 if len(shown) < 600 else 3
    if group is None:
        yield scenes.points(at, rows=rows.tolist(), tips=tips, size=size)
        return
    codes, levels = plotted.groups(model, group)
    for code, level in enumerate(levels):
        own, style = np.flatnonzero(codes[shown] == code), code % len(charts.GROUPS)
        texts = [(*tips[place], f"{label_of(table, group)}: {level}") for place in own]
        symbol, scale = scenes.SYMBOLS[style]
        marker = {"symbol": symbol, "size": size * scale}
        yield scenes.points(at[own], charts.GROUPS[style], level, rows[own].tolist(), texts, **marker)


def _sheets(model: Fit, held: Mapping[str, Any], seen: Mapping[str, Array]) -> dict[str, Array]:
    """Grids of points on the fit and on its confidence bounds."""
    new = effects.grid(held, {name: np.linspace(each.min(), each.max(), _GRID) for name, each in seen.items()})
    return {
        name: np.column_stack([new[list(seen)], heights]).reshape(_GRID, _GRID, 3)
        for name, heights in predict(model, new, "confidence", None).items()
    }


def _eye(sheet: Array) -> tuple[float, float, float]:
    """From the side where the surface is low, so that it is not seen edge on."""
    across, deep = (np.nansum(np.diff(sheet[..., 2], axis=axis)) >= 0 for axis in (0, 1))
    return -0.95 if across else 0.95, -1.9 if deep else 1.9, 0.45


def _sentence(fit: Fit, model: Fit, held: Mapping[str, Any]) -> str:
    if held:
        return tr(
            "This is the full model at {values}. Each point is adjusted to those values, so that its "
            "height above the surface is its residual.",
            values=held_at(fit, held),
        )
    own = {"formula": wording.formula(model), "rsquared": numbers.fixed(model.rsquared, ".3f")}
    uncentred = None if model.design.formula.intercept else tr("Without an intercept, that R² is uncentred.")
    if model is fit:
        return sentences(tr("This is the whole model, {formula}, with R² = {rsquared}.", **own), uncentred)
    return sentences(
        tr("This is the model of these two alone, {formula}, with R² = {rsquared}.", **own),
        uncentred,
        tr("The model in the sidebar has {rsquared}.", rsquared=numbers.fixed(fit.rsquared, ".3f")),
    )


def _legend(model: Fit, layers: Layers, holed: bool) -> Iterator[str]:
    yield tr("Drag to turn, and click a point to select it. Far from the points, the surface is an extrapolation.")
    if holed:
        yield tr("Where the surface is missing, the data cannot estimate it.")
    if layers.confidence:
        yield tr("The pale surfaces bound the {level} confidence interval for the mean.", level=wording.level(model))
    if layers.ellipsoid:
        yield tr(
            "If the data were normal, the ellipsoid would hold about {share} of it.",
            share=numbers.percent(layers.ellipsoid),
        )
