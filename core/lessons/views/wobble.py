"""The lesson "The wobbling plane"."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...analyses.collinearity.collinearity import confidence_ellipse
from ...analyses.collinearity.views.collinearity import HIGH
from ...columns import Array
from ...display import glossary
from ...display.blocks import Block
from ...model.lm import lm
from ...text import later, numbers, tr
from ..simulation import WOBBLE_SLOPES, Planes, wobbling_planes
from .board import Json, axis, board, marks, panel, picture, readout, room, space

INSTRUCTION = later("Raise the correlation, and watch the plane from sample to sample. Drag it to turn.")
POINT = later(
    "As the correlation nears 1, the points line up and the plane rocks on them like a board on a fence. Together "
    "the predictors still matter and predict well within the data, but neither slope can be pinned down."
)
KEY = later(
    "The figures sum up 1,000 samples, tested at 5%. The errors are those of predictions at A, where x1 and x2 "
    "agree, and at B, where they do not. The + marks the true slopes, and the ellipse is one sample's 95% region."
)
_PLAYED, _GHOSTS, _DOTS = 20, 6, 150
_CUBE = np.array([2.2, 2.2, 7.0])  # half its size, in x1, x2 and y
_CORNERS = 2.0 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def wobble(correlation: float, seed: int) -> Iterator[Block]:
    planes = wobbling_planes(correlation, seed)
    readouts = [
        readout(glossary.term("vif"), numbers.fixed(planes.vif, ".1f"), "flagged" if planes.vif >= HIGH else "ink"),
        readout(tr("F significant"), numbers.fixed(planes.f_power, ".0%")),
        readout(tr("Each t significant"), numbers.fixed(planes.t_power, ".0%")),
        readout(tr("Error at {point}", point="A"), "±" + numbers.fixed(planes.prediction_error(1, 1), ".2f")),
        readout(tr("Error at {point}", point="B"), "±" + numbers.fixed(planes.prediction_error(1, -1), ".2f")),
    ]
    # With the same predictors, every sample's ellipse has the shape of the first.
    first = lm("y ~ x1 + x2", pd.DataFrame(np.c_[planes.x, planes.y[0]], columns=["x1", "x2", "y"]))
    shape = (confidence_ellipse(first, "x1", "x2", 48) - planes.params[0, 1:]) / planes.errors[0, 1]
    pictures = [picture([_plane(planes, k), _slopes(planes, k, shape)], readouts) for k in range(_PLAYED)]
    yield board(
        tr("A plane fitted to sample after sample, and its two slopes"), *pictures, layout="pair", turn=[-30, 14]
    )


def _plane(planes: Planes, k: int) -> Json:
    def on_plane(x: Array, sample: int = k) -> Array:
        return np.asarray(np.c_[x, planes.params[sample, 0] + x @ planes.params[sample, 1:]] / _CUBE)

    probes = on_plane(np.array([[1.0, 1.0], [1.0, -1.0]]))
    points = np.c_[planes.x, planes.y[k]] / _CUBE
    return space(
        *room(["x1", "x2", "y"]),
        marks("dots", "residual", np.c_[points[:, :2], -np.ones(len(points))], "small"),
        marks("areas", "residual", [on_plane(_CORNERS, other) for other in range(_GHOSTS)], "faint"),
        marks("areas", "fit", [on_plane(_CORNERS)], "bold"),
        marks("dots", "data", points),
        marks("dots", "ink", probes),
        marks("labels", "ink", probes, "above", ["A", "B"]),
        title=tr("y = x1 + x2 + noise; other samples in grey"),
    )


def _slopes(planes: Planes, k: int, shape: Array) -> Json:
    slopes, errors = planes.params[k, 1:], planes.errors[k, 1:]
    first, second = (numbers.fixed(t, ".1f") for t in slopes / errors)
    return panel(
        axis(tr("Slope of {name}", name="x1"), -2.5, 4.5),
        axis(tr("Slope of {name}", name="x2"), -2.5, 4.5),
        marks("lines", "residual", [[0, -3, 0, 5], [-3, 0, 5, 0]]),
        marks("dots", "residual", planes.params[:_DOTS, 1:], "faint"),
        marks("areas", "fit", [slopes + errors[0] * shape]),
        marks("dots", "fit", [slopes]),
        marks("labels", "ink", [WOBBLE_SLOPES], texts=["+"]),
        title=tr(
            "This sample: t = {first} and {second}; F = {f}",
            first=first,
            second=second,
            f=numbers.fixed(planes.fvalues[k], ".0f"),
        ),
        square=True,
    )
