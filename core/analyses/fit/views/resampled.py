"""The Bootstrap tab of Model fit, and what other views of resamples share with it."""

from collections.abc import Iterator, Sequence

import altair as alt
import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Block, Figure, Finding, Note, Table
from ....model.fit import Fit
from ....text import numbers
from ..bootstrap import Bootstrap

RESAMPLES = {500: "500", 2000: "2,000", 10_000: "10,000"}
_FEW_UNITS = 30


def coefficients(fit: Fit) -> list[str]:
    """Those that have an estimate, with the intercept last."""
    names, first = [fit.design.names[k] for k in fit.solution.kept], int(fit.design.formula.intercept)
    return names[first:] + names[:first]


def intervals(fit: Fit, result: Bootstrap, coefficient: str | None = None) -> Iterator[Block]:
    """Every coefficient's intervals, and one coefficient's resampled values."""
    table, total, level = result.table, len(result.draws), wording.level(fit)
    headings = {
        "estimate": "Estimate",
        "std_error": "Bootstrap SE",
        "percentile_lower": f"Percentile {level} from",
        "percentile_upper": "to",
        "bca_lower": f"BCa {level} from",
        "bca_upper": "to\u200a",
    } | ({"resamples": "Resamples"} if result.incomplete else {})
    frame = table[list(headings)].rename(columns=headings)
    frame.insert(1, "Std. error", fit.bse)
    formats = numbers.alike(frame.drop(columns="Resamples", errors="ignore"), fit.bse)
    if result.incomplete:
        yield Finding(
            f"{result.incomplete:,} of {total:,} resamples could not estimate every coefficient, for want of a rare "
            "level or of enough distinct rows. Each interval uses those that could, and so may be too narrow.",
            "caution",
        )
    yield Table(frame, f"From {total:,} resamples of {drawn(fit)}", formats)
    coefficient = coefficient or coefficients(fit)[0]
    values, own = result.draws[coefficient].dropna().to_numpy(), table.loc[coefficient]
    if len(values) > 1:
        marks = [(own["estimate"], "Estimate"), (own["bca_lower"], "BCa from"), (own["bca_upper"], "BCa to")]
        yield histogram(values, marks, f"{coefficient} in each resample", "Resamples")
    yield Note(
        "The bootstrap assumes neither normal errors nor a constant variance. BCa corrects the percentiles for bias "
        "and skew, and is usually the better interval." + limits(fit)
    )


def drawn(fit: Fit) -> str:
    return "the rows" if fit.inference.cluster is None else f"whole clusters of {fit.inference.cluster}"


def limits(fit: Fit) -> str:
    """What is wrong with resampling this fit, as sentences to append."""
    units, noun = (fit.nobs, "row") if fit.inference.cluster is None else (fit.covariance.df + 1, "cluster")
    few = f" With only {wording.count(units, noun)}, bootstrap results are rough." if units < _FEW_UNITS else ""
    serial = " Resampling treats the rows as independent, unlike Newey-West errors."
    return few + (serial if fit.inference.cov_type == "HAC" else "")


def histogram(values: Array, marks: Sequence[tuple[float, str]], title: str, counted: str) -> Figure:
    """Simulated values, with labelled lines. Stray ones far beyond the rest are counted in the end bars."""
    low, high = np.quantile(values, [0.01, 0.99])
    values = values.clip(1.5 * low - high / 2, 1.5 * high - low / 2)
    lines = pd.DataFrame(marks, columns=["x", "label"]).dropna()
    counts, edges = np.histogram(values, charts.bin_edges(np.append(values, lines["x"]), 40))
    bars = pd.DataFrame({"x": edges[:-1], "end": edges[1:], "y": counts})
    x = charts.x(title, scale={"zero": False, "nice": False, "padding": 28})
    marked = charts.layer("lines").encode(x, tooltip=[charts.tip("label", "Line", None), charts.tip("x", "Value")])
    chart = alt.layer(
        charts.layer("bars")
        .mark_rect(color=charts.DATA, opacity=0.75)
        .encode(x, charts.y(counted, scale={"domain": [0, 1.15 * counts.max()]}), x2="end", y2=alt.Y2Datum(0)),
        marked.mark_rule(color=charts.FIT, strokeWidth=2.5).encode(y=alt.value(16), y2=alt.value("height")),
        marked.mark_text(color=charts.INK, baseline="top", fontSize=12).encode(text="label:N", y=alt.value(0)),
    )
    return charts.figure(chart, title, 260, bars=bars, lines=lines)
