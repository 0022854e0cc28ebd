"""Columns that depend on earlier ones: what they depend on, and what can still be estimated."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import solve_triangular

from ..columns import Array
from ..formula.terms import Term
from .solver.algebra import ALIASING, invert, qr_triangle

if TYPE_CHECKING:
    from .fit import Fit

_ROUGHEST_ROW = 30  # how many times the typical rounding of a stored sum one row may have


def _aliased(fit: "Fit") -> list[int]:
    return sorted(set(range(len(fit.places))) - set(fit.solution.kept))


def _departures(fit: "Fit", combinations: Array) -> Array:
    """How far each row L is from each dependency X[:, aliased] = X[:, kept] W. Up to 1 may be rounding."""
    kept, aliased, rank = fit.solution.kept, _aliased(fit), fit.rank
    if not aliased:
        return np.empty((len(combinations), 0))
    order = [fit.places[place] for place in kept + aliased]
    upper, norms = qr_triangle(fit.triangle.raw[:, order]), fit.triangle.norms[order]
    weights, known = solve_triangular(upper[:rank, :rank], upper[:rank, rank:]), combinations[:, kept]
    # An error e in an aliased column moves W by inverse(R) Q'e, and so L W by up to |L inverse(R)| |e|.
    slack = ALIASING * norms + _ROUGHEST_ROW * fit.triangle.rounding[order]
    error = slack[rank:] + slack[:rank] @ np.abs(weights)
    reach = np.linalg.norm(known @ invert(upper[:rank, :rank]), axis=1)
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(known @ weights - combinations[:, aliased]) / np.outer(reach, error))


def dependencies(fit: "Fit") -> dict[str, list[str]]:
    names, kept = fit.design.names, fit.solution.kept
    departures = _departures(fit, np.eye(len(names))[kept])
    # Where the kept columns are all but dependent too, no single one is needed: name the nearest.
    needed = departures >= np.minimum(departures.max(axis=0, initial=0), 1)
    return {
        names[place]: [names[kept[k]] for k in np.flatnonzero(column)]
        for place, column in zip(_aliased(fit), needed.T, strict=True)
    }


def entangled(fit: "Fit") -> set[Term]:
    """The terms with a column in an exact dependency. Any other term adds its full width to any of the rest."""
    involved, names = set(fit.aliased).union(*fit.aliased.values()), fit.design.names
    return {term for term, span in fit.design.spans.items() if any(names[place] in involved for place in span)}


def estimable(fit: "Fit", combinations: Array) -> Array:
    """A row is estimable when it obeys the same dependencies as the rows of X."""
    return np.asarray(~(_departures(fit, combinations) > 1).any(axis=1))
