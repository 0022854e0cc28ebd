"""Figures as SVG and PNG, dark on white. They are drawn in this process, and nothing is fetched."""

import json
import re
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ...display.blocks import Figure
from ...text import tr

FULL, HALF = 640, 320  # widths, in pixels
_INK, _GRID = "#1f2630", "#e6e8ec"
_TEXT = {"labelColor": "#4a5260", "titleColor": _INK, "labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 400}
_THEME: dict[str, Any] = {
    "font": "Arial, Liberation Sans, Helvetica, sans-serif",  # not translated
    "view": {"stroke": None},
    "axis": _TEXT | {"gridColor": _GRID, "domainColor": "#b6bac2", "tickColor": "#b6bac2", "titleLimit": 400},
    "axisQuantitative": {"labelOverlap": True, "labelSeparation": 6},
    "legend": _TEXT,
}


def svg(figure: Figure, width: int = FULL) -> str:
    import vl_convert

    spec = {**figure.spec, "width": width, "background": "white"}
    spec["autosize"] = {"type": "fit", "contains": "padding"}
    # Labels are measured in Arial. A reader who lacks it may get a wider font, which needs the margin.
    spec["padding"] = {"left": 24 if width == FULL else 4, "right": 12, "top": 6, "bottom": 4}
    spec["datasets"] = {name: _records(frame) for name, frame in figure.data.items()}
    source = json.dumps(spec, ensure_ascii=False)
    # Vega can cut a long label in the middle of an emoji, so a second try goes without those.
    for attempt in source, re.sub("[^\0-\uffff]", "\ufffd", source):
        try:
            drawn = vl_convert.vegalite_to_svg(attempt, config=_THEME, allowed_base_urls=[])
        except ValueError as error:
            reason = escape(" ".join(str(error).splitlines()[:2]))
        else:
            return re.sub(r'(?<= fill=")currentColor|(?<= stroke=")currentColor', _INK, drawn)
    # One figure must not cost the whole report.
    apology = escape(tr("This figure could not be drawn."))
    words = f'<desc>{reason}</desc><text y="24" font-family="sans-serif">{apology}</text>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="40" viewBox="0 0 {width} 40">{words}</svg>'


def png(figure: Figure, width: int = FULL, scale: float = 3) -> bytes:
    import vl_convert

    # A dot with no outline looks the same either way, and `opacity` would cost a layer for each.
    drawn = re.sub(r'(" fill="[^"]+" stroke-width="[\d.]+") opacity=', r"\1 fill-opacity=", svg(figure, width))
    return vl_convert.svg_to_png(drawn, scale=scale)


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Not `to_json`, which rounds small numbers to zero."""
    fields, columns = list(frame.columns), (_values(column) for _, column in frame.items())
    return [dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True)]


def _values(column: pd.Series) -> list[Any]:
    if column.dtype.kind == "M":
        column = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(milliseconds=1)
    present = np.isfinite(column.astype(float)) if column.dtype.kind == "f" else column.notna()
    values: list[Any] = np.where(present, column.to_numpy(object), None).tolist()  # type: ignore[call-overload]
    if column.dtype.kind in "fiub":
        return values
    return [value if isinstance(value, int | float | None) else str(value) for value in values]
