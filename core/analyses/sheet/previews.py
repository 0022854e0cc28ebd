"""What a new column would hold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...columns import as_numbers, count_distinct, kind, level_codes
from ...display import charts
from ...display.blocks import Block, Columns, Figure, Finding, Note, Table
from ...display.layers import Layer
from ...formula.compute import compute, parse
from ...text import numbers, sentences, tr, trn
from .cells import written
from .reliability import reliability

_FIRST, _INPUTS, _BARS, _HEIGHT = 5, 4, 16, 190


def new_column(table: pd.DataFrame, text: str, name: str) -> Iterator[Block]:
    """Its first values beside those that they come from, and how all are distributed."""
    values, inputs = compute(table, text), table[list(parse(text, table.columns).columns)]
    gaps = int(values.isna().sum())
    if gaps == len(values):
        yield Finding(tr("Every row would be a gap."), "caution")
        return
    columns = [*(each for _, each in inputs.iloc[:_FIRST, :_INPUTS].items()), values.iloc[:_FIRST].rename(name)]
    cells = {place: [text or numbers.BLANK for text in written(each, 5)] for place, each in enumerate(columns)}
    frame = pd.DataFrame(cells, values.index[:_FIRST].astype(str)).rename_axis(tr("Row"))
    first = Table(frame, headings={place: str(each.name) for place, each in enumerate(columns)})
    count = Note(trn("{n} row has a gap.", "{n} rows have gaps.", gaps) if gaps else tr("No row has a gap."))
    yield Columns([[first, count], [_distribution(values.dropna(), name)]])


def _distribution(values: pd.Series, name: str) -> Figure:
    bars, count = Layer("bars"), tr("Rows")
    if kind(values) == "number" and count_distinct(values) > 2:
        measured = as_numbers(values)
        measured = measured[np.isfinite(measured)]
        counts, edges = np.histogram(measured, charts.bin_edges(measured, _BARS))
        frame = pd.DataFrame({"x": edges[:-1], "end": edges[1:], "y": counts})
        x = charts.x(name, scale={"zero": False, "nice": False})
        chart = bars.mark("rect", color=charts.DATA).encode(x, charts.y(count), x2="end", y2={"datum": 0})
    else:
        codes, levels = level_codes(values)
        frame = pd.DataFrame({"term": levels, "x": np.bincount(codes, minlength=len(levels))}).iloc[:_BARS]
        chart = bars.mark("bar", color=charts.DATA).encode(charts.x(count), charts.down(frame["term"]))
    return charts.figure(
        chart, name, max(_HEIGHT, 16 * len(frame) if "term" in frame else 0), subject=["distribution", name], bars=frame
    )


def agreement(table: pd.DataFrame, items: tuple[str, ...], reverse: tuple[str, ...]) -> Iterator[Block]:
    """Whether the items of a scale go together."""
    result = reliability(table[list(items)], reverse)
    if not np.isfinite(result.alpha):
        yield Finding(tr("Cronbach's alpha needs items that vary, and that were answered together."), "caution")
        return
    against = result.items.index[result.items["with_rest"] < 0]
    worst = result.items["with_rest"].idxmin() if len(against) else None
    text = sentences(
        tr("Cronbach's alpha is {alpha}.", alpha=numbers.fixed(result.alpha, ".3f")),
        tr("{name} runs against the other items. Check which are reversed.", name=worst) if worst else None,
    )
    yield Finding(text, "caution" if worst else "info")
    yield Table(
        result.items.dropna(axis="columns", how="all").rename_axis(tr("Item")),
        formats=dict.fromkeys(result.items, ".3f"),
        headings={"with_rest": tr("Correlation with the rest"), "alpha_without": tr("Alpha without it")},
    )
    yield Note(tr("An alpha of {usual} or more is usual. It does not prove that items measure one thing.", usual=0.7))
