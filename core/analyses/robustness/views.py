"""The Robustness screen: does my conclusion survive?"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...display import charts, wording
from ...display.blocks import Block, Columns, Figure, Finding, Note, Table
from ...display.layers import Channel, Layer
from ...display.names import label_of, labels_of
from ...display.rows import named
from ...errors import HatmatrixError
from ...formula.functions import is_basis
from ...model.design import Column
from ...model.fit import Fit
from ...model.yes_no import outcome
from ...text import later, listing, numbers, sentences, tr, trn
from ..effects.effects import describe_value
from ..effects.predictors import is_curved
from ..fit.bootstrap import RESAMPLES
from ..fit.views import resampled
from ..fit.views.model_fit import interval_headings, interval_tips
from .logistic import average_effect
from .robustness import MOST_DROPPED, ROWS_A_COEFFICIENT, Refits, checks, droppable
from .slopes import along

_NAMES = {
    "classical": later("Classical errors"),
    "cluster": later("Clustered errors"),
    "HAC": later("Newey-West errors"),
    "bootstrap": later("Bootstrap (BCa)"),
    "Huber": later("Huber regression"),  # not translated: the id
    "median": later("Median regression"),
    "logistic": later("Logistic model"),
}


def survival(fit: Fit, found: Refits, coefficient: str) -> Iterator[Block]:
    table = checks(fit, found, coefficient)
    where, lost = table.attrs["where"], table.attrs["lost"]
    table.attrs = {}
    is_resistant = ((table["kind"] == "estimator") & (table.index != "logistic")).to_numpy()
    table.index = pd.Index([_name(fit, kind, check, found) for check, kind in table["kind"].items()])
    # 1 or -1 for an interval on one side of zero, 0 for one that holds zero, NaN for none.
    side = np.trunc((np.sign(table["lower"]) + np.sign(table["upper"])) / 2)
    yield _verdict(table, side, label_of(fit, coefficient), _claim(fit, coefficient, where, side.iloc[0]))
    frame = table[["estimate", "lower", "upper"]]
    # The same decimals throughout, set by the intervals' width rather than by an end that is near zero.
    formats = dict.fromkeys(frame, numbers.precise_to((table["upper"] - table["lower"]).median()))
    chart = _chart(fit, table, side, coefficient, tr("At typical values") if where else tr("Coefficient"))
    yield Columns([[chart], [Table(frame, formats=formats, marked=(0,), headings=interval_headings(fit))]], (6, 5))
    if found.refusal:
        yield Finding(sentences(tr("The slow checks are left out."), found.refusal), "caution")
    if outcome(fit) and found.resampled:
        yield _logistic(fit, coefficient)
    if where:
        yield Note(
            tr(
                "The estimate varies with {names}, so it is checked at typical values: a number's mean, or a "
                "factor's commonest level. It may differ from the coefficient, and have another sign elsewhere.",
                names=listing(labels_of(fit, where), len(where)),
            )
        )
    elif any(is_curved(fit, each) for each, _ in _column(fit, coefficient)):
        yield Note(tr("This coefficient is one piece of a curve, so its sign is not that of the slope."))
    yield from _notes(fit, found, coefficient, lost)
    blank = side.isna().to_numpy()
    if (names := side.index[blank & ~is_resistant]).size:
        text = tr(
            "Not counted, for want of an interval: {checks}. Too few rows carry this coefficient.",
            checks=_quoted(names, 5),
        )
        yield Note(text)
    if (names := side.index[blank & is_resistant]).size:
        text = tr(
            "Not counted, for want of an interval: {checks}. That needs {rows} rows a coefficient, "
            "and a fit that passes through fewer than half of them.",
            checks=_quoted(names, 2),
            rows=ROWS_A_COEFFICIENT,
        )
        yield Note(text)


def _logistic(fit: Fit, coefficient: str) -> Finding:
    column = _column(fit, coefficient)
    try:
        effect, linear = average_effect(fit, column[0]) if len(column) == 1 else (np.full(3, np.nan), np.nan)
    except HatmatrixError as error:
        return Finding(str(error), "caution")
    if np.isnan(effect).any():
        return Finding(
            tr(
                "The logistic model has no average effect for {name}. Choose a main effect.",
                name=label_of(fit, coefficient),
            )
        )
    variable = column[0][0]
    name = variable.columns[0] if is_curved(fit, variable) else coefficient
    value, low, high, own = (numbers.short(100 * each) for each in (*effect, linear))
    return Finding(
        sentences(
            tr(
                "In the logistic model, the average effect of {name} is {value} percentage points.",
                name=label_of(fit, name),
                value=value,
            ),
            tr("The {level} interval runs from {low} to {high}.", level=wording.level(fit), low=low, high=high),
            tr("The linear model gives {value}.", value=own),
        )
    )


def _column(fit: Fit, coefficient: str) -> Column:
    return fit.design.columns[fit.design.names.index(coefficient)]


def _claim(fit: Fit, coefficient: str, where: Mapping[str, Any], side: float) -> str:
    """What the model as it stands concludes."""
    if where:
        signs = {1.0: tr("The estimate is positive."), -1.0: tr("The estimate is negative.")}
        sign = signs.get(side) or tr("The estimate is not clearly different from zero.")
        return sentences(_subject(fit, coefficient, where), sign)
    if side > 0:
        return tr("The coefficient of {name} is positive.", name=label_of(fit, coefficient))
    if side < 0:
        return tr("The coefficient of {name} is negative.", name=label_of(fit, coefficient))
    return tr("The coefficient of {name} is not clearly different from zero.", name=label_of(fit, coefficient))


def _subject(fit: Fit, coefficient: str, where: Mapping[str, Any]) -> str:
    """What is checked in place of a coefficient that varies with other predictors."""
    at = listing(
        (f"{label_of(fit, n)} = {numbers.datum(describe_value(fit, n, v), 3)}" for n, v in where.items()), len(where)
    )
    (variable, which), *others = _column(fit, coefficient)
    if others:
        return tr("This checks the interaction {name} at {values}.", name=label_of(fit, coefficient), values=at)
    if variable in fit.design.variables.factors:
        return tr("This checks the difference for {name} at {values}.", name=label_of(fit, coefficient), values=at)
    name = along((variable, which)) if is_basis(variable) else coefficient
    return tr("This checks the slope of {name} at {values}.", name=label_of(fit, name), values=at)


def _name(fit: Fit, kind: str, check: str, found: Refits) -> str:
    if kind == "term":
        return tr("Dropping {name}", name=label_of(fit, check))
    if kind != "rows":
        return str(_NAMES.get(check) or tr("{kind} errors", kind=check))
    if len(rows := found.influential) <= 2:
        # Translators: {rows} is such as "row 49" or "Libya (row 49)".
        return tr("Without {rows}", rows=named(fit, rows))
    return trn("Without {n} influential row", "Without {n} influential rows", len(rows))


def _verdict(table: pd.DataFrame, side: pd.Series, name: str, claim: str) -> Finding:
    own, others = side.iloc[0], side.iloc[1:].dropna()
    if np.isnan(own) or not len(others):
        return Finding(tr("There are too few intervals for {name} to compare.", name=name), "caution", lead=True)
    differ, total = others[others != own], len(others)
    if not len(differ):
        low, high = (numbers.short(end) for end in table["estimate"][side.notna()].agg(["min", "max"]))
        holds = trn("That holds in {n} of {n} check.", "That holds in {n} of {n} checks.", total)
        text = sentences(claim, holds, tr("The estimates run from {low} to {high}.", low=low, high=high))
        return Finding(text, "good" if own else "info", lead=True)
    negative, positive, zero = (_quoted(differ.index[differ == value], 3) for value in (-1, 1, 0))
    text = sentences(
        claim,
        trn(
            "That changes in {changed} of {n} check.",
            "That changes in {changed} of {n} checks.",
            total,
            changed=len(differ),
        ),
        negative and tr("The estimate is clearly negative under {checks}.", checks=negative),
        positive and tr("The estimate is clearly positive under {checks}.", checks=positive),
        zero and tr("The interval holds zero under {checks}.", checks=zero),
    )
    return Finding(text, "bad" if own and (differ == -own).any() else "caution", lead=True)


def _quoted(names: pd.Index, most: int) -> str:
    return listing((f"“{name}”" for name in names), most)


def _notes(fit: Fit, found: Refits, coefficient: str, lost: int) -> Iterator[Block]:
    if lost:
        text = tr(
            "{lost} of {total} resamples could not estimate {name}, for want of a rare level or of "
            "enough distinct rows. The bootstrap interval uses the rest.",
            lost=lost,
            total=RESAMPLES,
            name=label_of(fit, coefficient),
        )
        yield Finding(text, "caution")
    yield Note(
        tr(
            "A firm conclusion keeps every interval on one side of zero. Dropping a term changes what is held fixed, "
            "so a shift there shows overlap, not a mistake. No check can reveal a missing variable, or show a cause."
        )
    )
    yield Note(sentences(*_method(fit, found, coefficient)))


def _method(fit: Fit, found: Refits, coefficient: str) -> Iterator[str]:
    yield tr("The most influential by Cook's distance: {rows}.", rows=named(fit, found.influential))
    terms = len(droppable(fit, coefficient))
    if terms < len(fit.terms) - 1:
        yield tr("A term stays if an interaction or a power needs it, or it holds this coefficient's variables.")
    if terms > MOST_DROPPED:
        yield tr(
            "Of {terms} other terms, the {most} that move the estimate most are dropped.",
            terms=terms,
            most=MOST_DROPPED,
        )
    if found.resampled:
        if fit.inference.cov_type in ("cluster", "HAC") and not outcome(fit):
            yield tr("The Huber and median intervals treat the rows as independent.")
        yield resampled.limits(fit)


def _chart(fit: Fit, table: pd.DataFrame, side: pd.Series, coefficient: str, title: str) -> Figure:
    kinds = [tr("Agrees"), tr("Differs")]
    agrees = side.isna() | (side == side.iloc[0])
    frame = table.assign(term=table.index, agrees=agrees, group=np.where(agrees, *kinds))
    colour, shape = charts.by_kind(kinds, charts.FLAGGED, shapes=True)
    if agrees.all():  # a legend would promise marks that are not there
        colour, shape = Channel("color", {"value": charts.FIT}), Channel("shape", {"value": "circle"})
    size = {"value": 90, "condition": {"test": "!datum.agrees", "value": 260}}  # a diamond looks small
    scale = {"zero": True, "nice": False, "padding": 12}
    base = Layer("checks").encode(charts.down(table.index), colour, tooltip=interval_tips(fit, tr("Check")))
    chart = [
        Layer("own").mark("rule", color=charts.INK, opacity=0.7).encode(x={"datum": 0}),
        Layer("own").mark("rule", color=charts.RESIDUAL, strokeDash=[4, 3]).encode(charts.x(title, "estimate")),
        base.mark("rule", strokeWidth=3).encode(charts.x(title, "lower", scale=scale), x2="upper"),
        base.mark("point", filled=True, opacity=1).encode(charts.x(title, "estimate"), shape, size=size),
    ]
    description = tr(
        "{name} under each check, with {level} intervals", name=label_of(fit, coefficient), level=wording.level(fit)
    )
    return charts.figure(
        chart, description, 90 + 30 * len(frame), subject=["robustness", coefficient], checks=frame, own=frame.iloc[:1]
    )
