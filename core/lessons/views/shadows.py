"""The lesson "What a scatter plot hides"."""

from collections.abc import Iterator

import numpy as np

from ...display import glossary
from ...display.blocks import Block
from ...model.lm import lm
from ...text import later, numbers, tr
from ..simulation import hidden_plane
from .board import axis, board, marks, panel, picture, readout, room, space, straight

_TURNS = {"above": [-20, 20], "X1": [0, 0], "X2": [90, 0], "edge": [-45, 0]}
INSTRUCTION = later("Drag the cloud around until you see the plane edge on.")
POINT = later(
    "When X1 and X2 move together and pull opposite ways, each hides the other, and neither scatter plot shows much. "
    "A low correlation with Y is no reason to drop a predictor."
)
_MIDDLE, _CUBE = np.array([0, 0, 2.0]), np.array([2.2, 2.2, 3.0])


def shadows(correlation: float, noise: float, model: str, view: str, seed: int) -> Iterator[Block]:
    data = hidden_plane(correlation, noise, seed)
    full = lm("Y ~ X1 + X2", data)
    labels = {"X1 + X2": tr("R², both")} | {name: tr("R², {name} only", name=name) for name in ("X1", "X2")}
    fits = {terms: full.update(f"Y ~ {terms}") for terms in labels}
    # The cube grows only once the points would leave it, which a low correlation makes them do.
    cube = np.maximum(_CUBE, np.abs(data.to_numpy() - _MIDDLE).max(axis=0))
    points = (data.to_numpy() - _MIDDLE) / cube
    b = fits[model].params.reindex(full.params.index, fill_value=0.0).to_numpy()
    # The patch of the plane lies over the data: along X1 + X2, and across it.
    along, across = np.abs(data["X1"] + data["X2"]).max() / 2, np.abs(data["X1"] - data["X2"]).max() / 2
    floor = np.array([[-along, -across], [along, -across], [along, across], [-along, across]]) @ [[1, 1], [1, -1]]
    patch = (np.c_[floor, b[0] + floor @ b[1:]] - _MIDDLE) / cube
    fitted = (fits[model].fittedvalues - _MIDDLE[2]) / cube[2]
    cloud = space(
        *room(["X1", "X2", "Y"]),
        marks("areas", "fit", [patch]),
        marks("lines", "flagged", np.c_[points, points[:, :2], fitted], "faint"),
        marks("dots", "data", points, "small"),
        title=tr("Y = 2 + 3 X1 − 3 X2 + noise"),
    )
    panels = [cloud]
    for name, radius in zip(("X1", "X2"), cube, strict=False):
        x, y = axis(name, -1.05 * radius, 1.05 * radius), axis("Y", 2 - 1.05 * cube[2], 2 + 1.05 * cube[2])
        line = marks("lines", "fit", straight(x, *fits[name].params), "bold")
        panels.append(panel(x, y, marks("dots", "data", data[[name, "Y"]], "small"), line))
    readouts = [
        readout(label, numbers.fixed(fits[terms].rsquared, ".3f"), "fit" if terms == model else "ink")
        for terms, label in labels.items()
    ]
    readouts.append(readout(glossary.term("sigma"), numbers.fixed(fits[model].sigma, ".2f"), "flagged"))
    yield board(
        tr("A plane in space, and its two shadows"), picture(panels, readouts), layout="stack", turn=_TURNS[view]
    )
