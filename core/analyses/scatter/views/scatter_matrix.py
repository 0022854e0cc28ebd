"""Every pair of a few variables. It is one chart of unit cells, so that it fills any width."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts
from ....display.abridging import abridged
from ....display.blocks import Block, Hint, Note
from ....display.layers import Layer
from ....display.names import label_of, titled
from ....errors import HatmatrixError
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....model.influence import positions
from ....text import numbers, sentences, tr
from ...summary import describe
from . import plotted

_MOST_DOTS, _MARGIN = 6000, 0.08
_LINE = 84  # characters across all cells
_BOX = ["x", "y", "right", "top"]


def matrix(fit: Fit, variables: Sequence[Expression], group: str | None) -> Iterator[Block]:
    if len(variables) < 2:
        raise HatmatrixError(tr("A matrix needs at least two numeric variables. Choose more."))
    table, k = fit.rows.table, len(variables)
    values = [np.asarray(fit.design.variables.values(each), dtype=float) for each in variables]
    ordered = [np.sort(each[np.isfinite(each)]) for each in values]
    for variable, each in zip(variables, ordered, strict=True):
        if not len(each):
            raise HatmatrixError(
                tr("{name} has no value in the model's rows. Leave it out.", name=label_of(fit, variable))
            )

    def within(place: int, raw: Array) -> Array:
        """Where values of a variable lie in a cell, from 0 to 1."""
        low, high = ordered[place][[0, -1]]
        return np.asarray(0.5 + (1 - 2 * _MARGIN) * (raw - (low + high) / 2) / (high - low or 1))

    pairs = list(combinations(range(k), 2))
    shown = charts.thin(*values, most=min(charts.MOST_POINTS, _MOST_DOTS // len(pairs)))
    named, style = charts.named_points(table, positions(fit, shown)), dict[str, Any]()
    if group is not None:
        codes, levels = plotted.groups(fit, group)
        named["group"] = np.array(levels)[codes[shown]]
        style = charts.by_group(label_of(fit, group), levels, shapes=True, orient="top")
    dots = pd.concat(
        named.assign(x=a + within(a, values[a][shown]), y=k - 1 - b + within(b, values[b][shown])) for a, b in pairs
    )
    correlation = describe.covariances(values, fit.rows.weights)[1]
    words = list(_titles([titled(table, each) for each in variables]))
    words += [(b + 0.5, k - a - 0.5, "r = " + numbers.fixed(correlation[a, b], ".2f")) for a, b in pairs]
    data = {
        "points": dots[np.isfinite(dots["x"] + dots["y"])],
        "words": pd.DataFrame(words, columns=["x", "y", "text"]),
        "bars": pd.concat(_bars(each, a, k - 1 - a) for a, each in enumerate(ordered)),
        "cells": pd.DataFrame([(a, b, a + 1, b + 1) for a in range(k) for b in range(k)], columns=_BOX),
    }
    across, up = dict[float, str](), dict[float, str]()
    for a, variable in enumerate(variables):
        for value, label in plotted.ticks(table, variable, ordered[a][0], ordered[a][-1], 3).items():
            at = float(within(a, np.array(value)))
            across[a + at], up[k - 1 - a + at] = label, label
    x, y = charts.x(None, **_axis(across, k)), charts.y(None, **_axis(up, k))
    box: dict[str, Any] = {"x": x, "y": y, "x2": "right", "y2": "top"}
    chart = [
        Layer("cells").mark("rect", filled=False, color=charts.RESIDUAL, opacity=0.4, strokeWidth=1).encode(**box),
        Layer("bars").mark("rect", color=charts.RESIDUAL, opacity=0.5).encode(**box),
        Layer("words")
        .mark("text", color=charts.INK, fontSize=12, limit={"expr": f"width / {k} - 4"})
        .encode(x, y, text="text:N"),
        charts.points(data["points"], "", "", x=x, y=y, tooltip=charts.row_tips(named), **style),
    ]
    yield charts.figure(chart, tr("Scatter matrix"), max(420, 90 * k), subject=["scatter_matrix"], **data)
    reading = tr(
        "A panel has the variable named above it across, and the one named to its right up. "
        "Each r uses the model's rows that have both values."
    )
    yield Note(sentences(reading, plotted.weighting(fit)))
    yield Hint(tr("Click a point to find its row in every panel."))
    yield from charts.thinned(len(shown), fit.nobs)


def _titles(names: list[str]) -> Iterator[tuple[float, float, str]]:
    """Each name at the top of its cell on the diagonal, a line at a time."""
    k = len(names)
    cut = abridged(names, 7 * _LINE // (4 * k))
    for a, name in enumerate(names):
        for n, line in enumerate(textwrap.wrap(cut[name].replace("…", "… "), _LINE // k)[:3]):
            yield a + 0.5, k - a - 0.12 - 0.16 * n, line


def _bars(ordered: Array, left: int, bottom: int) -> pd.DataFrame:
    counts = np.array(describe.histogram(ordered))
    edges = left + np.linspace(_MARGIN, 1 - _MARGIN, len(counts) + 1)
    sides = edges[:-1], bottom, edges[1:], bottom + 0.65 * counts / counts.max()
    return pd.DataFrame(dict(zip(_BOX, sides, strict=True)))


def _axis(marks: Mapping[float, str], cells: int) -> dict[str, Any]:
    """The labels are numbers and dates in our own spelling, so they may go into an expression."""
    places = sorted(marks)
    labels = f"{json.dumps([marks[place] for place in places])}[indexof({json.dumps(places)}, datum.value)]"
    axis = {"values": places, "labelExpr": labels, "grid": False, "ticks": True, "labelOverlap": "greedy"}
    return {"scale": {"domain": [0, cells], "nice": False}, "axis": axis | {"labelSeparation": 4}}
