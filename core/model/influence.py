"""How much each row matters to a fit. Leave-one-out measures come from closed forms."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..columns import Array
from .remembered import remembered
from .sandwich import LEVERAGE_ONE, LEVERAGE_POWERS

if TYPE_CHECKING:
    from .fit import Fit


@remembered
def leverage(fit: "Fit") -> Array:
    """The diagonal of the hat matrix."""
    values = fit.covariance.leverage if fit.inference.cov_type in LEVERAGE_POWERS else None
    if values is None:
        basis = fit.solution.basis
        values = np.concatenate([basis.leverage(chunk) for _, chunk in basis.chunks()])
    if (values > LEVERAGE_ONE).any():  # or the covariance's own array serves
        values = np.where(values > LEVERAGE_ONE, 1.0, values)
    values.flags.writeable = False
    return values


def augment(fit: "Fit") -> pd.DataFrame:
    return _measures(fit).copy(deep=False)  # pandas copies a column if the caller writes to it


@remembered
def _measures(fit: "Fit") -> pd.DataFrame:
    hat, df = leverage(fit), fit.df_resid
    room = np.where(hat < 1, 1 - hat, np.nan)
    with np.errstate(all="ignore"):
        standardized = fit.weighted_residuals / (fit.sigma * np.sqrt(room))
        squared, odds = standardized**2, hat / room
        studentized = standardized * np.sqrt((df - 1 or np.nan) / np.maximum(df - squared, 0))
        columns = {
            "fitted": fit.response - fit.residuals,
            "residual": fit.residuals,
            "leverage": hat,
            "standardized": standardized,
            "studentized": studentized,
            "cooks_distance": squared * odds / fit.rank,
            "dffits": studentized * np.sqrt(odds),
        }
    return pd.DataFrame(columns, fit.rows.index, copy=False)


def positions(fit: "Fit", places: Array) -> Array:
    """Where the fitted rows at these places stand in the table."""
    return places if isinstance(fit.rows.used, slice) else fit.rows.used[places]


def orthonormal_rows(fit: "Fit", places: Array) -> Array:
    """A few rows of Q, without a pass over the others."""
    matrix = np.empty((len(places), len(fit.design.columns)), order="F")
    fit.design.fill(matrix, positions(fit, places))
    roots = fit.rows.weighted(np.ones(fit.nobs))[places, None]
    return np.asarray(fit.solution.coordinates(matrix[:, fit.solution.kept]) * roots)


def dfbetas(fit: "Fit", places: Array | None = None) -> pd.DataFrame:
    """How far each estimable coefficient falls when a row is left out, in standard errors, as in R.

    That is inverse(X'X) x e / (1 - h), over s sqrt(diag(inverse(X'X))) with s estimated without the row (Belsley,
    Kuh and Welsch 1980). It is as large as the model matrix, so `places` can pick some fitted rows by position.

    >>> from .lm import lm
    >>> fit = lm("y ~ x", pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [3, 4, 8, 9, 20]}))
    >>> dfbetas(fit).iloc[-1].round(2).to_dict()
    {'(Intercept)': -3.42, 'x': 5.67}
    """
    chosen = slice(None) if places is None else places
    measures, r_inverse = _measures(fit).iloc[chosen], fit.solution.r_inverse
    scale = (measures["studentized"] / np.sqrt(1 - measures["leverage"])).to_numpy()
    directions = r_inverse.T / np.linalg.norm(r_inverse, axis=1)
    if places is None:
        pieces = fit.solution.basis.times(directions)
    else:
        pieces = iter([(slice(None), orthonormal_rows(fit, places) @ directions)])
    values = np.empty((len(scale), fit.rank), order="F")
    with np.errstate(invalid="ignore"):
        for span, piece in pieces:
            np.multiply(piece, scale[span, None], out=values[span])
    return pd.DataFrame(values, measures.index, [fit.design.names[k] for k in fit.solution.kept], copy=False)
