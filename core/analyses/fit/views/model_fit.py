"""The Model fit screen."""

import re
from collections.abc import Iterator
from contextlib import suppress

import altair as alt
import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Block, Code, Columns, Equation, Figure, Finding, Hint, Metrics, Note, Table
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.suggest import suggest
from ....model.summary import why_aliased
from ....text import listing, numbers
from .sentences import sentence

_MOST_IN_EQUATION, _MOST_PLOTTED, _MOST_SENTENCES = 16, 40, 100
_LONGEST_BESIDE = 18  # a longer name leaves the chart no room beside the table


def lead(fit: Fit) -> Iterator[Block]:
    yield _answer(fit)
    if not fit.df_model:
        yield Hint("Add a predictor.")
    if clusters := wording.few_clusters(fit):
        yield Finding(
            f"{fit.inference.cluster} has only {clusters} clusters. Clustered errors need about "
            f"{wording.ENOUGH_CLUSTERS}, so these standard errors and p-values may be far too small.",
            "caution",
        )
    for name, others in list(fit.aliased.items())[:3]:
        yield Finding(f"{name} has no coefficient, because {why_aliased(others)}.", "caution")
    if len(fit.aliased) > 3:
        yield Finding(f"Nor {'has' if len(fit.aliased) == 4 else 'have'} {listing(list(fit.aliased)[3:])}.", "caution")


def guessed(fit: Fit) -> Iterator[Block]:
    """Says so if the model is the one that a new file starts with."""
    table, formula = fit.rows.table, fit.design.formula
    with suppress(HatmatrixError):
        if fit.model.formula == suggest(table):
            unused = [name for name in table if name not in formula.columns]
            rest = f", and leaves out {listing(unused, 4)}" if unused else ""
            text = f"This model is a guess: it takes {formula.response.label} as the response{rest}."
            yield Note(f"{text} Choose your own Response and Predictors.")


def _metrics(fit: Fit) -> Metrics:
    formula, test = fit.design.formula, fit.overall
    return Metrics(
        (
            ("R²" if formula.intercept else "Uncentred R²", numbers.fixed(fit.rsquared, ".4f")),
            ("Adjusted R²", numbers.fixed(fit.rsquared_adj, ".4f")),
            ("Residual SD", numbers.number(fit.sigma)),
            (f"F on {test.df_num:,} and {test.df_denom:,} df", numbers.number(test.fvalue)),
            ("p", numbers.p_value(test.pvalue)),
            ("AIC", numbers.fixed(fit.aic, ",.1f")),
            ("BIC", numbers.fixed(fit.bic, ",.1f")),
        )
    )


def _answer(fit: Fit) -> Finding:
    formula, test = fit.design.formula, fit.overall
    response = formula.response.label
    if not fit.df_model:
        mean = numbers.number(fit.params.iloc[0])
        text = f"With no predictor that varies, the model is the {wording.weighted(fit)}mean of {response}, {mean}."
        return Finding(text, lead=True)
    if not fit.ssr:
        cause = "it has as many coefficients as rows" if not fit.df_resid else f"{response} follows from the predictors"
        text = f"The model fits every row exactly, because {cause}. With no error left, there is nothing to test."
        return Finding(text, "caution", lead=True)
    about = "" if formula.intercept else " about zero"
    text = f"The model explains {wording.share(fit)}{about}"
    if np.isnan(test.pvalue):
        return Finding(f"{text}. These standard errors cannot test all its terms at once.", lead=True)
    chance = "more than chance would" if test.pvalue < wording.alpha(fit) else "no more than chance could"
    return Finding(f"{text}, {chance} ({numbers.p_phrase(test.pvalue)}).", lead=True)


def _product(fit: Fit, place: int) -> str:
    suffix = fit.design.variables.suffix
    name = " × ".join(each.label + suffix(each, which) for each, which in fit.design.columns[place])
    # Side by side, 0.57 and a column called 2002 would read as one number.
    return f"× {name}" if re.match(r"[-−+.]?\d", name) else name


def estimates(fit: Fit, tidy: pd.DataFrame, title: str = "") -> Table:
    """A frame with the columns of `Fit.tidy`, under the headings that readers know."""
    headings = wording.interval(fit) | {"std_error": "Std. error", "p_value": "p", "standardized": "Standardised"}
    own_unit = tidy.filter(["estimate", "std_error", "lower", "upper"]).rename(columns=headings)
    formats = numbers.alike(own_unit, tidy.get("std_error", (tidy["upper"] - tidy["lower"]) / 4))
    if "standardized" in tidy:
        scaled = tidy["standardized"]
        formats |= numbers.alike(scaled.to_frame("Standardised"), (scaled / tidy["t"]).abs().clip(upper=0.1))
    return Table(tidy.rename(columns=headings), title, formats | {"t": ",.2f", "p": "p"})


