"""The Bootstrap tab of Model fit, and what other views of resamples share with it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, glossary, wording
from ....display.blocks import Block, Defined, Figure, Finding, Note, Table
from ....display.layers import Layer
from ....display.names import label_of
from ....model.fit import Fit
from ....text import numbers, sentences, tr, trc, trn
from ..bootstrap import Bootstrap

_FEW_UNITS = 30


def coefficients(fit: Fit) -> list[str]:
    """Those that have an estimate, with the intercept last."""
    names, first = [fit.design.names[k] for k in fit.solution.kept], int(fit.design.formula.intercept)
    return names[first:] + names[:first]


def intervals(fit: Fit, result: Bootstrap, coefficient: str | None = None) -> Iterator[Block]:
    """Every coefficient's intervals, and one coefficient's resampled values."""
    table, total, level = result.table, len(result.draws), wording.level(fit)
    frame = table[["estimate", "std_error", "percentile_lower", "percentile_upper", "bca_lower", "bca_upper"]]
    frame = frame.rename(columns={"std_error": "bootstrap_se"})
    frame.insert(1, "std_error", fit.bse)
    formats = numbers.alike(frame, fit.bse)
    headings: dict[str, str | Defined] = {
        **glossary.terms("estimate", "std_error", "bootstrap_se"),
        "percentile_lower": glossary.term("percentile", tr("Percentile {level} from", level=level)),
        "percentile_upper": tr("to"),
        "bca_lower": glossary.term("bca", tr("BCa {level} from", level=level)),
        "bca_upper": tr("to"),
        "resamples": tr("Resamples"),
    }
    if result.incomplete:
        frame["resamples"] = table["resamples"]
        text = tr(
            "{lost} of {total} resamples could not estimate every coefficient, for want of a rare "
            "level or of enough distinct rows. Each interval uses those that could, and so may be too narrow.",
            lost=result.incomplete,
            total=total,
        )
        yield Finding(text, "caution")
    title = (
        tr("From {total} resamples of the rows", total=total)
        if fit.inference.cluster is None
        else tr(
            "From {total} resamples of whole clusters of {name}", total=total, name=label_of(fit, fit.inference.cluster)
        )
    )
    yield Table(frame, title, formats, headings=headings)
    coefficient = coefficient or coefficients(fit)[0]
    values, own = result.draws[coefficient].dropna().to_numpy(), table.loc[coefficient]
    if len(values) > 1:
        labels = {"estimate": tr("Estimate"), "bca_lower": tr("BCa from"), "bca_upper": tr("BCa to")}
        marks = [(own[name], label) for name, label in labels.items()]
        yield histogram(
            values,
            marks,
            tr("{name} in each resample", name=label_of(fit, coefficient)),
            tr("Resamples"),
            "bootstrap",
            coefficient,
        )
    method = tr(
        "The bootstrap assumes neither normal errors nor a constant variance. BCa corrects the percentiles for bias "
        "and skew, and is usually the better interval."
    )
    yield Note(sentences(method, limits(fit)))


def limits(fit: Fit) -> str:
    """What is wrong with resampling this fit, in sentences. Empty if nothing is."""
    if fit.inference.cluster is None:
        units = fit.nobs
        few = trn(
            "With only {n} row, bootstrap results are rough.", "With only {n} rows, bootstrap results are rough.", units
        )
    else:
        units = fit.covariance.df + 1
        few = trn(
            "With only {n} cluster, bootstrap results are rough.",
            "With only {n} clusters, bootstrap results are rough.",
            units,
        )
    serial = tr("Resampling treats the rows as independent, unlike Newey-West errors.")
    return sentences(few if units < _FEW_UNITS else None, serial if fit.inference.cov_type == "HAC" else None)


def histogram(values: Array, marks: Sequence[tuple[float, str]], title: str, counted: str, *subject: str) -> Figure:
    """Simulated values, with labelled lines. Stray ones far beyond the rest are counted in the end bars."""
    low, high = np.quantile(values, [0.01, 0.99])
    values = values.clip(1.5 * low - high / 2, 1.5 * high - low / 2)
    lines = pd.DataFrame(marks, columns=["x", "label"]).dropna()
    counts, edges = np.histogram(values, charts.bin_edges(np.append(values, lines["x"]), 40))
    bars = pd.DataFrame({"x": edges[:-1], "end": edges[1:], "y": counts})
    x = charts.x(title, scale={"zero": False, "nice": False, "padding": 28})
    marked = Layer("lines").encode(
        x,
        tooltip=[
            charts.tip("label", trc("that marks a value on a histogram", "Line"), None),
            charts.tip("x", tr("Value")),
        ],
    )
    chart = [
        Layer("bars")
        .mark("rect", color=charts.DATA, opacity=0.75)
        .encode(x, charts.y(counted, scale={"domain": [0, 1.15 * counts.max()]}), x2="end", y2={"datum": 0}),
        marked.mark("rule", color=charts.FIT, strokeWidth=2.5).encode(y={"value": 16}, y2={"value": "height"}),
        marked.mark("text", color=charts.INK, baseline="top", fontSize=12).encode(text="label:N", y={"value": 0}),
    ]
    return charts.figure(chart, title, 260, subject=subject, bars=bars, lines=lines)
