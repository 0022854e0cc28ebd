"""Figures and scenes redrawn for the back of a room. Their sizes are in pixels, so CSS cannot do it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..model.remembered import remembered
from .blocks import Figure, Scene
from .charts import INK

_TEXT = {"labelFontSize": 17, "titleFontSize": 18}
_DEFAULTS = {
    "axis": _TEXT | {"labelPadding": 6, "titlePadding": 8, "labelColor": INK, "titleColor": INK},
    "legend": _TEXT | {"symbolSize": 180},
    "title": {"fontSize": 19},
    "text": {"fontSize": 16},
    "line": {"strokeWidth": 3.5},
    "rule": {"strokeWidth": 2},
    "point": {"size": 70},
    "circle": {"size": 70},
}
_DOTS = ("point", "circle", "square")


def enlarged_figure(figure: Figure) -> Figure:
    spec, config = _enlarged(figure.spec), figure.spec.get("config", {})
    spec["config"] = config | {part: config.get(part, {}) | sizes for part, sizes in _DEFAULTS.items()}
    if isinstance(spec.get("height"), int):
        spec["height"] += 30  # what the larger axis takes
    return replace(figure, spec=spec)


def _enlarged(chart: Mapping[str, Any]) -> dict[str, Any]:
    """A Vega-Lite chart, with the sizes that its marks set for themselves scaled up."""
    result = dict(chart)
    if "layer" in chart:
        result["layer"] = list(map(_enlarged, chart["layer"]))
    if isinstance(mark := chart.get("mark"), Mapping):
        area = {"size": 2.0} if mark["type"] in _DOTS else {}
        result["mark"] = _scaled(mark, {"strokeWidth": 1.6, "fontSize": 1.35} | area)
        if area and "size" in chart.get("encoding", {}):
            result["encoding"] = chart["encoding"] | {"size": _scaled(chart["encoding"]["size"], {"value": 2.0})}
    return result


@remembered
def enlarged_scene(scene: Scene) -> Scene:
    traces = [_scaled(trace, {"size": 1.4, "width": 1.6}) for trace in scene.traces]
    layout = _scaled(scene.layout, {"size": 1.3})
    return replace(scene, traces=traces, layout=layout | {"font": layout.get("font", {}) | {"size": 16}})


def _scaled(options: Mapping[str, Any], factors: Mapping[str, float]) -> dict[str, Any]:
    """Nested options, with the numbers under these names multiplied."""
    result = dict(options)
    for name, value in options.items():
        if isinstance(value, Mapping):
            result[name] = _scaled(value, factors)
        elif name in factors and isinstance(value, int | float):
            result[name] = value * factors[name]
    return result
