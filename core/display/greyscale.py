"""A chart for print without colour. Dashes and shapes say what the colours did."""

from typing import Any

from . import vega
from .charts import DATA, FIT, FLAGGED, GROUPS, INK, RESIDUAL, SHAPES
from .figure_axes import Spec, units

_BLACK = "#111111"
_LINES = {DATA: "#707070", FIT: _BLACK, FLAGGED: _BLACK, RESIDUAL: "#909090", INK: _BLACK}
_FILLS = _LINES | {DATA: "#b0b0b0", FIT: "#808080", FLAGGED: "#606060"}  # black text may stand on these
_GROUPS = [_BLACK, "#888888", "#444444", "#a8a8a8", "#333333", "#777777", "#aaaaaa", "#444444"]
_DASHES = [[1, 0], [7, 3], [2, 2], [8, 3, 2, 3], [12, 4], [4, 4], [1, 4], [8, 2, 2, 2, 2, 2]]
_TEXT = {"labelColor": _BLACK, "titleColor": _BLACK}
_PAPER = {
    "axis": _TEXT | {"gridColor": "#e8e8e8", "domainColor": "#b8b8b8", "tickColor": "#b8b8b8"},
    "legend": _TEXT,
    "title": {"color": _BLACK},
}


def make_grey(spec: Spec) -> None:
    """It is on white in the dark theme too, where black would not show."""
    shaped = any("shape" in encoding for _, encoding, _ in units(spec))
    for mark, encoding, _ in units(spec):
        filled, colour = mark["type"] in ("bar", "rect"), encoding.get("color", {})
        if "field" in colour:
            _regroup(mark, encoding, filled)
            if shaped and "strokeDash" in encoding:  # dashed outlines would blur the legend's shapes
                spec["config"]["legend"]["symbolStrokeWidth"] = 0
        elif mark["type"] == "rect" and "condition" in colour:  # a heat map's negative cells
            encoding["stroke"] = {"condition": colour["condition"] | {"value": _BLACK}, "value": None}
        if not colour:
            mark.setdefault("color", DATA)
        for old, new in (_FILLS if filled else _LINES).items():
            mark |= vega.recoloured(mark, old, new)
            encoding |= vega.recoloured(encoding, old, new)
    spec |= {"background": "white", "padding": 10}
    spec["config"] |= {part: spec["config"].get(part, {}) | looks for part, looks in _PAPER.items()}


def _regroup(mark: Spec, encoding: Spec, filled: bool) -> None:
    colour = encoding["color"]
    scale = colour["scale"] = colour.get("scale", {})
    if colour["type"] == "quantitative":
        scale.pop("scheme", None)
        scale["range"] = ["#dddddd", "#444444"]
        return
    own = list(scale.get("range", GROUPS))
    scale["range"] = [_FILLS.get(each, "#d8d8d8") for each in own] if filled and len(own) < 4 else _GROUPS
    cues: dict[str, tuple[str, Any]] = {"line": ("strokeDash", _DASHES), "point": ("shape", list(SHAPES))}
    if mark["type"] in cues and "strokeDash" not in mark:
        channel, looks = cues[mark["type"]]
        encoding.setdefault(channel, colour | {"scale": scale | {"range": looks}})
