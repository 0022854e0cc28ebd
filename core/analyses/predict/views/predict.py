"""The Predict screen, for one case."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....columns import kind
from ....display import charts, wording
from ....display.blocks import Block, Finding, Hint, Note, Table
from ....display.layers import Layer
from ....display.names import label_of, labels_of
from ....errors import HatmatrixError
from ....formula import syntax
from ....model.fit import Fit
from ....model.influence import positions
from ....model.yes_no import impossible, outcome
from ....text import listing, numbers, sentences, tr
from ...effects import effects
from ...fit.views.model_fit import interval_headings
from ...fit.views.sentences import modelled
from ...scatter.views.row_plot import Axis, drawn
from ..forecast import VALUES, beyond_range, forecast, in_original_units, largest_leverage, ranges, target, with_weight
from ..inputs import asked, described
from . import probability
from .cases import Case, completed, ends, factor_values

_MOST_LEVELS_DRAWN = 30


def _usable(fit: Fit, case: Case) -> dict[str, Any] | None:
    try:
        return completed(fit, case)
    except HatmatrixError:
        return None  # `answer` says why, once


def on_own_scale(fit: Fit, table: pd.DataFrame) -> tuple[pd.DataFrame, syntax.Expression]:
    back = in_original_units(fit, table)
    return table[VALUES] if back is None else back, target(fit)


def _format(scale: pd.DataFrame) -> str | None:
    """The same decimals for the prediction and every end: four digits of it, and at least two of its margin."""
    sizes = scale.iloc[0].replace(np.inf, np.nan).dropna()
    if 0 < 100 * sizes.min() < sizes.max():  # as after undoing a log: each needs its own
        return None
    estimate, low = scale.iloc[0, :2]
    margin = estimate - low if estimate > low > -np.inf else np.nan
    return numbers.precise_to(np.fmin(np.fmax(abs(estimate), margin) / 10, 10 * margin) or 1)


def answer(fit: Fit, case: Case = ()) -> Iterator[Block]:
    values = completed(fit, case)
    new = with_weight(fit, pd.DataFrame([values]))
    table = forecast(fit, new)
    row, (shown, response) = table.iloc[0], on_own_scale(fit, table)
    if np.isnan(shown["fit"].iloc[0]):
        raise HatmatrixError(sentences(tr("There is no prediction."), row["reason"], tr("Change the values.")))
    warning = None
    if names := _beyond(fit, values):
        warning = tr("This extrapolates beyond the range of {names}.", names=listing(labels_of(fit, names), len(names)))
    elif row["hidden"]:
        warning = tr("This extrapolates to a combination of values that the data lacks.")
    text = probability.in_words(fit, new, row) if outcome(fit) else _in_words(fit, new, shown, response)
    doubtful = warning or (outcome(fit) and impossible(row["fit"]))
    yield Finding(sentences(text, warning), "caution" if doubtful else "info", lead=True)


def _in_words(fit: Fit, new: pd.DataFrame, shown: pd.DataFrame, response: syntax.Expression) -> str:
    unit = wording.unit(fit.rows.table, response)
    spec = _format(shown)
    figures = (numbers.fixed(each, spec) if spec else numbers.number(each) for each in shown.iloc[0])
    estimate, _, _, low, high = (numbers.with_unit(each, unit) for each in figures)
    predicted = (
        tr("The predicted {response} is {value}.", response=label_of(fit, response), value=estimate)
        if response == fit.design.formula.response
        else tr("The predicted median {response} is {value}.", response=label_of(fit, response), value=estimate)
    )
    level, interval, weight = wording.level(fit), None, None
    if fit.ssr and np.isinf(shown["new_upr"].iloc[0]):
        interval = tr(
            "The {level} interval for a new observation starts at {low}, and has no upper end.", level=level, low=low
        )
    elif fit.ssr and not np.isnan(shown["new_lwr"].iloc[0]):
        interval = tr(
            "A new observation should fall between {low} and {high}, with {level} confidence.",
            low=low,
            high=high,
            level=level,
        )
    if interval and fit.model.weights:
        weight = tr("That is for a weight of {weight}.", weight=numbers.short(new[fit.model.weights].iloc[0]))
    return sentences(predicted, interval, weight)


def _beyond(fit: Fit, values: dict[str, Any]) -> list[str]:
    return [name for name, beyond in beyond_range(fit, pd.DataFrame([values])).items() if beyond.any()]


def _extrapolation(fit: Fit, row: pd.Series, names: Sequence[str]) -> Finding:
    if names:
        outside = (
            tr(
                "{name} lies outside the data, which runs from {low} to {high}.",
                name=label_of(fit, name),
                **ends(fit, name),
            )
            for name in names
        )
        return Finding(sentences(*outside, tr("Nothing shows that the model holds there.")), "caution")
    if row["hidden"]:
        text = tr(
            "Each value is within its own range, but together they lie outside the data: the leverage is "
            "{leverage}, and no fitted row's is above {largest}.",
            leverage=numbers.short(row["leverage"]),
            largest=numbers.short(largest_leverage(fit)),
        )
        return Finding(text, "caution")
    if outcome(fit) and impossible(row["fit"]):
        return Finding(tr("The prediction lies outside 0 to 1."), "caution")
    return Finding(tr("This case lies within the data."), "good")


def intervals(fit: Fit, case: Case = ()) -> Iterator[Block]:
    """Whether the case lies within the data, and both of its intervals on each scale."""
    if (values := _usable(fit, case)) is None:
        return
    table = forecast(fit, pd.DataFrame([values]))
    shown, response = on_own_scale(fit, table)
    if shown["fit"].isna().all():
        return
    yield _extrapolation(fit, table.iloc[0], _beyond(fit, values))
    if outcome(fit):
        yield from probability.intervals(fit, pd.DataFrame([values]), table.iloc[0])
    else:
        yield from _tables(fit, {fit.design.formula.response: table[VALUES]} | {response: shown})
    if pd.notna(reason := table["reason"].iloc[0]):
        yield Note(reason)
    yield from caveats(fit, table)


def _tables(fit: Fit, scales: dict[syntax.Expression, pd.DataFrame]) -> Iterator[Block]:
    headings = interval_headings(fit) | {"estimate": tr("Predicted")}
    for variable, scale in reversed(scales.items()):
        centre = tr("The mean") if variable == fit.design.formula.response else tr("The median")
        rows = scale.to_numpy()[0, [[0, 1, 2], [0, 3, 4]]]
        frame = pd.DataFrame(rows, [centre, tr("A new observation")], ["estimate", "lower", "upper"])
        formats = dict.fromkeys(frame, spec) if (spec := _format(scale)) else {}
        yield Table(frame, wording.titled(fit.rows.table, variable), formats, headings=headings)


def caveats(fit: Fit, table: pd.DataFrame) -> Iterator[Block]:
    response = fit.design.formula.response
    if outcome(fit):
        yield Note(tr("A single outcome is yes or no, so it has no interval."))
        return
    if in_original_units(fit, table.iloc[:1]) is not None:
        yield Note(
            tr(
                "Undoing {response} gives a median of {name}, if the errors are symmetric. That need not be its mean.",
                response=label_of(fit, response),
                name=label_of(fit, response.columns[0]),
            )
        )
    elif response.kind != "name":
        yield Note(
            tr(
                "{response} has no single way back to a column, so predictions stay on its scale.",
                response=label_of(fit, response),
            )
        )
    if not fit.ssr and fit.df_resid:
        yield Note(tr("The model fits every row exactly, so the intervals have no width."))
    elif table["new_lwr"].notna().any():
        yield Note(tr("The interval for a new observation relies on normal errors."))
        yield Hint(tr("Diagnostics checks that."))
    yield from map(Note, table.attrs["notes"])


def chart(fit: Fit, case: Case, column: str) -> Iterator[Block]:
    """The prediction along one predictor, with the others as in the case."""
    if (values := _usable(fit, case)) is None:
        return
    table, levels = fit.rows.table, factor_values(fit).get(column)
    if levels is None:
        covered = *ranges(fit)[column], values[column]
        along = np.linspace(min(covered), max(covered), 120)
        axis = Axis(wording.titled(table, column), kind(table[column]) == "date")
        x = axis.values(np.append(along, values[column]))
    else:
        own = described(fit, column, values[column])
        levels = levels[(np.arange(len(levels)) < _MOST_LEVELS_DRAWN) | (levels.index == own)]
        along, axis, x = levels.to_numpy(), Axis(label_of(fit, column), levels=list(levels.index)), [*levels.index, own]
    new = effects.grid(values, {column: [*along, values[column]]})
    curve, response = on_own_scale(fit, forecast(fit, new))
    curve = curve.where(np.isfinite(curve)).assign(x=x)
    if outcome(fit) and impossible(curve["fit"]).any():
        curve = curve.assign(logistic=probability.logistic_beside(fit, new)[0]).dropna(axis="columns", how="all")
    title = modelled(fit) if outcome(fit) else wording.titled(table, response)
    data = {"curve": curve.iloc[:-1], "case": curve.iloc[-1:]}

    def between(mark: Layer, low: str, high: str) -> Any:
        return mark.encode(axis.encoding, charts.y(title, low), y2=high)

    base, case_layer = Layer("curve"), Layer("case")
    band = (
        base.mark("bar", size=22, color=charts.FIT, opacity=0.17)
        if axis.levels
        else base.mark("area", color=charts.FIT, opacity=0.17)
    )
    line = (
        base.mark("tick", size=22, color=charts.FIT, thickness=3)
        if axis.levels
        else base.mark("line", color=charts.FIT)
    )
    layers = [] if outcome(fit) else [between(band, "new_lwr", "new_upr")]
    layers += [between(band, "lwr", "upr"), line.encode(axis.encoding, charts.y(title, "fit"))]
    if "logistic" in curve:
        dashed = base.mark("line", color=charts.RESIDUAL, strokeDash=[6, 4])
        layers.append(dashed.encode(axis.encoding, charts.y(title, "logistic")))
    # Rows belong on the picture only if no other predictor moves them off the curve.
    if len(asked(fit)) == 1 and levels is None and not axis.dates:
        places = drawn(fit)
        x, y = fit.rows.numbers(column)[positions(fit, places)], fit.design.variables.values(response)[places]
        data["points"] = charts.named_points(table, positions(fit, places), x=x, y=y)
        layers.append(charts.points(data["points"], axis.title, title).encode(axis.encoding))
    dot = case_layer.mark("point", color=charts.FLAGGED, filled=True, size=150, opacity=1)
    if not outcome(fit):
        layers.append(between(case_layer.mark("rule", color=charts.FLAGGED, strokeWidth=2), "new_lwr", "new_upr"))
    layers += [
        between(case_layer.mark("rule", color=charts.FLAGGED, strokeWidth=6), "lwr", "upr"),
        dot.encode(axis.encoding, charts.y(title, "fit")),
    ]
    yield charts.figure(
        layers,
        tr("Predicted {y} against {x}", y=title, x=axis.title),
        300,
        subject=["predict", column],
        **data,
    )
    bands = (
        tr("The dot is this case. The inner band is for the mean, and the outer one for a new observation.")
        if response == fit.design.formula.response
        else tr("The dot is this case. The inner band is for the median, and the outer one for a new observation.")
    )
    if outcome(fit):
        logistic_line = tr("The dashed line is the logistic model.") if "logistic" in curve else None
        bands = sentences(tr("The dot is this case, and the band is for the probability."), logistic_line)
    held = tr("The other predictors are as set above.") if len(asked(fit)) > 1 else None
    yield Note(sentences(bands, held))
    if "points" in data:
        yield from charts.thinned(len(data["points"]), fit.nobs)
