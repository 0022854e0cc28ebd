"""The trend through a cloud of points, with no model of its shape."""

import numpy as np

from ...columns import Array

MOST_SMOOTHED = 5000
_CURVE_POINTS = 200  # a point on a line costs a browser about as much as a dot


def smooth(x: Array, y: Array, robust: bool = True) -> tuple[Array, Array]:
    """Points on R's `lowess` of the rows that have both values; none if x has under four distinct ones.

    With many rows, it smooths the means of equal slices, and so is not robust.
    """
    from statsmodels.nonparametric.smoothers_lowess import lowess

    order = np.argsort(x)
    order = order[(np.isfinite(x) & np.isfinite(y))[order]]
    x, y, iterations = np.asarray(x[order], dtype=float), np.asarray(y[order], dtype=float), 3 if robust else 0
    if len(x) > MOST_SMOOTHED:
        starts = np.arange(MOST_SMOOTHED) * len(x) // MOST_SMOOTHED
        sizes, iterations = np.diff(starts, append=len(x)), 0
        x, y = np.add.reduceat(x, starts) / sizes, np.add.reduceat(y, starts) / sizes
    along = np.unique(x)
    if len(along) < 4:
        return np.empty(0), np.empty(0)
    with np.errstate(all="ignore"):
        heights = lowess(y, x, it=iterations, delta=0.01 * np.ptp(x), is_sorted=True, return_sorted=False)
    if len(along) > _CURVE_POINTS:
        along = np.linspace(x[0], x[-1], _CURVE_POINTS)
    return along, np.interp(along, x, heights)


def level_means(codes: Array, y: Array) -> tuple[Array, Array]:
    """The trend across a factor: each level's code, and the mean of y there."""
    counts = np.bincount(codes)
    return np.arange(len(counts)), np.bincount(codes, y) / counts
