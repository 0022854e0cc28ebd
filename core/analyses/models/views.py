"""Saved models side by side, as a journal would set them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...display import glossary
from ...display.blocks import Block, Finding, Note, Table
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.lm import fit_model
from ...model.spec import SavedModel
from ...text import listing, numbers, sentences, tr, trn
from .comparison import compare_models

_STARS = {0.001: "***", 0.01: "**", 0.05: "*"}


def side_by_side(fit: Fit, saved: tuple[SavedModel, ...]) -> Iterator[Block]:
    """The saved models on the table as it is now, and the current one if it is not among them."""
    names, fits, refused = [], [], []
    for each in saved:
        model = each.model.within(fit.rows.table.index)
        try:
            current = (model, each.inference) == (fit.model, fit.inference)
            fits.append(fit if current else fit_model(model, fit.rows.table, each.inference))
            names.append(each.name)
        except HatmatrixError as error:
            text = tr("{name} cannot be fitted to the data as it is now.", name=each.name)
            refused.append(Finding(sentences(text, str(error)), "caution"))
    if fit not in fits:
        # Translators: the name of the model that has not been saved.
        names.append(tr("Current"))
        fits.append(fit)
    scores = compare_models(*fits).assign(name=names)
    groups = [group for _, group in scores.groupby("group") if len(group) > 1]
    if len(fits) == 1 and saved:
        yield Finding(tr("Change the model to see the two side by side."), lead=True)
    elif len(fits) == 1:
        yield Finding(tr("Save this model, then change it to see the two side by side."), lead=True)
    for place, group in enumerate(groups):
        yield Finding(_ranking(group), lead=not place)
    if scores["group"].nunique() > 1:
        text = tr("AIC, BIC, R² and errors cannot be compared between models with different responses or weights.")
        yield Finding(text, "caution", lead=not groups)
    yield from refused
    yield _table(fits, scores)
    key = "; ".join(f"{stars} p < {numbers.short(level)}" for level, stars in reversed(_STARS.items()))
    refitted = tr(
        "The models use different rows, so the last three lines come from refits to the rows that they share."
    )
    centred = all(each.design.formula.intercept for each in fits)
    yield Note(
        sentences(
            tr("Standard errors are in brackets."),
            f"{key}.",
            refitted if _rows_differ(scores) else None,
            None if centred else tr("Without an intercept, R² is uncentred."),
        )
    )


def _rows_differ(scores: pd.DataFrame) -> bool:
    return bool((scores["common_rows"] < scores["nobs"]).any())


def _ranking(group: pd.DataFrame) -> str:
    names, rows = listing(group["name"], 9), int(group["common_rows"].iloc[0])
    if group["aic"].isna().any():
        return trn(
            "{names} share {n} row, too few to compare them on.",
            "{names} share {n} rows, too few to compare them on.",
            rows,
            names=names,
        )
    if group["loo_error"].isna().any():
        return tr(
            "{best} has the lowest AIC of {names}. There is no leave-one-out error to go by, as some row cannot be "
            "predicted from the others in {lacking}.",
            best=group.at[group["aic"].idxmin(), "name"],
            names=names,
            lacking=list(group["name"][group["loo_error"].isna()]),
        )
    best = group.sort_values("loo_error", kind="stable").iloc[:2]
    (first, second), (least, other) = best["name"], best["loo_error"]
    places = {"first": first, "second": second, "least": numbers.number(least)}
    if np.isclose(least, other, rtol=1e-4, atol=0):
        text = tr("{first} and {second} predict alike, with a leave-one-out error of {least}.", **places)
    else:
        places["other"] = numbers.number(other)
        text = tr("{first} has the lowest leave-one-out error: {least}, against {other} for {second}.", **places)
    shared = trn("That is on the {n} row that they share.", "That is on the {n} rows that they share.", rows)
    return sentences(text, shared if _rows_differ(group) else None)


def _table(fits: list[Fit], scores: pd.DataFrame) -> Table:
    """A column a model, keyed by its place, since names may repeat."""
    cells = pd.concat(map(_estimates, fits), axis="columns", sort=False, ignore_index=True).fillna("")
    responses = pd.DataFrame([[fit.design.formula.response.label for fit in fits]], [tr("Response")])
    labels, facts = zip(*_facts(fits, scores), strict=True)
    frame = pd.concat([responses, cells, pd.DataFrame(list(facts), list(labels))])
    return Table(frame, marked=(0, len(cells) + 1), headings=dict(enumerate(scores["name"])))


def _estimates(fit: Fit) -> pd.Series:
    def cell(row: pd.Series) -> str:
        if np.isnan(row["estimate"]):
            return tr("aliased")
        stars = next((stars for level, stars in _STARS.items() if row["p_value"] < level), "")
        return f"{numbers.number(row['estimate'])}{stars} ({numbers.number(row['std_error'], 3)})"

    return fit.tidy().apply(cell, axis="columns")


def _facts(fits: list[Fit], scores: pd.DataFrame) -> Iterator[tuple[str, list[str]]]:
    """The rows under the coefficients. One in which every model has the default is left out."""
    yield tr("Rows"), [numbers.whole(fit.nobs) for fit in fits]
    if any(fit.design.variables.factors for fit in fits):
        yield tr("Reference levels"), [_references(fit) or numbers.BLANK for fit in fits]
    if any(fit.model.weights for fit in fits):
        yield tr("Weights"), [fit.model.weights or numbers.BLANK for fit in fits]
    if any(fit.inference.robust for fit in fits):
        yield tr("Standard errors"), [str(fit.covariance.description) for fit in fits]
    for name in ("rsquared", "rsquared_adj"):
        yield glossary.term(name).name, [numbers.fixed(each, ".4f") for each in scores[name]]
    yield glossary.term("sigma").name, [numbers.number(each) for each in scores["sigma"]]
    if _rows_differ(scores):
        yield tr("Rows compared"), [numbers.whole(each) for each in scores["common_rows"]]
    for name in ("aic", "bic"):
        yield glossary.term(name).name, [numbers.fixed(each, ",.1f") for each in scores[name]]
    yield glossary.term("loo_rmse").name, [numbers.number(each) for each in scores["loo_error"]]


def _references(fit: Fit) -> str:
    return "; ".join(f"{each.label} = {own.levels[0]}" for each, own in fit.design.variables.factors.items())
