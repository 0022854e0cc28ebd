"""The candidates' errors on held-out rows."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from ....display import charts, glossary, wording
from ....display.blocks import Block, Defined, Figure, Finding, Note, Table
from ....display.layers import Layer
from ....display.names import label_of, labels_of
from ....model.fit import Fit
from ....model.rows import name_rows
from ....text import numbers, sentences, tr, trn
from ...predict.forecast import target
from ..dependence import ties, usual_dependence
from ..plan import Plan
from ..validation import MEAN, Contest
from .names import name_of

_CURRENT = "least_squares"
_FEW_ROWS = 10
_WORTHWHILE = 0.005  # of the RMSE; nearly equal models can differ reliably by next to nothing


def comparison(fit: Fit, plan: Plan, found: Contest) -> Iterator[Block]:
    """Differences are from the current model or, if that cannot be trained, from the mean."""
    base = _CURRENT if _CURRENT in found.predicted else MEAN
    table = pd.DataFrame([found.scores(each) for each in found.predicted], list(map(name_of, found.predicted)))
    table[["change", "lower", "upper"]] = [
        found.difference(each, base, fit.inference.level) for each in found.predicted
    ]
    gains = table["upper"].lt(0) & table["change"].lt(-_WORTHWHILE * table.loc[name_of(base), "rmse"])
    better = table[gains].sort_values("rmse").index.tolist()
    yield _answer(fit, table, base, better)
    yield from _cautions(fit, plan, found)
    yield _chart(table, name_of(base))
    yield _table(fit, table, name_of(base), better)
    against = tr("Differences are from the dashed line: {name}.", name=name_of(base))
    yield Note(sentences(_split(fit, plan, found), *units(fit), against))
    yield Note(
        sentences(
            tr("Terms, penalties, knots and scales are chosen inside the training rows."),
            tr("Stepwise and the best subset follow the Stepwise AIC page.") if "stepwise" in found.predicted else None,
            tr("A difference whose interval spans zero may be chance."),
            tr("The intervals are approximate, as they leave out the luck of the training rows."),
        )
    )
    for reason in dict.fromkeys(found.refused.values()):
        names = [name_of(each) for each, own in found.refused.items() if own == reason]
        yield Note(sentences(tr("Not compared: {names}.", names=names), reason))


def _answer(fit: Fit, table: pd.DataFrame, base: Hashable, better: list[str]) -> Finding:
    own, mean, name = table.loc[name_of(base)], table.loc[name_of(MEAN)], label_of(fit, target(fit))
    others = tr("Clearly better: {names}.", names=better) if better else tr("No other model does clearly better.")
    if untold := np.isnan(mean["lower"]):
        others = tr("One held-out group or row cannot show whether a difference is chance.")
    if base == MEAN:
        error = tr(
            "On held-out rows, the mean alone misses {name} by {rmse}.", name=name, rmse=numbers.short(own["rmse"])
        )
        return Finding(sentences(error, others), "info" if better else "caution", lead=True)
    error = tr(
        "On held-out rows, the model typically misses {name} by {rmse}, and the mean alone by {mean}.",
        name=name,
        rmse=numbers.short(own["rmse"]),
        mean=numbers.short(mean["rmse"]),
    )
    doubt = None if mean["lower"] > 0 or better or untold else tr("The model is not clearly better than the mean.")
    return Finding(sentences(error, doubt or others), "info" if mean["lower"] > 0 else "caution", lead=True)


def _cautions(fit: Fit, plan: Plan, found: Contest) -> Iterator[Block]:
    usual = usual_dependence(fit)
    if plan.dependence.time is None and usual.time is not None:
        yield Finding(
            tr("The rows are in time order, and this split trains on the future. Keep them in order."), "caution"
        )
    if usual.group is not None and plan.way != "file" and plan.dependence.group != usual.group:
        text = tr(
            "This split does not keep the clusters of {name} whole, so new ones may do worse.",
            name=label_of(fit, usual.group),
        )
        yield Finding(text, "caution")
    if ties(fit) and usual.column is None and plan.dependence.column is None and plan.way != "file":
        text = tr(
            "This split only fills in rows among known ones. Expect larger errors for a new group or a later time."
        )
        yield Finding(text, "caution")
    for rows, text in (
        (found.unseen, tr("Left out, for a level that the training rows lack.")),
        (found.left_out.difference(found.unseen), tr("Left out, for a gap or a value that a model cannot predict.")),
    ):
        if len(rows):
            yield Finding(f"{name_rows(rows)}: {text}", "caution")
    if len(found.actual) < _FEW_ROWS:
        yield Finding(tr("So few rows are held out that these figures are mostly luck."), "caution")


def _split(fit: Fit, plan: Plan, found: Contest) -> str:
    group, time = (each and label_of(fit, each) for each in (plan.dependence.group, plan.dependence.time))
    if plan.way == "cut":
        how = tr("Rows with {name} from {cut} on are held out.", name=time, cut=numbers.datum(plan.cut))
    elif plan.way == "time":
        how = tr("The later half is predicted in steps, each from the rows before it.")
    elif plan.way == "random":
        how = tr("Rows are held out at random.")
    elif plan.way == "file":
        how = tr("The models are trained on all rows, and predict the file.")
    else:
        how = trn("Rows are held out in {n} fold.", "Rows are held out in {n} folds.", found.folds)
    fixed = labels_of(fit, {each.column: None for each, usable in ties(fit).items() if each.column and not usable})
    return sentences(
        how,
        tr("Time is given by {name}.", name=time) if time and plan.way == "time" else None,
        tr("Groups of {name} stay whole.", name=group) if group and plan.way != "file" else None,
        tr("The model has an effect for each level of {names}, so it cannot predict a new one.", names=fixed)
        if fixed
        else None,
        trn("{n} row is scored.", "{n} rows are scored.", len(found.actual)),
    )


def units(fit: Fit) -> Iterator[str]:
    """What the errors are measured in, where that is not plain."""
    response, own = fit.design.formula.response, target(fit)
    if own != response:
        yield tr(
            "Predictions are turned back from {scale}, so errors are in {name}.",
            scale=label_of(fit, response),
            name=label_of(fit, own),
        )
    elif own.kind != "name":
        yield tr("Errors are in {scale}, which cannot be turned back.", scale=label_of(fit, own))
    if fit.model.weights:
        yield tr("Errors are weighted by {name}.", name=label_of(fit, fit.model.weights))


def _chart(table: pd.DataFrame, base: str) -> Figure:
    own, title = table.loc[base, "rmse"], tr("RMSE on held-out rows (lower is better)")
    frame = pd.DataFrame(
        {"term": table.index, "x": table["rmse"], "from": own + table["lower"], "to": own + table["upper"]}
    )
    frame["from"] = frame["from"].clip(lower=0)
    rows = Layer("errors").encode(charts.down(table.index))
    tips = [charts.tip("term", tr("Model"), None), charts.tip("x", tr("RMSE"))]
    chart = [
        Layer("base").mark("rule", color=charts.RESIDUAL, strokeDash=[4, 4]).encode(charts.x(title)),
        rows.mark("rule", color=charts.DATA, strokeWidth=2).encode(charts.x(title, "from"), x2="to"),
        rows.mark("point", color=charts.DATA, filled=True, size=90, opacity=1).encode(charts.x(title), tooltip=tips),
    ]
    description = tr("Each model's error, with the interval of its difference from the dashed line.")
    return charts.figure(
        chart, description, 70 + 24 * len(table), subject=["contest"], errors=frame, base=pd.DataFrame({"x": [own]})
    )


def _table(fit: Fit, table: pd.DataFrame, base: str, better: list[str]) -> Table:
    table, ends = table.copy(), wording.interval(fit)
    table.loc[base, ["change", "lower", "upper"]] = np.nan
    digits = numbers.precise_to(table["rmse"].min() / 10)
    formats = dict.fromkeys(table, digits) | {"rsquared": ".3f", "coverage": ".1%"}
    coverage = tr("The share of rows inside their prediction interval. Ridge and lasso have none.")
    headings: dict[str, str | Defined] = {
        "rmse": glossary.term("rmse", tr("RMSE")),
        "mae": Defined(tr("MAE"), tr("Mean absolute error: the average size of a prediction's miss.")),
        "rsquared": glossary.term("rsquared_new", tr("R²")),
        "coverage": Defined(tr("Coverage of {level}", level=wording.level(fit)), coverage),
        "change": Defined(tr("Difference"), tr("The RMSE less that of the dashed line's model. Below zero is better.")),
        "lower": ends["lower"],
        "upper": ends["upper"],
    }
    marked = tuple(table.index.get_indexer(better).tolist())
    shown = table.dropna(axis="columns", how="all").rename_axis(tr("Model"))
    return Table(shown, "", {name: formats[name] for name in shown}, marked, headings=headings)


def actual_against_predicted(fit: Fit, plan: Plan, found: Contest, place: int) -> Iterator[Block]:
    candidate = list(found.predicted)[place]
    actual, predicted = found.actual.to_numpy(), found.predicted[candidate]
    drawn, title = charts.thin(actual, predicted, actual - predicted), wording.titled(fit.rows.table, target(fit))
    fields = {"x": predicted[drawn], "y": actual[drawn]}
    across, up = tr("predicted {name}", name=title), title
    if plan.way == "file":  # its rows are not the data's, so a click selects none
        frame = pd.DataFrame({"row": found.actual.index[drawn], **fields})
        tips = [*charts.row_tips(frame), charts.tip("x", across), charts.tip("y", up)]
        dots = Layer("points").mark("circle", color=charts.DATA, size=40)
        dots = dots.encode(charts.x(across), charts.y(up), tooltip=tips)
    else:
        frame = charts.named_points(fit.rows.table, found.places[drawn], **fields)
        dots = charts.points(frame, across, up)
    ends = [predicted.min(), predicted.max()]
    line = Layer("line").mark("line", color=charts.FIT).encode(charts.x(across), charts.y(up))
    description = tr("Actual against predicted, on held-out rows: {name}.", name=name_of(candidate))
    yield charts.figure(
        [dots, line],
        description,
        subject=["held_out"],
        points=frame,
        line=pd.DataFrame({"x": ends, "y": ends}),
    )
    yield Note(tr("Good predictions lie close to the line, on both sides of it all along."))
    yield from charts.thinned(len(drawn), len(actual))
