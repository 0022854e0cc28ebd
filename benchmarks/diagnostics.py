"""Influence and robust errors, with the fit that they need."""

from functools import partial
from typing import Any

import pandas as pd
import statsmodels.api as sm

import core as hm

from .fitting import formula
from .harness import R, Task, table


def ours(data: pd.DataFrame, with_dfbetas: bool = False) -> list[float]:
    fit = hm.lm(formula(data), data, cov_type="HC3")
    rows = fit.augment()
    changes = [hm.dfbetas(fit)["x1"].max()] if with_dfbetas else []
    return [rows["leverage"].max(), rows["cooks_distance"].max(), *changes, *fit.bse]


def statsmodels(data: pd.DataFrame) -> list[Any]:
    result = sm.OLS(data["y"].to_numpy(), sm.add_constant(data.iloc[:, 1:].to_numpy())).fit()
    influence = result.get_influence()
    return [influence.hat_matrix_diag.max(), influence.cooks_distance[0].max(), *result.HC3_se]


IN_R = R(
    """m <- lm(y ~ ., d); rows <- influence.measures(m)$infmat
    c(apply(rows[, c("hat", "cook.d", "dfb.x1")], 2, max), sqrt(diag(vcovHC(m, "HC3"))))""",
    "library(sandwich)",
)
TASKS = [
    Task(f"{name}, {n:,} x 20", partial(table, n, 20), call, peers)
    for n in (10_000, 1_000_000)
    for name, call, peers in (
        ("leverage, Cook's distance and HC3", ours, {"statsmodels on arrays": statsmodels}),
        ("influence with DFBETAS and HC3", partial(ours, with_dfbetas=True), {"R influence.measures, vcovHC": IN_R}),
    )
]
