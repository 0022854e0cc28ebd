"""A lesson's picture, as plain values that pages/shell/elements/board.js draws and moves.

A board has pictures, which play in turn; a picture has readouts and panels; a panel has axes and marks.
Marks glide to their new places when the next picture has as many of them, in the same order.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np

from ...columns import Array
from ...display.blocks import Board
from ...display.glossary import GLOSSARY

Part = dict[str, Any]
Kind = Literal["dots", "lines", "arrows", "areas", "boxes", "squares", "labels"]
Layout = Literal["row", "pair", "stack", "gauge"]


def marks(kind: Kind, tone: str, points: Any, style: str = "", texts: Iterable[str] | None = None) -> Part:
    """A row of `points` holds one mark's corners: x, y, x, y, ..., or x, y, z, ... in a `space`.

    The tone is a colour role, or "group0" and so on; the style is classes from board.css. `texts` are the
    words of labels, and what other marks show on hover.
    """
    rows = np.asarray(points, dtype=float)
    rows = np.nan_to_num(rows.reshape(len(rows), -1) if rows.size else rows)
    return {"kind": kind, "tone": tone, "style": style, "points": rows.tolist(), "texts": texts and list(texts)}


def axis(title: str, low: float, high: float, ticks: bool = True) -> Part:
    return {"title": title, "low": float(low), "high": float(high), "ticks": ticks}


def around(title: str, values: Array, margin: float = 0.08) -> Part:
    """An axis over the values, with this share of their range to spare at each end."""
    spare = margin * (np.ptp(values) or abs(values[0]) or 1.0)
    return axis(title, values.min() - spare, values.max() + spare)


def panel(x: Part, y: Part, *layers: Part, title: str = "", square: bool = False) -> Part:
    return {"x": x, "y": y, "marks": layers, "title": title, "square": square}


def straight(x: Part, intercepts: Any, slopes: Any) -> Array:
    """Points for lines that span this axis."""
    low, high, flat = x["low"], x["high"], np.zeros_like(slopes)
    return np.column_stack([flat + low, intercepts + slopes * low, flat + high, intercepts + slopes * high])


def space(*layers: Part, title: str = "", reach: float = 1.4) -> Part:
    """A panel in 3D that shows `reach` around the origin, from the direction in the board's state `turn`."""
    return {"marks": layers, "title": title, "reach": reach}


def room(titles: Sequence[str]) -> list[Part]:
    """The floor and one upright edge of the cube from -1 to 1, with its three directions named."""
    floor = [[-1, t, -1, 1, t, -1] for t in np.linspace(-1, 1, 5)]
    floor += [[t, -1, -1, t, 1, -1] for t in np.linspace(-1, 1, 5)]
    tips = np.array([[1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    return [
        marks("lines", "residual", floor, "faint"),
        marks("arrows", "residual", np.c_[-np.ones((3, 3)), tips]),
        marks("labels", "ink", tips + 0.16 * np.eye(3), texts=titles),
    ]


def readout(label: str, value: str, tone: str = "ink") -> Part:
    return {"label": label, "value": value, "tone": tone}


def picture(panels: Sequence[Part], readouts: Sequence[Part] = (), **for_toy: Any) -> Part:
    return {"panels": panels, "readouts": readouts, **for_toy}


def board(
    description: str, *pictures: Part, layout: Layout = "row", toy: str = "", notes: Sequence[str] = (), **state: Any
) -> Board:
    """`toy` names a function in board_toys.js, and `state` is where the things that can be dragged start."""
    content: Part = {"pictures": pictures, "layout": layout, "toy": toy, "state": state}
    content |= {"note": " ".join(notes), "glossary": {str(name): str(line) for name, line in GLOSSARY.values()}}
    return Board(json.dumps(content, allow_nan=False, separators=(",", ":")), description)
