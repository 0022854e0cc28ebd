"""The Collinearity screen."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....display import charts, glossary, wording
from ....display.blocks import Block, Columns, Defined, Figure, Finding, Note, Table, Verdict
from ....display.heat_map import heat_map
from ....display.layers import Layer
from ....display.names import label_of, labels_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....text import Message, later, numbers, sentences, tr, trn
from ...nested.anova import anova
from .. import collinearity
from ..options import MATRICES

MODERATE, HIGH = 5.0, 10.0
_MOST_DRAWN = 40
GRADES: dict[Verdict, Message] = {
    "good": later("The predictors overlap little."),
    "caution": later("The predictors overlap moderately."),
    "bad": later("The predictors overlap strongly."),
}


def grade(fit: Fit) -> Verdict:
    worst = np.inf if fit.aliased else collinearity.net_vif(fit).max()
    return "good" if worst < MODERATE else "caution" if worst < HIGH else "bad"


def worst_overlap(fit: Fit) -> str:
    if fit.aliased:
        return sentences(tr("The overlap is exact."), wording.aliased(fit, next(iter(fit.aliased))))
    if len(fit.terms) == 1:
        return tr("With one term, there is nothing for it to overlap with.")
    net = collinearity.net_vif(fit)
    name = label_of(fit, net.idxmax())
    if not collinearity.families(fit):
        return _widening(name, collinearity.vif(fit).loc[net.idxmax()])
    return tr(
        "The largest net VIF is {vif}, for {name}. It leaves out the overlap of powers and interactions with their "
        "own variables, which comes from where zero is and does not harm the fit.",
        vif=numbers.number(net.max(), 3),
        name=name,
    )


def _widening(name: str, worst: pd.Series) -> str:
    times, vif = (numbers.number(worst[key], 3) for key in ("se_factor", "vif"))
    if worst["df"] > 1:
        return tr(
            "At worst, the standard errors of {name} are about {times} times what they would be with no overlap "
            "(generalised VIF {vif} on {df} df).",
            name=name,
            times=times,
            vif=vif,
            df=int(worst["df"]),
        )
    return tr(
        "At worst, the standard error of {name} is {times} times what it would be with no overlap (VIF {vif}).",
        name=name,
        times=times,
        vif=vif,
    )


def lead(fit: Fit) -> Iterator[Block]:
    graded = len(fit.terms) > 1 and not fit.aliased
    yield Finding(sentences(GRADES[grade(fit)] if graded else None, worst_overlap(fit)), grade(fit), lead=True)
    alpha = wording.alpha(fit)
    slopes = fit.pvalues.iloc[int(fit.design.formula.intercept) :].dropna()
    if (
        len(slopes) > 1
        and fit.f_pvalue < alpha
        and (slopes >= alpha).all()
        and not (anova(fit)["p_value"] < alpha).any()
    ):
        yield Finding(
            tr(
                "F is significant ({p}) while no t is: together the terms matter, "
                "but the data cannot tell which of them does.",
                p=numbers.p_phrase(fit.f_pvalue),
            )
        )


def inflation(fit: Fit) -> Iterator[Block]:
    table = collinearity.vif(fit)
    shown = table.drop(columns=[] if (table["df"] > 1).any() else "df")
    if collinearity.families(fit):
        shown["net_vif"] = collinearity.net_vif(fit)
    formats = {"tolerance": ".3f", "se_factor": ",.2f"}
    formats |= {name: ",.2f" for name in ("vif", "net_vif") if name in shown and shown[name].max() < 1e9}
    yield Columns([[Table(shown, formats=formats, headings=glossary.terms(*shown))], [bars(fit)]])
    if len(table) > _MOST_DRAWN:
        yield Note(tr("The chart shows the {shown} largest VIFs of {total}.", shown=_MOST_DRAWN, total=len(table)))
    yield Note(
        tr(
            "A VIF of 1 is no overlap; above {moderate} is often called moderate, and above {high} high. Overlap "
            "widens intervals but biases nothing, and is no reason in itself to drop a variable.",
            moderate=MODERATE,
            high=HIGH,
        )
    )
    if "net_vif" in shown:
        yield Note(
            tr(
                "A variable's own coefficient holds where the others in its interaction are zero, and its plain VIF "
                "grows if that is far from the data. Centring lowers it, and leaves the net VIF as it is."
            )
        )
    if (table["df"] > 1).any():
        yield Note(tr("A term of several columns has one generalised VIF, which the chart takes to the power 1 / df."))
    if fit.inference.robust:
        yield Note(tr("A VIF describes the classical standard errors. Robust ones may be inflated more or less."))
    if not fit.design.formula.intercept:
        yield Note(tr("Without an intercept, all of this page is uncentred, so it also grows with distance from zero."))


def bars(fit: Fit, most: int = _MOST_DRAWN) -> Figure:
    """The largest net VIFs, in the order of the terms."""
    values = collinearity.net_vif(fit)
    values = values[values.index.isin(values.nlargest(most).index)]
    values = values.set_axis(labels_of(fit, values.index))
    top = max([1.2 * HIGH, *values[np.isfinite(values)]])
    frame = pd.DataFrame({"term": values.index, "x": values.clip(upper=top), "label": map(numbers.number, values)})
    steep = top > 50
    scale = {"domain": [1, top], "nice": False} | ({"type": "log"} if steep else {"zero": False})
    ticks = [1, MODERATE, HIGH, *([50, 1e2, 1e3, 1e4, 1e6, 1e9, 1e12] if steep else [20, 30, 40])]
    name = glossary.term("net_vif" if collinearity.families(fit) else "vif").name
    title = tr("{name}, on a log scale", name=name) if steep else name
    x = charts.x(title, scale=scale, axis={"values": ticks, "format": ",.5~g"})
    columns = Layer("terms").mark("bar", size=14)
    columns = columns.encode(
        x,
        charts.down(values.index),
        x2={"datum": 1},
        color={"value": charts.DATA, "condition": {"test": f"datum.x >= {HIGH}", "value": charts.FLAGGED}},
        tooltip=[charts.tip("term", tr("Term"), None), charts.tip("label", name, None)],
    )
    guides = Layer("guides").mark("rule", color=charts.RESIDUAL, strokeDash=[4, 3]).encode(x)
    data = {"terms": frame, "guides": pd.DataFrame({"x": [MODERATE, HIGH]})}
    return charts.figure(
        [columns, guides], tr("Variance inflation factors"), charts.height_of_rows(len(frame)), subject=["vif"], **data
    )


def matrix(fit: Fit, which: str) -> Iterator[Block]:
    frame = dict(zip(MATRICES, collinearity.correlations(fit), strict=True))[which]
    shown = frame.iloc[:_MOST_DRAWN, :_MOST_DRAWN]
    shown = pd.DataFrame(shown.to_numpy(), labels_of(fit, shown.index), labels_of(fit, shown.columns))
    labels = [numbers.fixed(v, ",.2f") if abs(v) < 1000 else numbers.number(v, 3) for v in shown.to_numpy().ravel()]
    yield heat_map(
        shown, str(MATRICES[which]), labels, None if which == "inverse" else 1.0, subject=["collinearity", which]
    )
    notes = {
        "correlation": tr("Pairs do not tell all: a predictor can follow from several others and be close to none."),
        "inverse": tr("The diagonal holds each column's VIF, 1 / (1 − R²) from regressing it on the others."),
        "partial": tr("Each pair's correlation once all the other predictors are taken out of both."),
    }
    cut = tr("Columns shown: the first {shown} of {total}.", shown=len(shown), total=len(frame))
    yield Note(sentences(notes[which], cut if len(frame) > len(shown) else None))


def eigenvalues(fit: Fit, scaling: collinearity.Scaling) -> Iterator[Block]:
    sizes, shares = collinearity.conditioning(fit, scaling)
    names = {f"share{k}": name for k, name in enumerate(labels_of(fit, shares.columns))}
    shares = shares.set_axis(list(names), axis="columns")
    formats = dict.fromkeys(names, ".2f") | {"condition_index": ",.1f"}
    marked = tuple(np.flatnonzero(sizes["condition_index"] > 30).tolist())
    frame = pd.concat([sizes, shares.iloc[:, :_MOST_DRAWN]], axis="columns").rename_axis(tr("Dimension"))
    yield Table(
        frame,
        tr("Dimensions, and their share of each coefficient's variance"),
        formats,
        marked,
        headings={**glossary.terms(*sizes), **names},
    )
    if scaling == "centred":
        total, vifs = (1 / sizes["eigenvalue"]).sum(), np.trace(collinearity.correlations(fit)[1])
        yield Finding(
            tr(
                "The columns' VIFs sum to {vifs}, and so do the reciprocals of the eigenvalues: {total}. "
                "With no overlap, both would be {columns}.",
                vifs=numbers.number(vifs),
                total=numbers.number(total),
                columns=len(sizes),
            )
        )
    else:
        yield Note(
            tr(
                "Uncentred, an index of 10 to 30 is called moderate, and above 30 high. A predictor far from zero "
                "raises it even on its own, so the verdict above comes from the VIFs."
            )
        )
    yield Note(
        tr("A dimension with a high index and large shares of two or more variances shows which columns are tied.")
    )


def alone(fit: Fit) -> Iterator[Block]:
    table = collinearity.alone_and_together(fit)
    if table.empty:
        raise HatmatrixError(tr("Only a term outside any interaction means the same alone and in the model. Add one."))
    flipped = table.index[table["flips"]]
    if len(flipped):
        unsure = (table.loc[flipped, "together_p"] >= wording.alpha(fit)).all()
        text = trn(
            "The sign of {names} flips between a model of its own and this one.",
            "The signs of {names} flip between models of their own and this one.",
            len(flipped),
            names=labels_of(fit, flipped),
        )
        doubt = trn("Here it cannot be told from zero.", "Here none of them can be told from zero.", len(flipped))
        yield Finding(sentences(text, doubt if unsure else None), "caution")
    else:
        yield Finding(tr("No coefficient changes sign between a model of its own and this one."))
    headings: dict[str, str | Defined] = {
        "alone": tr("Alone"),
        "alone_p": glossary.term("p_value", tr("p, alone")),
        "together": tr("In the model"),
        "together_p": glossary.term("p_value", tr("p, in the model")),
    }
    frame = table[list(headings)]
    formats = numbers.alike(frame[["alone", "together"]], fit.bse) | {"alone_p": "p", "together_p": "p"}
    marked = tuple(np.flatnonzero(table["flips"]).tolist())
    yield Table(frame, formats=formats, marked=marked, headings=headings)
    yield Note(
        tr(
            "Alone, a predictor also stands in for those that move with it. In the model they are held fixed. "
            "The two answer different questions, and neither is wrong."
        )
    )
