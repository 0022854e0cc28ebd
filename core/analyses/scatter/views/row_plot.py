"""A plot with a dot for each fitted row. All such plots draw the same rows, so a selection shows in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Figure
from ....display.layers import Channel, Layer, channel
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....model.influence import positions
from ....model.remembered import remembered
from ....text import tr
from .plotted import is_date

_MOST_LABELS = 3


@dataclass(frozen=True)
class Axis:
    """The horizontal axis. Dates come as days since 1970, and levels as their codes."""

    title: str
    dates: bool = False
    levels: Sequence[str] = ()

    def values(self, numbers: Array) -> Any:
        if self.levels:
            return np.array(self.levels)[np.rint(numbers).astype(int)]
        return pd.to_datetime(numbers, unit="D") if self.dates else numbers

    @property
    def encoding(self) -> Channel:
        if self.levels:
            axis = {"labelAngle": 0 if sum(map(len, self.levels)) < 40 else -40, "labelOverlap": True}
            return channel("x", "x:N", title=self.title, sort=list(self.levels), axis=axis)
        if self.dates:
            return channel("x", "x:T", title=self.title, scale={"type": "utc"})
        return charts.x(self.title, scale={"zero": False, "nice": False, "padding": 12})


def axis_of(fit: Fit, variable: Expression) -> Axis:
    table, factor = fit.rows.table, fit.design.variables.factors.get(variable)
    return Axis(
        wording.titled(table, variable), not factor and is_date(table, variable), factor.levels if factor else ()
    )


@remembered
def drawn(fit: Fit) -> Array:
    """Places among the fitted rows."""
    measures = fit.augment()[["fitted", "residual", "leverage", "cooks_distance"]]
    return charts.thin(*(column.to_numpy() for _, column in measures.items()))


def _labels(frame: pd.DataFrame, places: Array, sizes: Array) -> pd.DataFrame:
    """The largest rows, by name if they have one. A label is left out if it would lie in the crowd, or on another."""
    kept: list[int] = []
    with np.errstate(invalid="ignore"):
        places = (places - places.min(axis=0)) / np.ptp(places, axis=0)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_LABELS]
    for row in largest[sizes[largest] >= sizes[largest[0]] / 10]:
        if not (np.abs(places[kept] - places[row]) < [0.5, 0.07]).all(axis=1).any():
            kept.append(row)
    labels = frame.iloc[kept]
    return labels.assign(label=labels.get("name", labels["row"]).fillna(""), left=places[kept, 0] < 0.5)


def row_plot(
    fit: Fit,
    x: Array,
    y: Array,
    axis: Axis,
    y_title: str,
    height: int,
    guides: Sequence[tuple[Array, Array]] = (),
    curve: tuple[Array, Array] | None = None,
    band: tuple[Array, Array, Array] | None = None,
    named: Array | None = None,
    zero: bool = False,
    subject: Sequence[str] = (),
) -> Figure:
    """`x` and `y` are for the `drawn` rows. Guides are dashed, and the rows largest in `named` get a label."""
    frame = charts.named_points(fit.rows.table, positions(fit, drawn(fit)), x=axis.values(x), y=y)
    finite = np.isfinite(x) & np.isfinite(y)
    frame = frame if finite.all() else frame[finite]
    both: dict[str, Any] = {
        "x": axis.encoding,
        "y": charts.y(y_title, scale={"zero": False, "nice": False, "padding": 14}),
    }
    layers, above, data = [], [], {"points": frame}
    if band is not None:
        data["band"] = pd.DataFrame(dict(zip(("x", "y", "top"), band, strict=True)))
        layers.append(Layer("band").mark("area", color=charts.RESIDUAL, opacity=0.2).encode(**both, y2="top"))
    if zero:
        data["zero"] = pd.DataFrame({"y": [0.0]})
        layers.append(Layer("zero").mark("rule", color=charts.RESIDUAL, strokeDash=[4, 3]).encode(y=both["y"]))
    if guides:
        lines = (pd.DataFrame({"x": a, "y": b, "line": k}) for k, (a, b) in enumerate(guides))
        data["guides"] = pd.concat(lines)
        dashed = Layer("guides").mark("line", color=charts.RESIDUAL, strokeDash=[4, 3], strokeWidth=1.5)
        layers.append(dashed.encode(**both, detail="line:N"))
    if curve is not None:
        data["curve"] = pd.DataFrame({"x": axis.values(curve[0]), "y": curve[1]})
        line = Layer("curve").mark("tick", size=36, thickness=3) if axis.levels else Layer("curve").mark("line")
        above.append(line.encode(**both, color={"value": charts.FIT}))
    if named is not None and len(frame):
        data["labels"] = _labels(frame, np.column_stack([x, y])[finite], named[finite])
        side: dict[str, Any] = {
            "dx": {"expr": "datum.left ? 8 : -8"},
            "align": {"expr": "datum.left ? 'left' : 'right'"},
        }
        text = Layer("labels").mark("text", color=charts.INK, fontSize=11, limit=140, **side)
        layers.append(text.encode(**both, text="label:N"))
    tips: dict[str, Any] = {}
    if axis.dates or axis.levels:
        data["points"] = frame.assign(at=frame["x"].astype("str"))
        tips["tooltip"] = [*charts.row_tips(frame), charts.tip("at", axis.title, None), charts.tip("y", y_title)]
    dots = charts.points(frame, axis.title, y_title, **both, **tips)
    return charts.figure(
        [*layers, dots, *above],
        tr("{y} against {x}", y=y_title, x=axis.title),
        height,
        subject=subject,
        **data,
    )
