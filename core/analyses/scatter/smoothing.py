"""The trend through a cloud of points, with no model of its shape."""

import numpy as np

from ...columns import Array

MOST_SMOOTHED = 5000
_CURVE_POINTS = 200  # a point on a line costs a browser about as much as a dot
_SPAN, _STEP = 2 / 3, 0.01  # R's: the share of the rows in a window, and that of the range between two knots


def smooth(x: Array, y: Array, robust: bool = True) -> tuple[Array, Array]:
    """Points on R's `lowess` of the rows that have both values; none if x has under four distinct ones.

    With many rows, it smooths the means of equal slices, and so is not robust.
    """
    order = np.argsort(x, kind="stable" if len(x) <= MOST_SMOOTHED else None)  # R keeps ties in order
    order = order[(np.isfinite(x) & np.isfinite(y))[order]]
    x, y, iterations = np.asarray(x[order], dtype=float), np.asarray(y[order], dtype=float), 3 if robust else 0
    if len(x) > MOST_SMOOTHED:
        starts = np.arange(MOST_SMOOTHED) * len(x) // MOST_SMOOTHED
        sizes, iterations = np.diff(starts, append=len(x)), 0
        means, y = np.add.reduceat(x, starts) / sizes, np.add.reduceat(y, starts) / sizes
        x = means.clip(x[starts], x[starts + sizes - 1])  # or rounding would part ties, and put them out of order
    along = np.unique(x)
    if len(along) < 4:
        return np.empty(0), np.empty(0)
    if len(along) > _CURVE_POINTS:
        along = np.linspace(x[0], x[-1], _CURVE_POINTS)
    with np.errstate(all="ignore"):
        return along, np.interp(along, x, _lowess(x, y - y.mean(), iterations)) + y.mean()


def _lowess(x: Array, y: Array, iterations: int) -> Array:
    """Cleveland's (1979) local lines, for a sorted x. statsmodels' are slower, and often stray from R's."""
    knots = _knots(x)
    nearness, u = _nearness(x, x[knots]), (x - x.mean()) / np.ptp(x)
    terms, trust = np.column_stack([np.ones(len(x)), u, y, u * u, u * y]), np.ones(len(x))
    for _ in range(iterations + 1):
        sums = nearness @ (trust[:, None] * terms)
        _, mean_u, mean_y, square, product = sums.T / sums[:, 0]
        variance = square - mean_u**2
        slopes = np.where(variance > 1e-6, (product - mean_u * mean_y) / variance, 0)  # a narrow window gives none
        heights = np.interp(x, x[knots], np.where(sums[:, 0] > 0, mean_y + slopes * (u[knots] - mean_u), y[knots]))
        misses = np.abs(y - heights)
        if (far := 6 * np.median(misses)) <= 1e-7 * np.abs(y).mean():  # or rounding would decide whom to trust
            break
        trust = np.maximum(1 - (misses / far) ** 2, 0) ** 2
    return np.asarray(heights)


def _knots(x: Array) -> list[int]:
    """The rows that get a line of their own. Each is the last within a step of the one before, or else the next."""
    beyond = np.searchsorted(x, [x, x + _STEP * np.ptp(x)], "right")
    following, knots = np.maximum(beyond[0], beyond[1] - 1).tolist(), [0]
    while x[knots[-1]] < x[-1]:
        knots.append(following[knots[-1]])
    return knots


def _nearness(x: Array, centres: Array) -> Array:
    """(centres, rows): tricube weights, which reach zero at the farthest row of each centre's window."""
    size = int(_SPAN * len(x) + 1e-7)
    first = np.searchsorted(x[:-size] + x[size:], 2 * centres)
    reaches = np.maximum(centres - x[first], x[first + size - 1] - centres)
    weights = np.zeros((len(centres), len(x)))
    for row, centre, reach in zip(weights, centres, reaches, strict=True):
        far = np.minimum(np.abs(x - centre) / (reach or 1e-300), 1)
        near = 1 - far * far * far
        row[:] = near * near * near
    return weights


def level_means(codes: Array, y: Array) -> tuple[Array, Array]:
    """The trend across a factor: each level's code, and the mean of y there."""
    counts = np.bincount(codes)
    return np.arange(len(counts)), np.bincount(codes, y) / counts
