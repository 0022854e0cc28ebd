"""Every test of the model's assumptions, in one table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array
from ...model.fit import Fit
from ...model.remembered import remembered
from . import curvature, serial, variance
from .lack_of_fit import lack_of_fit

MOST_FOR_SHAPIRO = 5000


@dataclass(frozen=True)
class Shape:
    skewness: float
    kurtosis: float  # the excess over a normal's
    jarque_bera: tuple[float, float]  # the statistic and its p-value
    shapiro: tuple[float, float]


@remembered
def shape(fit: Fit) -> Shape:
    from scipy import stats

    residuals = fit.weighted_residuals / fit.sigma
    if fit.nobs < 3 or np.ptp(residuals) < 1e-10:
        return Shape(np.nan, np.nan, (np.nan, np.nan), (np.nan, np.nan))
    skewness, kurtosis = float(stats.skew(residuals)), float(stats.kurtosis(residuals))
    shapiro = tuple(stats.shapiro(residuals)) if fit.nobs <= MOST_FOR_SHAPIRO else (np.nan, np.nan)
    return Shape(skewness, kurtosis, tuple(stats.jarque_bera(residuals)), shapiro)


def outlier_test(fit: Fit) -> tuple[float, float]:
    """The studentised residual furthest from zero, and its p-value times the number of rows."""
    values = fit.augment()["studentized"].dropna().to_numpy()
    if not len(values):
        return np.nan, np.nan
    t = float(values[np.abs(values).argmax()])
    return t, min(1.0, 2 * len(values) * float(special.stdtr(fit.df_resid - 1, -abs(t))))


def outliers(fit: Fit, alpha: float) -> Array:
    """Places of the rows that fail the Bonferroni test, the worst first."""
    sizes = np.abs(fit.augment()["studentized"].to_numpy())
    limit = -special.stdtrit(fit.df_resid - 1, alpha / 2 / (np.count_nonzero(~np.isnan(sizes)) or 1))
    places = np.flatnonzero(sizes > limit)
    return places[np.argsort(-sizes[places])]


def check_model(fit: Fit) -> pd.DataFrame:
    """A row a test: `statistic`, `df` and `p_value`. They are NaN where the model leaves nothing to test.

    >>> import hatmatrix.core as hm
    >>> tests = hm.check_model(hm.lm("taste ~ H2S + Lactic", hm.example("cheddar")))
    >>> tests.index[:3].tolist()
    ['curvature[H2S]', 'curvature[Lactic]', 'tukey']
    """
    fit.require_residuals()
    *bends, tukey = curvature.bends(fit)
    rows: dict[str, tuple[float, float, float]] = {}
    for bend in bends:
        rows[bend.id] = bend.t, bend.test.df_denom, bend.test.pvalue
    rows["tukey"] = tukey.t, np.nan, 2 * special.ndtr(-abs(tukey.t))  # car refers it to the normal
    reset = curvature.reset(fit)
    rows["reset"] = reset.fvalue, reset.df_num, reset.pvalue
    lack = lack_of_fit(fit)
    rows["lack_of_fit"] = lack.fvalue, lack.df_num, lack.pvalue
    for name, test in (
        ("ncv", variance.score_test),
        ("breusch_pagan", variance.breusch_pagan),
        ("white", variance.white),
    ):
        result = test(fit)
        rows[name] = result.statistic, result.df, result.pvalue
    for name, df, (statistic, p) in (
        ("shapiro", np.nan, shape(fit).shapiro),
        ("jarque_bera", 2, shape(fit).jarque_bera),
        ("durbin_watson", np.nan, serial.durbin_watson(fit)),
        ("breusch_godfrey", 1, (lagged := serial.breusch_godfrey(fit), special.chdtrc(1, lagged))),
        ("outlier", fit.df_resid - 1, outlier_test(fit)),
    ):
        rows[name] = statistic, df, p
    table = pd.DataFrame(list(rows.values()), list(rows), ["statistic", "df", "p_value"], dtype=float)
    return table.assign(df=table["df"].where(table["statistic"].notna())).rename_axis("test")
