"""A verdict on each assumption. One fails when its test rejects and the departure is large enough to matter."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ...columns import Array
from ...model.fit import Fit
from ...model.remembered import remembered
from . import checks, curvature, serial
from . import variance as spread

ALPHA = 0.05  # for all the verdicts together
LEAST_DF = 4
# The smallest departures that matter.
RSS_SHARE, SD_RATIO, SKEWNESS, KURTOSIS, AUTOCORRELATION = 0.01, 1.25, 0.5, 1.0, 0.1
COOKS, DISAGREEMENT = 1.0, 0.01


@dataclass(frozen=True)
class Judgement:
    test: str
    p_value: float  # adjusted; NaN if there is nothing to test
    size: float
    large: bool

    @property
    def rejected(self) -> bool:
        return bool(self.p_value < ALPHA)

    @property
    def failed(self) -> bool:
        return self.rejected and bool(self.large)


def judge(fit: Fit, ordered: bool = False) -> dict[str, Judgement]:
    """Independence is judged only if the rows are `ordered`. Holm's method adjusts the p-values."""
    fit.require_residuals()
    found = {
        "linearity": _linearity(fit),
        "variance": _variance(fit),
        "normality": _normality(fit),
        **({"independence": _independence(fit)} if ordered else {}),
        "outliers": _outliers(fit),
    }
    if fit.df_resid < LEAST_DF:
        return {name: replace(each, p_value=np.nan) for name, each in found.items()}
    tested = sorted((each.p_value, name) for name, each in found.items() if not np.isnan(each.p_value))
    # Not statsmodels' multipletests, which runs a full garbage collection at each call.
    adjusted = np.maximum.accumulate([min(1.0, p * (len(tested) - k)) for k, (p, _) in enumerate(tested)])
    return found | {name: replace(found[name], p_value=float(p)) for (_, name), p in zip(tested, adjusted, strict=True)}


def testable_bends(fit: Fit) -> list[curvature.Bend]:
    """The strongest first."""
    bends = [bend for bend in curvature.bends(fit) if not np.isnan(bend.t)]
    if len(bends) == 2 and bends[1].variable is None and np.isclose(bends[0].t, bends[1].t):
        bends.pop()  # with one predictor, Tukey's test is the same test
    return sorted(bends, key=lambda bend: -abs(bend.t))


def influential(fit: Fit) -> Array:
    """Places of the rows with a large Cook's distance, the largest first."""
    distances = fit.augment()["cooks_distance"].to_numpy()
    places = np.flatnonzero(distances > COOKS)
    return places[np.argsort(-distances[places])]


def disagreeing(fit: Fit) -> Array:
    """The influential rows that the others predict badly. Skewed predictors make sound rows influential too."""
    places = influential(fit)
    t = fit.augment()["studentized"].to_numpy()[places]
    return np.asarray(places[2 * special.stdtr(fit.df_resid - 1, -np.abs(t)) < DISAGREEMENT])


def _linearity(fit: Fit) -> Judgement:
    bends = testable_bends(fit)
    if not bends:
        return Judgement("curvature", np.nan, np.nan, False)
    test, share = bends[0].test, bends[0].test.sum_sq / fit.ssr
    return Judgement("curvature" if bends[0].variable else "tukey", len(bends) * test.pvalue, share, share >= RSS_SHARE)


def _variance(fit: Fit) -> Judgement:
    tests = {"white": spread.white(fit)}
    # With few rows a column, residuals are tied to each other, and Breusch-Pagan rejects sound models.
    if fit.rank**1.5 <= fit.nobs / 2:
        tests["breusch_pagan"] = spread.breusch_pagan(fit)
    name = min(tests, key=lambda each: np.nan_to_num(tests[each].pvalue, nan=2))
    return Judgement(name, len(tests) * tests[name].pvalue, tests[name].ratio, tests[name].ratio >= SD_RATIO)


def _normality(fit: Fit) -> Judgement:
    shape = checks.shape(fit)
    name, (_, p) = ("shapiro", shape.shapiro)
    if fit.nobs > checks.MOST_FOR_SHAPIRO:
        name, (_, p) = ("jarque_bera", shape.jarque_bera)
    return Judgement(name, p, shape.skewness, abs(shape.skewness) >= SKEWNESS or abs(shape.kurtosis) >= KURTOSIS)


def _independence(fit: Fit) -> Judgement:
    p, r = serial.durbin_watson(fit)[1], serial.autocorrelation(fit)
    return Judgement("durbin_watson", 2 * min(p, 1 - p), r, abs(r) >= AUTOCORRELATION)


@remembered
def _outliers(fit: Fit) -> Judgement:
    share = float(np.sum(fit.weighted_residuals[checks.outliers(fit, ALPHA)] ** 2)) / fit.ssr
    return Judgement("outlier", checks.outlier_test(fit)[1], share, share >= RSS_SHARE)
