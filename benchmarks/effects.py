"""Slopes, means and mediation, on a model that is already fitted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import core as hm

from . import tables
from .harness import Python, R, Task
from .peers import Question
from .tables import Data

_ROWS = 160, 10_000


def _asked(data: Data, ask: Question) -> Python:
    """Each run asks a copy of the fit, which has the solution but remembers no earlier answer."""

    def call(fit: hm.Fit) -> Any:
        fresh = replace(fit)
        vars(fresh)["solution"] = fit.solution
        return ask(fresh)

    return Python(call, partial(hm.lm, data.formula))


def _with_emmeans(data: Data, code: str) -> R:
    setup = f"library(emmeans); m <- lm({data.formula}, d)"
    return R(f"s <- summary(suppressMessages({code})); unlist(s[match('SE', names(s)) + c(-1, 0, 2, 3)])", setup)


def combinations(rows: int) -> Iterator[Task]:
    def ends(table: pd.DataFrame) -> np.ndarray:
        return table.to_numpy()[:, [0, 1, -2, -1]].T

    data, target = tables.grouped(rows, 3, 3, "two interactions", " + x1:x2 + g + x3:g"), {"R emmeans": 20.0}
    code = "emtrends(m, ~ x2, 'x1', at = list(x2 = mean(d$x2) + -1:1 * sd(d$x2)))"
    ours = _asked(data, lambda fit: ends(hm.slopes(fit, "x1", "x2")))
    yield Task("slopes", data, ours, {"R emmeans": _with_emmeans(data, code)}, target)
    ours = _asked(data, lambda fit: ends(hm.means(fit, "g")))
    yield Task("means", data, ours, {"R emmeans": _with_emmeans(data, "emmeans(m, ~ g)")}, target)


def mediation(rows: int, resamples: int) -> Task:
    """The answer is the two indirect effects, since the resamples differ."""
    data = tables.plain(rows, 4)
    setup = "library(boot); x <- cbind(1, d$x1, d$x4); m <- cbind(d$x2, d$x3); both <- cbind(x, m); y <- d$y"
    code = f"""paths <- function(rows, i)
            .lm.fit(x[i, ], m[i, ])$coefficients[2, ] * .lm.fit(both[i, ], y[i])$coefficients[4:5]
        b <- boot(seq_along(y), paths, {resamples}); ends <- apply(b$t, 2, quantile, c(0.025, 0.975)); b$t0"""
    ours = _asked(data, lambda fit: hm.mediation(fit, "x1", ["x2", "x3"], resamples)["estimate"].iloc[2:4])
    return Task(f"mediation, {resamples:,} resamples", data, ours, {"R boot": R(code, setup)}, {"R boot": 5.0})


TASKS = [*(task for rows in _ROWS for task in combinations(rows)), mediation(160, 5000), mediation(10_000, 500)]
