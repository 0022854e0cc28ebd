"""The statistics of the Data summary."""

import numpy as np
import pandas as pd

from core.analyses.summary import describe

from .harness import Python, R, Task
from .tables import SIZES, plain


def variables(data: pd.DataFrame) -> list[list[float]]:
    distributions = (describe.distribution(column) for _, column in data.items())
    return [[each.mean, each.sd, *each.quartiles] for each in distributions]


def correlations(data: pd.DataFrame) -> np.ndarray:
    return describe.covariances([column.to_numpy() for _, column in data.items()])[1]


SPREADS = {
    "pandas": Python(lambda data: data.describe().iloc[1:].T),
    "R": R("sapply(d, function(x) c(mean(x), sd(x), quantile(x)))"),
}
CORRELATIONS = {"pandas": Python(pd.DataFrame.corr), "R": R('cor(d, use = "pairwise")')}
TASKS = [
    Task(name, plain(rows), Python(call), peers)
    for name, call, peers in (
        ("the summary of each column", variables, SPREADS),
        ("pairwise correlations", correlations, CORRELATIONS),
    )
    for rows in SIZES[1:]
]