def coefficients(fit: Fit) -> Iterator[Block]:
    tidy = fit.tidy()
    table = estimates(fit, tidy)
    slopes = tidy.iloc[int(fit.design.formula.intercept) :].dropna(subset="estimate")
    yield _metrics(fit)
    chart: list[Block] = [_intervals(fit, slopes)] if len(slopes) else []
    if chart and max(map(len, slopes.index)) <= _LONGEST_BESIDE:
        yield Columns([[table], chart], (7, 4))
    else:
        yield table
        yield from chart
    if fit.rank <= _MOST_IN_EQUATION:
        terms = zip(fit.params.dropna(), (_product(fit, k) for k in fit.solution.kept), strict=True)
        yield Equation(fit.design.formula.response.label, tuple(terms))
    if len(slopes) > _MOST_PLOTTED:
        yield Note(f"The chart shows the first {_MOST_PLOTTED} of {len(slopes):,} coefficients.")
    if fit.ssr and (tidy["std_error"].isna() & tidy["estimate"].notna()).any():
        yield Note(
            f"A blank standard error depends on a row with leverage one, whose variance {fit.inference.cov_type} "
            "cannot estimate. Exclude that row, or use HC1."
            if len(fit.covariance.leverage_one)
            else "A blank standard error would be zero, because the residuals that measure it cancel. "
            "Use more clusters, or other standard errors."
        )
    yield Note(
        "Each coefficient holds the other terms fixed. A slope is not a cause, and a large p-value is no proof "
        "that a term does not matter." + " AIC and BIC take no account of robust errors." * fit.inference.robust
    )


def interval_tips(fit: Fit, named: str) -> list[alt.Tooltip]:
    return [charts.tip("term", named, None), *(charts.tip(*pair) for pair in wording.interval(fit).items())]


def _scales(fit: Fit, names: pd.Index) -> Array:
    """The SDs of each column's numeric variables, multiplied, over the response's. Dummies stay 0 and 1."""
    raw, design = fit.triangle.raw, fit.design
    sd = np.linalg.norm(raw[1:], axis=0) * np.sqrt(fit.nobs / (fit.nobs - 1)) / abs(raw[0, 0])
    scales = []
    for place in map(design.names.index, names):
        alone = [design.place((part,)) for part in design.columns[place] if part[0] not in design.variables.factors]
        # A product whose variables are not in the model on their own takes its own SD.
        scales.append(np.prod([sd[fit.places[k]] for k in {place if k is None or None in alone else k for k in alone}]))
    return np.asarray(np.array(scales) / sd[-1])


def _intervals(fit: Fit, slopes: pd.DataFrame) -> Figure:
    """Each interval, scaled so that terms in different units can share an axis."""
    slopes = slopes.iloc[:_MOST_PLOTTED]
    scale = _scales(fit, slopes.index)
    frame = slopes[["estimate", "lower", "upper"]].assign(term=slopes.index)
    frame = frame.assign(x=frame["estimate"] * scale, left=frame["lower"] * scale, right=frame["upper"] * scale)
    # Standardising also centres, which changes the terms within an interaction by more than a scale.
    same = np.allclose(frame["x"], slopes["standardized"])
    title = "Standardised coefficient" if same else "Scaled by SDs, but not centred"
    base = charts.layer("terms").encode(charts.down(slopes.index), tooltip=interval_tips(fit, "Term"))
    chart = alt.layer(
        charts.layer("terms").mark_rule(color=charts.RESIDUAL, strokeDash=[4, 3]).encode(x=alt.XDatum(0)),
        base.mark_rule(color=charts.FIT, strokeWidth=3).encode(charts.x(title, "left"), x2="right"),
        base.mark_point(color=charts.FIT, filled=True, size=70, opacity=1).encode(charts.x(title)),
    )
    return charts.figure(chart, f"Coefficients with {wording.level(fit)} intervals", 75 + 31 * len(frame), terms=frame)


def in_words(fit: Fit) -> Iterator[Block]:
    params = fit.params.iloc[:_MOST_SENTENCES]
    meanings = [sentence(fit, place, value) for place, value in enumerate(params)]
    yield Table(pd.DataFrame({"What it says, with the other terms held fixed": meanings}, params.index))
    yield Note(
        "These compare rows that differ in a predictor. They do not say what changing it would do."
        + f" The first {_MOST_SENTENCES} coefficients are shown." * (len(fit.params) > _MOST_SENTENCES)
    )


def text_summary(fit: Fit) -> Iterator[Block]:
    yield Code(str(fit.summary()))
