"""The two columns that a lesson draws: its own, or the response and a predictor of the sidebar's model."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...analyses.scatter.views.plotted import numeric_title
from ...columns import Array
from ...display import charts
from ...errors import HatmatrixError
from ...formula.functions import is_call
from ...formula.polynomials import polynomial
from ...formula.syntax import Expression
from ...lazy import cached_property
from ...model.fit import Fit
from ..line import Moments, moments
from .board import Part, marks

YOURS = "yours"
CROWD, _MOST_DRAWN = 60, 400  # above the first, marks are lighter


class Source(NamedTuple):
    name: str  # YOURS, or one of a lesson's own
    predictor: str = ""

    @property
    def yours(self) -> bool:
        return self.name == YOURS


@dataclass(frozen=True, eq=False)
class Pair:
    x: Array
    y: Array
    x_title: str = "x"
    y_title: str = "y"
    fit: Fit | None = None  # whose rows these are

    @cached_property
    def moments(self) -> Moments:
        return moments(self.x, self.y)

    @cached_property
    def drawn(self) -> Array:
        return charts.thin(self.x, self.y, most=_MOST_DRAWN)

    @property
    def crowded(self) -> bool:
        return len(self.drawn) > CROWD

    def labels(self, places: Array) -> pd.Index:
        return pd.Index(places + 1) if self.fit is None else self.fit.rows.index[places]

    def dots(self, tone: str = "data", style: str | None = None, places: Array | None = None) -> Part:
        places = self.drawn if places is None else places
        style = "small" * self.crowded if style is None else style
        names = [f"Row {label}" for label in self.labels(places)]
        return marks("dots", tone, np.c_[self.x[places], self.y[places]], style, names)

    @property
    def for_toy(self) -> Part:
        return {"moments": asdict(self.moments), "rows": self.dots(), "shade": "faint" * self.crowded}

    @property
    def unweighted(self) -> list[str]:
        return ["This lesson leaves the weights out."] * (self.fit is not None and self.fit.model.weights is not None)

    @property
    def notes(self) -> list[str]:
        return [note.text for note in charts.thinned(len(self.drawn), len(self.x))] + self.unweighted


def numeric_predictors(fit: Fit) -> dict[str, Expression]:
    """The model's numeric variables by label. A polynomial gives the variables inside it."""
    numeric = (each for each in fit.design.formula.variables if each not in fit.design.variables.factors)
    found = [inner for each in numeric for inner in (polynomial(each).variables if is_call(each, "poly") else [each])]
    if not found:
        raise HatmatrixError(
            "This lesson needs a numeric predictor, and your model has none. Add one, or use the lesson's own data."
        )
    return {each.label: each for each in found}


def pair_of(fit: Fit, predictor: str) -> Pair:
    variable, table = numeric_predictors(fit)[predictor], fit.rows.table
    x = np.asarray(fit.design.variables.values(variable), dtype=float)
    if not np.ptp(x):
        raise HatmatrixError(
            f"Every point has the same {predictor}, so every line through their mean fits equally well and there "
            "is no slope. Choose a predictor that varies."
        )
    return Pair(x, fit.response, numeric_title(table, variable), numeric_title(table, fit.design.formula.response), fit)
