"""The All subsets tab."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....display import charts, glossary, names
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table
from ....display.layers import Layer, channel
from ....display.names import labels_of
from ....model.fit import Fit
from ....progress import Progress
from ....text import later, listing, numbers, sentences, tr
from ..stepwise import Selection
from ..subsets import MOST_LISTED, SECONDS, Subsets, subsets
from .stepwise import score_id

_SIZE = later("Coefficients besides the intercept")
# Scores closer than this are the same but for rounding.
_TIE = 1e-6


def search(fit: Fit, keep: tuple[str, ...] = (), progress: Progress | None = None) -> Subsets:
    return subsets(fit, keep, SECONDS, progress)


def best_formula(fit: Fit, found: Subsets, criterion: str) -> str:
    formula = fit.design.formula
    return str(formula.with_terms(map(formula.term, _best(found, criterion)["terms"])))


def outcome(fit: Fit, found: Subsets, selection: Selection) -> Iterator[Block]:
    """The best model by the criterion of a stepwise search, and whether that search found it."""
    score = score_id(selection.criterion)
    best = _best(found, score)
    places = {
        "score": glossary.term(score),
        "value": numbers.fixed(best[score], ",.1f"),
        "terms": listing(labels_of(fit, best["terms"]), 8),
    }
    if not best["terms"]:
        kept = tr("The best subset found keeps no term ({score} {value}).", **places)
    elif found.proven:
        kept = tr("The best of all subsets keeps {terms} ({score} {value}).", **places)
    else:
        kept = tr("The best subset found keeps {terms} ({score} {value}).", **places)
    yield Finding(sentences(kept, _against_stepwise(selection.score - best[score], found.proven)), lead=True)
    if not found.proven:
        yield Finding(
            tr(
                "The search ran out of time, so these are the best models found, not the proven best. "
                "For a proof, use fewer candidates or make some terms stay."
            ),
            "caution",
        )
    yield Columns([[_scores(fit, found, selection)], [_map(fit, found, int(best["size"]))]])


def _against_stepwise(gap: float, proven: bool) -> str:
    if abs(gap) <= _TIE:
        return tr("Stepwise selection finds it too.") if proven else tr("Stepwise selection does as well.")
    by = numbers.short(abs(gap), 2)
    if gap < 0:
        return tr("Stepwise selection does better, by {gap}.", gap=by)
    slight = tr("That is too little to tell the two apart.") if gap < 2 else None
    return sentences(tr("Stepwise selection misses it by {gap}.", gap=by), slight)


def models(fit: Fit, found: Subsets, criterion: str = "aic") -> Iterator[Block]:
    table = found.table
    headings = {
        "terms": tr("Terms"),
        **glossary.terms("rss", "aic", "bic", "cp", "rsquared_adj"),
        "loo_error": glossary.term("loo_rmse"),
    }
    shown = names.terms(fit)
    frame = table.assign(terms=[_named(shown, terms) for terms in table["terms"]])
    frame = frame[list(headings)].set_axis(pd.Index(table["size"], name=tr("Size")))
    if len(fit.terms) <= MOST_LISTED:
        title = tr("Every subset")
    else:
        title = tr("The best of each size") if found.proven else tr("The best found of each size")
    formats = {"aic": ",.1f", "bic": ",.1f", "cp": ",.1f", "rsquared_adj": ".4f"}
    yield Table(frame, title, formats, (int(_best(found, criterion).name),), headings=headings)
    text = tr(
        "Size counts coefficients besides the intercept. Factors stay whole, and an interaction keeps the terms in it. "
        "The same rows chose these models, so even the leave-one-out error flatters; see Stability."
    )
    yield Note(sentences(text, tr("The criteria take no account of robust errors.") if fit.inference.robust else None))
    if table["loo_error"].isna().any():
        yield Note(
            tr(
                "A leave-one-out error is blank if the search is very large, or if the other rows cannot predict "
                "some row, as when it has a level to itself."
            )
        )


def _best(found: Subsets, criterion: str) -> pd.Series:
    scores = found.table[score_id(criterion)]
    return found.table[scores <= scores.min() + _TIE].iloc[0]


def _named(shown: dict[str, str], terms: tuple[str, ...]) -> str:
    out = [label for term, label in shown.items() if term not in terms]
    if len(terms) > max(len(out), MOST_LISTED):
        return tr("All but {terms}", terms=", ".join(out)) if out else tr("Every term")
    return ", ".join(shown[term] for term in terms) or tr("No term")


def _scores(fit: Fit, found: Subsets, selection: Selection) -> Figure:
    score, table = score_id(selection.criterion), found.table
    name = glossary.term(score).name
    shown = names.terms(fit)
    frame = pd.DataFrame(
        {"x": table["size"], "y": table[score], "terms": [listing(map(shown.get, t), 12) for t in table["terms"]]}
    )
    best, kinds = _best(found, score), [tr("Best"), tr("Stepwise")]
    places = [(best["size"], best[score]), (selection.fit.df_model, selection.score)]
    marks = pd.DataFrame(places, columns=["x", "y"]).assign(group=kinds)
    x = charts.x(
        str(_SIZE), scale={"zero": False, "nice": False, "padding": 16}, axis={"format": "d", "tickMinStep": 1}
    )
    y = charts.y(name, scale={"zero": False, "padding": 16})
    tips = [charts.tip("terms", tr("Terms"), None), charts.tip("y", name, ",.1f")]
    chart = [
        Layer("others").mark("point", color=charts.RESIDUAL, filled=True, size=35).encode(x, y, tooltip=tips),
        Layer("best")
        .mark("line", color=charts.DATA, point={"color": charts.DATA, "size": 55})
        .encode(x, y, tooltip=tips),
        Layer("marks")
        .mark("point", size=280, strokeWidth=2.5, opacity=1)
        .encode(x, y, *charts.by_kind(kinds, charts.FLAGGED, shapes=True)),
    ]
    return charts.figure(
        chart,
        tr("{score} by size", score=name),
        310,
        subject=["subset_scores", score],
        others=frame[~table["best"]],
        best=frame[table["best"]],
        marks=marks,
    )


def _map(fit: Fit, found: Subsets, best_size: int) -> Figure:
    table = found.table[found.table["best"]]
    cells = table[["size", "terms"]].explode("terms").dropna().set_axis(["x", "term"], axis="columns")
    shown = names.terms(fit)
    cells["term"] = cells["term"].map(shown)
    counts = cells["term"].value_counts().reindex(list(shown.values()), fill_value=0)
    order = list(counts.index[np.argsort(-counts.to_numpy(), kind="stable")])
    chart = (
        Layer("cells")
        .mark("rect")
        .encode(
            channel(
                "x", "x:O", title=str(_SIZE), scale={"paddingInner": 0.08}, axis={"labelAngle": 0, "labelOverlap": True}
            ),
            charts.down(order, paddingInner=0.12),
            color={"value": charts.DATA, "condition": {"test": f"datum.x == {best_size}", "value": charts.FIT}},
            tooltip=[charts.tip("term", tr("Term"), None), charts.tip("x", tr("Size"), "d")],
        )
    )
    return charts.figure(
        chart,
        tr("The terms in the best model of each size"),
        max(310, 70 + 14 * len(order)),
        subject=["subset_terms"],
        cells=cells,
    )
