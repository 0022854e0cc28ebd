"""The Diagnostics screen's tables: the tests, the rows, and the fit with and without some of them."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ....columns import name_column
from ....display import wording
from ....display.blocks import Block, Hint, Note, Table
from ....display.rows import named
from ....display.selectable import factor_levels
from ....errors import HatmatrixError
from ....formula.functions import learns
from ....model.fit import Fit
from ....model.influence import dfbetas, positions
from ....model.lm import fit_model
from ....model.remembered import remembered
from ....model.spec import Model
from ....text import numbers
from .. import curvature
from ..assumptions import ALPHA
from ..checks import MOST_FOR_SHAPIRO, check_model

# What each test checks, its name, its statistic, and what it looks for.
TESTS = {
    "curvature": ("Linearity", "curvature test", "t", ""),
    "tukey": ("Linearity", "Tukey's test", "z", "the fitted values squared"),
    "reset": ("Linearity", "RESET", "F", "their squares and cubes"),
    "ncv": ("Constant variance", "score test", "χ²", "a trend with the fitted values"),
    "breusch_pagan": ("Constant variance", "Breusch-Pagan", "χ²", "a trend with any predictor"),
    "white": ("Constant variance", "White's test", "χ²", "a curve with the fitted values"),
    "shapiro": ("Normality", "Shapiro-Wilk", "W", "any other shape"),
    "jarque_bera": ("Normality", "Jarque-Bera", "χ²", "skewness or kurtosis"),
    "durbin_watson": ("Independence", "Durbin-Watson", "d", "positive serial correlation"),
    "breusch_godfrey": ("Independence", "Breusch-Godfrey", "χ²", "serial correlation at lag 1"),
    "outlier": ("Outliers", "Bonferroni test", "t", "one row too far out"),
}
_MEASURES = {
    "fitted": "Fitted",
    "residual": "Residual",
    "leverage": "Leverage",
    "studentized": "Studentised residual",
    "cooks_distance": "Cook's distance",
    "dffits": "DFFITS",
}
_MOST_ROWS, _MOST_CELLS = 5000, 150_000
all_tests = remembered(check_model)


def power_name(bend: curvature.Bend) -> str:
    subject = curvature.inner(bend.variable).label if bend.variable else "the fitted values"
    return f"{_power(bend)} of {subject}"


def _power(bend: curvature.Bend) -> str:
    return {2: "the square", 3: "the cube"}.get(bend.power, f"power {bend.power}")


def tests(fit: Fit) -> Iterator[Block]:
    table = all_tests(fit).drop("shapiro" if fit.nobs > MOST_FOR_SHAPIRO else "jarque_bera")
    powers = {bend.variable.label: _power(bend) for bend in curvature.bends(fit) if bend.variable}
    rows = []
    for key, (statistic, df, p) in table.iterrows():
        kind, _, variable = key.partition("[")
        checks, name, symbol, target = TESTS[kind]
        if variable:
            name, target = f"Curvature of {variable[:-1]}", f"{powers[variable[:-1]]} of that predictor"
        rows.append((name[0].upper() + name[1:], checks, target, symbol, statistic, df, p))
    frame = pd.DataFrame(rows, columns=["Test", "Checks", "Looks for", "Statistic", "Value", "df", "p"])
    marked = tuple(np.flatnonzero(frame["p"] < ALPHA).tolist())
    yield Table(frame.set_index("Test"), formats={"Value": ",.4f", "df": ",.0f", "p": "p"}, marked=marked)
    yield Note(
        "These p-values are not adjusted for each other, so one may be small by chance, and with many rows a "
        "trifle makes them small. A large one is no proof. The tests of independence mean something only if the "
        "rows are in order, as in time."
        + (" A dash marks a test for which this model leaves no room." if frame["p"].hasnans else "")
    )
    if fit.inference.robust:
        yield Note(f"The tests of linearity use {fit.covariance.description}. The others do not.")
    if fit.model.weights is not None:
        yield Note(f"The tests are of the weighted residuals: each times the root of {fit.model.weights}.")


def rows(fit: Fit) -> Iterator[Block]:
    fit.require_residuals()
    measures, most = fit.augment()[list(_MEASURES)], min(_MOST_ROWS, _MOST_CELLS // fit.rank)
    places = np.arange(fit.nobs)
    if fit.nobs > most:
        sizes = (measures[name].abs().fillna(0).to_numpy() for name in ("leverage", "studentized", "cooks_distance"))
        places = np.unique([np.argpartition(-size, most // 3)[: most // 3] for size in sizes])
    places = places[np.argsort(-measures["cooks_distance"].fillna(np.inf).to_numpy()[places], kind="stable")]
    changes = dfbetas(fit, places).add_prefix("DFBETAS ")
    frame = pd.concat([measures.iloc[places].rename(columns=_MEASURES), changes], axis="columns")
    digits = len(str(fit.nobs))  # leverage and Cook's distance shrink as 1 / n, the changes as its root
    formats = dict.fromkeys(frame.columns[2:], f".{2 + digits // 2}f") | {"Studentised residual": ".2f"}
    formats |= dict.fromkeys(["Leverage", "Cook's distance"], f".{digits + 1}f")
    formats |= dict.fromkeys(["Fitted", "Residual"], numbers.precise_to(measures["residual"].std()))
    if naming := name_column(fit.rows.table):
        frame.insert(0, "Name", fit.rows.table[naming].iloc[positions(fit, places)].astype("str").to_numpy())
    frame.index = frame.index.to_flat_index().rename("Row")
    yield Table(frame, "Each row's influence, the largest Cook's distance first", formats, sortable=True)
    n, p = fit.nobs, fit.rank
    guides = min(1, 2 * p / n), 4 / n, 2 * np.sqrt(p / n), 2 / np.sqrt(n)
    leverage, cook, dffits, change = (numbers.short(value, 2) for value in guides)
    yield Note(
        "DFBETAS is how far a coefficient falls without the row, in standard errors. Worth a "
        f"look here: leverage above {leverage}, Cook's distance above {cook}, DFFITS beyond ±{dffits} and DFBETAS "
        f"beyond ±{change}. Sound data has a few such rows too."
    )
    yield Hint("Click a heading to sort.")
    if len(places) < n:
        yield Note(f"Of {n:,} rows, these {len(places):,} lead in leverage, studentised residual or Cook's distance.")
    if (measures["leverage"] == 1).any():
        yield Note(
            "The model passes through a row with leverage one, whatever its value, so its other measures are blank."
        )


def with_and_without(fit: Fit, selected: tuple[Hashable, ...] = ()) -> Iterator[Block]:
    """The fit with all rows, beside the one without those that are excluded or `selected`."""
    labels = tuple(dict.fromkeys(fit.model.exclude + selected))
    which = named(fit, labels) if len(labels) <= 3 else wording.count(len(labels), "row")

    def refit(model: Model) -> Fit:
        try:
            return fit if model == fit.model else fit_model(model, fit.rows.table, fit.inference)
        except HatmatrixError as error:
            raise HatmatrixError(
                f"There is no fit {'without' if model.exclude else 'with'} {which} to compare. {error}"
            ) from None

    before, after = refit(replace(fit.model, exclude=())), refit(replace(fit.model, exclude=labels))
    # Where a reference level goes with the rows, both fits take the next, so that they compare the same levels.
    had = factor_levels(before)
    moved = {name: levels[0] for name, levels in factor_levels(after).items() if levels[0] != had[name][0]}
    if moved:
        before = refit(replace(before.model, reference=tuple((dict(fit.model.reference) | moved).items())))
    without = after.tidy()
    if after.aliased.keys() - before.aliased.keys():  # the coefficients that absorb a lost one mean something else
        without.loc[~after.estimable(np.eye(len(without)))] = np.nan
    frame = pd.DataFrame({f"With {which}": before.params, "Without": without["estimate"]}, before.params.index)
    formats = numbers.alike(frame, after.bse) | {"Change, in SEs": "+,.2f", "p, with": "p", "p, without": "p"}
    frame["Change, in SEs"] = (frame["Without"] - before.params) / before.bse.where(before.bse > 0)
    frame["p, with"], frame["p, without"] = before.pvalues, without["p_value"]
    alpha = wording.alpha(fit)
    flipped = tuple(np.flatnonzero((frame["p, with"] - alpha) * (frame["p, without"] - alpha) < 0).tolist())
    yield Table(frame, formats=formats, marked=flipped)
    yield Note(
        f"R² goes from {before.rsquared:.3f} to {after.rsquared:.3f}, and the residual SD from "
        f"{numbers.number(before.sigma)} to {numbers.number(after.sigma)}. "
        + f"A marked p-value crosses {alpha:g}. " * bool(flipped)
        + "center, scale and poly learn from the rows, so their columns change too. "
        * any(map(learns, fit.design.formula.variables))
    )
    for name, level in moved.items():
        yield Note(f"No row of {had[name][0]} is left, so both fits compare the levels of {name} with {level}.")
    if (frame["Without"].isna() & before.params.notna()).any():
        yield Note("A dash marks a coefficient that the remaining rows cannot estimate.")
    yield Hint("Leave a row out for good only if it is an error or does not belong, and report that you did.")
