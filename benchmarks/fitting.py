"""The fit with its table of coefficients."""

from functools import partial

import pandas as pd
import statsmodels.formula.api as smf

import core as hm

from .harness import R, Task, table


def formula(data: pd.DataFrame) -> str:
    return "y ~ " + " + ".join(data.columns[1:])


def ours(data: pd.DataFrame) -> pd.Series:
    return hm.lm(formula(data), data).tidy()["t"]


def statsmodels(data: pd.DataFrame) -> pd.Series:
    result = smf.ols(formula(data), data).fit()
    _ = result.pvalues, result.conf_int()
    return result.tvalues


PEERS = {"statsmodels formula": statsmodels, "R lm": R("coef(summary(lm(y ~ ., d)))[, 3]")}
TASKS = [Task(f"fit, {n:,} x 20", partial(table, n, 20), ours, PEERS) for n in (100, 10_000, 1_000_000)]
