"""The matrices behind a fit, from its factor. Aliased columns are left out, and weights multiplied in."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..columns import Array
from ..errors import HatmatrixError
from ..model.fit import Fit
from ..model.solver.algebra import invert, unit_columns
from ..text import tr


class Algebra(NamedTuple):
    names: list[str]
    x: Array  # the first rows only
    y: Array
    xx: Array
    xy: Array
    inverse: Array
    b: Array
    rss: float


def algebra(fit: Fit, scaling: str, rows: int) -> Algebra:
    """`scaling` is "raw", "centred" (the predictors) or "standardised" (those and the response)."""
    solution = fit.solution
    upper, root, b = fit.triangle.reduce(solution.places), solution.r_inverse.copy(), solution.params.copy()
    head = np.empty((min(rows, fit.nobs), len(fit.design.columns)))
    chosen = next(fit.rows.chunks(rows))
    fit.design.fill(head, chosen)
    head = np.c_[head[:, solution.kept], fit.design.variables.values(fit.design.formula.response, chosen)]
    scale = np.ones(fit.rank + 1)
    if scaling != "raw":
        _require_intercept(fit)
        means = upper[0] / upper[0, 0]
        upper = fit.triangle.reduce(solution.places, shifted=True)
        upper[0, 1:], root[0, 1:], b[0] = 0.0, 0.0, 0.0
        head[:, 1:] -= means[1:]
        if scaling == "centred":
            upper[0, -1], b[0] = means[-1] * upper[0, 0], means[-1]
            head[:, -1] += means[-1]
        else:
            scale[1:] = np.linalg.norm(upper[:, 1:], axis=0) / np.sqrt(fit.nobs - 1)
    if fit.rows.weights is not None:
        head *= np.sqrt(fit.rows.weights[:rows], dtype=float)[:, None]
    head, upper, root = head / scale, upper / scale, root * scale[:-1, None]
    gram = upper.T @ upper
    names = [fit.design.names[place] for place in solution.kept]
    b, rss = b * scale[:-1] / scale[-1], fit.ssr / scale[-1] ** 2
    return Algebra(names, head[:, :-1], head[:, -1], gram[:-1, :-1], gram[:-1, -1], root @ root.T, b, rss)


class Hat(NamedTuple):
    corner: Array  # of H, for the first rows
    squared: Array  # the same corner of HH, summed over all rows
    trace: float
    leaning: float  # the cosine between the residuals and the space of X


def hat(fit: Fit, rows: int) -> Hat:
    residuals = fit.rows.weighted(fit.residuals)
    first = next(fit.solution.orthonormal())[1][:rows]
    squared, along, trace = np.zeros((len(first), len(first))), np.zeros(fit.rank), 0.0
    for span, q in fit.solution.orthonormal():
        part = q @ first.T
        squared += part.T @ part
        along += residuals[span] @ q
        trace += np.einsum("ij,ij->", q, q)
    leaning = np.linalg.norm(along) / np.sqrt(fit.ssr) if fit.ssr else 0.0
    return Hat(first @ first.T, squared, float(trace), float(leaning))


def inverse_correlations(fit: Fit) -> pd.DataFrame:
    """The inverse of the correlation matrix of the response, which comes first, and the columns of X."""
    _require_intercept(fit)
    if not fit.ssr:
        raise HatmatrixError(
            tr(
                "The model fits every row exactly, so R² is 1 and the correlation matrix has no inverse. "
                "Use fewer predictors or more rows."
            )
        )
    root = np.roll(invert(unit_columns(fit.triangle.reduce(fit.solution.places, shifted=True)[1:, 1:])), 1, axis=0)
    names = [fit.design.formula.response.label, *(fit.design.names[place] for place in fit.solution.kept[1:])]
    return pd.DataFrame(root @ root.T, names, names)


def _require_intercept(fit: Fit) -> None:
    if not fit.design.formula.intercept:
        raise HatmatrixError(
            tr("Centred columns describe the same model only if it has an intercept. Add one under More.")
        )
