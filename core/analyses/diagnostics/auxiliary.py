"""Regressions that tests run beside the model. They reuse its factor, so none is a refit."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from ...columns import Array
from ...model.fit import Fit
from ...model.hypothesis import FTest
from ...model.influence import leverage
from ...model.sandwich import LEVERAGE_POWERS, sandwich
from ...model.solver.basis import Orthonormal

_BATCH_CELLS = 2**19, 2**25  # the least and the most
_NEGLIGIBLE = 1e-10


def unexplained(fit: Fit, columns: Iterable[Array]) -> Iterator[Array]:
    """z - Q Q'z for each column z, given on the weighted scale; exactly zero for one that the model spans.

    A batch costs two passes over the rows, and is about a third as large as the model matrix.
    """
    cells = np.clip(fit.nobs * fit.rank // 3, *_BATCH_CELLS)
    waiting = iter(columns)
    while batch := [np.array(column, dtype=float) for column in islice(waiting, max(2, cells // fit.nobs))]:
        sizes = [np.linalg.norm(column) for column in batch]
        for span, piece in fit.solution.basis.times(fit.solution.basis.along(batch).T):
            for column, fitted in zip(batch, piece.T, strict=True):
                column[span] -= fitted
        for size in sizes:
            column = batch.pop(0)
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
    residuals = fit.weighted_residuals
    effects = np.array([column @ residuals for column in added])
    gain = float(effects @ effects)
    if gain >= fit.ssr * (1 - 1e-14):
        return FTest(np.inf, count, df, fit.ssr)
    if not fit.inference.robust:
        return FTest(gain / count / ((fit.ssr - gain) / df), count, df, gain)
    columns = np.array(added)
    # The added columns' corner of the larger model's covariance needs none of the other columns.
    hat = leverage(fit).copy() if fit.inference.cov_type in LEVERAGE_POWERS else None
    rest = residuals - effects @ columns
    variance, df, _ = sandwich(Orthonormal(columns.T), rest, df, fit.rows, fit.inference, hat)
    singular = np.linalg.matrix_rank(variance, 1e-14 * max(fit.sigma**2, variance.max())) < count
    return FTest(np.nan if singular else float(effects @ np.linalg.solve(variance, effects)) / count, count, df, gain)
