"""The two columns that a lesson draws: its own, or the response and a predictor of the sidebar's model."""

from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...analyses.scatter.views.plotted import numeric_title
from ...columns import Array
from ...display import charts
from ...display.names import label_of
from ...errors import HatmatrixError
from ...formula.functions import basis_variables, is_basis
from ...formula.syntax import Expression
from ...lazy import cached_property
from ...model.fit import Fit
from ...text import tr
from ..line import LineSums, line_sums
from ..options import YOURS
from .board import Json, marks

CROWD, _MOST_DRAWN = 60, 400  # above the first, marks are lighter


class DataChoice(NamedTuple):
    name: str  # YOURS, or one of a lesson's own
    predictor: str = ""

    @property
    def yours(self) -> bool:
        return self.name == YOURS


@dataclass(frozen=True, eq=False)
class Points:
    x: Array
    y: Array
    x_title: str = "x"
    y_title: str = "y"
    fit: Fit | None = None  # whose rows these are

    @cached_property
    def moments(self) -> LineSums:
        return line_sums(self.x, self.y)

    @cached_property
    def drawn(self) -> Array:
        return charts.thin(self.x, self.y, most=_MOST_DRAWN)

    @property
    def crowded(self) -> bool:
        return len(self.drawn) > CROWD

    @property
    def shade(self) -> str:
        """The style of marks that overlap."""
        return "faint" if self.crowded else ""

    def moved(self, drawn: Array) -> "Points":
        """With the drawn points at these places."""
        x, y = self.x.astype(float), self.y.astype(float)
        x[self.drawn], y[self.drawn] = drawn.T
        _check_spread(x, self.x_title)
        return replace(self, x=x, y=y)

    def labels(self, places: Array) -> pd.Index:
        return pd.Index(places + 1) if self.fit is None else self.fit.rows.index[places]

    def dots(self, tone: str = "data", style: str | None = None, places: Array | None = None) -> Json:
        places = self.drawn if places is None else places
        if style is None:
            style = "small" if self.crowded else ""
        names = [tr("Row {row}", row=str(label)) for label in self.labels(places)]
        return marks("dots", tone, np.c_[self.x[places], self.y[places]], style, names)

    @property
    def for_toy(self) -> Json:
        return {"moments": asdict(self.moments), "rows": self.dots(), "shade": self.shade}

    @property
    def unweighted(self) -> list[str]:
        weighted = self.fit is not None and self.fit.model.weights is not None
        return [tr("This lesson leaves the weights out.")] if weighted else []

    @property
    def notes(self) -> list[str]:
        return [note.text for note in charts.thinned(len(self.drawn), len(self.x))] + self.unweighted


def numeric_predictors(fit: Fit) -> dict[str, Expression]:
    """The model's numeric variables by label. A polynomial gives the variables inside it."""
    numeric = (each for each in fit.design.formula.variables if each not in fit.design.variables.factors)
    found = [inner for each in numeric for inner in (basis_variables(each) if is_basis(each) else [each])]
    if not found:
        raise HatmatrixError(
            tr("This lesson needs a numeric predictor, and your model has none. Add one, or use the lesson's own data.")
        )
    return {each.label: each for each in found}


def points_of(fit: Fit, predictor: str) -> Points:
    variable, table = numeric_predictors(fit)[predictor], fit.rows.table
    x = np.asarray(fit.design.variables.values(variable), dtype=float)
    _check_spread(x, label_of(fit, variable))
    return Points(
        x, fit.response, numeric_title(table, variable), numeric_title(table, fit.design.formula.response), fit
    )


def _check_spread(x: Array, name: str) -> None:
    if not np.ptp(x):
        raise HatmatrixError(
            tr("Every point has the same {name}, so there is no slope. Choose a predictor that varies.", name=name)
        )
