"""The Collinearity screen."""

from collections.abc import Iterator

import altair as alt
import numpy as np
import pandas as pd

from ....display import charts, glossary, wording
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table
from ....display.glossary import apart
from ....display.heat_map import heat_map
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.summary import why_aliased
from ....text import listing, numbers
from ...nested.anova import anova
from .. import collinearity
from ..options import MATRICES

MODERATE, HIGH = 5.0, 10.0
_MOST_DRAWN = 40


def verdict(fit: Fit, lead: bool = True) -> Finding:
    """From the VIFs. A factor is judged by its generalised VIF to the power 1 / df, which is comparable."""
    if fit.aliased:
        name, others = next(iter(fit.aliased.items()))
        return Finding(f"The overlap is exact: {name} has no coefficient, because {why_aliased(others)}.", "bad", lead)
    table = collinearity.vif(fit)
    if len(table) == 1:
        return Finding("With one term, there is nothing for it to overlap with.", "good", lead)
    name = table["se_factor"].idxmax()
    worst = table.loc[name]
    times, size = (numbers.number(worst[key], 3) for key in ("se_factor", "vif"))
    effect = f"the standard error of {name} is {times} times what it would be with no overlap (VIF {size})"
    if worst["df"] > 1:
        effect = (
            f"the standard errors of {name} are about {times} times what they would be with no overlap "
            f"(generalised VIF {size} on {worst['df']:.0f} df)"
        )
    if worst["se_factor"] ** 2 < MODERATE:
        return Finding(f"The predictors overlap little: at worst, {effect}.", "good", lead)
    if worst["se_factor"] ** 2 < HIGH:
        return Finding(f"The predictors overlap moderately: {effect}.", "caution", lead)
    return Finding(f"The predictors overlap strongly: {effect}.", "bad", lead)


def lead(fit: Fit) -> Iterator[Block]:
    yield verdict(fit)
    alpha = wording.alpha(fit)
    slopes = fit.pvalues.iloc[int(fit.design.formula.intercept) :].dropna()
    if (
        len(slopes) > 1
        and fit.f_pvalue < alpha
        and (slopes >= alpha).all()
        and not (anova(fit)["p_value"] < alpha).any()
    ):
        yield Finding(
            f"F is significant ({numbers.p_phrase(fit.f_pvalue)}) while no t is: together the terms matter, "
            "but the data cannot tell which of them does."
        )


def inflation(fit: Fit) -> Iterator[Block]:
    table = collinearity.vif(fit)
    shown = table.drop(columns=[] if (table["df"] > 1).any() else "df")
    formats = {"tolerance": ".3f", "se_factor": ",.2f"} | ({"vif": ",.2f"} if table["vif"].max() < 1e9 else {})
    yield Columns([[Table(shown, formats=formats, headings=glossary.terms(*shown))], [bars(table)]])
    yield Note(
        f"A VIF of 1 is no overlap; above {MODERATE:g} is often called moderate, and above {HIGH:g} high. Overlap "
        "widens intervals but biases nothing, and is no reason in itself to drop a variable."
    )
    if (table["df"] > 1).any():
        yield Note("A term of several columns has one generalised VIF, which the chart takes to the power 1 / df.")
    formula = fit.design.formula
    if sum(len(term.columns) for term in formula.terms) > len(formula.predictors):
        yield Note("Powers and interactions overlap with their own variables by design. Centring can lower the VIFs.")
    if fit.inference.robust:
        yield Note("A VIF describes the classical standard errors. Robust ones may be inflated more or less.")
    if not formula.intercept:
        yield Note("Without an intercept, all of this page is uncentred, so it also grows with distance from zero.")


def bars(table: pd.DataFrame) -> Figure:
    values = (table["se_factor"] ** 2).nlargest(_MOST_DRAWN)
    values = values[table.index[table.index.isin(values.index)]]
    top = max([1.2 * HIGH, *values[np.isfinite(values)]])
    frame = pd.DataFrame({"term": values.index, "x": values.clip(upper=top), "label": map(numbers.number, values)})
    steep = top > 50
    scale = {"domain": [1, top], "nice": False} | ({"type": "log"} if steep else {"zero": False})
    ticks = [1, MODERATE, HIGH, *([50, 1e2, 1e3, 1e4, 1e6, 1e9, 1e12] if steep else [20, 30, 40])]
    x = charts.x("VIF" + ", on a log scale" * steep, scale=scale, axis={"values": ticks, "format": ",.5~g"})
    columns = charts.layer("terms").mark_bar(size=16)
    columns = columns.encode(
        x,
        charts.down(values.index),
        x2=alt.X2Datum(1),
        color=alt.ColorValue(charts.DATA, condition={"test": f"datum.x >= {HIGH}", "value": charts.FLAGGED}),
        tooltip=[charts.tip("term", "Term", None), charts.tip("label", "VIF", None)],
    )
    guides = charts.layer("guides").mark_rule(color=charts.RESIDUAL, strokeDash=[4, 3]).encode(x)
    data = {"terms": frame, "guides": pd.DataFrame({"x": [MODERATE, HIGH]})}
    return charts.figure(columns + guides, "Variance inflation factors", 75 + 31 * len(frame), **data)


