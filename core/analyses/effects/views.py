"""Effect plots, and comparisons of a factor's levels."""

from collections.abc import Iterator, Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...columns import as_numbers, kind
from ...display import charts, wording
from ...display.blocks import Block, Note
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.prediction import predict
from ...text import listing, numbers, sentences, tr
from ..fit.views.model_fit import estimates
from ..scatter.views.row_plot import Axis
from . import effects

_MOST_LEVELS_DRAWN = 60


def held_at(fit: Fit, values: Mapping[str, Any]) -> str:
    """'age = 41.2 and sex = male'."""
    return listing((f"{name} = {_spelled(fit, name, value)}" for name, value in values.items()), 8)


def _spelled(fit: Fit, column: str, value: Any) -> str:
    return numbers.datum(effects.describe_value(fit, column, value), 4)


def effect(fit: Fit, column: str, by: str | None) -> Iterator[Block]:
    table, factors = fit.rows.table, effects.factor_columns(fit)
    discrete, held = column in factors, effects.typical(fit)
    if discrete:
        along = effects.levels_of(fit, column)
        if len(along) > _MOST_LEVELS_DRAWN:
            raise HatmatrixError(
                tr("{name} has too many levels to draw. Merge them to {most}.", name=column, most=_MOST_LEVELS_DRAWN)
            )
    else:
        values = as_numbers(fit.rows.column(column))
        along = pd.Series(np.linspace(values.min(), values.max(), 80))
    groups = {} if by is None else {by: _group_values(fit, by, by in factors)}
    frame = predict(fit, effects.grid(held, {**groups, column: along}), "confidence", None)
    x_title, y_title = wording.titled(table, column), wording.titled(table, fit.design.formula.response)
    axis = Axis(x_title, kind(table[column]) == "date", list(along.index) if discrete else ())
    frame["x"] = axis.values(np.resize(np.arange(len(along)) if discrete else along, len(frame)))
    style: dict[str, Any] = {"color": alt.ColorValue(charts.FIT)}
    if by is not None:
        frame["group"] = np.repeat(groups[by].index, len(along))
        style = charts.by_group(by, groups[by].index)
        if discrete:
            style["xOffset"] = alt.XOffset("group:N", sort=list(groups[by].index))
    level = wording.level(fit)
    titles = {"fit": tr("Fitted"), "lwr": tr("{level} from", level=level), "upr": tr("to")}
    tips = [charts.tip(field, title) for field, title in titles.items()]
    base = charts.layer("curve").encode(x=axis.encoding, tooltip=tips, **style)
    band = base.mark_rule(strokeWidth=3) if discrete else base.mark_area(opacity=0.2)
    centre = base.mark_point(filled=True, size=110, opacity=1) if discrete else base.mark_line(strokeWidth=3)
    chart = band.encode(charts.y(y_title, "lwr"), y2="upr") + centre.encode(charts.y(y_title, "fit"))
    yield charts.figure(chart, tr("Fitted {y} against {x}", y=y_title, x=x_title), curve=frame)
    others = {name: value for name, value in held.items() if name not in (column, by)}
    yield Note(
        sentences(
            tr("The fitted mean with its {level} confidence interval.", level=level),
            tr("This holds where {values}.", values=held_at(fit, others)) if others else None,
            tr("Where it is missing, the data cannot estimate it.") if frame["fit"].isna().any() else None,
        )
    )
    if discrete:
        yield from _pairs(fit, column)


def _pairs(fit: Fit, column: str) -> Iterator[Block]:
    yield estimates(fit, effects.pairwise(fit, column), tr("Differences between the levels of {name}", name=column))
    averaged = tr(
        "As {name} interacts, differences are averaged over other factors, with numbers at their means.", name=column
    )
    method = tr("Tukey's method adjusts the p-values and intervals for the number of pairs.")
    yield Note(sentences(method, averaged if effects.interacting(fit, column) else None))


def _group_values(fit: Fit, column: str, discrete: bool) -> pd.Series:
    """A factor's first levels, or three values of a numeric predictor, under their names."""
    if discrete:
        return effects.levels_of(fit, column).iloc[: len(charts.GROUPS)]
    values = np.unique(np.quantile(as_numbers(fit.rows.column(column)), [0.1, 0.5, 0.9], method="nearest"))
    return pd.Series(values, [_spelled(fit, column, value) for value in values])
