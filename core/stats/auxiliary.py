"""Regressions that tests run beside the model. They reuse its factor, so none is a refit."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from scipy.linalg import blas

from ..data.columns import Array, level_codes
from ..model.covariance import LEVERAGE_ONE
from ..model.fit import Fit
from ..model.hypothesis import FTest
from ..model.influence import leverage, weighted
from ..model.remembered import per_fit

_BATCH_CELLS = 25_000_000
_NEGLIGIBLE = 1e-10


def unexplained(fit: Fit, columns: Iterable[Array]) -> Iterator[Array]:
    """z - Q Q'z for each column z, given on the weighted scale; exactly zero for one that the model spans."""
    waiting = iter(columns)
    while batch := list(islice(waiting, max(1, _BATCH_CELLS // fit.nobs))):
        sizes = [np.linalg.norm(column) for column in batch]
        rest = np.array(batch, dtype=float).T
        batch.clear()
        along = sum(blas.dgemm(1.0, q, rest[span], trans_a=True) for span, q in fit.solution.orthonormal())
        for span, q in fit.solution.orthonormal():
            rest[span] -= blas.dgemm(1.0, q, along)
        for column, size in zip(rest.T, sizes, strict=True):
            yield column if np.linalg.norm(column) > _NEGLIGIBLE * size else np.zeros(fit.nobs)


def basis(columns: Iterable[Array]) -> list[Array]:
    """Orthonormal columns with the same span, and with the signs of those that they come from."""
    found: list[Array] = []
    for column in columns:
        rest = column
        for earlier in found * 2:  # twice, to stay orthogonal
            rest = rest - (earlier @ rest) * earlier
        if (length := np.linalg.norm(rest)) > 100 * _NEGLIGIBLE * np.linalg.norm(column):
            found.append(rest / length)
    return found


def added_test(fit: Fit, added: list[Array]) -> FTest:
    """The test of more columns, orthonormal and orthogonal to the model, with the fit's kind of errors."""
    count, df = len(added), fit.df_resid - len(added)
    if not count or df < 1:
        return FTest(np.nan, count, df, np.nan)
    residuals = weighted(fit, fit.residuals)
    effects = np.array([column @ residuals for column in added])
    gain = float(effects @ effects)
    if gain >= fit.ssr * (1 - 1e-14):
        return FTest(np.inf, count, df, fit.ssr)
    if not fit.inference.robust:
        return FTest(gain / count / ((fit.ssr - gain) / df), count, df, gain)
    columns = np.array(added)
    variance, df = _sandwich(fit, columns, residuals - effects @ columns, df)
    singular = np.linalg.matrix_rank(variance) < count
    return FTest(np.nan if singular else float(effects @ np.linalg.solve(variance, effects)) / count, count, df, gain)


def _sandwich(fit: Fit, columns: Array, residuals: Array, df: int) -> tuple[Array, int]:
    """The added columns' corner of the larger model's covariance, which needs none of the other columns."""
    n, kind, scores = fit.nobs, fit.inference.cov_type, columns * residuals
    if kind == "HAC":
        from statsmodels.stats.sandwich_covariance import S_hac_simple

        return S_hac_simple(scores.T, nlags=fit.inference.lags_for(n)), df
    if kind == "cluster":
        sums, clusters = np.array([np.bincount(_clusters(fit), each) for each in scores]), fit.covariance.df + 1
        return sums @ sums.T * clusters / (clusters - 1) * (n - 1) / df, clusters - 1
    if kind in ("HC2", "HC3"):
        hat = leverage(fit) + (columns**2).sum(axis=0)
        scores /= np.where(hat > LEVERAGE_ONE, np.inf, 1 - hat) ** (0.5 if kind == "HC2" else 1)
    return scores @ scores.T * (n / df if kind == "HC1" else 1), df


@per_fit
def _clusters(fit: Fit) -> Array:
    return level_codes(fit.rows.column(str(fit.inference.cluster)))[0]