def matrix(fit: Fit, which: str) -> Iterator[Block]:
    frame = dict(zip(MATRICES, collinearity.correlations(fit), strict=True))[which]
    shown = frame.iloc[:_MOST_DRAWN, :_MOST_DRAWN]
    labels = [numbers.fixed(v, ",.2f") if abs(v) < 1000 else numbers.number(v, 3) for v in shown.to_numpy().ravel()]
    yield heat_map(shown, str(MATRICES[which]), labels, None if which == "inverse" else 1.0)
    notes = {
        "correlation": "Pairs do not tell all: a predictor can follow from several others and be close to none.",
        "inverse": "The diagonal holds each column's VIF, 1 / (1 − R²) from regressing it on the others.",
        "partial": "Each pair's correlation once all the other predictors are taken out of both.",
    }
    yield Note(
        notes[which] + f" The first {_MOST_DRAWN} of {len(frame):,} columns are shown." * (len(frame) > len(shown))
    )


def eigenvalues(fit: Fit, scaling: collinearity.Scaling) -> Iterator[Block]:
    sizes, shares = collinearity.conditioning(fit, scaling)
    shares = shares.rename(columns=apart)
    frame = sizes.rename(columns={"eigenvalue": "Eigenvalue", "condition_index": "Condition index"})
    formats = dict.fromkeys(shares, ".2f") | {"Condition index": ",.1f"}
    marked = tuple(np.flatnonzero(sizes["condition_index"] > 30).tolist())
    frame = pd.concat([frame, shares.iloc[:, :_MOST_DRAWN]], axis="columns").rename_axis("Dimension")
    yield Table(frame, "Dimensions, and their share of each coefficient's variance", formats, marked)
    if scaling == "centred":
        total, vifs = (1 / sizes["eigenvalue"]).sum(), np.trace(collinearity.correlations(fit)[1])
        yield Finding(
            f"The columns' VIFs sum to {numbers.number(vifs)}, and so do the reciprocals of the eigenvalues: "
            f"{numbers.number(total)}. With no overlap, both would be {len(sizes)}."
        )
    else:
        yield Note(
            "Uncentred, an index of 10 to 30 is called moderate, and above 30 high. A predictor far from zero "
            "raises it even on its own, so the verdict above comes from the VIFs."
        )
    yield Note("A dimension with a high index and large shares of two or more variances shows which columns are tied.")


def alone(fit: Fit) -> Iterator[Block]:
    table = collinearity.alone_and_together(fit)
    if table.empty:
        raise HatmatrixError("Only a term outside any interaction means the same alone and in the model. Add one.")
    flipped = table.index[table["flips"]]
    if len(flipped):
        unsure = (table.loc[flipped, "together_p"] >= wording.alpha(fit)).all()
        if len(flipped) == 1:
            text = f"The sign of {flipped[0]} flips between a model of its own and this one."
            doubt = " Here it cannot be told from zero."
        else:
            text = f"The signs of {listing(flipped)} flip between models of their own and this one."
            doubt = " Here none of them can be told from zero."
        yield Finding(text + doubt if unsure else text, "caution")
    else:
        yield Finding("No coefficient changes sign between a model of its own and this one.")
    headings = {"alone": "Alone", "alone_p": "p, alone", "together": "In the model", "together_p": "p, in the model"}
    frame = table[list(headings)].rename(columns=headings)
    formats = numbers.alike(frame[["Alone", "In the model"]], fit.bse) | {"p, alone": "p", "p, in the model": "p"}
    marked = tuple(np.flatnonzero(table["flips"]).tolist())
    yield Table(frame, formats=formats, marked=marked)
    yield Note(
        "Alone, a predictor also stands in for those that move with it. In the model they are held fixed. "
        "The two answer different questions, and neither is wrong."
    )
