"""One predictor, worked as a class would: deviations, their products, and the line that follows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..columns import Array


@dataclass(frozen=True)
class LineSums:
    """Means, sums of squares and products about them, and the least-squares slope and residual sum."""

    n: int
    mean_x: float
    mean_y: float
    sxx: float
    sxy: float
    syy: float
    slope: float
    rss: float

    @property
    def intercept(self) -> float:
        return self.mean_y - self.slope * self.mean_x

    @property
    def correlation(self) -> float:
        return float(self.sxy / np.sqrt(self.sxx) / np.sqrt(self.syy))

    def line(self, x: Array) -> Array:
        return self.mean_y + self.slope * (x - self.mean_x)


def line_sums(x: Array, y: Array) -> LineSums:
    """x must vary."""
    u, v = x - x.mean(), y - y.mean()
    sxx, sxy, syy = float(u @ u), float(u @ v), float(v @ v)
    sxy *= abs(sxy) > 1e-14 * sxx**0.5 * syy**0.5  # the rest is rounding
    rss = float(np.sum((v - sxy / sxx * u) ** 2))
    return LineSums(len(x), float(x.mean()), float(y.mean()), sxx, sxy, syy, sxy / sxx, rss * (rss > 1e-28 * syy))


def worksheet(x: Array, y: Array, most: int) -> pd.DataFrame:
    """The first rows' deviations, squares and products, then a row of totals over all rows."""
    m = line_sums(x, y)
    u, v = x[:most] - m.mean_x, y[:most] - m.mean_y
    rows = np.vstack([np.c_[x[:most], y[:most], u, v, u * u, u * v], [x.sum(), y.sum(), 0, 0, m.sxx, m.sxy]])
    return pd.DataFrame(rows, columns=["x", "y", "dx", "dy", "square", "product"])
