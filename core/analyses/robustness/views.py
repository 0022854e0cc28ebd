"""The Robustness screen: does my conclusion survive?"""

from collections.abc import Iterator, Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...display import charts, wording
from ...display.blocks import Block, Columns, Figure, Finding, Note, Table
from ...display.rows import named
from ...formula.functions import is_call
from ...model.design import Column
from ...model.fit import Fit
from ...text import listing, numbers
from ..effects.effects import describe_value
from ..fit.bootstrap import RESAMPLES
from ..fit.views import resampled
from ..fit.views.model_fit import interval_tips
from .robustness import MOST_DROPPED, ROWS_A_COEFFICIENT, Refits, checks, droppable
from .slopes import is_curved

_NAMES = {
    "classical": "Classical errors",
    "cluster": "Clustered errors",
    "HAC": "Newey-West errors",
    "bootstrap": "Bootstrap (BCa)",
    "Huber": "Huber regression",
    "median": "Median regression",
}
_SIDES = {1: "positive", -1: "negative"}


def survival(fit: Fit, found: Refits, coefficient: str) -> Iterator[Block]:
    table = checks(fit, found, coefficient)
    where, lost = table.attrs["where"], table.attrs["lost"]
    table.attrs = {}
    table.index = pd.Index([_name(fit, kind, check, found) for check, kind in table["kind"].items()])
    # 1 or -1 for an interval on one side of zero, 0 for one that holds zero, NaN for none.
    side = np.trunc((np.sign(table["lower"]) + np.sign(table["upper"])) / 2)
    subject = _subject(fit, coefficient, where)
    yield _verdict(table, side, coefficient, subject)
    headings = wording.interval(fit)
    frame = table[list(headings)].rename(columns=headings)
    # The same decimals throughout, set by the intervals' width rather than by an end that is near zero.
    formats = dict.fromkeys(frame, numbers.precise_to((table["upper"] - table["lower"]).median()))
    chart = _chart(fit, table, side, subject, "At typical values" if where else "Coefficient")
    yield Columns([[chart], [Table(frame, formats=formats, marked=(0,))]], (6, 5))
    if where:
        yield Note(
            f"It varies with {listing(where, len(where))}, so it is checked at typical values: a number's mean, or a "
            "factor's commonest level. It may differ from the coefficient, and have another sign elsewhere."
        )
    elif any(is_curved(fit, each) for each, _ in _column(fit, coefficient)):
        yield Note("This coefficient is one piece of a curve, so its sign is not that of the slope.")
    yield from _notes(fit, found, side, coefficient, lost)


def _column(fit: Fit, coefficient: str) -> Column:
    return fit.design.columns[fit.design.names.index(coefficient)]


def _subject(fit: Fit, coefficient: str, where: Mapping[str, Any]) -> str:
    """What is checked, to open a sentence."""
    if not where:
        return f"The coefficient of {coefficient}"
    at = listing((f"{n} = {numbers.datum(describe_value(fit, n, v), 3)}" for n, v in where.items()), len(where))
    (variable, _), *others = _column(fit, coefficient)
    if others:
        return f"At {at}, the interaction {coefficient}"
    if variable in fit.design.variables.factors:
        return f"At {at}, the difference for {coefficient}"
    return f"At {at}, the slope of {variable.columns[0] if is_call(variable, 'poly') else coefficient}"


def _name(fit: Fit, kind: str, check: str, found: Refits) -> str:
    if kind == "rows":
        rows = found.influential
        return f"Without {named(fit, rows)}" if len(rows) <= 2 else f"Without {len(rows):,} influential rows"
    return f"Dropping {check}" if kind == "term" else _NAMES.get(check, f"{check} errors")


