"""The Diagnostics screen's tables: the tests, the rows, and the fit with and without some of them."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ....columns import name_column
from ....display import glossary, wording
from ....display.blocks import Block, Defined, Hint, Note, Table
from ....display.names import label_of, labels_of
from ....display.rows import named
from ....display.selectable import factor_levels
from ....errors import HatmatrixError
from ....formula.functions import learns
from ....model.fit import Fit
from ....model.influence import dfbetas, positions
from ....model.lm import fit_model
from ....model.remembered import remembered
from ....model.spec import Model
from ....model.yes_no import outcome
from ....text import numbers, sentences, tr, trn
from ..assumptions import ALPHA, ASSUMPTIONS, applies
from ..checks import MOST_FOR_SHAPIRO, check_model
from ..curvature import bends

_MEASURES = ["fitted", "residual", "leverage", "studentized", "cooks_distance", "dffits"]
_MOST_ROWS, _MOST_CELLS = 5000, 150_000
all_tests = remembered(check_model)


def tests(fit: Fit) -> Iterator[Block]:
    table = all_tests(fit).drop("shapiro" if fit.nobs > MOST_FOR_SHAPIRO else "jarque_bera")
    tested = (each for name, each in ASSUMPTIONS.items() if applies(fit, name))
    worded = {key: (each.title, test) for each in tested for key, test in each.tests.items()}
    if np.isnan(table.at["lack_of_fit", "statistic"]) or outcome(fit):
        del worded["lack_of_fit"]
    curved = {each.label: label_of(fit, each) for bend in bends(fit) if (each := bend.variable)}
    names, lines = [], []
    for key, *values in table.itertuples():
        kind, _, variable = key.partition("[")
        if kind not in worded:
            continue
        title, test = worded[kind]
        names.append(f"{test.name}: {curved[variable[:-1]]}" if variable else str(test.name))
        lines.append((str(title), str(test.looks_for), test.symbol, *values))
    headings = {
        "assumption": tr("Assumption"),
        "looks_for": tr("Looks for"),
        "symbol": tr("Statistic"),
        "statistic": tr("Value"),
        **glossary.terms("df", "p_value"),
    }
    frame = pd.DataFrame(lines, pd.Index(names, name=tr("Test")), list(headings))
    marked = tuple(np.flatnonzero(frame["p_value"] < ALPHA).tolist())
    yield Table(frame, formats={"statistic": ",.4f", "df": ",.0f", "p_value": "p"}, marked=marked, headings=headings)
    yield Note(
        sentences(
            tr(
                "These p-values are not adjusted for each other, so one may be small by chance, and with many rows a "
                "trifle makes them small. A large one is no proof."
            ),
            tr("The tests of independence need rows that are in order, as in time."),
            tr("A dash marks a test for which this model leaves no room.") if frame["p_value"].hasnans else None,
        )
    )
    if outcome(fit):
        yield Note(tr("Tests that do not apply to a yes/no response are left out."))
    if fit.inference.robust:
        yield Note(tr("Only the curvature, Tukey and RESET tests use the robust standard errors."))
    if fit.model.weights is not None:
        yield Note(
            tr(
                "The tests are of the weighted residuals: each times the root of {name}.",
                name=label_of(fit, fit.model.weights),
            )
        )


def rows(fit: Fit, with_dfbetas: bool = True) -> Iterator[Block]:
    fit.require_residuals()
    measures, most = fit.augment()[_MEASURES], min(_MOST_ROWS, _MOST_CELLS // fit.rank)
    places = np.arange(fit.nobs)
    if fit.nobs > most:
        sizes = (measures[name].abs().fillna(0).to_numpy() for name in ("leverage", "studentized", "cooks_distance"))
        places = np.unique([np.argpartition(-size, most // 3)[: most // 3] for size in sizes])
    places = places[np.argsort(-measures["cooks_distance"].fillna(np.inf).to_numpy()[places], kind="stable")]
    frame = measures.iloc[places]
    headings = {
        "name": tr("Name"),
        "fitted": tr("Fitted"),
        "residual": tr("Residual"),
        **glossary.terms(*_MEASURES[2:]),
    }
    if with_dfbetas:
        changes = dfbetas(fit, places)
        names = {f"dfbetas{k}": f"DFBETAS {name}" for k, name in enumerate(labels_of(fit, changes.columns))}
        frame = pd.concat([frame, changes.set_axis(list(names), axis="columns")], axis="columns")
        headings.update(names)
    digits = len(str(fit.nobs))  # leverage and Cook's distance shrink as 1 / n, the changes as its root
    formats = dict.fromkeys(frame.columns[2:], f".{2 + digits // 2}f") | {"studentized": ".2f"}
    formats |= dict.fromkeys(["leverage", "cooks_distance"], f".{digits + 1}f")
    formats |= dict.fromkeys(["fitted", "residual"], numbers.precise_to(measures["residual"].std()))
    if naming := name_column(fit.rows.table):
        frame.insert(0, "name", fit.rows.table[naming].iloc[positions(fit, places)].astype("str").to_numpy())
    frame.index = frame.index.to_flat_index().rename(tr("Row"))
    yield Table(
        frame, tr("Each row's influence, the largest Cook's distance first"), formats, sortable=True, headings=headings
    )
    n, p = fit.nobs, fit.rank
    guides = min(1, 2 * p / n), 4 / n, 2 * np.sqrt(p / n), 2 / np.sqrt(n)
    leverage, cook, dffits, change = (numbers.short(value, 2) for value in guides)
    yield Note(
        tr(
            "DFBETAS is how far a coefficient falls without the row, in standard errors. Worth a look here: "
            "leverage above {leverage}, Cook's distance above {cook}, DFFITS beyond ±{dffits} and DFBETAS "
            "beyond ±{change}. Sound data has a few such rows too.",
            leverage=leverage,
            cook=cook,
            dffits=dffits,
            change=change,
        )
    )
    yield Hint(tr("Click a heading to sort."))
    if len(places) < n:
        yield Note(
            tr(
                "Rows shown: {shown} of {total}, those that lead in leverage, studentised residual or Cook's distance.",
                shown=len(places),
                total=n,
            )
        )
    if (measures["leverage"] == 1).any():
        yield Note(
            tr("The model passes through a row with leverage one, whatever its value, so its other measures are blank.")
        )


def with_and_without(fit: Fit, selected: tuple[Hashable, ...] = ()) -> Iterator[Block]:
    """The fit with all rows, beside the one without those that are excluded or `selected`."""
    labels = tuple(dict.fromkeys(fit.model.exclude + selected))
    which = named(fit, labels) if len(labels) <= 3 else trn("{n} row", "{n} rows", len(labels))

    def refit(model: Model) -> Fit:
        try:
            return fit if model == fit.model else fit_model(model, fit.rows.table, fit.inference)
        except HatmatrixError as error:
            which_fit = (
                tr("There is no fit without {rows} to compare.", rows=which)
                if model.exclude
                else tr("There is no fit with {rows} to compare.", rows=which)
            )
            raise HatmatrixError(sentences(which_fit, str(error))) from None

    before, after = refit(replace(fit.model, exclude=())), refit(replace(fit.model, exclude=labels))
    # Where a reference level goes with the rows, both fits take the next, so that they compare the same levels.
    had = factor_levels(before)
    moved = {name: levels[0] for name, levels in factor_levels(after).items() if levels[0] != had[name][0]}
    if moved:
        before = refit(replace(before.model, reference=tuple((dict(fit.model.reference) | moved).items())))
    without = after.tidy()
    if after.aliased.keys() - before.aliased.keys():  # the coefficients that absorb a lost one mean something else
        without.loc[~after.estimable(np.eye(len(without)))] = np.nan
    frame = pd.DataFrame({"with": before.params, "without": without["estimate"]}, before.params.index)
    formats = numbers.alike(frame, after.bse) | {"change": "+,.2f", "with_p": "p", "without_p": "p"}
    frame["change"] = (frame["without"] - before.params) / before.bse.where(before.bse > 0)
    frame["with_p"], frame["without_p"] = before.pvalues, without["p_value"]
    headings: dict[str, str | Defined] = {
        "with": tr("With {rows}", rows=which),
        "without": tr("Without"),
        "change": tr("Change, in SEs"),
        "with_p": glossary.term("p_value", tr("p, with")),
        "without_p": glossary.term("p_value", tr("p, without")),
    }
    alpha = wording.alpha(fit)
    flipped = tuple(np.flatnonzero((frame["with_p"] - alpha) * (frame["without_p"] - alpha) < 0).tolist())
    yield Table(frame, formats=formats, marked=flipped, headings=headings)
    learned = any(map(learns, fit.design.formula.variables))
    yield Note(
        sentences(
            tr(
                "R² goes from {r2_with} to {r2_without}, and the residual SD from {sd_with} to {sd_without}.",
                r2_with=numbers.fixed(before.rsquared, ".3f"),
                r2_without=numbers.fixed(after.rsquared, ".3f"),
                sd_with=numbers.number(before.sigma),
                sd_without=numbers.number(after.sigma),
            ),
            tr("A marked p-value crosses {alpha}.", alpha=alpha) if flipped else None,
            tr("center, scale, poly and ns learn from the rows, so their columns change too.") if learned else None,
        )
    )
    for name, level in moved.items():
        yield Note(
            tr(
                "No row of {lost} is left, so both fits compare the levels of {name} with {level}.",
                lost=str(had[name][0]),
                name=label_of(fit, name),
                level=str(level),
            )
        )
    if (frame["without"].isna() & before.params.notna()).any():
        yield Note(tr("A dash marks a coefficient that the remaining rows cannot estimate."))
    yield Hint(tr("Leave a row out for good only if it is an error or does not belong, and report that you did."))
