"""Saved models side by side, as a journal would set them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ...display import wording
from ...display.blocks import Block, Finding, Note, Table
from ...display.glossary import apart
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.lm import fit_model
from ...model.spec import SavedModel
from ...text import listing, numbers
from .comparison import compare_models

_STARS = {0.001: "***", 0.01: "**", 0.05: "*"}


def side_by_side(fit: Fit, saved: tuple[SavedModel, ...]) -> Iterator[Block]:
    """The saved models on the table as it is now, and the current one if it is not among them."""
    fits, refused = {}, []
    for each in saved:
        # A row that a filter has removed needs no excluding.
        model = replace(each.model, exclude=tuple(row for row in each.model.exclude if row in fit.rows.table.index))
        try:
            current = (model, each.inference) == (fit.model, fit.inference)
            fits[each.name] = fit if current else fit_model(model, fit.rows.table, each.inference)
        except HatmatrixError as error:
            refused.append(Finding(f"{each.name} cannot be fitted to the data as it is now. {error}", "caution"))
    if fit not in fits.values():
        fits["Current\u200a"] = fit  # no saved name ends in a space
    scores = compare_models(*fits.values()).set_axis(list(fits))
    groups = [group for _, group in scores.groupby("group") if len(group) > 1]
    if len(fits) == 1:
        advice = "Change the model" if saved else "Save this model, then change it"
        yield Finding(f"{advice} to see the two side by side.", lead=True)
    for place, group in enumerate(groups):
        yield Finding(_ranking(group), lead=not place)
    if scores["group"].nunique() > 1:
        yield Finding(
            "AIC, BIC, R² and errors cannot be compared between models with different responses or weights.",
            "caution",
            lead=not groups,
        )
    yield from refused
    yield _table(fits, scores)
    yield Note(
        "Standard errors are in brackets. * p < 0.05, ** p < 0.01, *** p < 0.001."
        + " The models use different rows, so the last three lines come from refits to the rows that they share."
        * bool((scores["common_rows"] < scores["nobs"]).any())
        + " Without an intercept, R² is uncentred." * (not all(each.design.formula.intercept for each in fits.values()))
    )


def _ranking(group: pd.DataFrame) -> str:
    names, rows = listing([name.strip() for name in group.index], 9), int(group["common_rows"].iloc[0])
    errors = group["loo_error"].sort_values(kind="stable")
    if group["aic"].isna().any():
        return f"{names} share {wording.count(rows, 'row')}, too few to compare them on."
    if errors.isna().any():
        lacking = listing(name.strip() for name in errors.index[errors.isna()])
        return (
            f"{group['aic'].idxmin().strip()} has the lowest AIC of {names}. {lacking} cannot predict every row from "
            "the others, so there is no leave-one-out error to go by."
        )
    (first, least), (second, other) = ((name.strip(), error) for name, error in errors.iloc[:2].items())
    shared = f" on the {rows:,} rows that they share" * bool((group["nobs"] > rows).any())
    if np.isclose(least, other, rtol=1e-4, atol=0):
        return f"{first} and {second} predict alike{shared}, with a leave-one-out error of {numbers.number(least)}."
    return (
        f"{first} has the lowest leave-one-out error{shared}: {numbers.number(least)}, against "
        f"{numbers.number(other)} for {second}."
    )


def _table(fits: dict[str, Fit], scores: pd.DataFrame) -> Table:
    cells = pd.concat({name: _estimates(fit) for name, fit in fits.items()}, axis="columns", sort=False)
    facts = pd.DataFrame({name: _facts(fit, scores.loc[name]) for name, fit in fits.items()})
    plain = {"Reference levels": "none", "Weights": "none", "Standard errors": "classical"}
    dull = [label for label, usual in plain.items() if (facts.loc[label] == usual).all()]
    facts = facts.drop(dull + ["Rows compared"] * bool((scores["common_rows"] == scores["nobs"]).all()))
    frame = pd.concat([facts.iloc[:1], cells.fillna(""), facts.iloc[1:]])
    return Table(frame.rename(columns=apart), marked=(0, len(cells) + 1))


def _estimates(fit: Fit) -> pd.Series:
    def cell(row: pd.Series) -> str:
        if np.isnan(row["estimate"]):
            return "aliased"
        stars = next((stars for level, stars in _STARS.items() if row["p_value"] < level), "")
        return f"{numbers.number(row['estimate'])}{stars} ({numbers.number(row['std_error'], 3)})"

    return fit.tidy().apply(cell, axis="columns")


def _facts(fit: Fit, scores: pd.Series) -> dict[str, str]:
    references = [f"{each.label} = {own.levels[0]}" for each, own in fit.design.variables.factors.items()]
    return {
        "Response": fit.design.formula.response.label,
        "Rows": f"{fit.nobs:,}",
        "Reference levels": ", ".join(references) or "none",
        "Weights": fit.model.weights or "none",
        "Standard errors": fit.covariance.description.replace("standard errors", "").replace(" ,", ",").strip(),
        "R²": numbers.fixed(fit.rsquared, ".4f"),
        "Adjusted R²": numbers.fixed(fit.rsquared_adj, ".4f"),
        "Residual SD": numbers.number(fit.sigma),
        "Rows compared": f"{scores['common_rows']:,}",
        "AIC": numbers.fixed(scores["aic"], ",.1f"),
        "BIC": numbers.fixed(scores["bic"], ",.1f"),
        "Leave-one-out error": numbers.number(scores["loo_error"]),
    }
