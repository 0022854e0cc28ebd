"""The All subsets tab."""

from collections.abc import Callable, Iterator

import altair as alt
import numpy as np
import pandas as pd

from ....display import charts
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table
from ....model.fit import Fit
from ....text import listing, numbers
from ..stepwise import Selection
from ..subsets import MOST_LISTED, SECONDS, Subsets, subsets

_SIZE = "Coefficients besides the intercept"
_HEADINGS = {
    "rss": "RSS",
    "aic": "AIC",
    "bic": "BIC",
    "cp": "Cp",
    "rsquared_adj": "Adjusted R²",
    "loo_error": "Leave-one-out error",
}
# Scores closer than this are the same but for rounding.
_TIE = 1e-6


def search(fit: Fit, keep: tuple[str, ...] = (), progress: Callable[[float], None] | None = None) -> Subsets:
    return subsets(fit, keep, SECONDS, progress)


def best_formula(fit: Fit, found: Subsets, criterion: str) -> str:
    formula = fit.design.formula
    return str(formula.with_terms(map(formula.term, _best(found, criterion)["terms"])))


def outcome(fit: Fit, found: Subsets, selection: Selection) -> Iterator[Block]:
    """The best model by the criterion of a stepwise search, and whether that search found it."""
    score = _score(selection.criterion)
    best, name = _best(found, score), _HEADINGS[score]
    kept = listing(best["terms"], 8) or "no term"
    gap = selection.score - best[score]
    if abs(gap) <= _TIE:
        verdict = "Stepwise selection finds it too" if found.proven else "Stepwise selection does as well"
    elif gap > 0:
        verdict = f"Stepwise selection misses it by {numbers.short(gap, 2)}"
        verdict += ", too little to tell the two apart" * bool(gap < 2)
    else:
        verdict = f"Stepwise selection does better, by {numbers.short(-gap, 2)}"
    which = "The best of all subsets" if found.proven else "The best subset found"
    yield Finding(f"{which} keeps {kept} ({name} {numbers.fixed(best[score], ',.1f')}). {verdict}.", lead=True)
    if not found.proven:
        yield Finding(
            "The search ran out of time, so these are the best models found, not the proven best. "
            "For a proof, use fewer candidates or make some terms stay.",
            "caution",
        )
    yield Columns([[_scores(found, selection)], [_map(fit, found, int(best["size"]))]])


def models(fit: Fit, found: Subsets, criterion: str = "aic") -> Iterator[Block]:
    table = found.table
    frame = table[list(_HEADINGS)].rename(columns=_HEADINGS).set_axis(pd.Index(table["size"], name="Size"))
    frame.insert(0, "Terms", [_named(fit, terms) for terms in table["terms"]])
    title = (
        "Every subset" if len(fit.terms) <= MOST_LISTED else f"The best {'' if found.proven else 'found '}of each size"
    )
    formats = {"AIC": ",.1f", "BIC": ",.1f", "Cp": ",.1f", "Adjusted R²": ".4f"}
    yield Table(frame, title, formats, (int(_best(found, criterion).name),))
    yield Note(
        "Size counts coefficients besides the intercept. Factors stay whole, and an interaction keeps the terms in it. "
        "The same rows chose these models, so even the leave-one-out error flatters; see Stability."
        + " No criterion takes account of robust errors."
        * fit.inference.robust
    )
    if table["loo_error"].isna().any():
        yield Note(
            "A leave-one-out error is blank where the other rows cannot predict some row, as when it has a level to "
            "itself, and for a search too large to work them all out."
        )


def _score(criterion: str) -> str:
    return "bic" if criterion == "bic" else "aic"


def _best(found: Subsets, criterion: str) -> pd.Series:
    scores = found.table[_score(criterion)]
    return found.table[scores <= scores.min() + _TIE].iloc[0]


def _named(fit: Fit, terms: tuple[str, ...]) -> str:
    out = [label for label in fit.terms if label not in terms]
    if len(terms) > max(len(out), MOST_LISTED):
        return f"All but {', '.join(out)}" if out else "All"
    return ", ".join(terms) or "None"


def _scores(found: Subsets, selection: Selection) -> Figure:
    score, table = _score(selection.criterion), found.table
    name = _HEADINGS[score]
    frame = pd.DataFrame({"x": table["size"], "y": table[score], "terms": [listing(t, 12) for t in table["terms"]]})
    best, kinds = _best(found, score), ["Best", "Stepwise"]
    places = [(best["size"], best[score]), (selection.fit.df_model, selection.score)]
    marks = pd.DataFrame(places, columns=["x", "y"]).assign(group=kinds)
    x = charts.x(_SIZE, scale={"zero": False, "nice": False, "padding": 16}, axis={"format": "d", "tickMinStep": 1})
    y = charts.y(name, scale={"zero": False, "padding": 16})
    tips = [charts.tip("terms", "Terms", None), charts.tip("y", name, ",.1f")]
    chart = alt.layer(
        charts.layer("others").mark_point(color=charts.RESIDUAL, filled=True, size=35).encode(x, y, tooltip=tips),
        charts.layer("best")
        .mark_line(color=charts.DATA, point={"color": charts.DATA, "size": 55})
        .encode(x, y, tooltip=tips),
        charts.layer("marks")
        .mark_point(size=280, strokeWidth=2.5, opacity=1)
        .encode(x, y, *charts.by_kind(kinds, charts.FLAGGED, shapes=True)),
    )
    return charts.figure(
        chart, f"{name} by size", 310, others=frame[~table["best"]], best=frame[table["best"]], marks=marks
    )


def _map(fit: Fit, found: Subsets, best_size: int) -> Figure:
    table = found.table[found.table["best"]]
    cells = table[["size", "terms"]].explode("terms").dropna().set_axis(["x", "term"], axis="columns")
    counts = cells["term"].value_counts().reindex(fit.terms, fill_value=0)
    order = list(counts.index[np.argsort(-counts.to_numpy(), kind="stable")])
    chart = (
        charts.layer("cells")
        .mark_rect()
        .encode(
            alt.X("x:O", title=_SIZE, scale={"paddingInner": 0.08}, axis={"labelAngle": 0, "labelOverlap": True}),
            charts.down(order, paddingInner=0.12),
            color=alt.ColorValue(charts.DATA, condition={"test": f"datum.x == {best_size}", "value": charts.FIT}),
            tooltip=[charts.tip("term", "Term", None), charts.tip("x", "Size", "d")],
        )
    )
    return charts.figure(chart, "The terms in the best model of each size", max(310, 70 + 14 * len(order)), cells=cells)
