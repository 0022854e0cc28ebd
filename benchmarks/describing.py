"""The statistics of the Data summary."""

from functools import partial

import numpy as np
import pandas as pd

from core.stats import describe

from .harness import R, Task, table


def variables(data: pd.DataFrame) -> list[list[float]]:
    spreads = (describe.spread(column) for _, column in data.items())
    return [[each.mean, each.sd, *each.quartiles] for each in spreads]


def correlations(data: pd.DataFrame) -> np.ndarray:
    return describe.covariances([column.to_numpy() for _, column in data.items()])[1]


DATA = partial(table, 1_000_000, 20)
TASKS = [
    Task(
        "describe, 1,000,000 x 20",
        DATA,
        variables,
        {
            "pandas": lambda data: data.describe().iloc[1:].T,
            "R": R("as.vector(sapply(d, function(x) c(mean(x), sd(x), quantile(x))))"),
        },
    ),
    Task(
        "pairwise correlations, 1,000,000 x 20",
        DATA,
        correlations,
        {"pandas": pd.DataFrame.corr, "R": R('as.vector(cor(d, use = "pairwise"))')},
    ),
]
