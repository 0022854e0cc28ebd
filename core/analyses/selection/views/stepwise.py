"""The Stepwise AIC screen."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from ....display import charts, glossary, wording
from ....display.abridging import abridged
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table, Text
from ....display.layers import Layer
from ....display.names import labels_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....text import listing, numbers, sentences, tr, trn
from ...nested.nested import nested_tests
from ..rules import Search
from ..stepwise import Selection, step

_MOST_LABELLED = 14


def select(fit: Fit, search: Search) -> Selection:
    if not fit.terms:
        raise HatmatrixError(tr("There are no terms to choose among. Add the candidates as predictors."))
    return step(fit, **asdict(search))


def outcome(fit: Fit, selection: Selection) -> Iterator[Block]:
    terms, steps = labels_of(fit, selection.fit.terms), selection.steps
    if len(terms) == len(fit.terms):
        kept = tr("The search keeps every term.")
    elif len(terms) == 1:
        kept = tr("The search keeps {term} alone.", term=terms[0])
    else:
        kept = tr("The search keeps {terms}.", terms=listing(terms, 8)) if terms else tr("The search keeps no term.")
    if len(steps) > 1:
        first, last = (numbers.fixed(steps["score"].iloc[k], ",.1f") for k in (0, -1))
        course = trn(
            "{score} goes from {first} to {last} in {n} step.",
            "{score} goes from {first} to {last} in {n} steps.",
            len(steps) - 1,
            score=_score_name(selection),
            first=first,
            last=last,
        )
    else:
        course = tr("No move is worth making.")
    yield Finding(sentences(kept, course), lead=True)
    yield from scale(fit, selection)


def scale(fit: Fit, selection: Selection) -> Iterator[Block]:
    """Goes beside the score, which is not the one on Model fit."""
    formula = "n log(RSS / n) + " + ("log(n) p" if selection.criterion == "bic" else "2p")  # not translated
    text = tr(
        "Here {score} is {formula}, as in R's step. It differs from the one on Model fit by a constant.",
        score=_score_name(selection),
        formula=formula,
    )
    yield Note(sentences(text, tr("The criteria take no account of robust errors.") if fit.inference.robust else None))


def path(fit: Fit, selection: Selection, stage: int) -> Iterator[Block]:
    """The whole path, beside the candidates at one stage of it."""
    here = selection.stages[stage]
    table = selection.candidates(stage)
    by_t = selection.criterion == "t"
    if by_t:
        table = table.sort_values("t", ascending=False, ignore_index=True)
    taken = (table["term"] == [*fit.terms, ""][here.taken.term]).to_numpy()
    table.loc[table["action"] == "none", ["df", "sum_sq"]] = np.nan
    headings = glossary.terms("df", "sum_sq", "rss") | {"score": glossary.term(score_id(selection.criterion))}
    if by_t:
        headings["t"] = "|t|"
    candidates = Table(
        table[list(headings)].set_axis(_moves(fit, table)),
        tr("Candidates after step {step}", step=stage) if stage else tr("Candidates at the start"),
        {"score": ",.1f", "t": ",.2f"},
        tuple(np.flatnonzero(taken).tolist()),
        headings=headings,
    )
    model = Note(tr("Model so far: {formula}", formula=wording.formula(selection.scope.model(here.terms))))
    yield Columns([[_chart(fit, selection, stage)], [candidates, model]])


def caveats(fit: Fit, selection: Selection) -> Iterator[Block]:
    chosen = selection.fit
    if 0 < chosen.rank < fit.rank:
        test = nested_tests([chosen, fit])[1][0]
        if not np.isnan(test.fvalue):
            yield Text(
                tr(
                    "All that was left out, tested together: {test}. That p-value is too large, if "
                    "anything, since the search left out the weakest terms.",
                    test=wording.f_phrase(test),
                )
            )
    yield Note(
        tr("After selection, p-values flatter and intervals are too narrow, because the same data chose the terms.")
    )
    if selection.criterion == "t":
        yield Note(tr("For a term of several columns, |t| is the root of its partial F."))
    if not set(fit.rows.gap_columns) <= {*chosen.design.formula.columns, fit.model.weights, fit.inference.cluster}:
        same = trn("Every step uses the same {n} row.", "Every step uses the same {n} rows.", fit.nobs)
        yield Note(
            sentences(
                same, tr("Used on its own, the chosen model gets back rows whose only gaps are in dropped columns.")
            )
        )


def score_id(criterion: str) -> str:
    """A search by t reports AIC."""
    return "bic" if criterion == "bic" else "aic"


def _score_name(selection: Selection) -> str:
    return glossary.term(score_id(selection.criterion)).name


def _moves(fit: Fit, table: pd.DataFrame) -> list[str]:
    heads = {"drop": "− ", "add": "+ ", "none": tr("No change"), "start": tr("Start")}  # the last two have no term
    return [heads[action] + term for action, term in zip(table["action"], labels_of(fit, table["term"]), strict=True)]


def _chart(fit: Fit, selection: Selection, stage: int) -> Figure:
    steps, name = selection.steps, _score_name(selection)
    frame = pd.DataFrame({"x": steps.index, "y": steps["score"], "move": _moves(fit, steps)})
    frame["label"] = frame["move"].map(abridged(frame["move"], 26))
    x = charts.x(
        tr("Step"), scale={"domain": [-0.3, len(frame) - 0.2], "nice": False}, axis={"format": "d", "tickMinStep": 1}
    )
    # Padding in pixels would change the ticks after Vega has made room for them.
    low, high, margin = frame["y"].min(), frame["y"].max(), 0.12 * np.ptp(frame["y"]) or 1.0
    y = charts.y(name, scale={"domain": [low - margin, high + margin], "zero": False, "nice": False})
    tips = [charts.tip("move", tr("Change"), None), charts.tip("y", name, ",.1f")]
    base = Layer("path").encode(x, y, tooltip=tips)
    chart = [
        base.mark("line", color=charts.DATA),
        base.mark("point", color=charts.DATA, filled=True, size=70, opacity=1),
        Layer("here").mark("point", color=charts.FIT, size=260, strokeWidth=3, opacity=1).encode(x, y),
    ]
    if len(frame) <= _MOST_LABELLED:
        slant = 330 if len(frame) > 5 else 0
        labels = base.mark("text", color=charts.INK, align="left", dx=10, dy=-12, fontSize=12, angle=slant)
        chart.append(labels.encode(text="label:N"))
    return charts.figure(
        chart,
        tr("{score} at each step", score=name),
        320,
        subject=["stepwise", score_id(selection.criterion)],
        path=frame,
        here=frame.iloc[[stage]],
    )
