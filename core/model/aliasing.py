"""Columns that depend on earlier ones: what they depend on, and what can still be estimated."""

from typing import TYPE_CHECKING

import numpy as np

from ..data.columns import Array
from .linear import invert, triangle

if TYPE_CHECKING:
    from .fit import Fit

_NEGLIGIBLE = 1e-9


def _expansion(fit: "Fit") -> tuple[list[int], Array]:
    """The aliased columns, and W with X[:, aliased] = X[:, kept] W."""
    kept, rank = fit.solution.kept, fit.rank
    aliased = sorted(set(range(len(fit.places))) - set(kept))
    if not aliased:
        return aliased, np.empty((rank, 0))
    columns = fit.factor.raw[:, fit.places][:, kept + aliased]
    upper, norms = triangle(columns), np.linalg.norm(columns, axis=0)
    weights = invert(upper[:rank, :rank]) @ upper[:rank, rank:]
    return aliased, np.where(np.abs(weights) * norms[:rank, None] > _NEGLIGIBLE * norms[rank:], weights, 0.0)


def dependencies(fit: "Fit") -> dict[str, list[str]]:
    names, kept = fit.design.names, fit.solution.kept
    aliased, weights = _expansion(fit)
    return {
        names[place]: [names[kept[k]] for k in np.flatnonzero(column)]
        for place, column in zip(aliased, weights.T, strict=True)
    }


def estimable(fit: "Fit", combinations: Array) -> Array:
    """A row is estimable when it obeys the same dependencies as the rows of X."""
    aliased, weights = _expansion(fit)
    kept, given = combinations[:, fit.solution.kept], combinations[:, aliased]
    size = np.abs(kept) @ np.abs(weights) + np.abs(given)
    return np.asarray((np.abs(kept @ weights - given) <= 100 * _NEGLIGIBLE * size).all(axis=1))
