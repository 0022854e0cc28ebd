"""The lessons' simulation: a slope and its standard error for each of many small samples."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

from core.lessons.repeated import fit_lines

from .harness import Python, R, Task
from .tables import plain

SAMPLES, ROWS = 1000, 20


def samples(data: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return data["x1"].to_numpy().reshape(SAMPLES, ROWS), data["y"].to_numpy().reshape(SAMPLES, ROWS)


def ours(data: pd.DataFrame) -> np.ndarray:
    lines = fit_lines(*samples(data))
    return np.c_[lines.slopes, lines.errors]


def statsmodels(data: pd.DataFrame) -> list[tuple[float, float]]:
    fits = (sm.OLS(y, np.c_[np.ones(ROWS), x]).fit() for x, y in zip(*samples(data), strict=True))
    return [(fit.params[1], fit.bse[1]) for fit in fits]


LOOP = R(
    "sapply(seq_len(ncol(x)), function(k) coef(summary(lm(y[, k] ~ x[, k])))[2, 1:2])",
    setup=f"x <- matrix(d$x1, {ROWS}); y <- matrix(d$y, {ROWS})",
)
PEERS = {"statsmodels OLS in a loop": Python(statsmodels), "R lm in a loop": LOOP}
TASKS = [Task(f"lessons, {SAMPLES:,} samples of {ROWS}", plain(SAMPLES * ROWS, 1), Python(ours), PEERS)]
