"""The model at new rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..columns import Array, kind, level_codes
from ..errors import HatmatrixError, unknown, unknown_column
from ..formula.compute import inputs_of, with_computed
from ..formula.functions import has_derived
from ..text import later, listing, tr
from . import sparse_rows
from .design import Design
from .rows import Rows, snapshot
from .solver.chunks import CHUNK_ROWS

if TYPE_CHECKING:
    from .fit import Fit

_INTERVALS = ("confidence", "prediction")
_SPARSE_ROWS = 512  # their products with hundreds of columns stay in the processor's cache
NOT_ROBUST = later(
    "The interval for a new observation assumes constant variance: robust errors say nothing of a new row's own."
)
UNIT_WEIGHT = later("The interval for a new observation is for one of weight 1.")


def new_matrix(fit: "Fit", new: pd.DataFrame) -> Array:
    """The model matrix of new rows. A row with a gap, an unseen level or an undefined transform is NaN."""
    return next(matrices(fit, new, max(len(new), 1)))


def matrices(fit: "Fit", new: pd.DataFrame, size: int | None = None) -> Iterator[Array]:
    """`new_matrix`, `size` rows at a time, so that memory stays flat."""
    design = _on(fit, new)
    for span, count in _spans(len(new), size or CHUNK_ROWS):
        matrix = np.empty((count, len(design.columns)), order="F")
        with np.errstate(all="ignore"):
            design.fill(matrix, span)
        blank = ~np.isfinite(matrix).all(axis=1)
        for levels in design.variables.factors.values():
            blank |= levels.codes[span] < 0
        matrix[blank] = np.nan
        yield matrix


def new_leverage(fit: "Fit", new: pd.DataFrame) -> Array:
    """x' inverse(X'WX) x of each new row."""
    if sparse_rows.repays(fit, len(new)):
        rows = sparse_rows.coordinates(fit, _on(fit, new), _spans(len(new), _SPARSE_ROWS))
    else:
        rows = (fit.solution.coordinates(matrix[:, fit.solution.kept]) for matrix in matrices(fit, new))
    with np.errstate(all="ignore"):
        return np.concatenate([np.einsum("ij,ij->i", q, q) for q in rows])


def _on(fit: "Fit", new: pd.DataFrame) -> Design:
    return fit.design.on(fit.design.variables.on(_predictors(fit, new), fit.design.formula))


def _spans(rows: int, size: int) -> sparse_rows.Spans:
    return ((slice(start, start + size), min(size, rows - start)) for start in range(0, max(rows, 1), size))


def _fitted_spans(fit: "Fit", size: int) -> sparse_rows.Spans:
    return ((chosen, min(size, fit.nobs - k * size)) for k, chosen in enumerate(fit.rows.chunks(size)))


def _fitted_matrices(fit: "Fit") -> Iterator[Array]:
    """Not by way of `matrices`, since a lag needs the rows that were left out."""
    for chosen, count in _fitted_spans(fit, CHUNK_ROWS):
        matrix = np.empty((count, len(fit.design.columns)), order="F")
        fit.design.fill(matrix, chosen)
        yield matrix


def _estimates(fit: "Fit", new: pd.DataFrame | None) -> Array:
    """The means and their standard errors, at new rows or else at the fitted ones."""
    if not sparse_rows.repays(fit, fit.nobs if new is None else len(new)):
        chunks = _fitted_matrices(fit) if new is None else matrices(fit, new)
        return np.hstack([fit.estimate(matrix, are_data=True) for matrix in chunks])
    if new is None:
        return np.hstack([*sparse_rows.estimates(fit, fit.design, _fitted_spans(fit, _SPARSE_ROWS))])
    return np.hstack([*sparse_rows.estimates(fit, _on(fit, new), _spans(len(new), _SPARSE_ROWS))])


def _predictors(fit: "Fit", new: pd.DataFrame) -> pd.DataFrame:
    names = fit.design.formula.predictors
    new = with_computed(snapshot(new), names, fit.rows.recipes)
    absent = [name for name in inputs_of(names, fit.rows.recipes, new.columns) if name not in new.columns]
    if absent:
        raise HatmatrixError(tr("The new rows lack {names}. Add a column for each predictor.", names=listing(absent)))
    # Taking a column from a table is slow, and one of numbers under its own name needs no look.
    plain = {name for name, dtype in new.dtypes.items() if dtype.kind != "O"} if new.columns.is_unique else ()
    for name in (name for name in names if name not in plain):
        column = new[name]
        if column.ndim > 1:
            raise HatmatrixError(tr('Several columns of the new rows are named "{name}". Keep one.', name=name))
        if column.dtype.kind == "O" and column.isna().all():  # gaps alone have no type
            new[name] = np.nan
    return new


def check_dates(fit: "Fit", new: pd.DataFrame) -> None:
    """Both are numbers to the model, so 20250101 would pass for that many days after 1970."""
    new, table = _predictors(fit, new), fit.rows.table
    names = fit.design.formula.predictors
    for name in dict.fromkeys([*names, *filter(new.__contains__, inputs_of(names, fit.rows.recipes))]):
        fitted = "number" if name in fit.rows.numeric else kind(table[name])
        if {fitted, kind(new[name])} == {"date", "number"} and new[name].notna().any():
            raise HatmatrixError(
                tr(
                    "{name} holds dates in the model, but numbers in the new rows. Write dates as 2024-12-31.",
                    name=name,
                )
                if fitted == "date"
                else tr(
                    "{name} holds numbers in the model, but dates in the new rows. Write them as numbers.", name=name
                )
            )


def predict(
    fit: "Fit", new: pd.DataFrame | None, interval: str, level: float | None, weights: str | None = None
) -> pd.DataFrame:
    """`fit`, `lwr` and `upr`, with a column `reason` if any is blank. Caveats are in `attrs["notes"]`.

    A new observation has variance sigma^2 / weight. As in R, the fitted rows keep their weights, and new
    ones have weight 1 unless `weights` names a column of theirs.
    """
    if interval not in _INTERVALS:
        raise unknown(tr('There is no kind of interval "{name}".', name=interval), interval, _INTERVALS)
    are_fitted = new is None
    if new is None:
        new, weights = fit.rows.table.iloc[fit.rows.used], weights or fit.model.weights
    else:
        new = with_computed(snapshot(new), filter(None, [weights]), fit.rows.recipes)
    notes = []
    new_error: Array | float = 0.0
    if interval == "prediction":
        if fit.inference.robust:
            notes.append(str(NOT_ROBUST))
        if fit.model.weights and not weights:
            notes.append(str(UNIT_WEIGHT))
        fit = fit.with_inference(fit.inference.classical)
        new_error = fit.sigma / np.sqrt(1.0 if weights is None else _weights(new, weights))
    with np.errstate(all="ignore"):
        estimate, error = _estimates(fit, None if are_fitted else new)
        margin = fit.critical_t(level) * np.hypot(error, new_error)
        table = pd.DataFrame({"fit": estimate, "lwr": estimate - margin, "upr": estimate + margin}, new.index)
    if np.isnan(margin).any():
        reasons = np.full(len(new), None)
        reasons[np.isnan(margin)] = _why_no_interval(fit, interval, weights)
        if np.isnan(estimate).any():
            reasons[np.isnan(estimate)] = _why_blank(fit, new[np.isnan(estimate)])
        table["reason"] = pd.array(reasons, dtype="str")
    if notes:
        table.attrs["notes"] = notes
    return table


def _weights(new: pd.DataFrame, name: str) -> Array:
    if name not in new.columns:
        raise unknown_column(name, new.columns)
    values = Rows(new).numbers(name)
    return np.where((values > 0) & np.isfinite(values), values, np.nan)


def _why_no_interval(fit: "Fit", interval: str, weights: str | None) -> str:
    if not fit.df_resid:
        return tr("There is no interval, as the model has as many coefficients as rows.")
    if interval == "prediction":
        return tr(
            "There is no interval for a new observation, as the weight {name} is not a positive number.", name=weights
        )
    if not len(fit.covariance.leverage_one):
        return tr("There is no interval for the mean, as the residuals that would measure its error cancel.")
    return tr(
        "There is no interval for the mean, as {kind} cannot judge a fitted row with leverage one.",
        kind=fit.inference.cov_type,
    )


def _why_blank(fit: "Fit", new: pd.DataFrame) -> Array:
    """For rows that have no estimate, the first cause of each."""
    new, formula = _predictors(fit, new), fit.design.formula
    variables = fit.design.variables.on(new, formula)
    reasons = np.full(len(new), tr("The fitted rows do not determine the model at these values."), dtype=object)
    for variable in reversed(formula.variables):
        if variable in variables.factors and has_derived(variable):
            reasons[variables.factors[variable].codes < 0] = tr(
                "{name} has a level that no fitted row has.", name=variable.label
            )
        elif variable in variables.factors:
            unseen = variables.factors[variable].codes < 0
            codes, found = level_codes(new[variable.columns[0]][unseen])
            texts = [
                tr('No fitted row has the level "{level}" of {name}.', level=level, name=variable.columns[0])
                for level in found
            ]
            reasons[unseen] = np.array([*texts, ""], dtype=object)[codes]
        else:
            undefined = ~np.isfinite(np.atleast_2d(variables.values(variable))).all(axis=0)
            reasons[undefined] = tr("{name} is undefined or infinite.", name=variable.label)
    for name in reversed(formula.predictors):
        gaps = new[name].isna().to_numpy()
        if name in fit.rows.recipes:
            reasons[gaps] = tr("{name} cannot be computed from these values.", name=name)
        for each in filter(new.__contains__, reversed(inputs_of([name], fit.rows.recipes))):
            reasons[gaps & new[each].isna().to_numpy()] = tr("{name} has a gap.", name=each)
    return reasons
