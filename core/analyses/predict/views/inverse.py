"""The Predict screen, run backwards: from an observed response to a predictor."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....display import charts, wording
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table
from ....display.layers import Layer
from ....display.names import label_of
from ....errors import HatmatrixError
from ....formula.functions import evaluate
from ....model.fit import Fit
from ....model.influence import positions
from ....model.prediction import NOT_ROBUST
from ....model.remembered import remembered
from ....text import numbers, sentences, tr, trn
from ...effects import effects
from ...fit.views.model_fit import interval_headings
from ...scatter.views.row_plot import drawn
from ..detection import detection_limits
from ..forecast import forecast, ranges, target, with_weight
from ..inputs import typical, weight_is_computed
from ..inverse import inverse_predict
from .cases import Case, completed, ends
from .predict import on_own_scale

_MOST_SAMPLES = 400  # a plate has up to 384 wells


@remembered
def usual_reading(fit: Fit) -> float:
    """One to start with: the mean, in round figures."""
    values = fit.design.variables.values(target(fit))
    return round(float(np.mean(values)), 1 - int(np.floor(np.log10(np.std(values)))))


def settled(fit: Fit, name: str) -> set[str]:
    """The inputs that the reading gives: the one that is solved for, and a weight such as 1/y²."""
    response = target(fit)
    follows = response.kind == "name" and weight_is_computed(fit, response.head) and not weight_is_computed(fit)
    return {name, str(fit.model.weights)} if follows else {name}


def question(fit: Fit, name: str, reading: float, case: Case) -> tuple[float, dict[str, Any]]:
    """The reading on the scale of the formula's response, and the values at which the other inputs are held."""
    response, y = fit.design.formula.response, reading
    if target(fit) != response:
        y = float(evaluate(response, lambda _: np.array([reading]), fit.design.variables.learned)[0])
        if not np.isfinite(y):
            raise HatmatrixError(
                sentences(
                    tr("{name} is undefined or infinite.", name=label_of(fit, response)), tr("Change the values.")
                )
            )
    unasked = settled(fit, name)
    values = {each: value for each, value in completed(fit, case).items() if each not in unasked}
    for weight in unasked - {name}:
        row = pd.DataFrame([{name: typical(fit)[name], **values, target(fit).head: reading}])
        values[weight] = float(with_weight(fit, row)[weight].iloc[0])
    return y, values


def solved(fit: Fit, name: str, observed: Sequence[float], readings: int, case: Case) -> pd.DataFrame:
    """`inverse_predict` for each observed value, with a `note` on an answer that is missing or doubtful."""
    if len(observed) > _MOST_SAMPLES:
        raise HatmatrixError(tr("Give at most {most} values at a time.", most=_MOST_SAMPLES))
    rows = []
    for reading in observed:
        try:
            y, values = question(fit, name, reading, case)
            estimate, lower, upper = inverse_predict(fit, y, name, at=values, readings=readings).iloc[0]
            outside = tr("Outside the data.") if _is_outside(fit, name, estimate) else None
            rows.append((estimate, lower, upper, sentences(outside, _unbounded(fit, name, lower, upper))))
        except HatmatrixError as error:
            rows.append((np.nan, np.nan, np.nan, str(error)))
    return pd.DataFrame(rows, columns=["estimate", "lower", "upper", "note"])


def _is_outside(fit: Fit, name: str, estimate: float) -> bool:
    low, high = ranges(fit)[name]
    return estimate < low or estimate > high


def _unbounded(fit: Fit, name: str, lower: float, upper: float) -> str | None:
    if np.isinf([lower, upper]).any():
        return tr("The curve is too flat or too uncertain to bound {name}.", name=label_of(fit, name))
    return None


def answer(fit: Fit, name: str, observed: Sequence[float], readings: int = 1, case: Case = ()) -> Iterator[Block]:
    if len(observed) == 1:
        return _one(fit, name, observed[0], readings, case)
    return _several(fit, name, observed, readings, case)


def _several(fit: Fit, name: str, observed: Sequence[float], readings: int, case: Case) -> Iterator[Block]:
    table = solved(fit, name, observed, readings, case).replace([-np.inf, np.inf], np.nan)
    made, doubtful = table["estimate"].notna(), table["note"].ne("")
    text = trn(
        "Estimated {name} for {made} of {n} reading.",
        "Estimated {name} for {made} of {n} readings.",
        len(table),
        name=label_of(fit, name),
        made=made.sum(),
    )
    beyond = sum(_is_outside(fit, name, each) for each in table["estimate"])
    outside = trn("{n} estimate lies outside the data.", "{n} estimates lie outside the data.", beyond)
    yield Finding(sentences(text, outside if beyond else None), "caution" if doubtful.any() else "info", lead=True)
    table.index = pd.Index(numbers.observed(observed, 15), name=wording.titled(fit.rows.table, target(fit)))
    spec = _format((table["upper"] - table["lower"]).min(), table["estimate"].abs().min())
    yield Table(
        table if doubtful.any() else table.drop(columns="note"),
        wording.titled(fit.rows.table, name),
        dict.fromkeys(["estimate", "lower", "upper"], spec),
        headings=interval_headings(fit) | {"note": tr("Note")},
    )
    yield from _notes(fit, readings)


