"""The small models behind scatter plots. They keep the rows, weights and standard errors of the fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array
from ...errors import HatmatrixError
from ...formula import editing, syntax
from ...formula.across_rows import POSITIONAL
from ...formula.functions import calls
from ...formula.syntax import Expression
from ...formula.terms import Formula, Term
from ...model.computed import ties
from ...model.fit import Fit
from ...model.lm import fit_model, on_rows_of
from ...model.prediction import new_matrix, predict
from ...text import tr
from ..effects import effects
from ..predict.forecast import with_weight
from ..summary.describe import covariances

_CHUNK_CELLS = 2**20


def numeric_predictors(fit: Fit) -> list[str]:
    unsuited = {*effects.factor_columns(fit), *fit.design.formula.response.columns}
    return [name for name in fit.design.formula.predictors if name not in unsuited]


def has_own_curve(fit: Fit, x: Expression, y: Expression) -> bool:
    """Whether the fit says something of y along x that the line through the two does not."""
    formula = fit.design.formula
    tied = x.columns[0] in ties(fit) or any(x.columns[0] in term.columns for term in fit.entangled)
    if tied or any(calls(each, *POSITIONAL) for each in formula.variables):  # it has no value at a new x
        return False
    return y == formula.response and x.columns[0] in numeric_predictors(fit) and formula != Formula(y, (Term.of(x),))


def closeness(fit: Fit, variables: Sequence[Expression], with_excluded: bool = False) -> pd.Series:
    """Each variable's correlation with the response on the fitted rows, the strongest first."""
    values, rows = fit.design.variables.values, fit.rows
    chosen = (replace(rows, excluded=rows.excluded[:0]) if with_excluded else rows).used
    weights = None if rows.weight_column is None else np.fmax(rows.numbers(rows.weight_column)[chosen], 0)
    response = values(fit.design.formula.response, chosen)
    # The triangle already holds the model's own columns, on the fitted rows.
    centred = fit.triangle.raw[1:] if fit.design.formula.intercept and len(response) == fit.nobs else None

    def correlation(variable: Expression) -> float:
        place = fit.design.place(((variable, None),))
        if centred is None or place is None or fit.design.names[place] in fit.aliased:
            return float(covariances([response, values(variable, chosen)], weights)[1][0, 1])
        x, y = centred[:, fit.places[place]], centred[:, -1]
        return float(x @ y / np.linalg.norm(x) / np.linalg.norm(y))

    found = list(map(correlation, variables))
    return pd.Series(found, list(variables), dtype=float).sort_values(key=abs, ascending=False, kind="stable")


def beside(fit: Fit, formula: Formula) -> Fit:
    """Another model on the fitted rows, less those with a gap in a column that only it uses."""
    rows = fit.rows
    if not any(rows.column(name).hasnans for name in formula.columns if name not in fit.design.formula.columns):
        return on_rows_of(fit, formula)
    unused = rows.table.index[np.concatenate([rows.excluded, rows.gaps, rows.weightless])]
    return fit_model(replace(fit.model, formula=str(formula), exclude=tuple(unused)), rows.table, fit.inference)


def line(fit: Fit, x: Expression, y: Expression, degree: int = 1, by: str | None = None) -> Fit:
    """y on x alone: a line or a parabola, or one for each level of `by`."""
    shape = x if degree == 1 else syntax.parse_expression(f"poly({x.code}, {degree})")
    terms = [Term.of(shape)]
    if by is not None:
        group = syntax.call("factor", syntax.name(by))
        terms += [Term.of(group), Term.of(shape, group)]
    return beside(fit, Formula(y, tuple(terms)))


def curve(model: Fit, x: Expression, seen: Array, held: Mapping[str, Any], new_row: bool = False) -> pd.DataFrame:
    """`x`, `fit`, the bounds for the mean (`lwr`, `upr`), and if asked those for a `new_row` (`low`, `high`).

    It runs across the `seen` values of x's column. Their quantiles keep it smooth under a transform.
    """
    along = np.union1d(np.linspace(seen.min(), seen.max(), 50), np.quantile(seen, np.linspace(0, 1, 25)))
    new = effects.grid(held, {x.columns[0]: along})
    frame = predict(model, new, "confidence", None)
    frame["x"] = model.design.variables.on(new, model.design.formula).values(x)
    if new_row:
        wide = predict(model, with_weight(model, new), "prediction", None, model.model.weights)
        frame["low"], frame["high"] = wide["lwr"], wide["upr"]
    return frame


def pair_model(fit: Fit, first: str, second: str) -> Fit:
    """The response on two columns alone, with the transforms and the interaction that the fit gives them."""
    formula, pair = fit.design.formula, {first, second} & set(numeric_predictors(fit))
    if set(formula.predictors) == pair == {first, second}:
        return fit
    own = formula.with_terms(term for term in formula.terms if set(term.columns) <= pair)
    intercept = formula.intercept or bool(effects.factor_columns(fit))  # a factor may have stood in for it
    return beside(fit, replace(editing.with_predictors(own, [first, second]), intercept=intercept))


def moved_response(model: Fit, held: Mapping[str, Any], places: Array) -> Array:
    """The response of these fitted rows, had the `held` predictors been at those values: fit + residual."""
    if not held:
        return np.asarray(model.response[places])
    free = [name for name in model.design.formula.predictors if name not in held]
    rows, size = model.rows.table[free].iloc[model.rows.used], _CHUNK_CELLS // len(model.places)
    pieces = []
    for start in range(0, len(places), size):
        chunk = rows.iloc[places[start : start + size]]
        matrix = new_matrix(model, pd.concat([chunk, pd.DataFrame(held, chunk.index)], axis="columns"))
        fitted = model.solution.values(matrix[:, model.solution.kept])
        pieces.append(np.where(model.estimable(matrix, are_data=True), fitted, np.nan))
    moved = np.concatenate(pieces) + model.residuals[places]
    if np.isnan(moved).all():
        raise HatmatrixError(
            tr(
                "Aliased terms keep the model from being drawn with the others at typical values. "
                "Show the two alone, or remove those terms."
            )
        )
    return np.asarray(moved)


def data_ellipsoid(columns: Sequence[Array], weights: Array | None, level: float) -> tuple[Array, Array]:
    """The centre, and as columns the semi-axes, of the ellipsoid that holds this share of normal data."""
    whole = np.isfinite(sum(columns))
    columns, weights = [each[whole] for each in columns], None if weights is None else weights[whole]
    covariance, correlation, _ = covariances(columns, weights)
    # On the correlations, so that a variable in small units keeps its digits.
    values, vectors = np.linalg.eigh(np.nan_to_num(correlation))
    lengths = np.sqrt(values.clip(0) * special.chdtri(len(columns), 1 - level))
    centre = np.array([np.average(each, weights=weights) for each in columns])
    return centre, np.sqrt(np.diag(covariance).clip(0))[:, None] * vectors * lengths
