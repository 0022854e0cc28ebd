"""The response over two predictors, with the fitted surface."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....columns import Array
from ....display import charts, scenes, wording
from ....display.blocks import Block, Finding, Note
from ....formula import syntax
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....model.influence import positions
from ....model.prediction import predict
from ....text import numbers
from ...effects import effects
from ...effects.views import held_at
from .. import small_models as scatter
from . import plotted

MODELS = {"alone": "These two", "full": "Full model"}
_GRID = 25


@dataclass(frozen=True)
class Options:
    full: bool = False  # the whole model, with the other predictors held, rather than the two alone
    group: str | None = None
    surface: bool = True
    residuals: bool = False
    confidence: bool = False
    ellipsoid: float | None = None  # its level


def has_others(fit: Fit, first: str, second: str) -> bool:
    """Whether both are numeric predictors of a model that has more."""
    return {first, second} <= set(scatter.numeric_predictors(fit)) and len(fit.design.formula.predictors) > 2


def scene(fit: Fit, first: str, second: str, options: Options) -> Iterator[Block]:
    full = options.full and has_others(fit, first, second)
    model = fit if full else scatter.pair_model(fit, first, second)
    held = {name: value for name, value in effects.typical(model).items() if name not in (first, second)}
    table, axes = fit.rows.table, [syntax.name(first), syntax.name(second), fit.design.formula.response]
    x, y = (np.asarray(model.design.variables.values(each), dtype=float) for each in axes[:2])
    shown = charts.thin(x, y, model.response, model.residuals)
    at = np.column_stack([x[shown], y[shown], scatter.moved_response(model, held, shown)])
    titles = [wording.titled(table, each) for each in axes]
    titles[2] = "adjusted " * full + titles[2]

    traces = list(_dots(model, shown, at, axes, titles, options.group))
    if options.residuals:
        traces.append(scenes.segments(at, at - np.outer(model.residuals[shown], [0, 0, 1])))
    sheets = _sheets(model, held, {first: x, second: y})
    colour = charts.FIT if options.group is None else charts.RESIDUAL  # one of the groups is orange
    if options.surface:
        traces += [scenes.surface(sheets["fit"], colour), *scenes.wires(sheets["fit"], colour)]
    if options.confidence:
        traces += [scenes.surface(sheets[bound], colour, 0.16) for bound in ("lwr", "upr")]
    if options.ellipsoid:
        cloud = [x, y, scatter.moved_response(model, held, np.arange(model.nobs))]
        traces.append(scenes.ellipsoid(*scatter.data_ellipsoid(cloud, model.rows.weights, options.ellipsoid)))
    ticks = [
        plotted.ticks(table, each, np.nanmin(values), np.nanmax(values), 3) if plotted.is_date(table, each) else None
        for each, values in zip(axes, at.T, strict=True)
    ]
    description = f"{titles[2]} over {titles[0]} and {titles[1]}, in 3D"
    yield scenes.scene(traces, titles, description, ticks=ticks, legend=options.group or "", eye=_eye(sheets["fit"]))
    yield Finding(_sentence(fit, model, held))
    yield Note(" ".join(_legend(model, options, bool(np.isnan(sheets["fit"]).any()))))
    yield from plotted.rows_lost(fit, model)
    yield from charts.thinned(len(shown), model.nobs)


def _dots(
    model: Fit, shown: Array, at: Array, axes: Sequence[Expression], titles: Sequence[str], group: str | None
) -> Iterator[scenes.Trace]:
    table = model.rows.table
    named = charts.named_points(table, positions(model, shown))
    heads = "Row " + named["row"].astype("str") + (": " + named["name"].fillna("") if "name" in named else "")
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
        texts = [(*tips[place], f"{group}: {level}") for place in own]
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
        return (
            f"This is the full model at {held_at(fit, held)}. Each point is adjusted to those values, so that its "
            "height above the surface is its residual."
        )
    share = f"{'R²' if model.design.formula.intercept else 'uncentred R²'} = {numbers.fixed(model.rsquared, '.3f')}"
    if model is fit:
        return f"This is the whole model, {wording.formula(fit)}, with {share}."
    return (
        f"This is the model of these two alone, {wording.formula(model)}, with {share}. "
        f"The model in the sidebar has {numbers.fixed(fit.rsquared, '.3f')}."
    )


def _legend(model: Fit, options: Options, holed: bool) -> Iterator[str]:
    yield "Drag to turn, and click a point to select it. Far from the points, the surface is an extrapolation."
    if holed:
        yield "Where it is missing, the data cannot estimate it."
    if options.confidence:
        yield f"The pale surfaces bound the {wording.level(model)} confidence interval for the mean."
    if options.ellipsoid:
        yield f"If the data were normal, the ellipsoid would hold about {numbers.percent(options.ellipsoid)} of it."
