"""What all 3D scenes share: PyVista's geometry as plotly.js traces, and points that can be named and selected.

Points are arrays with x, y and z along the last axis. The colour `charts.INK` follows the theme.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..columns import Array
from ..text import numbers
from . import charts
from .abridging import abridged
from .blocks import Scene

Trace = dict[str, Any]
# Shapes repeat the colours for those who cannot tell them. Each has the factor that evens out their sizes.
_SOLID = (("circle", 0.8), ("square", 0.75), ("diamond", 0.85))
SYMBOLS = (*_SOLID, ("cross", 1.4), *((f"{name}-open", size) for name, size in _SOLID), ("x", 0.5))
_WIRES = 6


def literal(text: str) -> str:
    """Users' text for Plotly, which would read tags, entities and %{...} in it."""
    # A word joiner, because the axes of a scene show an entity as it is spelled.
    return re.sub("[<&%$]", "\\g<0>\u2060", " ".join(text.split()))


def points(
    at: Array,
    colour: str = charts.DATA,
    name: str | None = None,
    rows: Sequence[int] | None = None,
    tips: Sequence[Sequence[str]] | None = None,
    **marker: Any,
) -> Trace:
    """Dots. A `name` enters the legend, each dot's `tips` show on hover, and a click selects its row."""
    trace = _trace("scatter3d", at, name) | {"mode": "markers", "marker": {"color": colour, "size": 4} | marker}
    if tips is not None:
        trace |= {"hoverinfo": "text", "hovertext": ["<br>".join(map(literal, lines)) for lines in tips]}
    return trace if rows is None else trace | {"customdata": [int(row) for row in rows]}


def lines(paths: Array, colour: str = charts.RESIDUAL) -> Trace:
    """A line through each row of points."""
    broken = np.concatenate([paths, np.full((len(paths), 1, 3), np.nan)], axis=1)
    return _trace("scatter3d", broken.reshape(-1, 3), None) | {"mode": "lines", "line": {"color": colour, "width": 2}}


def segments(starts: Array, ends: Array, colour: str = charts.RESIDUAL) -> Trace:
    return lines(np.stack([starts, ends], axis=1), colour)


def mesh(shape: Any, colour: str, opacity: float) -> Trace:
    """Any of PyVista's surfaces, without the faces that have an undefined corner."""
    shape = shape.triangulate()
    defined = np.isfinite(shape.points).all(axis=1)
    faces = shape.regular_faces[defined[shape.regular_faces].all(axis=1)]
    corners = dict(zip("ijk", (np.cumsum(defined) - 1)[faces].T.tolist(), strict=True))
    style = {"color": colour, "opacity": opacity, "lighting": {"ambient": 0.85, "diffuse": 0.35, "specular": 0}}
    return _trace("mesh3d", shape.points[defined], None) | corners | style


def surface(grid: Array, colour: str = charts.FIT, opacity: float = 0.3) -> Trace:
    """The sheet through a grid of points, of shape (rows, columns, 3)."""
    import pyvista

    sheet = pyvista.StructuredGrid(*np.moveaxis(grid.astype(float), -1, 0))
    return mesh(sheet.extract_surface(algorithm="dataset_surface"), colour, opacity)


def wires(grid: Array, colour: str = charts.FIT) -> list[Trace]:
    """A few lines each way across a `surface`, which show its slope and bend."""
    return [
        lines(each[np.unique(np.linspace(0, len(each) - 1, _WIRES + 1).round().astype(int))], colour)
        for each in (grid, grid.swapaxes(0, 1))
    ]


def ellipsoid(centre: Array, axes: Array, colour: str = charts.DATA, opacity: float = 0.12) -> Trace:
    """The unit sphere, taken to `centre + axes @ point`."""
    import pyvista

    sphere = pyvista.Sphere(radius=1, theta_resolution=36, phi_resolution=24)
    sphere.points = centre + sphere.points.astype(float) @ axes.T
    return mesh(sphere, colour, opacity)


def scene(
    traces: Sequence[Trace],
    titles: Sequence[str],
    description: str,
    ranges: Sequence[Sequence[float]] | None = None,
    ticks: Sequence[Mapping[float, str] | None] = (None, None, None),
    legend: str = "",
    eye: tuple[float, float, float] = (1.2, -1.75, 0.6),
) -> Scene:
    """The traces in a cube that holds them all, unless `ranges` fixes it. The camera starts at `eye`."""
    axes: dict[str, Any] = {}
    short = abridged(titles, 30)
    for place, axis in enumerate("xyz"):
        span = list(ranges[place]) if ranges else _span([value for trace in traces for value in trace[axis]])
        axes[f"{axis}axis"] = {"title": {"text": literal(short[titles[place]])}, "range": span}
        if marks := ticks[place]:
            axes[f"{axis}axis"] |= {"tickvals": list(marks), "ticktext": list(map(literal, marks.values()))}
    camera = {"eye": dict(zip("xyz", eye, strict=True))}
    layout: dict[str, Any] = {"scene": axes | {"camera": camera}, "legend": {"title": {"text": literal(legend)}}}
    # Plotly groups only numbers of five digits or more, so years stay whole.
    layout["separators"] = numbers.decimal_mark() + numbers.thousands_mark()
    # For the buttons that turn the scene: without units, and short.
    names = [re.sub(r" \(.*\)$", "", title) for title in titles]
    shorter = abridged(names, 16)
    layout["meta"] = {"names": [literal(shorter[name]) for name in names]}
    return Scene([trace for trace in traces if trace["x"]], layout, description)


def _trace(kind: str, at: Array, name: str | None) -> Trace:
    # JSON has no NaN, and Plotly breaks a line at a null.
    values = np.where(np.isfinite(at), np.asarray(at, dtype=object), np.array(None)).T.tolist()
    legend = {"showlegend": name is not None, "name": literal(name or "")}
    return {"type": kind, "hoverinfo": "skip", **legend, **dict(zip("xyz", values, strict=True))}


def _span(values: Sequence[float | None]) -> list[float]:
    array = np.array(values, dtype=float)
    low, high = float(np.nanmin(array)), float(np.nanmax(array))
    margin = 0.04 * (high - low) or 0.5
    return [low - margin, high + margin]
