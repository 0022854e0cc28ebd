"""A figure as a browser is to draw it."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd

from .blocks import Figure
from .charts import INK, MOST_POINTS
from .figure_axes import as_drawn
from .projector import enlarged_figure

_GREY = "#7a828c"  # reads on both themes
_MOST_SHAPES = 500


def on_screen(figure: Figure, presenting: bool = False) -> Figure:
    """A browser paints a cloud of dots sooner on a canvas than in SVG, but there INK is always black.

    A projector needs the theme's own ink for as long as SVG is bearable.
    """
    figure, most = (enlarged_figure(figure), MOST_POINTS) if presenting else (figure, _MOST_SHAPES)
    spec, renderer = dict(figure.spec), "svg"
    if max(map(len, figure.data.values())) > most:
        spec, renderer = json.loads(json.dumps(spec), object_hook=_without_ink), "canvas"
    spec["padding"] = {"left": 4}  # Streamlit leaves none, which cuts tall glyphs, such as √, in the y title
    return replace(figure, spec=spec | {"usermeta": {"embedOptions": {"renderer": renderer}}})


def columns_on_screen(frame: pd.DataFrame) -> dict[str, Any]:
    """Dates go as numbers. Streamlit would move them by the browser's time zone, and their axes are in UTC."""
    return {str(name): as_drawn(each) if each.dtype.kind == "M" else each for name, each in frame.items()}


def _without_ink(part: dict[str, object]) -> dict[str, object]:
    return part | {key: _GREY for key in ("color", "value", "labelColor", "titleColor") if part.get(key) == INK}
