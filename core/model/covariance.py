"""The covariance of the coefficients, classical or robust, and Wald's statistic under it.

It is held for the effects Q'y rather than for b: there the classical one is a multiple of the identity,
and no kind inherits the condition of X.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from ..columns import Array
from ..text import Message, later, later_n
from .rows import Rows
from .sandwich import LEVERAGE_POWERS, sandwich
from .solver.solution import Solution
from .spec import Inference

_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Covariance:
    square_root: Array  # S, with Var(Q'y) = S S'
    df: int  # of the t and F distributions
    description: Message  # a label, to stand alone or after a colon
    leverage_one: Array  # rows of Q with leverage one, about whose variance HC2 and HC3 know nothing
    leverage: Array | None = None  # of every row, if it was needed
    spherical: bool = False  # whether S is a multiple of the identity
    noise: float = 0.0  # the standard error of an effect that is mere rounding

    def standard_errors(self, coordinates: Array, scaled: Array | None = None) -> Array:
        """For each row c, that of c'Q'y. It is NaN where residuals that cancel by design make it zero.

        A caller that has c'S already gives it as `scaled`.
        """
        if scaled is None:
            scaled = coordinates * self.square_root[:1, :1] if self.spherical else coordinates @ self.square_root
        errors: Array = np.sqrt(np.einsum("ij,ij->i", scaled, scaled))
        if self.noise:
            errors[errors < self.noise * np.linalg.norm(coordinates, axis=1)] = np.nan
        return np.where(self._unknown(coordinates), np.nan, errors) if len(self.leverage_one) else errors

    def wald(self, directions: Array, departure: Array) -> float:
        """d' inverse(Var(N'Q'y)) d for orthonormal directions N; NaN where that variance is singular."""
        if not directions.shape[1]:
            return 0.0
        if self._unknown(directions.T).any():
            return np.nan
        left, singular, _ = np.linalg.svd(directions.T @ self.square_root, full_matrices=False)
        if singular[-1] <= self.noise:
            return np.nan
        return float(np.sum((left.T @ departure / singular) ** 2))

    def _unknown(self, coordinates: Array) -> Array:
        """Whether each row c makes c'Q'y depend on a fitted row with leverage one."""
        overlap = np.linalg.norm(coordinates @ self.leverage_one.T, axis=1)
        return np.asarray(overlap > _NEGLIGIBLE * np.linalg.norm(coordinates, axis=1))


def covariance(solution: Solution, rows: Rows, inference: Inference) -> Covariance:
    n, rank, kind = len(rows), len(solution.kept), inference.cov_type
    if kind == "classical":
        description = later("classical standard errors")
    else:
        # Translators: the kind is a code, such as HC3.
        description = later("{kind} standard errors", kind=kind)
    if kind == "classical" or not solution.rss:
        sigma = np.sqrt(solution.rss / (n - rank) if n > rank else np.nan)
        return Covariance(np.eye(rank) * sigma, n - rank, description, np.empty((0, rank)), spherical=True)
    residuals, leverage = rows.weighted(solution.residuals), np.zeros(n) if kind in LEVERAGE_POWERS else None
    variance, df, leverage_one = sandwich(solution.basis, residuals, n - rank, rows, inference, leverage)
    if kind == "cluster":
        description = later("standard errors clustered by {name} ({clusters})", name=inference.cluster, clusters=df + 1)
    elif kind == "HAC":
        lags = inference.lags_for(n)
        description = later_n("Newey-West standard errors, {n} lag", "Newey-West standard errors, {n} lags", lags)
    values, vectors = eigh(variance.T, overwrite_a=True, check_finite=False, driver="evd")  # in place
    # What is zero but for rounding goes before the turn to Q, which would magnify it.
    values[values < (1e-13 if solution.basis.is_sparse else 1e-15) * values.max(initial=0)] = 0.0
    vectors *= np.sqrt(values)
    root = solution.basis.turned(vectors.T).T
    noise = _NEGLIGIBLE * float(np.linalg.norm(root, axis=0).max(initial=np.sqrt(solution.rss / (n - rank))))
    return Covariance(root, df, description, leverage_one, leverage, noise=noise)