def _one(fit: Fit, name: str, reading: float, readings: int, case: Case) -> Iterator[Block]:
    y, values = question(fit, name, reading, case)
    table = inverse_predict(fit, y, name, at=values, readings=readings)
    estimate, lower, upper = table.iloc[0]
    spec = _format(upper - lower, abs(estimate))
    unit, bounded = wording.unit(fit.rows.table, name), np.isfinite([lower, upper]).all()
    value, low, high = (numbers.with_unit(numbers.fixed(each, spec), unit) for each in table.iloc[0])
    places = {
        "response": label_of(fit, target(fit)),
        "reading": numbers.short(reading, 8),
        "name": label_of(fit, name),
        "value": value,
    }
    outside, interval = _is_outside(fit, name, estimate), _unbounded(fit, name, lower, upper)
    if fit.ssr and bounded:
        interval = tr("The {level} interval runs from {low} to {high}.", level=wording.level(fit), low=low, high=high)
    text = sentences(
        tr("Where {response} is {reading}, the estimated {name} is {value}.", **places),
        interval,
        tr(
            "{name} lies outside the data, which runs from {low} to {high}.",
            name=label_of(fit, name),
            **ends(fit, name),
        )
        if outside
        else None,
    )
    yield Finding(text, "caution" if outside or not bounded else "info", lead=True)
    shown = table.where(np.isfinite(table))
    side = [Table(shown, formats=dict.fromkeys(table, spec), headings=interval_headings(fit)), *_notes(fit, readings)]
    yield Columns([[_chart(fit, values, shown.assign(y=reading), readings)], side], (3, 2))


def _format(width: float, size: float) -> str:
    """As precise as the interval's width warrants or, without one, the estimate's size."""
    return numbers.precise_to(width / 2 if 0 < width < np.inf else size / 10 if size > 0 else 1)


def _notes(fit: Fit, readings: int) -> Iterator[Block]:
    yield Note(tr("The interval holds the values whose prediction band includes the response."))
    if readings > 1:
        yield Note(
            trn("The response is the mean of {n} reading.", "The response is the mean of {n} readings.", readings)
        )
    if fit.inference.robust:
        yield Note(str(NOT_ROBUST))
    if limits := detection_limits(fit):
        unit = wording.unit(fit.rows.table, fit.design.formula.predictors[0])
        detection, quantification = (numbers.with_unit(numbers.short(each), unit) for each in limits)
        yield Note(
            tr(
                "If this is a calibration, the limit of detection is {detection} and that of quantification "
                "{quantification}: 3.3 and 10 residual SDs over the slope (ICH Q2).",
                detection=detection,
                quantification=quantification,
            )
        )


def _chart(fit: Fit, values: dict[str, object], found: pd.DataFrame, readings: int) -> Figure:
    table, name = fit.rows.table, found.index[0]
    covered = [*ranges(fit)[name], *found[["estimate", "lower", "upper"]].iloc[0].dropna()]
    along = np.linspace(min(covered), max(covered), 120)
    curve = forecast(fit, with_weight(fit, effects.grid(values, {name: along})), readings)
    curve, response = on_own_scale(fit, curve)
    x_title, y_title = wording.titled(table, name), wording.titled(table, response)
    data = {"curve": curve.where(np.isfinite(curve)).assign(x=along), "found": found.reset_index(drop=True)}
    base, case = Layer("curve").encode(charts.x(x_title)), Layer("found").encode(charts.y(y_title))
    layers = [
        base.mark("area", color=charts.FIT, opacity=0.17).encode(charts.y(y_title, "new_lwr"), y2="new_upr"),
        base.mark("line", color=charts.FIT).encode(charts.y(y_title, "fit")),
    ]
    if len(fit.design.formula.predictors) == 1:
        places = positions(fit, drawn(fit))
        x, y = fit.rows.numbers(name)[places], fit.design.variables.values(response, places)
        data["points"] = charts.named_points(table, places, x=x, y=y)
        layers.append(charts.points(data["points"], x_title, y_title))
    layers += [
        case.mark("rule", color=charts.FLAGGED, strokeDash=[4, 3]),
        case.mark("rule", color=charts.FLAGGED, strokeWidth=4).encode(charts.x(x_title, "lower"), x2="upper"),
        case.mark("point", color=charts.FLAGGED, filled=True, size=110, opacity=1).encode(
            charts.x(x_title, "estimate")
        ),
    ]
    return charts.figure(
        layers,
        tr("Predicted {y} against {x}", y=y_title, x=x_title),
        300,
        subject=["inverse", name],
        **data,
    )
