"""Saved models side by side, and which of them predicts best."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....display.blocks import Block, Finding, Note
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.lm import fit_model
from ....model.spec import SavedModel
from ....text import listing, numbers, sentences, tr, trn
from ..comparison import compare_models
from .model_table import CURRENT, Compared, Layout, model_name, model_table


def compared(fit: Fit, saved: tuple[SavedModel, ...]) -> Compared:
    fits, refusals = refitted(fit, saved)
    scores = compare_models(*fits.values()).set_axis(list(fits)) if len(fits) > 1 else None
    return Compared(fits, scores, refusals)


def refitted(fit: Fit, saved: tuple[SavedModel, ...]) -> tuple[dict[str, Fit], list[str]]:
    """The saved models on the table as it is now, the current one if it is not among them, and why any is missing."""
    fits, refusals = {}, []
    for each in saved:
        model = each.model.within(fit.rows.table.index)
        try:
            current = (model, each.inference) == (fit.model, fit.inference)
            fits[each.name] = fit if current else fit_model(model, fit.rows.table, each.inference)
        except HatmatrixError as error:
            text = tr("{name} cannot be fitted to the data as it is now.", name=each.name)
            refusals.append(sentences(text, str(error)))
    if fit not in fits.values():
        fits[CURRENT] = fit
    return fits, refusals


def side_by_side(fit: Fit, found: Compared, layout: Layout) -> Iterator[Block]:
    if found.scores is not None:
        yield from _verdicts(found.scores.assign(name=list(map(model_name, found.fits))))
    elif CURRENT in found.fits:
        yield Finding(tr("Save this model, then change it to see the two side by side."), lead=True)
    else:
        yield Finding(tr("Change the model to see the two side by side."), lead=True)
    yield from (Finding(each, "caution") for each in found.refusals)
    yield model_table(found, layout)
    if found.scores is not None and _rows_differ(found.scores):
        yield Note(
            tr("The models use different rows, so AIC, BIC and the leave-one-out error use those that they share.")
        )


def _verdicts(scores: pd.DataFrame) -> Iterator[Finding]:
    groups = [group for _, group in scores.groupby("group") if len(group) > 1]
    for place, group in enumerate(groups):
        yield Finding(_ranking(group), lead=not place)
    if scores["group"].nunique() > 1:
        text = tr("AIC, BIC, R² and errors cannot be compared between models with different responses or weights.")
        yield Finding(text, "caution", lead=not groups)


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
