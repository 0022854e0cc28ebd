"""The robust variance of Q'y, from orthonormal columns Q and the residuals."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..columns import Array
from ..errors import HatmatrixError
from ..text import tr
from .rows import Rows
from .solver.algebra import split_rows
from .spec import Inference

LEVERAGE_ONE = 1 - 1e-10
LEVERAGE_POWERS = {"HC2": 0.5, "HC3": 1.0}

# Q, a chunk of rows at a time. The chunks are overwritten.
Chunks = Iterable[tuple[slice, Array]]


class Sandwich(NamedTuple):
    variance: Array
    df: int  # of the t and F distributions
    leverage_one: Array  # rows of Q with leverage one, about whose variance HC2 and HC3 know nothing


def sandwich(
    chunks: Chunks, width: int, residuals: Array, df: int, rows: Rows, inference: Inference, leverage: Array | None
) -> Sandwich:
    """Q may be just some of a model's columns; the weighted `residuals` and their `df` are the whole model's.

    With q the rows of Q (n, width), e the residuals and h the leverages, the variance (width, width) is:

        HC0 to HC3  sum of q q' e^2, times 1, n / df, 1 / (1 - h) or 1 / (1 - h)^2 (MacKinnon and White 1985)
        cluster     sum of s s' for each of G clusters' s = sum of q e, times G / (G - 1) (n - 1) / df
        HAC         sum of q[i] q[j]' e[i] e[j] max(0, 1 - |i - j| / (lags + 1)) (Newey and West 1987)

    HC2 and HC3 need the `leverage` that the other columns give each row, and add that of Q to it in place.
    """
    n, kind, leverage_one = len(rows), inference.cov_type, np.empty((0, width))
    if inference.cluster is not None:
        sums = _cluster_sums(chunks, width, residuals, rows, inference.cluster)
        clusters = len(sums)
        return Sandwich(sums.T @ sums * (clusters / (clusters - 1) * (n - 1) / df), clusters - 1, leverage_one)
    if kind == "HAC":
        return Sandwich(_newey_west(chunks, width, residuals, inference.lags_for(n)), df, leverage_one)
    total, found = np.zeros((width, width)), [leverage_one]
    for span, q in chunks:  # the sum of q q' e^2 / (1 - h)^(2 power), but for rows where that is 0 / 0
        scale = residuals[span]
        if leverage is not None:
            hat = leverage[span]
            hat += np.einsum("ij,ij->i", q, q)
            found.append(q[hat > LEVERAGE_ONE])
            scale = scale / np.where(hat > LEVERAGE_ONE, np.inf, 1 - hat) ** LEVERAGE_POWERS[kind]
        q *= scale[:, None]
        total += (split_rows(q) @ split_rows(q).swapaxes(1, 2)).sum(axis=0)
    return Sandwich(total * (n / df if kind == "HC1" else 1), df, np.vstack(found))


def _cluster_sums(chunks: Chunks, width: int, residuals: Array, rows: Rows, column: str) -> Array:
    codes = rows.groups(column)
    if not codes.any():
        raise HatmatrixError(
            tr(
                "{name} has one value in the rows used, and clustered errors need at least two clusters. "
                "Choose another column, or another kind of standard error.",
                name=column,
            )
        )
    sums = np.zeros((width, codes.max() + 1))
    for span, q in chunks:
        q *= residuals[span, None]
        for total, scores in zip(sums, q.T, strict=True):
            np.add.at(total, codes[span], scores)
    return sums.T


def _newey_west(chunks: Chunks, width: int, residuals: Array, lags: int) -> Array:
    """Bartlett's weights count the windows of lags + 1 rows that two rows share, so lags cost no time."""
    if lags >= len(residuals):
        raise HatmatrixError(
            tr(
                "The lags ({lags}) must be fewer than the rows used ({rows}). Choose fewer.",
                lags=lags,
                rows=len(residuals),
            )
        )
    totals = np.empty((len(residuals), width), order="F")
    for span, q in chunks:
        np.multiply(q, residuals[span, None], out=totals[span])
    np.cumsum(totals, axis=0, out=totals)
    overhanging = totals[-1] - totals[-lags - 1 : -1]
    for column in totals.T:
        column[lags + 1 :] -= column[: -lags - 1].copy()
    return np.asarray((totals.T @ totals + overhanging.T @ overhanging) / (lags + 1))
