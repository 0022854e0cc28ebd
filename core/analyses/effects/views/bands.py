"""The chart that effects share: an estimate and its interval along a predictor, for one group or several."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.layers import Layer, channel
from ....display.names import label_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....text import tr
from ...scatter.views.row_plot import Axis
from ..predictors import predictor
from .values import is_date

MOST_LEVELS_DRAWN = 60
_FIELDS = {"estimate": "fit", "lower": "lwr", "upper": "upr"}


def require_drawable(fit: Fit, column: str, levels: int, most: int = MOST_LEVELS_DRAWN) -> None:
    if levels > most:
        raise HatmatrixError(
            tr("{name} has too many levels to draw. Merge them to {most}.", name=label_of(fit, column), most=most)
        )


def axis_along(fit: Fit, column: str) -> Axis:
    levels = predictor(fit, column).levels
    require_drawable(fit, column, len(levels))
    return Axis(wording.titled(fit.rows.table, column), is_date(fit, column), levels)


def frame_of(table: pd.DataFrame, axis: Axis, along: Array, groups: Sequence[str] = ()) -> pd.DataFrame:
    """The "curve" of `layers`, from estimates in a run for each group. Levels are given by their places."""
    fields = {field: table[name].to_numpy() for name, field in _FIELDS.items()}
    places = np.arange(len(table)) * max(len(groups), 1) // len(table)
    fields |= {"x": axis.values(np.resize(along, len(table))), "offset": offsets(places, len(groups))}
    return pd.DataFrame(fields | ({"group": np.array(groups)[places]} if groups else {}))


def offsets(places: Array, groups: int) -> Array:
    """Where each group stands within a level, whose width is one."""
    return np.asarray(0.7 * ((places + 0.5) / max(groups, 1) - 0.5))


def style(
    fit: Fit, axis: Axis, by: str | None = None, groups: Sequence[str] = (), shapes: bool = False
) -> dict[str, Any]:
    """Encodings that put marks along the axis, side by side within a level, and coloured by group."""
    found: dict[str, Any] = {"x": axis.encoding}
    if axis.levels:
        found["xOffset"] = channel("xOffset", "offset:Q", scale={"domain": [-0.5, 0.5]})
    return found if by is None else found | charts.by_group(label_of(fit, by), groups, shapes)


def layers(fit: Fit, axis: Axis, title: str, encodings: dict[str, Any]) -> tuple[Layer, Layer]:
    """The interval and the estimate, from the frame "curve"."""
    tips = [charts.tip(_FIELDS[name], heading) for name, heading in wording.interval(fit).items()]
    encodings = {"color": {"value": charts.FIT}, **encodings}
    base = Layer("curve").encode(tooltip=tips, **encodings)
    band = base.mark("rule", strokeWidth=3) if axis.levels else base.mark("area", opacity=0.2)
    centre = base.mark("point", filled=True, size=130, opacity=1) if axis.levels else base.mark("line", strokeWidth=3)
    return band.encode(charts.y(title, "lwr"), y2="upr"), centre.encode(charts.y(title, "fit"))


def zero_line(title: str) -> tuple[Layer, pd.DataFrame]:
    """A layer, and its frame "zero"."""
    rule = Layer("zero").mark("rule", color=charts.RESIDUAL, strokeDash=[4, 3])
    return rule.encode(charts.y(title)), pd.DataFrame({"y": [0.0]})
