"""The Stability tab."""

from collections.abc import Callable, Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from ....display import charts, wording
from ....display.blocks import Block, Columns, Figure, Finding, Heading, Note, Table, Unavailable
from ....model.fit import Fit
from ....text import listing, numbers
from ...fit.views import resampled
from ..stability import FOLDS, Stability, Tally, stability
from .stepwise import Search

_MOST_PLOTTED = 40


def report(fit: Fit, search: Search, progress: Callable[[float], None] | None = None) -> Iterator[Block]:
    result = stability(fit, **asdict(search), progress=progress)
    yield _verdict(fit, result, search)
    yield Columns([list(_chosen(fit, result)), list(_shuffles(fit, result, search))])
    yield from _errors(result, search)
    if search.criterion == "t" and fit.inference.robust:
        yield Note(
            "The searches here judge t by classical standard errors, so they may differ from the one under Path."
        )


def _verdict(fit: Fit, result: Stability, search: Search) -> Finding:
    errors, base = result.errors, _base(fit, search)
    typical = numbers.fixed(np.median(result.shuffled), ".3f")
    found = (
        f"R² is {numbers.fixed(result.rsquared, '.3f')}, and the same search typically finds "
        f"{typical} in a shuffled response ({numbers.p_phrase(result.p_value)})"
    )
    beyond = " beyond the terms that must stay" * bool(search.keep)
    if result.p_value >= wording.alpha(fit) and result.p_value > 1 / len(result.shuffled):
        text = f"The chosen model is no better than chance{beyond}, as far as these data can tell: {found}."
        return Finding(text, "bad", lead=True)
    text = f"The chosen model is better than chance{beyond}: {found}."
    if errors["search"] >= errors["smallest"]:
        return Finding(f"{text} Yet it predicts new rows no better than {base}.", "caution", lead=True)
    return Finding(text, "good", lead=True)


def _base(fit: Fit, search: Search) -> str:
    return "those terms do" if search.keep else "the mean does" if fit.design.formula.intercept else "zero does"


def _chosen(fit: Fit, result: Stability) -> Iterator[Block]:
    tally, terms = result.resamples, result.terms
    yield Heading("How often each term is chosen")
    if tally.skipped < tally.total:
        typical, chosen = terms["share"].sum(), terms["chosen"].sum()
        if typical > 1.5 * chosen + 2:
            yield Finding(
                f"A resample repeats rows, and here keeps {typical:.0f} terms on average against {chosen} in the data. "
                "Compare these shares with each other, not with 100%.",
                "caution",
            )
        yield _bars(terms.sort_values("share", ascending=False, kind="stable").iloc[:_MOST_PLOTTED])
        doubtful = terms.index[terms["chosen"] & (terms["share"] < 0.5)]
        yield Note(
            f"Of {tally.total - tally.skipped:,} resamples of {resampled.drawn(fit)}, "
            f"{numbers.percent(result.same_model)} choose exactly this model. A firm term is chosen in nearly all."
            + f" Most leave out {listing(doubtful)}." * bool(len(doubtful))
            + f" The {_MOST_PLOTTED} terms chosen most are drawn." * (len(terms) > _MOST_PLOTTED)
            + resampled.limits(fit)
        )
    yield from _trouble(tally, "resamples")


def _shuffles(fit: Fit, result: Stability, search: Search) -> Iterator[Block]:
    yield Heading("What the search finds in noise")
    yield resampled.histogram(result.shuffled, [(result.rsquared, "Your data")], "R² of the chosen model", "Shuffles")
    what = "what the terms that must stay leave unexplained" if search.keep else "the response"
    yield Note(
        f"The search was run on {len(result.shuffled):,} shuffles of {what}. A real finding stands clear to the right."
        + " Shuffling treats the rows as independent, so here it may make chance look smaller than it is."
        * (fit.inference.cov_type in ("cluster", "HAC"))
    )


def _errors(result: Stability, search: Search) -> Iterator[Block]:
    if result.folds.skipped < result.folds.total:
        names = {
            "search": "The search, repeated inside each fold",
            "chosen": "The chosen terms, held fixed",
            "largest": "Every term",
            "smallest": "Only the terms that must stay" if search.keep else "No term",
        }
        total = result.folds.total
        repeats = f", split {total // FOLDS} times" if total > FOLDS else ""
        frame = result.errors.rename(names).to_frame("Root mean squared error")
        yield Table(frame, "Predicting rows that were held out", marked=(0,))
        yield Note(
            f"Cross-validated in {min(FOLDS, total)} folds{repeats}. The first row is the error to expect on new data. "
            "The second tends to flatter, because the rows held out helped to choose the terms."
        )
    yield from _trouble(result.folds, "folds")


def _trouble(tally: Tally, noun: str) -> Iterator[Block]:
    why = "too few distinct rows were left to tell all the terms apart and still have an error"
    if tally.skipped == tally.total:
        yield Unavailable(f"None of the {tally.total:,} {noun} could be searched: {why}. Use fewer candidates.")
    elif tally.skipped:
        yield Finding(f"{tally.skipped:,} of {tally.total:,} {noun} could not be searched: {why}.", "caution")
    if tally.incomplete:
        yield Finding(
            f"{tally.incomplete:,} of {tally.total:,} {noun} missed a rare level, and were searched without it.",
            "caution",
        )


def _bars(terms: pd.DataFrame) -> Figure:
    kinds = ["In the chosen model", "Left out"]
    frame = pd.DataFrame({"term": terms.index, "x": terms["share"], "group": np.where(terms["chosen"], *kinds)})
    chart = charts.layer("terms").mark_bar()
    chart = chart.encode(
        charts.x("Share of resamples", scale={"domain": [0, 1]}, axis={"format": "%"}),
        charts.down(terms.index),
        *charts.by_kind(kinds, charts.RESIDUAL),
        tooltip=[charts.tip("term", "Term", None), charts.tip("x", "Chosen in", ".1%")],
    )
    return charts.figure(chart, "How often each term is chosen", max(260, 100 + 16 * len(frame)), terms=frame)
