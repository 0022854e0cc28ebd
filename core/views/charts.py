"""What all charts share: colour roles, safe titles, and points that can be named and selected.

Fields have fixed names such as "x" and "y", because Vega-Lite reads dots and brackets in a field's name.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..data.columns import Array, name_column
from .blocks import Figure, Note
from .wording import writable

# Okabe and Ito's hues, at strengths that show on both themes.
DATA, FIT, RESIDUAL, FLAGGED = "#3b8fd0", "#e07b00", "#8b919b", "#d6407f"
GROUPS = ("#3b8fd0", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#7fcdf5", "#8f7ae0", "#8b919b")
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left", "wedge")
INK = "currentColor"  # the theme's text colour
MOST_POINTS = 2000
PICK, SELECTED = "pick", "selected"  # the parameters through which a page hears and shows a selection
_BREAKS = re.compile("[\r\n\u2028\u2029]")
# Vega looks titles and labels up in plain objects, which already have these keys.
_RESERVED = re.compile(
    r"if|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
)


def layer(data: str) -> alt.Chart:
    """A chart of the frame that `figure` is given under this name."""
    return alt.Chart(alt.NamedData(name=data))


def figure(chart: Any, description: str, height: int | None = 340, **data: pd.DataFrame) -> Figure:
    spec = _harmless(chart.to_dict(validate=False))
    # Descriptions of single marks would put users' titles into Vega expressions.
    spec["config"] = {"aria": False, "axis": {"labelLimit": 220, "labelFlush": False}, "legend": {"labelLimit": 220}}
    if height is not None:
        spec["height"] = height
    if any(parameter["name"] == PICK for parameter in spec.get("params", ())):
        spec["params"].insert(0, {"name": SELECTED, "value": []})
    return Figure(spec, {name: _harmless_frame(frame) for name, frame in data.items()}, _harmless(description))


def _harmless(value: Any) -> Any:
    """Without the text that Vega fails on. In an export, what XML forbids would abort the whole process."""
    match value:
        case str():
            return writable(_BREAKS.sub(" ", value)) + "\u200a" * bool(_RESERVED.fullmatch(value))
        case dict():
            return {key: _harmless(each) for key, each in value.items()}
        case list():
            return list(map(_harmless, value))
        case tuple():  # a row's label in a MultiIndex
            return _harmless(str(value))
    return value


def _harmless_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Its text changes as the spec's does, so that labels still match their sort order and colours."""
    frame = frame.reset_index(drop=True)
    return frame.assign(**{name: each.map(_harmless) for name, each in frame.items() if each.dtype.kind == "O"})


def x(title: str | None, field: str = "x", **options: Any) -> alt.X:
    options.setdefault("scale", {"zero": False})
    return alt.X(f"{field}:Q", title=title, **options)


def y(title: str | None, field: str = "y", **options: Any) -> alt.Y:
    options.setdefault("scale", {"zero": False})
    return alt.Y(f"{field}:Q", title=title, **options)


def tip(field: str, title: str, spec: str | None = ",.5~r") -> alt.Tooltip:
    """A line of a tooltip; `spec` is a d3 format, or None for text."""
    # Vega's tooltip fetches a line called "image", and Vega-Lite puts the title in a string literal as it is.
    title = title.replace("\\", "\\\\") + "\u200a"
    return alt.Tooltip(f"{field}:Q", title=title, format=spec) if spec else alt.Tooltip(f"{field}:N", title=title)


def row_tips(frame: pd.DataFrame) -> list[alt.Tooltip]:
    """The lines that say which row a dot is."""
    return [tip(field, field.title(), None) for field in ("row", "name", "group") if field in frame]


def by_group(title: str, levels: Sequence[str], shapes: bool = False) -> dict[str, Any]:
    """Encodings that colour the field "group". Shapes repeat the colours for those who cannot tell them."""
    colour = alt.Color("group:N", title=title, legend={"symbolOpacity": 1}).scale(domain=list(levels), range=GROUPS)
    shape = alt.Shape("group:N", title=title).scale(domain=list(levels), range=SHAPES)
    return {"color": colour, "shape": shape} if shapes else {"color": colour}


def down(order: Iterable[str], field: str = "term", **options: Any) -> alt.Y:
    """Names down the side, none of them skipped."""
    return alt.Y(f"{field}:N", title=None, scale={"domain": list(order), **options}, axis={"labelOverlap": False})


