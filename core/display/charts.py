"""What all charts share: colour roles, safe titles, and points that can be named and selected.

Fields have fixed names such as "x" and "y", because Vega-Lite reads dots and brackets in a field's name.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..columns import Array, name_column
from ..text import tr
from ..text.numbers import are_years
from . import vega
from .abridging import shortened
from .blocks import Figure, Note
from .figure_axes import definitions, units
from .layers import Channel, Layer, channel, spec_of

# Okabe and Ito's hues, at strengths that show on both themes.
DATA, FIT, RESIDUAL, FLAGGED = "#3b8fd0", "#e07b00", "#8b919b", "#d6407f"
GROUPS = ("#3b8fd0", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#7fcdf5", "#8f7ae0", "#8b919b")
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left", "wedge")
INK = "currentColor"  # the theme's text colour
MOST_POINTS = 1500
_LONGEST_TITLE = {"x": 56, "y": 40}
PICK, SELECTED = "pick", "selected"  # the parameters through which a page hears and shows a selection
IS_SELECTED = f"indexof({SELECTED}, datum.row) >= 0"


def figure(
    chart: Layer | Sequence[Layer],
    description: str,
    height: int | None = 340,
    *,
    subject: Sequence[str] = (),
    **data: pd.DataFrame,
) -> Figure:
    """A layer names one of the frames in `data`.

    Projects store a user's edits under the `subject`, such as ("effect", column), so do not rename one.
    """
    frames = {name: vega.harmless_frame(frame) for name, frame in data.items()}
    spec = vega.harmless(spec_of([chart] if isinstance(chart, Layer) else chart))
    # Descriptions of single marks would put users' titles into Vega expressions.
    spec["config"] = {
        "aria": False,
        "axis": {"labelLimit": 280, "labelFlush": False, "labelSeparation": 6},
        "legend": {"labelLimit": 220},
        # Asked for three ticks, Vega may give only one.
        "axisX": {"tickCount": {"expr": "clamp(width / 110, 4, 8)"}},  # not translated
        "axisY": {"tickCount": {"expr": "clamp(height / 70, 4, 6)"}},  # not translated
        **vega.notation(),
    }
    if height is not None:
        spec["height"] = height
    if has_selection(spec):
        spec["params"].insert(0, {"name": SELECTED, "value": []})
    for each in (*definitions(spec, "x"), *definitions(spec, "y")):
        if "values" in (each.get("axis") or ()):  # Vega would thin these to the usual count too
            each["axis"]["tickCount"] = len(each["axis"]["values"])
    for _, encoding, name in units(spec):
        for line in encoding.get("tooltip") or ():
            if isinstance(line.get("format"), int):
                line["format"] = _tip_format(frames[name][line["field"]], line["format"])
    vega.keep_every_tip(spec)
    vega.abridge_labels(spec, frames.values())
    return Figure(spec, frames, vega.harmless(description), tuple(subject))


def has_selection(spec: Mapping[str, Any]) -> bool:
    return any(parameter["name"] == PICK for parameter in spec.get("params", ()))


def x(title: str | None, field: str = "x", **options: Any) -> Channel:
    options.setdefault("scale", {"zero": False})
    return channel("x", f"{field}:Q", title=title and shortened(title, _LONGEST_TITLE["x"]), **options)


def y(title: str | None, field: str = "y", **options: Any) -> Channel:
    options.setdefault("scale", {"zero": False})
    return channel("y", f"{field}:Q", title=title and shortened(title, _LONGEST_TITLE["y"]), **options)


def tip(field: str, title: str, spec: str | int | None = 5) -> Channel:
    """A line of a tooltip; `spec` is a d3 format, the digits from which `figure` makes one, or None for text."""
    # Vega's tooltip fetches a line called "image", and Vega-Lite puts the title in a string literal as it is.
    title = title.replace("\\", "\\\\") + vega.HAIR_SPACE
    return (
        channel("tooltip", f"{field}:Q", title=title, format=spec)
        if spec
        else channel("tooltip", f"{field}:N", title=title)
    )


def row_tips(frame: pd.DataFrame) -> list[Channel]:
    """The lines that say which row a dot is."""
    titles = {"row": tr("Row"), "name": tr("Name"), "group": tr("Group")}
    return [tip(field, title, None) for field, title in titles.items() if field in frame]


def by_group(title: str, levels: Sequence[str], shapes: bool = False, orient: str = "right") -> dict[str, Any]:
    """Encodings that colour the field "group". Shapes repeat the colours for those who cannot tell them."""
    title, legend = shortened(title, 32), {"symbolOpacity": 1, "orient": orient}
    colour = channel("color", "group:N", title=title, legend=legend, scale={"domain": list(levels), "range": GROUPS})
    shape = channel("shape", "group:N", title=title, scale={"domain": list(levels), "range": SHAPES})
    return {"color": colour, "shape": shape} if shapes else {"color": colour}


def down(order: Iterable[str], field: str = "term", **options: Any) -> Channel:
    """Names down the side, none of them skipped."""
    return channel(
        "y", f"{field}:N", title=None, scale={"domain": list(order), **options}, axis={"labelOverlap": False}
    )


def height_of_rows(count: int) -> int:
    """For names down the side. Many stand closer, so that 40 fit a page without being shrunk."""
    return 75 + min(31 * count, max(465, 18 * count))


def by_kind(kinds: Sequence[str], other: str, shapes: bool = False) -> list[Channel]:
    """Encodings for a "group" of two kinds: the first in the fit's colour, the second in the `other`."""
    legend = {"title": None, "orient": "top"}
    colour = channel("color", "group:N", scale={"domain": kinds, "range": [FIT, other]}, legend=legend)
    shape = channel("shape", "group:N", scale={"domain": kinds, "range": ["circle", "diamond"]}, legend=legend)
    return [colour, shape] if shapes else [colour]


