"""The test of lack of fit: the model against the means of rows that share all their predictors' values."""

import numpy as np
import pandas as pd

from ...columns import Array
from ...model.fit import Fit
from ...model.hypothesis import FTest
from ...model.remembered import remembered
from ...model.yes_no import outcome


@remembered
def lack_of_fit(fit: Fit) -> FTest:
    """The classical F test, whose denominator is the pure error. NaN without replicates, or if they all agree."""
    cells = _cells(fit)
    count = int(cells.max()) + 1
    df, df_pure = count - fit.rank, fit.nobs - count
    if df < 1 or df_pure < 1:
        return FTest(np.nan, df, df_pure, np.nan)
    weights = np.ones(fit.nobs) if fit.rows.weights is None else fit.rows.weights
    # Replicates share a fitted value, so the residuals vary within a cell as the response does.
    sizes = np.bincount(cells, weights)
    means = np.bincount(cells, weights * fit.residuals) / sizes
    lack, pure = float(sizes @ means**2), float(weights @ (fit.residuals - means[cells]) ** 2)
    return FTest(lack / df / (pure / df_pure) if pure > 1e-20 * fit.ssr else np.nan, df, df_pure, lack)


def is_replicated(fit: Fit) -> bool:
    """Whether the test is one to quote: there are more replicates than a few chance ties, of a measured response."""
    test = lack_of_fit(fit)
    return not np.isnan(test.fvalue) and test.df_denom >= test.df_num / 4 and not outcome(fit)


def pure_errors(fit: Fit) -> tuple[Array, Array]:
    """The places of replicates, and their contrasts with the earlier ones of their cell.

    These are Helmert's contrasts: independent, with the variance of the errors, whatever the shape of the mean.
    """
    residuals = pd.Series(fit.residuals)
    cells = residuals.groupby(_cells(fit))
    earlier = cells.cumcount().to_numpy()
    places = np.flatnonzero(earlier)
    n, own, before = earlier[places], fit.residuals[places], (cells.cumsum() - residuals).to_numpy()[places]
    return places, (own - before / n) * np.sqrt(n / (n + 1))


def _cells(fit: Fit) -> Array:
    """For each row, the number of its combination of values."""
    cells = np.zeros(fit.nobs, dtype=np.int64)
    for name in fit.design.formula.predictors:
        codes, values = pd.factorize(fit.rows.column(name))
        if len(values) == fit.nobs:
            return np.asarray(codes)
        cells, combinations = pd.factorize(cells * len(values) + codes)
        if len(combinations) == fit.nobs:
            break
    return cells
