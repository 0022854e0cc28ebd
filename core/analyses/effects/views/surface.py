"""The contours of the fitted response over two predictors, with the stationary point."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Block, Figure, Finding, Note
from ....display.contours import contours
from ....display.layers import Layer, channel
from ....display.names import labels_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.influence import positions
from ....text import listing, numbers, sentences, tr
from ...fit.views.sentences import modelled
from ..combinations import crossed, mean_rows
from ..predictors import observed, predictor
from ..slopes import undetermined
from ..surface import stationary_point
from . import bands, values

_GRID = 41


def surface(fit: Fit, first: str, second: str) -> Iterator[Block]:
    own = {name: predictor(fit, name) for name in (first, second)}
    cases = crossed({name: np.linspace(each.low, each.high, _GRID) for name, each in own.items()})
    heights = fit.estimate(mean_rows(fit, cases))[0]
    if np.isnan(heights).all():
        raise undetermined(listing(labels_of(fit, own)))
    marked = None
    try:
        point = stationary_point(fit, [first, second])
    except HatmatrixError as error:
        yield Finding(str(error))
    else:
        yield _finding(fit, point)
        if all(each.low <= point["estimate"][name] <= each.high for name, each in own.items()):
            marked = point["estimate"].to_numpy()
    yield _chart(fit, first, second, np.column_stack([*cases.values(), heights]).reshape(_GRID, _GRID, 3), marked)
    yield Note(
        sentences(
            tr("Each line joins equal fitted values. Far from the dots, it is an extrapolation."),
            None if marked is None else tr("The cross is the stationary point."),
            values.averaging(fit, [name for name in fit.design.formula.predictors if name not in own]),
            values.missing(heights),
        )
    )


def _finding(fit: Fit, point: pd.DataFrame) -> Finding:
    about, where = point.iloc[0], values.held_at(fit, dict(point["estimate"]))
    places = {"response": modelled(fit), "value": values.height(fit, about["fitted"]), "values": where}
    if about["kind"] == "top":
        text = tr("The fitted {response} has its top, {value}, where {values}.", **places)
    elif about["kind"] == "bottom":
        text = tr("The fitted {response} has its bottom, {value}, where {values}.", **places)
    else:
        text = tr("The fitted {response} has no top or bottom, but a saddle, {value}, where {values}.", **places)
    inside = (
        tr("That is within the data.") if about["inside"] else tr("That is outside the data, so do not rely on it.")
    )
    ridge = tr("It may lie anywhere on a ridge: in one direction the bend is not significant.")
    sure = about["inside"] and not about["ridge"]
    return Finding(sentences(text, inside, ridge if about["ridge"] else None), "info" if sure else "caution")


def _chart(fit: Fit, first: str, second: str, grid: Array, marked: Array | None) -> Figure:
    table, title = fit.rows.table, values.response_title(fit)
    axis, up = bands.axis_along(fit, first), wording.titled(table, second)
    both: dict[str, Any] = {"x": axis.encoding, "y": charts.y(up, scale={"zero": False, "nice": False, "padding": 12})}
    if values.is_date(fit, second):
        both["y"] = channel("y", "y:T", title=up, scale={"type": "utc"})

    def placed(points: Array) -> dict[str, Array]:
        return {"x": axis.values(points[:, 0]), "y": bands.axis_along(fit, second).values(points[:, 1])}

    seen = np.column_stack([observed(fit, first), observed(fit, second)])
    shown = charts.thin(*seen.T, most=600)
    dots = charts.named_points(table, positions(fit, shown), **placed(seen[shown]), z=fit.response[shown])
    tips = [*charts.row_tips(dots), charts.tip("z", title)]
    frames, layers = {"points": dots}, [charts.points(dots, axis.title, up, tooltip=tips, **both)]
    if paths := contours(grid):
        every, middles = np.vstack(paths), np.array([path[len(path) // 2] for path in paths])
        owners = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
        frames["lines"] = pd.DataFrame({**placed(every), "z": every[:, 2], "line": owners, "order": range(len(every))})
        frames["labels"] = pd.DataFrame({**placed(middles), "label": numbers.observed(middles[:, 2].tolist())})
        # Higher lines are bolder, which also reads in greyscale.
        width = channel("strokeWidth", "z:Q", scale={"range": [0.8, 3.2], "zero": False}, legend=None)
        line = Layer("lines").mark("line", color=charts.FIT)
        layers.append(line.encode(**both, strokeWidth=width, detail="line:N", order="order:Q", tooltip=tips[-1:]))
        text = Layer("labels").mark("text", color=charts.INK, fontSize=12, fontWeight="bold")
        layers.append(text.encode(**both, text="label:N"))
    if marked is not None:
        frames["level"] = pd.DataFrame(placed(marked[None]))
        cross = Layer("level").mark("point", shape="cross", filled=True, size=260, opacity=1, color=charts.FLAGGED)
        layers.append(cross.encode(**both))
    description = tr("Contours of the fitted {z} over {x} and {y}", z=title, x=axis.title, y=up)
    return charts.figure(layers, description, 360, subject=["surface", first, second], **frames)
