"""The Stability tab."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from ....display import charts, glossary, wording
from ....display.blocks import Block, Columns, Figure, Finding, Heading, Note, Table, Unavailable
from ....display.layers import Layer
from ....display.names import label_of, labels_of
from ....model.fit import Fit
from ....model.resampling.folds import FOLDS
from ....progress import Progress
from ....text import numbers, sentences, tr, trn
from ...fit.views import resampled
from ..rules import Search
from ..stability import Stability, Tally, stability

_MOST_PLOTTED = 40


def report(fit: Fit, search: Search, progress: Progress | None = None) -> Iterator[Block]:
    result = stability(fit, **asdict(search), progress=progress)
    yield _verdict(fit, result, search)
    yield Columns([list(_chosen(fit, result)), list(_shuffles(fit, result, search))])
    yield from _errors(result, search)
    if search.criterion == "t" and fit.inference.robust:
        yield Note(tr("The searches here judge t by classical standard errors, so they may differ from Path."))


def _verdict(fit: Fit, result: Stability, search: Search) -> Finding:
    found = tr(
        "R² is {rsquared}, and the same search typically finds {typical} in a shuffled response ({p}).",
        rsquared=numbers.fixed(result.rsquared, ".3f"),
        typical=numbers.fixed(np.median(result.shuffled), ".3f"),
        p=numbers.p_phrase(result.p_value),
    )
    beyond = tr("Only what it adds to the terms that must stay is judged.") if search.keep else None
    if result.p_value >= wording.alpha(fit) and result.p_value > 1 / len(result.shuffled):
        chance = tr("The chosen model is no better than chance, as far as these data can tell.")
        return Finding(sentences(chance, beyond, found), "bad", lead=True)
    text = sentences(tr("The chosen model is better than chance."), beyond, found)
    if not result.errors["search"] >= result.errors["smallest"]:  # also when no fold could be searched
        return Finding(text, "good", lead=True)
    if search.keep:
        yet = tr("Yet it predicts new rows no better than the terms that must stay.")
    elif fit.design.formula.intercept:
        yet = tr("Yet it predicts new rows no better than the mean does.")
    else:
        yet = tr("Yet it predicts new rows no better than zero does.")
    return Finding(sentences(text, yet), "caution", lead=True)


def _chosen(fit: Fit, result: Stability) -> Iterator[Block]:
    tally, terms = result.resamples, result.terms
    yield Heading(tr("How often each term is chosen"))
    if tally.skipped < tally.total:
        typical, chosen = terms["share"].sum(), terms["chosen"].sum()
        if typical > 1.5 * chosen + 2:
            more = trn(
                "A resample repeats rows, and here keeps {n} term on average against {chosen} in the data.",
                "A resample repeats rows, and here keeps {n} terms on average against {chosen} in the data.",
                round(typical),
                chosen=chosen,
            )
            yield Finding(sentences(more, tr("Compare these shares with each other, not with 100%.")), "caution")
        yield _bars(
            terms.set_axis(labels_of(fit, terms.index))
            .sort_values("share", ascending=False, kind="stable")
            .iloc[:_MOST_PLOTTED]
        )
        doubtful, cluster = list(terms.index[terms["chosen"] & (terms["share"] < 0.5)]), fit.inference.cluster
        same = tr(
            "Of {total} resamples, {share} choose exactly this model. A firm term is chosen in nearly all.",
            total=tally.total - tally.skipped,
            share=numbers.percent(result.same_model),
        )
        yield Note(
            sentences(
                same,
                tr("Most leave out {terms}.", terms=labels_of(fit, doubtful)) if doubtful else None,
                tr("The {most} terms chosen most are drawn.", most=_MOST_PLOTTED)
                if len(terms) > _MOST_PLOTTED
                else None,
                None
                if cluster is None
                else tr("Resamples keep the clusters of {name} whole.", name=label_of(fit, cluster)),
                resampled.limits(fit),
            )
        )
    yield from _trouble(
        tally,
        tr("{count} of {total} resamples could not be searched.", count=tally.skipped, total=tally.total),
        tr(
            "{count} of {total} resamples missed a rare level, and were searched without it.",
            count=tally.incomplete,
            total=tally.total,
        ),
    )


def _shuffles(fit: Fit, result: Stability, search: Search) -> Iterator[Block]:
    yield Heading(tr("What the search finds in noise"))
    marks = [(result.rsquared, tr("Your data"))]
    yield resampled.histogram(result.shuffled, marks, tr("R² of the chosen model"), tr("Shuffles"), "shuffled")
    count = len(result.shuffled)
    if search.keep:
        run = tr(
            "The search was run on {count} shuffles of what the terms that must stay leave unexplained.", count=count
        )
    else:
        run = tr("The search was run on {count} shuffles of the response.", count=count)
    dependent = None
    if fit.inference.cov_type in ("cluster", "HAC"):
        dependent = tr("Shuffling treats the rows as independent, so here it may make chance look smaller than it is.")
    yield Note(sentences(run, tr("A real finding stands clear to the right."), dependent))


def _errors(result: Stability, search: Search) -> Iterator[Block]:
    total = result.folds.total
    if result.folds.skipped < total:
        names = {
            "search": tr("The search, repeated inside each fold"),
            "chosen": tr("The chosen terms, held fixed"),
            "largest": tr("Every term"),
            "smallest": tr("Only the terms that must stay") if search.keep else tr("No term"),
        }
        frame = result.errors.rename(names).to_frame("rmse")
        yield Table(frame, tr("Predicting rows that were held out"), marked=(0,), headings=glossary.terms("rmse"))
        splits = total // FOLDS
        yield Note(
            sentences(
                trn("Cross-validation used {n} fold.", "Cross-validation used {n} folds.", min(FOLDS, total)),
                trn("The split was made {n} time.", "The split was made {n} times.", splits) if splits > 1 else None,
                tr(
                    "The first row is the error to expect on new data. "
                    "The second tends to flatter, because the rows held out helped to choose the terms."
                ),
            )
        )
    yield from _trouble(
        result.folds,
        tr("{count} of {total} folds could not be searched.", count=result.folds.skipped, total=total),
        tr(
            "{count} of {total} folds missed a rare level, and were searched without it.",
            count=result.folds.incomplete,
            total=total,
        ),
    )


def _trouble(tally: Tally, skipped: str, incomplete: str) -> Iterator[Block]:
    if tally.skipped:
        why = tr("Too few distinct rows were left to tell all the terms apart and still have an error.")
        text = sentences(skipped, why)
        yield (
            Finding(text, "caution")
            if tally.skipped < tally.total
            else Unavailable(sentences(text, tr("Use fewer candidates.")))
        )
    if tally.incomplete:
        yield Finding(incomplete, "caution")


def _bars(terms: pd.DataFrame) -> Figure:
    kinds = [tr("In the chosen model"), tr("Left out")]
    frame = pd.DataFrame({"term": terms.index, "x": terms["share"], "group": np.where(terms["chosen"], *kinds)})
    chart = Layer("terms").mark("bar")
    chart = chart.encode(
        charts.x(tr("Share of resamples"), scale={"domain": [0, 1]}, axis={"format": "%"}),
        charts.down(terms.index),
        *charts.by_kind(kinds, charts.RESIDUAL),
        tooltip=[charts.tip("term", tr("Term"), None), charts.tip("x", tr("Chosen in"), ".1%")],
    )
    return charts.figure(
        chart, tr("How often each term is chosen"), max(260, 100 + 16 * len(frame)), subject=["stability"], terms=frame
    )
