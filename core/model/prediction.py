"""The model at new rows."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data.columns import Array
from ..errors import HatmatrixError, listing, unknown
from .rows import snapshot

if TYPE_CHECKING:
    from .fit import Fit

_INTERVALS = ("confidence", "prediction")


def new_matrix(fit: "Fit", new: pd.DataFrame) -> Array:
    """The model matrix of new rows. A row with a gap, an unseen level or an undefined transform is NaN."""
    new, formula = snapshot(new), fit.design.formula
    absent = [name for name in formula.predictors if name not in new.columns]
    if absent:
        raise HatmatrixError(f"The new rows lack {listing(absent)}. Add a column for each predictor.")
    variables = fit.design.variables.on(new, formula)
    with np.errstate(all="ignore"):
        matrix = fit.design.on(variables).matrix()
    blank = ~np.isfinite(matrix).all(axis=1)
    for levels in variables.factors.values():
        blank |= levels.codes < 0
    matrix[blank] = np.nan
    return matrix


def predict(fit: "Fit", new: pd.DataFrame | None, interval: str, level: float | None) -> pd.DataFrame:
    if interval not in _INTERVALS:
        raise unknown("kind of interval", interval, _INTERVALS)
    new = fit.rows.table.iloc[fit.rows.used] if new is None else new
    matrix = new_matrix(fit, new)
    if interval == "prediction":
        # A new row's own variance is unknown to robust errors, so this interval is always classical.
        fit = fit.with_inference(fit.inference.classical)
    estimate, error = fit.estimate(matrix)
    if interval == "prediction":
        error = np.hypot(error, fit.sigma)
    margin = fit.critical_t(level) * error
    return pd.DataFrame({"fit": estimate, "lwr": estimate - margin, "upr": estimate + margin}, new.index)
