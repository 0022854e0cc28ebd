"""Influence, collinearity, the tests of the assumptions, and the checks of one coefficient."""

from collections.abc import Iterator
from typing import Any

from statsmodels.stats.outliers_influence import variance_inflation_factor

import core as hm

from .harness import FASTEST, SLOW, Task
from .peers import ours, r, statsmodels
from .tables import SIZES, Data, plain


def _influence(fit: hm.Fit, with_dfbetas: bool = False) -> list[float]:
    rows = fit.augment()
    changes = [hm.dfbetas(fit)["x1"].max()] if with_dfbetas else []
    return [rows["leverage"].max(), rows["cooks_distance"].max(), *changes, *fit.bse]


def _statsmodels_influence(result: Any, with_dfbetas: bool = False) -> list[float]:
    influence = result.get_influence()
    changes = [influence.dfbetas[:, 1].max()] if with_dfbetas else []
    return [influence.hat_matrix_diag.max(), influence.cooks_distance[0].max(), *changes, *result.HC3_se]


def influence(data: Data) -> Iterator[Task]:
    largest = data.rows == SIZES[-1]
    peers = {"statsmodels": statsmodels(data, _statsmodels_influence)}
    own = ours(data, _influence, cov_type="HC3")
    yield Task("augment, HC3 errors", data, own, peers, {FASTEST: 4} if largest else None)
    code = """rows <- influence.measures(m)$infmat
        c(apply(rows[, c("hat", "cook.d", "dfb.x1")], 2, max), sqrt(diag(vcovHC(m, "HC3"))))"""
    refitting = statsmodels(data, lambda result: _statsmodels_influence(result, with_dfbetas=True))
    peers = {"R sandwich": r(data, code, "sandwich"), "statsmodels": refitting if data.rows == SIZES[0] else SLOW}
    own = ours(data, lambda fit: _influence(fit, with_dfbetas=True), cov_type="HC3")
    yield Task("augment, dfbetas, HC3 errors", data, own, peers, {FASTEST: 20} if largest else None)


def collinearity(data: Data) -> Iterator[Task]:
    def each_column(result: Any) -> list[float]:
        return [variance_inflation_factor(result.model.exog, k) for k in range(1, len(result.params))]

    peers = {
        "R car": r(data, "vif(m)", "car"),
        "statsmodels": statsmodels(data, each_column) if data.rows < SIZES[-1] else SLOW,
    }
    yield Task("vif", data, ours(data, lambda fit: hm.vif(fit)["vif"]), peers)


def assumptions(data: Data) -> Iterator[Task]:
    """R is spared the test of each predictor's curvature, White's, and those of normality and outliers."""
    tests = ["reset", "ncv", "breusch_pagan", "durbin_watson", "breusch_godfrey"]
    code = """c(resettest(m)$statistic, ncvTest(m)$ChiSquare, bptest(m)$statistic, dwtest(m)$statistic,
        bgtest(m)$statistic)"""
    own = ours(data, lambda fit: hm.check_model(fit).loc[tests, "statistic"])
    yield Task("check_model", data, own, {"R car, lmtest": r(data, code, "car", "lmtest")})


def robustness(rows: int) -> Task:
    """The answer is x1's estimate under each check but the bootstrap. Iterated estimators agree to a few digits."""
    data = plain(rows, 10)
    code = """e <- list(confint(m), vcovHC(m, "HC3"), apply(Boot(m, R = 2000)$t, 2, quantile))
        kept <- order(-cooks.distance(m))[-seq_len(ceiling(nrow(d) / 100))]
        others <- lapply(names(d)[-(1:2)], function(name) lm(update(formula(m), paste(". ~ . -", name)), d))
        fits <- list(m, m, lm(formula(m), d[kept, ]), rlm(formula(m), d), rq(formula(m), data = d, method = "fn"))
        sapply(c(fits, others), function(k) coef(summary(k))["x1", 1])"""
    own = ours(data, lambda fit: hm.robustness(fit, "x1")["estimate"].drop("bootstrap"))
    peers = {"R car, MASS, quantreg": r(data, code, "car", "sandwich", "MASS", "quantreg") if rows < 10**5 else SLOW}
    return Task("robustness", data, own, peers, tolerance=1e-2)


TASKS = [
    *(task for group in (influence, collinearity, assumptions) for rows in SIZES for task in group(plain(rows))),
    *(robustness(rows) for rows in (100, 10_000, 100_000)),  # a million rows take too long
]
