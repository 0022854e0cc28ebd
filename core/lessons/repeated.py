"""A line fitted to sample after sample, from a known model or from a table that stands for the population."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..columns import Array
from ..errors import HatmatrixError
from ..model.resampling.batched import solve_samples
from ..text import tr

INTERCEPT, SLOPE, SIGMA, X_RANGE = 2.0, 0.5, 1.5, 10.0
_MEMORY = 0.7  # the correlation of neighbouring dependent errors


class Lines(NamedTuple):
    """A value a sample. All are NaN for a sample on one x, and the last two for a sample of two."""

    intercepts: Array
    slopes: Array
    errors: Array  # the slope's standard error
    margins: Array  # half the width of its 95% interval

    def cover(self, slope: float) -> Array:
        return np.asarray(np.abs(self.slopes - slope) <= self.margins)


def fit_lines(x: Array, y: Array, hc3: bool = False) -> Lines:
    """For responses (samples, n), on one x (n) or on an x each."""
    n = y.shape[-1]
    params, rss, inverse = solve_samples(np.stack([np.ones_like(x), x], axis=-1), y)
    intercepts, slopes = params.T
    precision = inverse[:, 1, 1]
    if n == 2:
        variances = np.full(len(y), np.nan)
    elif hc3:
        u = x - x.mean(axis=-1, keepdims=True)
        residuals = y - y.mean(axis=-1, keepdims=True) - slopes[:, None] * u
        leverage = 1 / n + precision[:, None] * u**2
        variances = precision**2 * np.sum((u * residuals / (1 - leverage)) ** 2, axis=-1)
    else:
        variances = precision * rss / (n - 2)
    blank = 0 * slopes
    errors = np.sqrt(variances) + blank
    return Lines(intercepts + blank, slopes, errors, special.stdtrit(n - 2, 0.975) * errors)


def design(n: int) -> Array:
    """The known model's x: evenly spaced, and the same in every sample."""
    return X_RANGE * (np.arange(n) + 0.5) / n


def slope_sd(n: int) -> float:
    """From theory: sigma / sqrt(Sxx)."""
    return SIGMA / float(np.sqrt(n * design(n).var()))


def from_model(n: int, count: int, flaw: str, seed: int) -> Array:
    """Responses (count, n) at `design(n)`. The flaw is "none", "variance", "skew", "curve" or "dependence".

    Under each, the best straight line and the errors' average variance stay the same.
    """
    x = design(n)
    errors = np.random.default_rng(seed).normal(size=(count, n))
    if flaw == "variance":
        spread = 0.05 + (x / X_RANGE) ** 3
        errors *= spread / np.sqrt(np.mean(spread**2))
    elif flaw == "skew":
        errors = -special.log_ndtr(-errors) - 1  # exponential, less its mean
    elif flaw == "dependence":
        for k in range(1, n):
            errors[:, k] = _MEMORY * errors[:, k - 1] + np.sqrt(1 - _MEMORY**2) * errors[:, k]
    bend = 0.25 * ((x - x.mean()) ** 2 - x.var()) if flaw == "curve" else 0.0
    return np.asarray(INTERCEPT + SLOPE * x + bend + SIGMA * errors)


def from_rows(total: int, n: int, count: int, seed: int) -> Array:
    """The places (count, n) of rows drawn without replacement."""
    if n > total:
        raise HatmatrixError(
            tr(
                "A sample of {size} is larger than the {total} rows there are. Choose fewer, or use the known model.",
                size=n,
                total=total,
            )
        )
    rng = np.random.default_rng(seed)
    return np.array([rng.choice(total, n, replace=False) for _ in range(count)])