def thin(*values: Array, most: int = MOST_POINTS) -> Array:
    """Places of the rows to draw: all of them, or a seeded sample with the extremes of each array."""
    n = len(values[0])
    if n <= most:
        return np.arange(n)
    edge = max(1, most // (20 * len(values)))
    sample = np.random.default_rng(0).choice(n, most - 2 * edge * len(values), replace=False)

    def least(numbers: Array) -> Array:
        # They are no greater than the sample's least, which leaves few rows to rank. NaN ranks last.
        places = np.flatnonzero(~(numbers > np.sort(numbers[sample])[edge]))
        return places[np.argpartition(numbers[places], edge)[:edge]]

    floats = (np.asarray(each, dtype=float) for each in values)
    return np.unique(np.concatenate([sample, *(least(side) for each in floats for side in (each, -each))]))


def bin_edges(values: Array, bins: int) -> Array:
    """Values that differ only by rounding, which NumPy cannot divide into bins, share one in the middle."""
    low, high = values.min(), values.max()
    if high - low > 1e-12 * max(abs(low), abs(high)):
        return np.linspace(low, high, bins + 1)
    return np.asarray(low + (abs(low) or 1) * np.linspace(-0.1, 0.1, bins // 2 * 2 + 2))


def thinned(shown: int, total: int) -> list[Note]:
    if shown == total:
        return []
    return [
        Note(
            tr(
                "{shown} of {total} rows are drawn, the extremes among them. The statistics use all.",
                shown=shown,
                total=total,
            )
        )
    ]


def named_points(table: pd.DataFrame, positions: Array, **fields: Any) -> pd.DataFrame:
    """A frame for `points`: these rows of the table, with their labels and names beside `fields`."""
    naming = name_column(table)
    names = {} if naming is None else {"name": table[naming].iloc[positions].astype("str").to_numpy()}
    return pd.DataFrame({"row": table.index[positions], **names, **fields})


def points(frame: pd.DataFrame, x_title: str, y_title: str, data: str = "points", **encodings: Any) -> Layer:
    """Dots at "x" and "y" that show their row on hover, and that a click selects. One to a figure."""
    size, opacity = (70, 0.85) if len(frame) < 120 else (40, 0.65) if len(frame) < 600 else (22, 0.5)
    defaults = {
        "x": x(x_title),
        "y": y(y_title),
        "color": {"value": DATA},
        "tooltip": [*row_tips(frame), tip("x", x_title), tip("y", y_title)],
        "size": {"value": size, "condition": {"test": IS_SELECTED, "value": 190}},
        "opacity": {"value": opacity, "condition": {"test": IS_SELECTED, "value": 1}},
        "stroke": {"value": None, "condition": {"test": IS_SELECTED, "value": FLAGGED}},
    }
    chart = Layer(data).mark("point", filled=True, strokeWidth=3, cursor="pointer").encode(**defaults | encodings)
    return replace(chart, selection={"name": PICK, "select": {"type": "point", "fields": ["row"], "toggle": False}})


def _tip_format(values: pd.Series, digits: int) -> str:
    """Never fewer digits than the whole part has. Years take no thousands mark."""
    known = values.to_numpy(float) if values.dtype.kind in "fiu" else np.zeros(0)
    known = known[np.isfinite(known)]
    if len(known) and are_years((known.min(), known.max())):
        return f".{max(digits, 6)}~r"
    whole = len(f"{np.abs(known).max(initial=0):.0f}")
    return f",.{min(max(digits, whole), 15)}~r"
