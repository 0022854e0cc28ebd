"""A lesson's picture, as plain values that pages/shell/elements/board.js draws and moves.

A board has pictures, which play in turn; a picture has readouts and panels; a panel has axes and marks.
Marks glide to their new places when the next picture has as many of them, in the same order.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from ...columns import Array
from ...display import glossary
from ...display.blocks import Board, Defined
from ...text import numbers, sentences, tr

Json = dict[str, Any]
Kind = Literal["dots", "lines", "arrows", "areas", "boxes", "squares", "labels"]
Layout = Literal["row", "pair", "stack", "gauge"]


def marks(kind: Kind, tone: str, points: Any, style: str = "", texts: Iterable[str] | None = None) -> Json:
    """A row of `points` holds one mark's corners: x, y, x, y, ..., or x, y, z, ... in a `space`.

    The tone is a colour role, or "group0" and so on; the style is classes from board.css. `texts` are the
    words of labels, and what other marks show on hover.
    """
    rows = np.asarray(points, dtype=float)
    rows = np.nan_to_num(rows.reshape(len(rows), -1) if rows.size else rows)
    return {"kind": kind, "tone": tone, "style": style, "points": rows.tolist(), "texts": texts and list(texts)}


def axis(title: str, low: float, high: float, ticks: bool = True) -> Json:
    return {"title": title, "low": float(low), "high": float(high), "ticks": ticks}


def around(title: str, values: Array, margin: float = 0.08) -> Json:
    """An axis over the values, with this share of their range to spare at each end."""
    spare = margin * (np.ptp(values) or abs(values[0]) or 1.0)
    return axis(title, values.min() - spare, values.max() + spare)


def panel(x: Json, y: Json, *layers: Json, title: str = "", square: bool = False) -> Json:
    return {"x": x, "y": y, "marks": layers, "title": title, "square": square}


def straight(x: Json, intercepts: Any, slopes: Any) -> Array:
    """Points for lines that span this axis."""
    low, high, flat = x["low"], x["high"], np.zeros_like(slopes)
    return np.column_stack([flat + low, intercepts + slopes * low, flat + high, intercepts + slopes * high])


def space(*layers: Json, title: str = "", radius: float = 1.4) -> Json:
    """A panel in 3D that shows `radius` around the origin, from the direction in the board's state `turn`."""
    return {"marks": layers, "title": title, "radius": radius}


def room(titles: Sequence[str]) -> list[Json]:
    """The floor and one upright edge of the cube from -1 to 1, with its three directions named."""
    floor = [[-1, t, -1, 1, t, -1] for t in np.linspace(-1, 1, 5)]
    floor += [[t, -1, -1, t, 1, -1] for t in np.linspace(-1, 1, 5)]
    tips = np.array([[1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    return [
        marks("lines", "residual", floor, "faint"),
        marks("arrows", "residual", np.c_[-np.ones((3, 3)), tips]),
        marks("labels", "ink", tips + 0.16 * np.eye(3), texts=titles),
    ]


def readout(label: str | Defined, value: str, tone: str = "ink") -> Json:
    return _labelled(label) | {"value": value, "tone": tone}


def _labelled(label: str | Defined) -> Json:
    return {"label": label.name, "meaning": label.meaning} if isinstance(label, Defined) else {"label": label}


def handle(name: str) -> str:
    """What a screen reader says of something that can be dragged."""
    return sentences(name, tr("Drag, or use the arrow keys."))


def picture(panels: Sequence[Json], readouts: Sequence[Json] = (), **for_toy: Any) -> Json:
    return {"panels": panels, "readouts": readouts, **for_toy}


def board(
    description: str,
    *pictures: Json,
    layout: Layout = "row",
    toy: str = "",
    words: Mapping[str, str] | None = None,
    terms: Sequence[str] = (),
    notes: Sequence[str] = (),
    **state: Any,
) -> Board:
    """`toy` names a function in board_toys.js, which looks up its `words` and the glossary's `terms` by id.

    `state` is where the things that can be dragged start.
    """
    common = {"play": tr("Play"), "pause": tr("Pause"), "turn": handle(tr("Turn the picture."))}
    content = {
        "pictures": pictures,
        "layout": layout,
        "toy": toy,
        "state": state,
        "note": sentences(*notes),
        "words": {**common, **(words or {})},
        "terms": {entry: _labelled(glossary.term(entry)) for entry in terms},
        "notation": {".": numbers.decimal_mark(), ",": numbers.thousands_mark(), "-": "−"},
    }
    return Board(json.dumps(content, allow_nan=False, separators=(",", ":")), description)
