"""All subsets, the bootstrap, and stepwise selection on resamples: correlated predictors and a weak signal."""

from functools import partial

import pandas as pd

import core as hm
from core.stats.bootstrap import bootstrap
from core.stats.stability import stability
from core.stats.subsets import best_subsets

from .fitting import formula
from .harness import R, Task, table

weak = partial(table, 1000, correlation=0.5, signal=0.05)


def subsets(data: pd.DataFrame) -> pd.Series:
    best = best_subsets(hm.lm(formula(data), data), seconds=600)
    return best["rss"].where(best["proven"])


def standard_errors(data: pd.DataFrame) -> pd.Series:
    return bootstrap(hm.lm(formula(data), data), 2000).table["std_error"]


def chosen(data: pd.DataFrame) -> pd.Series:
    """This also searches 500 shuffled responses and 50 folds, which R is spared."""
    return stability(hm.lm(formula(data), data), resamples=500).terms["share"]


LEAPS = R("summary(regsubsets(y ~ ., d, nvmax = ncol(d), really.big = TRUE))$rss", "library(leaps)")
BOOT = R("apply(Boot(lm(y ~ ., d), R = 2000)$t, 2, sd)", "library(car)")
STEP = R(
    """rowMeans(replicate(500, {
        e <- d[sample(nrow(d), replace = TRUE), ]
        names(d)[-1] %in% labels(terms(step(lm(y ~ ., e), trace = 0)))
    }))"""
)
# The resamples differ from R's, so those answers agree only to within their simulation error.
TASKS = [
    *(Task(f"best subsets, 1,000 x {p}", partial(weak, p), subsets, {"R leaps": LEAPS}) for p in (30, 40)),
    Task("2,000 bootstrap fits, 1,000 x 10", partial(weak, 10), standard_errors, {"R car::Boot": BOOT}, 0.1),
    Task("stepwise on 500 resamples, 1,000 x 10", partial(weak, 10), chosen, {"R step": STEP}, 0.5),
]
