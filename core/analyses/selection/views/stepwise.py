"""The Stepwise AIC screen."""

from collections.abc import Iterator
from dataclasses import dataclass

import altair as alt
import numpy as np
import pandas as pd

from ....display import charts, wording
from ....display.abridging import abridged
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table, Text
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....text import listing, numbers
from ...nested.nested import nested_tests
from ..stepwise import Selection, step

DIRECTIONS = {"backward": "Backward", "forward": "Forward", "both": "Both"}
CRITERIA = {"aic": "AIC", "bic": "BIC", "t": "t"}
_SIGNS = {"drop": "− ", "add": "+ ", "none": "No change", "start": "Start"}
_MOST_LABELLED = 14


@dataclass(frozen=True)
class Search:
    direction: str = "backward"
    criterion: str = "aic"
    keep: tuple[str, ...] = ()
    enter: float = 2.0
    leave: float = 2.0


def select(fit: Fit, search: Search) -> Selection:
    if not fit.terms:
        raise HatmatrixError("There are no terms to choose among. Add the candidates as predictors.")
    return step(fit, search.direction, search.criterion, keep=search.keep, enter=search.enter, leave=search.leave)


def outcome(fit: Fit, selection: Selection) -> Iterator[Block]:
    chosen, steps, name = selection.fit, selection.steps, _score_name(selection)
    dropped = [label for term, label in fit.design.formula.labels.items() if term not in chosen.design.spans]
    kept = "every term" if not dropped else listing(chosen.terms, 8) if chosen.terms else "no term"
    alone = " alone" * (len(chosen.terms) == 1 and bool(dropped))
    first, last = (numbers.fixed(steps["score"].iloc[k], ",.1f") for k in (0, -1))
    course = f"{name} goes from {first} to {last} in {wording.count(len(steps) - 1, 'step')}"
    yield Finding(
        f"The search keeps {kept}{alone}: {course if len(steps) > 1 else 'no move is worth making'}.", lead=True
    )
    yield from scale(fit, selection)


def scale(fit: Fit, selection: Selection) -> Iterator[Block]:
    """Goes beside the score, which is not the one on Model fit."""
    penalty = "log(n) p" if selection.criterion == "bic" else "2p"
    yield Note(
        f"Here {_score_name(selection)} is n log(RSS / n) + {penalty}, as in R's step. It differs from the one on "
        "Model fit by a constant." + " It takes no account of robust errors." * fit.inference.robust
    )


def path(fit: Fit, selection: Selection, stage: int) -> Iterator[Block]:
    """The whole path, beside the candidates at one stage of it."""
    name, here = _score_name(selection), selection.stages[stage]
    table = selection.candidates(stage)
    by_t = selection.criterion == "t"
    if by_t:
        table = table.sort_values("t", ascending=False, ignore_index=True)
    taken = (table["term"] == [*fit.terms, ""][here.taken.term]).to_numpy()
    table.loc[table["action"] == "none", ["df", "sum_sq"]] = np.nan
    headings = {"df": "df", "sum_sq": "Sum of squares", "rss": "RSS", "score": name} | ({"t": "|t|"} if by_t else {})
    frame = table[list(headings)].rename(columns=headings).set_axis(_moves(table))
    title = f"Candidates {'at the start' if not stage else 'after step ' + str(stage)}"
    candidates = Table(frame, title, {name: ",.1f", "|t|": ",.2f"}, tuple(np.flatnonzero(taken).tolist()))
    model = Note(f"Model so far: {wording.formula(selection.scope.model(here.terms))}")
    yield Columns([[_chart(selection, stage)], [candidates, model]])


def caveats(fit: Fit, selection: Selection) -> Iterator[Block]:
    chosen = selection.fit
    if 0 < chosen.rank < fit.rank:
        test = nested_tests([chosen, fit])[1][0]
        if not np.isnan(test.fvalue):
            yield Text(
                f"All that was left out, tested together: {wording.f_phrase(test)}. That p-value is too large, if "
                "anything, since the search left out the weakest terms."
            )
    yield Note("After selection, p-values flatter and intervals are too narrow, because the same data chose the terms.")
    if selection.criterion == "t":
        yield Note("For a term of several columns, |t| is the root of its partial F.")
    if not set(fit.rows.gap_columns) <= {*chosen.design.formula.columns, fit.model.weights, fit.inference.cluster}:
        yield Note(
            f"Every step uses the same {fit.nobs:,} rows. Used on its own, the chosen model also gets back any rows "
            "whose only gaps are in columns that it dropped."
        )


def _score_name(selection: Selection) -> str:
    return "BIC" if selection.criterion == "bic" else "AIC"


def _moves(table: pd.DataFrame) -> list[str]:
    return [_SIGNS[action] + term for action, term in zip(table["action"], table["term"], strict=True)]


def _chart(selection: Selection, stage: int) -> Figure:
    steps, name = selection.steps, _score_name(selection)
    frame = pd.DataFrame({"x": steps.index, "y": steps["score"], "move": _moves(steps)})
    frame["label"] = frame["move"].map(abridged(frame["move"], 26))
    x = charts.x(
        "Step", scale={"domain": [-0.3, len(frame) - 0.2], "nice": False}, axis={"format": "d", "tickMinStep": 1}
    )
    # Padding in pixels would change the ticks after Vega has made room for them.
    low, high, margin = frame["y"].min(), frame["y"].max(), 0.12 * np.ptp(frame["y"]) or 1.0
    y = charts.y(name, scale={"domain": [low - margin, high + margin], "zero": False, "nice": False})
    tips = [charts.tip("move", "Move", None), charts.tip("y", name, ",.1f")]
    base = charts.layer("path").encode(x, y, tooltip=tips)
    chart = alt.layer(
        base.mark_line(color=charts.DATA),
        base.mark_point(color=charts.DATA, filled=True, size=70, opacity=1),
        charts.layer("here").mark_point(color=charts.FIT, size=260, strokeWidth=3, opacity=1).encode(x, y),
    )
    if len(frame) <= _MOST_LABELLED:
        slant = 330 if len(frame) > 5 else 0
        chart += base.mark_text(color=charts.INK, align="left", dx=10, dy=-12, fontSize=12, angle=slant).encode(
            text="label:N"
        )
    return charts.figure(chart, f"{name} at each step", 320, path=frame, here=frame.iloc[[stage]])
