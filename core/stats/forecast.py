"""Predictions as people use them: both intervals, the response's own units, and a check for extrapolation."""

import numpy as np
import pandas as pd

from ..data.columns import Array, numbers
from ..model.fit import Fit
from ..model.influence import leverage
from ..model.prediction import matrices, predict
from ..model.remembered import remembered
from .effects import factor_columns
from .response_scale import original_units

VALUES = ["fit", "lwr", "upr", "new_lwr", "new_upr"]
_SLACK = 1 + 1e-9  # so that no fitted row lies outside by rounding


def forecast(fit: Fit, new: pd.DataFrame) -> pd.DataFrame:
    """`VALUES`, then `leverage`, `outside` (a predictor beyond its range), `hidden` and `reason`.

    `hidden` marks a row whose values are each in range, while its leverage is above every fitted row's.
    A weighted fit takes the new rows' weights from the column of the same name, if they have it.
    """
    weights = fit.model.weights if fit.model.weights in new.columns else None
    mean, single = predict(fit, new, "confidence", None), predict(fit, new, "prediction", None, weights)
    table = mean[["fit", "lwr", "upr"]].assign(new_lwr=single["lwr"], new_upr=single["upr"])
    with np.errstate(all="ignore"):
        rows = (fit.solution.coordinates(matrix[:, fit.solution.kept]) for matrix in matrices(fit, new))
        table["leverage"] = np.concatenate([np.einsum("ij,ij->i", q, q) for q in rows])
    outside = np.full(len(new), None)
    for name, (low, high) in reversed(ranges(fit).items()):
        values = numbers(new[name])
        outside[(values < low) | (values > high)] = name
    table["outside"] = pd.array(outside, dtype="str")
    table["hidden"] = table["outside"].isna() & (table["leverage"] > _SLACK * largest_leverage(fit))
    none = pd.Series(None, new.index, dtype="str")
    table["reason"] = mean.get("reason", none).fillna(single.get("reason", none))
    table.attrs["notes"] = single.attrs.get("notes", [])
    return table


def in_original_units(fit: Fit, table: pd.DataFrame) -> pd.DataFrame | None:
    """`VALUES` with the response's transform undone, if it has one that can be."""
    values = original_units(fit, table[VALUES].to_numpy())
    if values is None:
        return None
    # A falling transform swaps the ends.
    ordered = np.column_stack([values[:, 0], np.sort(values[:, 1:3]), np.sort(values[:, 3:])])
    return pd.DataFrame(ordered, table.index, VALUES)


@remembered
def ranges(fit: Fit) -> dict[str, tuple[float, float]]:
    """Of each numeric predictor over the fitted rows."""
    factors = factor_columns(fit)
    columns = ((n, fit.rows.numbers(n)[fit.rows.used]) for n in fit.design.formula.predictors if n not in factors)
    return {name: (float(values.min()), float(values.max())) for name, values in columns}


@remembered
def largest_leverage(fit: Fit) -> float:
    """The largest x' inverse(X'WX) x, which leaves out a row's own weight, as it must for a new row."""
    weights: Array | float = 1.0 if fit.rows.weights is None else fit.rows.weights
    return float(np.max(leverage(fit) / weights))
