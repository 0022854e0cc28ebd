"""Figures as SVG, PNG and PDF, dark on white. Nothing is fetched to draw them."""

import json
import math
import re
import textwrap
from collections.abc import Callable, Container, Mapping
from copy import deepcopy
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ... import limits
from ...display.blocks import Figure
from ...display.charts import INK, IS_SELECTED, PICK, SELECTED
from ...display.editing import edited
from ...display.figure_axes import Spec, as_drawn, definitions, units
from ...display.vega import abridge_labels
from ...text import tr
from . import clouds
from .converter import Converter

FULL, HALF = 640, 320  # widths, in pixels
_PIXELS = 96 / 25.4  # to the mm, so that a label of 11 pixels prints at 8.25 points
_LABEL, _LETTER = 11, 5.9  # a label's height, and the mean width of a title's letter, in pixels
_NARROW = 450  # pixels
_LARGE = 180 * 180  # mm², above which 600 dots to the inch take too much memory
_IN_LEGEND = ("color", "shape", "strokeDash")
_INK, _GRID = "#1f2630", "#e6e8ec"
# vl-convert holds this twin of Arial in memory. Text takes several times as long in a font that it reads from disk.
_FONT = "Liberation Sans, Helvetica, sans-serif"  # not translated
_TEXT = {"labelColor": "#4a5260", "titleColor": _INK, "labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 400}
_THEME: dict[str, Any] = {
    "font": _FONT,
    "view": {"stroke": None},
    "axis": _TEXT | {"gridColor": _GRID, "domainColor": "#b6bac2", "tickColor": "#b6bac2", "titleLimit": 400},
    "axisQuantitative": {"labelOverlap": True, "labelSeparation": 6, "labelLimit": 0},
    "legend": _TEXT,
    "title": {"color": _INK, "fontSize": 13},
}
# A shape with `opacity` is painted on a layer of its own. Where it has no outline, `fill-opacity` looks the same.
_UNSTROKED = re.compile(r'( fill="[^"]*")(?: stroke-width="[^"]*")? opacity=')
_BOXES_AXES_OR_CLOUD = re.compile(r'<g (?=class="mark-(rect|rule role-axis|symbol role-mark cloud))')
_convert = Converter(limits.CONVERTER_IDLE_SECONDS)
in_one_process = _convert.in_use()  # marks a function that draws more than once


def warm_up() -> None:
    """The first figure waits for Vega to load. That can happen while the user is still choosing."""
    dot = {"data": {"values": [{"x": 0}]}, "mark": "point", "encoding": {"x": {"field": "x", "type": "quantitative"}}}
    _convert.warm_up("vegalite_to_svg", json.dumps(dot))


def is_sized(figure: Figure) -> bool:
    return bool(figure.edits.width or figure.edits.height)


def millimetres(figure: Figure, width: int = FULL) -> tuple[float, float]:
    """The width and height that the user has set, or else the usual ones."""
    across, usual = figure.edits.width or width / _PIXELS, figure.spec.get("height", 340) / _PIXELS
    if figure.edits.width and not _names(figure, "y"):
        usual = max(min(usual, 0.75 * across), 0.5 * across)
    return across, figure.edits.height or usual


def crowding(figure: Figure) -> list[str]:
    """What to do about a height at which the names down the side would overlap."""
    needed = math.ceil((len(_names(figure, "y")) * _LABEL + 50) / _PIXELS)
    if 0 < figure.edits.height < needed:
        return [tr("The names need a height of at least {n} mm.", n=needed)]
    return []


def svg(figure: Figure, width: int = FULL) -> str:
    drawn = _drawn(figure, width)
    return _resized(drawn, *(f"{side:.5g}mm" for side in millimetres(figure, width))) if is_sized(figure) else drawn


@in_one_process
def png(figure: Figure, width: int = FULL, scale: float = 3, smooth: bool = True) -> bytes:
    """Smoothing boxes, the axes' lines and a cloud's dots doubles their time and bytes, and does not show on a page."""
    if not is_sized(figure):
        drawn = _drawn(figure, width, to_paint=True)
        drawn = drawn if smooth else _BOXES_AXES_OR_CLOUD.sub('<g shape-rendering="crispEdges" ', drawn)
        return _convert("svg_to_png", drawn, scale=scale)
    large = math.prod(millimetres(figure, width)) > _LARGE
    return _convert("svg_to_png", _in_points(figure, width), ppi=300 if large else 600)


@in_one_process
def pdf(figure: Figure, width: int = FULL) -> bytes:
    return _convert("svg_to_pdf", _in_points(figure, width))


FORMATS: dict[str, Callable[[Figure], str | bytes]] = {"png": png, "svg": svg, "pdf": pdf}


def _in_points(figure: Figure, width: int) -> str:
    """vl-convert takes an SVG's pixel for a point."""
    return _resized(_drawn(figure, width), *(f"{side * 72 / 25.4:.3f}" for side in millimetres(figure, width)))


def _resized(drawn: str, width: str, height: str) -> str:
    return re.sub(r'width="[\d.]+" height="[\d.]+"', f'width="{width}" height="{height}"', drawn, count=1)


def _names(figure: Figure, channel: str) -> set[str]:
    """Those along an axis that has names rather than numbers."""
    fields = ((encoding.get(channel, {}), data) for _, encoding, data in units(figure.spec))
    columns = (figure.data[data][each["field"]] for each, data in fields if each.get("type") == "nominal")
    return {str(name) for column in columns for name in column.unique()}


def _still(live: Mapping[str, Any]) -> Spec:
    """A copy without tooltips or selection, which Vega would work out for every dot."""
    spec = deepcopy(dict(live))
    spec["params"] = [each for each in spec.get("params", ()) if each["name"] not in (PICK, SELECTED)]
    for _, encoding, _ in units(spec):
        encoding.pop("tooltip", None)
        for each in encoding.values():
            if "condition" in each and each["condition"].get("test") == IS_SELECTED:
                del each["condition"]
    return spec


def _lay_out(spec: Spec, figure: Figure, width: float, height: float) -> None:
    """Text keeps its size on a small figure, so titles wrap, names shorten or slant, and dots shrink."""
    if isinstance(spec.get("title"), str):
        spec["title"] = {"text": _wrapped(spec["title"], 0.85 * width), "anchor": "start", "frame": "bounds"}
    across, down = _names(figure, "x"), _names(figure, "y")
    plot = 0.6 * width if down else width - 50
    for channel, room in ("x", plot), ("y", height - 35):
        for each in definitions(spec, channel):
            each["title"] = each.get("title") and _wrapped(each["title"], room)
    for each in definitions(spec, "x") if len(across) * max(map(len, across), default=0) * _LETTER > plot else ():
        axis = each.get("axis") or {}  # they slant leftwards, where there is room
        each["axis"] = axis | {"labelAngle": 35 if axis.get("orient") == "top" else -35}
    if max(map(len, across | down), default=0) * _LABEL < spec["config"]["axis"]["labelLimit"]:
        spec["config"]["axis"]["labelLimit"] = 0  # none can reach it, and Vega would measure each again to see
    if width < _NARROW:
        abridge_labels(spec, figure.data.values(), int(0.5 * width / _LETTER))
        for mark, encoding, _ in units(spec):
            if mark["type"] == "point" and "value" in encoding.get("size", ()):
                encoding["size"]["value"] *= 0.8 * width / FULL
            for channel in encoding.keys() & _IN_LEGEND:
                _legend_on_top(encoding[channel], width)


def _legend_on_top(definition: Spec, width: float) -> None:
    names, legend = definition.get("scale", {}).get("domain"), definition.get("legend", {})
    if definition.get("type") == "nominal" and legend is not None and names:
        entry = 20 + _LETTER * max(len(str(name)) for name in names)
        columns = min(len(names), max(1, int((width - 40 - _LETTER * len(definition.get("title") or "")) // entry)))
        place = {"orient": "top", "titleOrient": "left", "offset": 6, "titlePadding": 10, "columnPadding": 6}
        definition["legend"] = legend | place | {"columns": columns}


def _wrapped(text: str, room: float) -> list[str]:
    return textwrap.wrap(text, max(8, int(room / _LETTER)), max_lines=4, placeholder="…")


def _drawn(figure: Figure, width: int, to_paint: bool = False) -> str:
    """An SVG that is only there `to_paint` a PNG takes what is quickest. Any other has single dots, and Arial."""
    shown = edited(figure, figure.edits).figure
    width, height = (round(side * _PIXELS) for side in millimetres(figure, width))
    spec = _still(shown.spec)
    _lay_out(spec, shown, width, height)
    spec |= {"width": width, "height": height, "background": "white"}
    spec["autosize"] = {"type": "fit", "contains": "padding"}
    # Labels have Arial's widths. A reader who lacks it may get a wider font, which needs the margin.
    spec["padding"] = {"left": 24 if width == FULL else 8, "right": 12, "top": 6, "bottom": 4}
    taken = list(clouds.take_out(spec, shown.data))
    frames = {**shown.data, **{each.name: each.outermost for each in taken}}
    text = json.dumps(spec)
    words = {*re.findall(r"\w+", text)}  # among them are the fields that are drawn
    spec["datasets"] = {name: _records(frame, words) for name, frame in frames.items() if json.dumps(name) in text}
    source = json.dumps(spec, ensure_ascii=False)
    # Vega can cut a long label in the middle of an emoji, so a second try goes without those.
    for attempt in source, re.sub("[^\0-\uffff]", "\ufffd", source):
        try:
            drawn = _convert("vegalite_to_svg", attempt, config=_THEME, allowed_base_urls=[]).decode()
        except ValueError as error:
            reason = escape(" ".join(str(error).splitlines()[:2]))
        else:
            for paint in "fill", "stroke":
                drawn = drawn.replace(f' {paint}="{INK}"', f' {paint}="{_INK}"')
            drawn = _UNSTROKED.sub(r"\1 fill-opacity=", drawn)
            for each in taken:
                drawn = each.filled_in(drawn, joined=to_paint)
            return drawn if to_paint else drawn.replace(f' font-family="{_FONT}"', f' font-family="Arial, {_FONT}"')
    # One figure must not cost the whole report.
    apology = escape(tr("This figure could not be drawn."))
    said = f'<desc>{reason}</desc><text y="24" font-family="sans-serif">{apology}</text>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="40" viewBox="0 0 {width} 40">{said}</svg>'


def _records(frame: pd.DataFrame, wanted: Container[str]) -> list[dict[str, Any]]:
    """Not `to_json`, which rounds small numbers to zero."""
    fields = [name for name in frame.columns if name in wanted]
    columns = (_values(frame[name]) for name in fields)
    return [dict(zip(fields, row, strict=True)) for _, *row in zip(frame.index, *columns, strict=True)]


def _values(column: pd.Series) -> list[Any]:
    if column.dtype.kind == "M":
        column = pd.Series(as_drawn(column))
    present = np.isfinite(column.to_numpy(float)) if column.dtype.kind == "f" else column.notna()
    values: list[Any] = np.where(present, column.to_numpy(object), np.array(None)).tolist()
    if column.dtype.kind in "fiub":
        return values
    return [value if isinstance(value, int | float | None) else str(value) for value in values]