def _verdict(table: pd.DataFrame, side: pd.Series, coefficient: str, subject: str) -> Finding:
    own, others = side.iloc[0], side.iloc[1:].dropna()
    if np.isnan(own) or not len(others):
        return Finding(f"There are too few intervals for {coefficient} to compare.", "caution", lead=True)
    differ, total = others[others != own], wording.count(len(others), "check")
    low, high = (numbers.short(end) for end in table["estimate"].agg(["min", "max"]))
    spread = f"Its estimates run from {low} to {high}."
    claim = f"{subject} is {_SIDES.get(own, 'not clearly different from zero')}"
    if not len(differ):
        every = {1: "the one check", 2: "both checks"}.get(len(others), f"all {total}")
        return Finding(f"{claim}, and stays so in {every}. {spread}", "good" if own else "info", lead=True)
    changes = [
        f"{f'it is clearly {_SIDES[value]}' if value else 'its interval holds zero'} under "
        + _quoted(differ.index[differ == value], 3)
        for value in (-1, 1, 0)
        if (differ == value).any()
    ]
    text = f"{claim}, but that changes in {len(differ)} of {total}: {'; '.join(changes)}."
    return Finding(text, "bad" if own and (differ == -own).any() else "caution", lead=True)


def _quoted(names: pd.Index, most: int) -> str:
    return listing((f"“{name}”" for name in names), most)


def _notes(fit: Fit, found: Refits, side: pd.Series, coefficient: str, lost: int) -> Iterator[Block]:
    if lost:
        yield Finding(
            f"{lost:,} of {RESAMPLES:,} resamples could not estimate {coefficient}, for want of a rare level or of "
            "enough distinct rows. The bootstrap interval uses the rest.",
            "caution",
        )
    yield Note(
        "A firm conclusion keeps every interval on one side of zero. Dropping a term changes what is held fixed, so a "
        "shift there shows overlap, not a mistake. No check can reveal a missing variable, or show a cause."
    )
    droppables = len(droppable(fit, coefficient))
    sentences = [f"The most influential by Cook's distance: {named(fit, found.influential)}."]
    if droppables < len(fit.terms) - 1:
        sentences.append(
            "A term stays if an interaction or a power needs it, or it holds this coefficient's variables."
        )
    if droppables > MOST_DROPPED:
        sentences.append(f"Of {droppables:,} other terms, the {MOST_DROPPED} that move the estimate most are dropped.")
    if found.resampled:
        if fit.inference.cov_type in ("cluster", "HAC"):
            sentences.append("The Huber and median intervals treat the rows as independent.")
        sentences.append(resampled.limits(fit).strip())
    yield Note(" ".join(sentences).strip())
    if side.isna().any():
        yield Note(
            f"Not counted, for want of an interval: {_quoted(side.index[side.isna()], 5)}. Too few rows carry this "
            "coefficient."
            + f" Median regression needs {ROWS_A_COEFFICIENT} rows for each."
            * (_NAMES["median"] in side.index[side.isna()])
        )


def _chart(fit: Fit, table: pd.DataFrame, side: pd.Series, subject: str, title: str) -> Figure:
    kinds = ["Agrees", "Differs"]
    frame = table.assign(term=table.index, group=np.where(side.isna() | (side == side.iloc[0]), *kinds))
    colour, shape = charts.by_kind(kinds, charts.FLAGGED, shapes=True)
    if (frame["group"] == kinds[0]).all():  # a legend would promise marks that are not there
        colour, shape = alt.ColorValue(charts.FIT), alt.ShapeValue("circle")
    size = alt.SizeValue(90, condition={"test": f"datum.group == '{kinds[1]}'", "value": 260})  # a diamond looks small
    scale = {"zero": True, "nice": False, "padding": 12}
    base = charts.layer("checks").encode(charts.down(table.index), colour, tooltip=interval_tips(fit, "Check"))
    chart = alt.layer(
        charts.layer("own").mark_rule(color=charts.INK, opacity=0.7).encode(x=alt.XDatum(0)),
        charts.layer("own").mark_rule(color=charts.RESIDUAL, strokeDash=[4, 3]).encode(charts.x(title, "estimate")),
        base.mark_rule(strokeWidth=3).encode(charts.x(title, "lower", scale=scale), x2="upper"),
        base.mark_point(filled=True, opacity=1).encode(charts.x(title, "estimate"), shape, size=size),
    )
    description = f"{subject} under each check, with {wording.level(fit)} intervals"
    return charts.figure(chart, description, 90 + 30 * len(frame), checks=frame, own=frame.iloc[:1])
