"""The robust variance of Q'y, from orthonormal columns Q and the residuals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from ..columns import Array
from ..errors import HatmatrixError
from ..text import tr
from .rows import Rows
from .solver.basis import Basis, Orthonormal
from .solver.dummies import Chunk
from .spec import Inference

LEVERAGE_ONE = 1 - 1e-10
LEVERAGE_POWERS = {"HC2": 0.5, "HC3": 1.0}


class Sandwich(NamedTuple):
    variance: Array  # of B'y, for the basis Q = B T
    df: int  # of the t and F distributions
    leverage_one: Array  # rows of Q with leverage one, about whose variance HC2 and HC3 know nothing


def sandwich(
    basis: Basis | Orthonormal, residuals: Array, df: int, rows: Rows, inference: Inference, leverage: Array | None
) -> Sandwich:
    """Q may be just some of a model's columns; the weighted `residuals` and their `df` are the whole model's.

    With q the rows of B (n, width), e the residuals and h the leverages, the variance (width, width) is:

        HC0 to HC3  sum of q q' e^2, times 1, n / df, 1 / (1 - h) or 1 / (1 - h)^2 (MacKinnon and White 1985)
        cluster     sum of s s' for each of G clusters' s = sum of q e, times G / (G - 1) (n - 1) / df
        HAC         sum of q[i] q[j]' e[i] e[j] max(0, 1 - |i - j| / (lags + 1)) (Newey and West 1987)

    HC2 and HC3 need the `leverage` that the other columns give each row, and add that of Q to it in place.
    """
    n, kind, width = len(rows), inference.cov_type, basis.rank
    scores = (chunk.scaled(residuals[span]) for span, chunk in basis.chunks())
    total, found = np.zeros((width, width)), [np.empty((0, width))]
    if inference.cluster is not None:
        codes = _clusters(rows, inference.cluster)
        clusters = int(codes.max()) + 1
        _add_clusters(total, scores, codes)
        return Sandwich(total * (clusters / (clusters - 1) * (n - 1) / df), clusters - 1, found[0])
    if kind == "HAC":
        _add_newey_west(total, scores, _lags(inference, n))
        return Sandwich(total, df, found[0])
    for span, chunk in basis.chunks():  # the sum of q q' e^2 / (1 - h)^(2 power), but for rows where that is 0 / 0
        scale = residuals[span]
        if leverage is not None:
            hat = leverage[span]
            hat += basis.leverage(chunk)
            if (alone := hat > LEVERAGE_ONE).any():
                found.append(basis.in_full(chunk[alone]))
            scale = scale / np.where(alone, np.inf, 1 - hat) ** LEVERAGE_POWERS[kind]
        chunk.scaled(scale).add_gram(total)
    return Sandwich(total * (n / df if kind == "HC1" else 1), df, np.vstack(found))


def _clusters(rows: Rows, column: str) -> Array:
    codes = rows.groups(column)
    if not codes.any():
        raise HatmatrixError(
            tr(
                "{name} has one value in the rows used, and clustered errors need at least two clusters. "
                "Choose another column, or another kind of standard error.",
                name=column,
            )
        )
    return codes


def _add_clusters(total: Array, scores: Iterator[Chunk], codes: Array) -> None:
    first, clusters, done, entries = next(scores), codes.max() + 1, 0, []
    count = first.dense.shape[1]
    sums = np.zeros((count, clusters))
    for chunk in chain([first], scores):
        own, done = codes[done : done + len(chunk)], done + len(chunk)
        for running, column in zip(sums, chunk.dense.T, strict=True):
            np.add.at(running, own, column)
        entries += [(values, own, places) for values, places in zip(chunk.values, chunk.places, strict=True)]
    total[:count, :count] += sums @ sums.T
    if entries:
        values, groups, places = map(np.concatenate, zip(*entries, strict=True))
        sparse = coo_array((values, (groups, places)), (clusters, len(total))).tocsr()
        mixed = sparse.T @ sums.T
        total[:, :count] += mixed
        total[:count] += mixed.T
        total += (sparse.T @ sparse).toarray()


def _lags(inference: Inference, n: int) -> int:
    if (lags := inference.lags_for(n)) >= n:
        raise HatmatrixError(
            tr("The lags ({lags}) must be fewer than the rows used ({rows}). Choose fewer.", lags=lags, rows=n)
        )
    return lags


def _add_newey_west(total: Array, scores: Iterator[Chunk], lags: int) -> None:
    """Bartlett's weights count the windows of lags + 1 rows that two rows share, so dense columns take sums by window.

    Sparse entries are paired lag by lag, unless that would take longer than filling in their zeros.
    """
    first, size, lagged = next(scores), lags + 1, np.zeros_like(total)
    scores = chain([first], scores)
    if lags * len(first.places) ** 2 > 4 * len(total):
        identity = np.eye(len(total))
        scores = (Chunk.of(chunk.times(identity)) for chunk in scores)
    for rows in _overlapping(scores, lags):
        count, windows = rows.dense.shape[1], _window_sums(rows.dense, size)
        total[:count, :count] += windows.T @ windows / size
        if len(rows.places):
            rows.add_mixed(total, _window_sums(np.pad(windows, ((lags, lags), (0, 0))), size) / size)
            new = rows[lags:]
            new.add_pairs(total, new)
            for lag in range(1, size):
                earlier = rows[lags - lag : -lag]
                new.add_pairs(lagged, replace(earlier, values=earlier.values * (1 - lag / size)))
    total += lagged + lagged.T


def _overlapping(chunks: Iterable[Chunk], lags: int) -> Iterator[Chunk]:
    """Runs of rows, each after the last `lags` of the one before. Zeros stand before the first and after the last."""
    waiting: list[Chunk] = []
    for chunk in chunks:
        if sum(map(len, waiting)) > 2 * lags:
            yield (rows := Chunk.joined(waiting))
            waiting = [rows[len(rows) - lags :]]
        waiting = [*(waiting or [chunk.blank(lags)]), chunk]
    yield Chunk.joined([*waiting, waiting[0].blank(lags)])


def _window_sums(columns: Array, size: int) -> Array:
    """The sum of each run of `size` rows."""
    totals = np.cumsum(columns, axis=0)
    sums = totals[size - 1 :].copy(order="K")
    sums[1:] -= totals[:-size]
    return sums