def by_kind(kinds: Sequence[str], other: str, shapes: bool = False) -> list[Any]:
    """Encodings for a "group" of two kinds: the first in the fit's colour, the second in the `other`."""
    legend = {"title": None, "orient": "top"}
    colour = alt.Color("group:N", scale={"domain": kinds, "range": [FIT, other]}, legend=legend)
    shape = alt.Shape("group:N", scale={"domain": kinds, "range": ["circle", "diamond"]}, legend=legend)
    return [colour, shape] if shapes else [colour]


def thin(*values: Array, most: int = MOST_POINTS) -> Array:
    """Places of the rows to draw: all of them, or a seeded sample with the extremes of each array."""
    n = len(values[0])
    if n <= most:
        return np.arange(n)
    edge = max(1, most // (20 * len(values)))
    ends = (np.argpartition(np.nan_to_num(each), (edge, n - edge - 1)) for each in values)
    extremes = [part for order in ends for part in (order[:edge], order[-edge:])]
    sample = np.random.default_rng(0).choice(n, most - 2 * edge * len(values), replace=False)
    return np.unique(np.concatenate([sample, *extremes]))


def thinned(shown: int, total: int) -> list[Note]:
    if shown == total:
        return []
    return [Note(f"{shown:,} of {total:,} rows are drawn, the extremes among them. The statistics use all.")]


def named_points(table: pd.DataFrame, positions: Array, **fields: Any) -> pd.DataFrame:
    """A frame for `points`: these rows of the table, with their labels and names beside `fields`."""
    naming = name_column(table)
    names = {} if naming is None else {"name": table[naming].iloc[positions].astype("str").to_numpy()}
    return pd.DataFrame({"row": table.index[positions], **names, **fields})


def points(frame: pd.DataFrame, x_title: str, y_title: str, data: str = "points", **encodings: Any) -> alt.Chart:
    """Dots at "x" and "y" that show their row on hover, and that a click selects. One to a figure."""
    chosen = f"indexof({SELECTED}, datum.row) >= 0"
    size, opacity = (70, 0.85) if len(frame) < 120 else (40, 0.65) if len(frame) < 600 else (22, 0.5)
    defaults = {
        "x": x(x_title),
        "y": y(y_title),
        "color": alt.ColorValue(DATA),
        "tooltip": [*row_tips(frame), tip("x", x_title), tip("y", y_title + "\u200a")],
        "size": alt.SizeValue(size, condition={"test": chosen, "value": 190}),
        "opacity": alt.OpacityValue(opacity, condition={"test": chosen, "value": 1}),
        "stroke": alt.StrokeValue(None, condition={"test": chosen, "value": FLAGGED}),
    }
    chart = layer(data).mark_point(filled=True, strokeWidth=3, cursor="pointer").encode(**defaults | encodings)
    return chart.add_params(alt.selection_point(PICK, fields=["row"], toggle=False))  # type: ignore[no-any-return]


def heat_map(matrix: pd.DataFrame, description: str, labels: Sequence[str], limit: float | None = 1.0) -> Figure:
    """A matrix with its cells' `labels`, row by row, in blue above zero and orange below."""
    rows, columns = [str(name) for name in matrix.index], [str(name) for name in matrix.columns]
    values = matrix.to_numpy().ravel()
    limit = limit or float(np.nanmax(np.abs(values), initial=0)) or 1.0
    cells = pd.DataFrame(
        {
            "y": np.repeat(rows, len(columns)),
            "x": np.tile(columns, len(rows)),
            "value": np.nan_to_num(values) / limit,
            "label": list(labels),
        }
    )
    slant = -40 if sum(map(len, columns)) > 44 else 0
    grid = layer("cells").encode(
        alt.X("x:N", title=None, sort=columns, axis={"orient": "top", "labelAngle": slant, "labelOverlap": False}),
        down(rows, "y"),
        tooltip=[tip("y", "Row", None), tip("x", "Column", None), tip("label", "Value", None)],
    )
    # Opacity rather than a ramp to white, so that zero is the background in either theme.
    chart = grid.mark_rect().encode(
        color=alt.ColorValue(DATA, condition={"test": "datum.value < 0", "value": FIT}),
        fillOpacity=alt.FillOpacity("strength:Q", scale={"domain": [0, 1], "range": [0.03, 0.8]}, legend=None),
    )
    if len(columns) <= 14:
        chart += grid.mark_text(color=INK, fontSize=13 if len(columns) < 9 else 10).encode(text="label:N")
    height = min(50 + 42 * len(rows), max(310, 50 + 20 * len(rows))) + (90 if slant else 0)
    return figure(chart, description, height, cells=cells.assign(strength=cells["value"].abs()))
