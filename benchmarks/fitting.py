"""The fit with its table of coefficients: by size, then on other shapes."""

from dataclasses import replace
from typing import Any

import numpy as np

from . import peers, tables
from .harness import FASTEST, SLOW, Task
from .tables import Data, plain

FORMULA, ARRAYS = "statsmodels formula", "statsmodels arrays"
MILLION = 1_000_000


def _from_statsmodels(result: Any) -> np.ndarray:
    _ = result.pvalues, result.conf_int()
    return np.sort(result.tvalues)


def fit(data: Data, targets: dict[str, float] | None = None, **options: Any) -> Task:
    """The answer is the t values, sorted, since libraries order their terms differently."""
    others = {
        "R": peers.r(data, "sort(coef(summary(m))[, 3])"),
        FORMULA: peers.statsmodels_formula(data, _from_statsmodels),
        ARRAYS: peers.statsmodels(data, _from_statsmodels),
        "pyfixest": peers.pyfixest(data, lambda model: np.sort(model.tidy()["t value"])),
        "polars-ols": peers.polars_ols(data, lambda column: np.sort(column[0]["t_values"])),
    }
    ours = peers.ours(data, lambda fit: np.sort(fit.tidy()["t"]))
    if data.rows > MILLION:
        others |= dict.fromkeys([FORMULA, ARRAYS, "pyfixest"], SLOW)
    elif data.rows > 10_000 and FORMULA not in (targets or {}):
        others[FORMULA] = "left out, as it only adds to the time on arrays"
    return Task("lm, tidy", data, ours, others, targets, **options)


def slopes(data: Data) -> Task:
    """pyfixest can absorb a factor, if the factor's own coefficients are not wanted."""
    absorbed = replace(data, formula=data.formula.replace("+ g", "| g"))
    others = {"pyfixest, absorbing the factor": peers.pyfixest(absorbed, lambda model: model.tidy()["t value"])}
    return Task("lm, for the slopes alone", data, peers.ours(data, lambda fit: fit.tvalues.filter(regex="^x")), others)


FACTOR = tables.grouped(100_000, 200, 10, "a factor of 200 levels", " + g")
# The peers that solve the normal equations keep few digits on the badly conditioned tables.
TASKS = [
    *(fit(plain(rows), {FORMULA: 3}) for rows in (100, 10_000)),
    fit(plain(MILLION), {"R": 10, FORMULA: 10, FASTEST: 2}, most_megabytes=50),
    fit(plain(10 * MILLION)),
    fit(plain(MILLION, 20, ", correlated 0.999999", correlation=0.999999), {"R": 2}, tolerance=1e-3),
    fit(tables.years(MILLION), {"R": 2}, tolerance=1e-3),
    fit(plain(10_000, 300)),
    fit(plain(100_000, 300)),
    fit(FACTOR),
    slopes(FACTOR),
    fit(tables.grouped(250_000, 4, 6, "interactions", " + x1:x2 + x3:x4 + g + g:x1 + g:x2")),
    fit(tables.gaps(250_000)),
    fit(tables.weighted(250_000)),
]
