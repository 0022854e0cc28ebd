"""How much each row matters to a fit. Leave-one-out measures come from closed forms."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data.columns import Array
from .covariance import LEVERAGE_ONE

if TYPE_CHECKING:
    from .fit import Fit


def leverage(fit: "Fit") -> Array:
    """The diagonal of the hat matrix."""
    values = np.concatenate([np.einsum("ij,ij->i", q, q) for _, q in fit.solution.orthonormal()])
    return np.where(values > LEVERAGE_ONE, 1.0, values)


def augment(fit: "Fit") -> pd.DataFrame:
    hat, weights, df = leverage(fit), fit.rows.weights, fit.df_resid
    room = np.where(hat < 1, 1 - hat, np.nan)
    weighted = fit.residuals if weights is None else fit.residuals * np.sqrt(weights, dtype=float)
    with np.errstate(all="ignore"):
        standardized = weighted / (fit.sigma * np.sqrt(room))
        studentized = standardized * np.sqrt((df - 1 or np.nan) / np.maximum(df - standardized**2, 0))
        columns = {
            "fitted": fit.response - fit.residuals,
            "residual": fit.residuals.copy(),
            "leverage": hat,
            "standardized": standardized,
            "studentized": studentized,
            "cooks_distance": standardized**2 * hat / room / fit.rank,
            "dffits": studentized * np.sqrt(hat / room),
        }
    return pd.DataFrame(columns, fit.rows.index, copy=False)
