"""A mediation: its path diagram and its effects."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ....display import charts, wording
from ....display.abridging import shortened
from ....display.blocks import Block, Columns, Figure, Finding, Note
from ....display.layers import Channel, Layer, channel
from ....display.names import label_of, labels_of
from ....model.fit import Fit
from ....progress import Progress
from ....text import listing, numbers, sentences, tr, trn
from ...fit.views import model_fit
from ...fit.views.sentences import modelled
from ..mediation import NOT_SERIAL, RESAMPLES, mediation
from .values import amount

_LONGEST_NAME = 18
_Point = tuple[float, float]


def paths(
    fit: Fit, cause: str, mediators: tuple[str, ...], seed: int, progress: Progress | None = None
) -> Iterator[Block]:
    table = mediation(fit, cause, mediators, seed=seed, progress=progress)
    through = table.iloc[-1]
    coefficient = label_of(fit, fit.design.names[fit.design.spans[fit.design.formula.term(cause)][0]])
    between = labels_of(fit, mediators)
    split = tr(
        "The total effect of {name} is {total}: {direct} direct, and {indirect} through {mediators}.",
        name=coefficient,
        total=amount(fit, table["estimate"].iloc[0]),
        direct=amount(fit, table["estimate"].iloc[1]),
        indirect=amount(fit, through["estimate"]),
        mediators=listing(between),
    )
    interval = tr(
        "The indirect effect has a {level} interval from {low} to {high}.",
        level=wording.level(fit),
        low=amount(fit, through["lower"]),
        high=amount(fit, through["upper"]),
    )
    yield Finding(sentences(split, interval if np.isfinite(through["lower"]) else None))
    names = [tr("Total"), tr("Direct"), *(tr("Through {name}", name=name) for name in between), tr("All indirect")]
    shown = model_fit.estimates(fit, table[["estimate", "lower", "upper"]].set_axis(names[: len(table)]))
    title = tr("Effects of {name} on {response}", name=coefficient, response=modelled(fit))
    shown = replace(shown, title=title, headings={**shown.headings, "estimate": tr("Estimate")})
    yield Columns([[_diagram(fit, table, coefficient, between)], [shown]], (6, 5))
    covariates, lost = [term for term in fit.terms if term not in (cause, *mediators)], table.attrs["lost"]
    if fit.inference.cov_type == "HAC":
        method = str(NOT_SERIAL)
    elif fit.inference.cluster:
        method = tr("Indirect effects have percentile intervals from {n} resamples of the clusters.", n=RESAMPLES)
    else:
        method = tr("Indirect effects have percentile intervals from {n} resamples of the rows.", n=RESAMPLES)
    left_out = trn(
        "{n} resample had no estimate, and is left out.", "{n} resamples had no estimate, and are left out.", lost
    )
    adjusted = tr("Every path is adjusted for {names}.", names=listing(labels_of(fit, covariates), 8))
    yield Note(sentences(method, left_out if lost else None, adjusted if covariates else None))
    yield Note(
        tr("These are causal only if the arrows point the right way, and nothing left out drives both ends of one.")
    )


def _diagram(fit: Fit, table: pd.DataFrame, cause: str, mediators: list[str]) -> Figure:
    """The mediators stand in a column above the direct path. Arrows run straight up, then across."""
    heights = range(len(mediators), 0, -1)
    nodes = [
        (0.0, 0, cause),
        (1.0, 0, modelled(fit)),
        *((0.5, y, name) for y, name in zip(heights, mediators, strict=True)),
    ]
    boxes = pd.DataFrame([(x, y, shortened(name, _LONGEST_NAME)) for x, y, name in nodes], columns=["x", "y", "label"])
    boxes = boxes.assign(left=boxes["x"] - 0.16, right=boxes["x"] + 0.16, low=boxes["y"] - 0.22, high=boxes["y"] + 0.22)
    # Each has its corners, the place of its label, and the label.
    arrows: list[tuple[list[_Point], _Point, str]] = [
        ([(0.16, 0), (0.82, 0)], (0.5, 0), f"c′ = {numbers.short(table['estimate'].iloc[1])}")
    ]
    for y, (a, b) in zip(heights, table[["a", "b"]].to_numpy()[2:], strict=False):
        arrows.append(([(0, 0.22), (0, y), (0.32, y)], (0.16, y), f"a = {numbers.short(a)}"))
        arrows.append(([(0.66, y), (1, y), (1, 0.3)], (0.84, y), f"b = {numbers.short(b)}"))
    corners = [(x, y, k, order) for k, (path, _, _) in enumerate(arrows) for order, (x, y) in enumerate(path)]
    frames = {
        "boxes": boxes,
        "lines": pd.DataFrame(corners, columns=["x", "y", "line", "order"]),
        "heads": pd.DataFrame(
            [(*path[-1], 180 if path[-1][0] == 1 else 90) for path, _, _ in arrows], columns=["x", "y", "angle"]
        ),
        "labels": pd.DataFrame([(*at, text) for _, at, text in arrows], columns=["x", "y", "label"]),
    }

    def across(field: str = "x") -> Channel:
        return charts.x(None, field, axis=None, scale={"domain": [-0.18, 1.18], "nice": False})

    def up(field: str = "y") -> Channel:
        return charts.y(None, field, axis=None, scale={"domain": [-0.3, len(mediators) + 0.4], "nice": False})

    box = Layer("boxes").mark("rect", cornerRadius=6, color=charts.DATA, fillOpacity=0.15, stroke=charts.DATA)
    line = Layer("lines").mark("line", color=charts.FIT, strokeWidth=2)
    head = Layer("heads").mark("point", shape="triangle-up", filled=True, size=150, opacity=1, color=charts.FIT)
    chart = [
        box.encode(across("left"), up("low"), x2="right", y2="high"),
        line.encode(across(), up(), detail="line:N", order="order:Q"),
        head.encode(across(), up(), angle=channel("angle", "angle:Q", scale=None)),
        Layer("boxes").mark("text", color=charts.INK, fontSize=14).encode(across(), up(), text="label:N"),
        Layer("labels").mark("text", color=charts.INK, fontSize=13, dy=-11).encode(across(), up(), text="label:N"),
    ]
    return charts.figure(
        chart, tr("Path diagram"), 80 * len(mediators) + 90, subject=["mediation", cause, *mediators], **frames
    )
