"""The paths of ridge and lasso, and their coefficients at one penalty."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....display import charts, names
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table
from ....display.layers import Channel, Layer
from ....model.fit import Fit
from ....text import numbers, sentences, tr
from ..plan import is_wide
from ..shrinkage import Shrinkage
from .names import name_of

_MOST_PATHS, _MOST_NAMED, _MOST_ROWS, _HEIGHT = 30, 7, 25, 270


def at_penalty(fit: Fit, found: Shrinkage, penalty: float) -> Iterator[Block]:
    assert found.errors is not None
    params = found.path.loc[penalty]
    yield _answer(found, found.errors["rmse"], penalty)
    yield Columns([[_paths(fit, found, penalty)], [_errors(found.errors, penalty)]], (3, 2))
    yield _table(fit, found.method, params)
    response = fit.design.formula.response
    yield Note(
        sentences(
            tr("There are no p-values: the estimates are biased on purpose, and the penalty is chosen on these rows."),
            tr("Columns are standardised for the penalty, which spares the intercept."),
            tr("Each level of a factor is shrunk on its own, towards the reference level.")
            if fit.design.variables.factors
            else None,
            tr("The error here is in {scale}.", scale=names.variable(fit, response))
            if response.kind != "name"
            else None,
            tr("The curve's lowest point is optimistic. For a fair figure, see the held-out error."),
        )
    )
    if len(found.scales) > _MOST_PATHS:
        yield Note(tr("The {n} largest paths are drawn.", n=_MOST_PATHS))


def _answer(found: Shrinkage, errors: pd.Series, penalty: float) -> Finding:
    slopes, places = found.path.loc[penalty].iloc[1:], {"penalty": numbers.short(penalty)}
    places["rmse"] = numbers.short(errors[penalty], 4)
    return Finding(
        sentences(
            tr("A penalty of {penalty} gives the least cross-validated error, {rmse}.", **places)
            if penalty == found.penalty
            else tr(
                "A penalty of {penalty} gives a cross-validated error of {rmse}; the least is {least}.",
                least=numbers.short(errors.min(), 4),
                **places,
            ),
            tr("Slopes that the lasso keeps: {kept} of {total}.", kept=np.count_nonzero(slopes), total=len(slopes))
            if found.method == "lasso"
            else None,
        ),
        lead=True,
    )


def _across(penalties: pd.Index) -> Channel:
    low, high = penalties.min(), penalties.max()
    powers = 10.0 ** np.arange(np.ceil(np.log10(low)), np.log10(high))
    axis = {"values": powers[:: 1 + len(powers) // 6].tolist(), "format": ",~g"}
    return charts.x(tr("Penalty"), scale={"type": "log", "domain": [low, high], "nice": False}, axis=axis)


def _marker(across: Channel) -> Layer:
    return Layer("chosen").mark("rule", color=charts.RESIDUAL, strokeDash=[4, 4], strokeWidth=2).encode(across)


def _paths(fit: Fit, found: Shrinkage, penalty: float) -> Figure:
    """The slopes that are largest at the best penalty get colours, so that these hold still under the slider."""
    scaled = (found.path.iloc[:, 1:] * found.scales).rename(columns=names.coefficients(fit))
    order = np.lexsort((-scaled.abs().max(), -scaled.loc[found.penalty].abs()))
    shown, across, title = scaled.iloc[:, order[:_MOST_PATHS]], _across(scaled.index), tr("Slope per SD")
    frame = shown.rename_axis(index="x", columns="term").stack().rename("y").reset_index()
    named = shown.columns[:_MOST_NAMED].tolist()
    frame["group"] = frame["term"].where(frame["term"].isin(named), tr("Others"))
    groups = [*named, tr("Others")] if len(named) < shown.shape[1] else named
    tips = [charts.tip("term", tr("Term"), None), charts.tip("x", tr("Penalty")), charts.tip("y", title)]
    lines = Layer("paths").mark("line", strokeWidth=1.8)
    lines = lines.encode(across, charts.y(title), detail="term:N", tooltip=tips, **charts.by_group("", groups))
    chart, chosen = [lines, _marker(across)], pd.DataFrame({"x": [penalty]})
    return charts.figure(
        chart, tr("Each slope as the penalty grows."), _HEIGHT, subject=["penalty_paths"], paths=frame, chosen=chosen
    )


def _errors(errors: pd.DataFrame, penalty: float) -> Figure:
    rmse, spread, across = errors["rmse"], errors["std_error"], _across(errors.index)
    frame = pd.DataFrame({"x": errors.index, "y": rmse, "from": rmse - spread, "to": rmse + spread})
    curve, title = Layer("errors").encode(across), tr("Cross-validated RMSE")
    tips = [charts.tip("x", tr("Penalty")), charts.tip("y", title)]
    chart = [
        curve.mark("area", color=charts.FIT, opacity=0.2).encode(charts.y(title, "from"), y2="to"),
        curve.mark("line", color=charts.FIT).encode(charts.y(title), tooltip=tips),
        _marker(across),
    ]
    description = tr("The cross-validated error, with one standard error on each side.")
    return charts.figure(
        chart, description, _HEIGHT, subject=["penalty_errors"], errors=frame, chosen=pd.DataFrame({"x": [penalty]})
    )


def _table(fit: Fit, method: str, params: pd.Series) -> Table:
    frame = pd.DataFrame({"shrunk": params} if is_wide(fit) else {"plain": fit.params, "shrunk": params})
    if long := len(frame) > _MOST_ROWS:
        frame = frame.sort_values("shrunk", key=lambda each: each == 0, kind="stable")
    headings = {"plain": tr("Least squares"), "shrunk": name_of(method)}
    return Table(
        frame.rename(names.coefficients(fit, units=True)).rename_axis(tr("Term")),
        tr("Coefficients"),
        sortable=long,
        headings=headings,
    )
