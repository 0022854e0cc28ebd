"""The covariance of the coefficients, classical or robust, and Wald's statistic under it.

It is held for the effects Q'y rather than for b: there the classical one is a multiple of the identity,
and no kind inherits the condition of X.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas

from ..data.columns import Array, level_codes
from ..errors import HatmatrixError
from .rows import Rows
from .solution import Solution
from .spec import Inference

LEVERAGE_ONE = 1 - 1e-10
_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Covariance:
    root: Array  # Var(Q'y) = root root'
    df: int  # of the t and F distributions
    description: str
    blind: Array  # rows of Q with leverage one, about whose variance HC2 and HC3 know nothing

    def standard_errors(self, coordinates: Array) -> Array:
        """For each row c, that of c'Q'y."""
        errors = np.linalg.norm(coordinates @ self.root, axis=1)
        return np.where(self._unknown(coordinates), np.nan, errors)

    def wald(self, directions: Array, departure: Array) -> float:
        """d' inverse(Var(N'Q'y)) d for orthonormal directions N; NaN where that variance is singular."""
        if not directions.shape[1]:
            return 0.0
        if self._unknown(directions.T).any():
            return np.nan
        left, singular, _ = np.linalg.svd(directions.T @ self.root, full_matrices=False)
        if singular[-1] <= _NEGLIGIBLE * np.abs(self.root).max():
            return np.nan
        return float(np.sum((left.T @ departure / singular) ** 2))

    def _unknown(self, coordinates: Array) -> Array:
        reach = np.linalg.norm(coordinates @ self.blind.T, axis=1)
        return np.asarray(reach > _NEGLIGIBLE * np.linalg.norm(coordinates, axis=1))


def covariance(solution: Solution, rows: Rows, inference: Inference) -> Covariance:
    n, rank, kind = len(rows), len(solution.kept), inference.cov_type
    df, blind = n - rank, np.empty((0, rank))
    description = f"{kind} standard errors"
    if kind == "classical" or not solution.rss:
        return Covariance(np.eye(rank) * np.sqrt(solution.rss / df if df else np.nan), df, description, blind)
    residuals = solution.residuals() * (1.0 if rows.weights is None else np.sqrt(rows.weights, dtype=float))
    if inference.cluster is not None:
        meat, clusters = _clustered(_scores(solution, residuals), rows, inference.cluster)
        meat *= clusters / (clusters - 1) * (n - 1) / df
        df, description = clusters - 1, f"standard errors clustered by {inference.cluster} ({clusters:,})"
    elif kind == "HAC":
        lags = inference.lags_for(n)
        meat = _newey_west(_scores(solution, residuals), lags)
        description = f"Newey-West standard errors, {lags} lag{'s' * (lags != 1)}"
    else:
        meat, blind = _heteroskedastic(solution, residuals, {"HC2": 0.5, "HC3": 1.0}.get(kind, 0.0))
        meat *= n / df if kind == "HC1" else 1.0
    values, vectors = np.linalg.eigh(meat, UPLO="U")
    values[values < 1e-15 * values.max(initial=0)] = 0.0
    return Covariance(vectors * np.sqrt(values), df, description, blind)


def _heteroskedastic(solution: Solution, residuals: Array, power: float) -> tuple[Array, Array]:
    """The sum over rows of q q' e^2 / (1 - h)^(2 power), and the rows where that is 0 / 0."""
    rank = len(solution.kept)
    meat, blind = np.zeros((rank, rank)), [np.empty((0, rank))]
    for span, q in solution.orthonormal():
        scale = residuals[span]
        if power:
            leverage = np.einsum("ij,ij->i", q, q)
            blind.append(q[leverage > LEVERAGE_ONE])
            scale = scale / np.where(leverage > LEVERAGE_ONE, np.inf, 1 - leverage) ** power
        q *= scale[:, None]
        meat += blas.dsyrk(1.0, q, trans=True)
    return meat, np.vstack(blind)


def _scores(solution: Solution, residuals: Array) -> Array:
    scores = np.empty((len(residuals), len(solution.kept)), order="F")
    for span, q in solution.orthonormal():
        np.multiply(q, residuals[span, None], out=scores[span])
    return scores


def _clustered(scores: Array, rows: Rows, column: str) -> tuple[Array, int]:
    from statsmodels.stats.sandwich_covariance import S_crosssection

    codes = level_codes(rows.column(column))[0]
    clusters = int(np.count_nonzero(np.bincount(codes)))
    if clusters < 2:
        raise HatmatrixError(
            f"{column} has one value in the rows used, and clustered errors need at least two clusters. "
            "Choose another column, or another kind of standard error."
        )
    return S_crosssection(scores, codes.astype(int)), clusters


def _newey_west(scores: Array, lags: int) -> Array:
    """Bartlett's weights count the windows of lags + 1 rows that two rows share, so lags cost no time."""
    if lags >= len(scores):
        raise HatmatrixError(f"{lags:,} lags need more than the {len(scores):,} rows used. Choose fewer.")
    totals = np.cumsum(scores, axis=0, out=scores)
    overhanging = totals[-1] - totals[-lags - 1 : -1]
    for column in totals.T:
        column[lags + 1 :] -= column[: -lags - 1].copy()
    return np.asarray((totals.T @ totals + overhanging.T @ overhanging) / (lags + 1))
