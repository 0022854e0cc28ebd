"""The model's curve along one predictor, over the data."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Block, Finding, Note
from ....display.names import label_of
from ....model.fit import Fit
from ....model.influence import positions
from ....text import sentences, tr
from ...fit.views.sentences import modelled
from .. import effects
from ..combinations import estimates, heights, mean_rows
from ..predictors import Values, level_places, observed, predictor
from ..slopes import undetermined
from . import bands, values

_POINTS = 80


def effect(fit: Fit, column: str, by: str | None, typed: str = "") -> Iterator[Block]:
    own, axis, title = predictor(fit, column), bands.axis_along(fit, column), values.response_title(fit)
    every = {} if by is None else values.named(fit, by, typed)
    groups = dict(list(every.items())[: len(charts.GROUPS)])
    held = {name: value for name, value in effects.typical(fit).items() if name not in (column, by)}
    places = np.zeros(fit.nobs, dtype=int) if by is None else _nearest(fit, by, every)

    def at(along: Array, group: Array) -> dict[str, Array]:
        split = {} if by is None else {by: np.array(list(groups.values()))[group]}
        return {**split, column: own.level_values[along] if own.levels else along}

    xs = level_places(fit, column) if own.levels else observed(fit, column)
    count = max(len(groups), 1)
    if own.levels:
        along = np.tile(np.arange(len(own.levels)), count)
    else:  # a level's curve stays within that level's data
        seen = [xs[places == k] if by and predictor(fit, by).levels else xs for k in range(count)]
        along = np.concatenate([np.linspace(np.nanmin(each), np.nanmax(each), _POINTS) for each in seen])
    lines = np.repeat(np.arange(count), len(along) // count)
    drawable = np.flatnonzero((places >= 0) & (places < count) & np.isfinite(xs))
    shown = drawable[charts.thin(xs[drawable], fit.residuals[drawable])]
    rows = _rows(fit, at(np.append(along, xs[shown]), np.append(lines, places[shown])), held)
    curve = bands.frame_of(estimates(fit, rows[: len(along)], pd.RangeIndex(len(along))), axis, along, list(groups))
    if curve["fit"].isna().all():
        raise undetermined(label_of(fit, column))

    ys = heights(fit, rows[len(along) :]) + fit.residuals[shown]
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(shown)) / count
    fields = {"x": axis.values(xs[shown]), "y": ys, "offset": bands.offsets(places[shown], count) + jitter}
    if groups:
        fields["group"] = np.array(list(groups))[places[shown]]
    dots = charts.named_points(fit.rows.table, positions(fit, shown), **fields).dropna(subset="y")
    tips = [*charts.row_tips(dots), charts.tip("y", title)]
    faint: dict[str, Any] = {"opacity": {"value": 0.3}} if own.levels and len(dots) > 60 else {}
    points = charts.points(
        dots, axis.title, title, tooltip=tips, **bands.style(fit, axis, by, list(groups), True), **faint
    )
    band, centre = bands.layers(fit, axis, title, bands.style(fit, axis, by, list(groups)))
    chart = [points, band, centre] if own.levels else [band, points, centre]

    yield Finding(_course(fit, at(along, lines), curve["fit"]))
    yield charts.figure(
        chart, tr("Fitted {y} against {x}", y=title, x=axis.title), subject=["effect", column], curve=curve, points=dots
    )
    adjusted = held or (by and not predictor(fit, by).levels)
    yield Note(
        sentences(
            tr("The fitted mean with its {level} confidence interval.", level=wording.level(fit)),
            tr("This holds where {values}.", values=values.held_at(fit, held)) if held else None,
            tr("Each dot is a partial residual: the nearest curve plus that row's residual.") if adjusted else None,
            values.beyond(fit, {by: groups}) if by else None,
            tr("Only the first {n} levels of {name} are drawn.", n=count, name=label_of(fit, by))
            if by and len(every) > count
            else None,
            values.missing(curve["fit"]),
        )
    )
    yield from charts.thinned(len(shown), len(drawable))


def _nearest(fit: Fit, by: str, groups: Values) -> Array:
    """For each fitted row, the place of its level, or of the nearest value."""
    if predictor(fit, by).levels:
        return level_places(fit, by)
    ordered = np.array(list(groups.values()))
    return np.searchsorted((ordered[1:] + ordered[:-1]) / 2, observed(fit, by))


def _rows(fit: Fit, cases: Mapping[str, Array], held: Mapping[str, Any]) -> Array:
    return mean_rows(fit, {name: np.array([value]) for name, value in held.items()} | dict(cases))


def _course(fit: Fit, cases: Mapping[str, Array], fitted: pd.Series) -> str:
    def where(place: int) -> str:
        return values.held_at(fit, {name: each[place] for name, each in reversed([*cases.items()])})

    lowest, highest, column = int(fitted.idxmin()), int(fitted.idxmax()), list(cases)[-1]
    ends = {
        "response": modelled(fit),
        "low": values.height(fit, fitted.min()),
        "high": values.height(fit, fitted.max()),
    }
    if len(cases) > 1 or predictor(fit, column).levels or {lowest, highest} != {0, len(fitted) - 1}:
        return sentences(
            tr(
                "The fitted {response} is lowest, {low}, where {values}.",
                response=ends["response"],
                low=ends["low"],
                values=where(lowest),
            ),
            tr("It is highest, {high}, where {values}.", high=ends["high"], values=where(highest)),
        )
    start, end = (values.spelled(fit, column, cases[column][k]) for k in (0, -1))
    span = {"x": label_of(fit, column), "start": start, "end": end}
    if lowest == 0:
        return tr(
            "As {x} goes from {start} to {end}, the fitted {response} rises from {low} to {high}.", **span, **ends
        )
    return tr("As {x} goes from {start} to {end}, the fitted {response} falls from {high} to {low}.", **span, **ends)
