"""A case to predict: what is asked of the user, and how the model takes the answers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....display import wording
from ....display.names import label_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.remembered import remembered
from ....model.solver.chunks import CHUNK_ROWS
from ....model.yes_no import outcome
from ....text import numbers, tr
from ...diagnostics.weighting import weight_trend
from ...effects import effects
from ..forecast import median_weight, ranges
from ..inputs import asked, described, level_columns, typical, weight_is_computed

Case = tuple[tuple[str, str | float], ...]  # (column, a number, a level or a date); others stay typical


@dataclass(frozen=True)
class Input:
    """What a control for one column needs. The default is a number, one of `levels`, or a date as text."""

    default: str | float
    levels: tuple[str, ...] = ()
    step: float = 1.0


@remembered
def factor_values(fit: Fit) -> dict[str, pd.Series]:
    return {name: effects.levels_of(fit, name) for name in level_columns(fit)}


@remembered
def inputs(fit: Fit) -> dict[str, Input]:
    """For each predictor, and for the weight if it matters and does not follow from them."""
    found = {}
    for name, value in typical(fit).items():
        default = described(fit, name, value)
        if name in factor_values(fit):
            found[name] = Input(default, tuple(factor_values(fit)[name].index))
            continue
        low, high = np.nan_to_num(ranges(fit)[name])
        digits = 1 - int(np.floor(np.log10(high - low or 1)))
        whole = all(  # a count, a year, or 0 and 1
            not (fit.rows.numbers(name)[chosen] % 1 > 0).any() for chosen in fit.rows.chunks(CHUNK_ROWS)
        )
        step, decimals = (10.0 ** -min(digits, 0), min(digits + 1, 0)) if whole else (10.0**-digits, digits + 1)
        if isinstance(default, float) and high > low:
            # Rounding could break a dependency between aliased columns, which their means obey.
            default = default if fit.aliased else round(default, decimals)
        found[name] = Input(default, step=step)
    follows = weight_is_computed(fit) or weight_trend(fit)
    if fit.model.weights and fit.model.weights not in found and not follows and not outcome(fit):
        median = median_weight(fit)
        step = float(10 ** (np.floor(np.log10(median)) - 1))
        found[fit.model.weights] = Input(median, step=step)
    return found


def label(fit: Fit, name: str) -> str:
    if name in asked(fit):
        return wording.titled(fit.rows.table, name)
    return tr("Weight ({name})", name=label_of(fit, name))


def hint(fit: Fit, name: str) -> str:
    if name not in asked(fit):
        return tr("That of the new observation. It starts at the median of the fitted rows.")
    return tr("The data runs from {low} to {high}.", **ends(fit, name)) if name in ranges(fit) else ""


def ends(fit: Fit, name: str) -> dict[str, str]:
    """A numeric predictor's range, as a sentence's places."""
    low, high = (numbers.datum(effects.describe_value(fit, name, end)) for end in ranges(fit)[name])
    return {"low": low, "high": high}


def completed(fit: Fit, case: Case) -> dict[str, Any]:
    """Every input as the model takes it, a date as days."""
    values: dict[str, Any] = {name: each.default for name, each in inputs(fit).items()} | dict(case)
    for name, value in values.items():
        if name in factor_values(fit):
            values[name] = factor_values(fit)[name].loc[value]
        elif isinstance(value, str):
            date = pd.to_datetime(value.strip(), format="ISO8601", utc=True, errors="coerce")
            if pd.isna(date):
                raise HatmatrixError(
                    tr(
                        '"{value}" is not a date. Write {name} as year-month-day, such as 2024-12-31.',
                        value=value,
                        name=label_of(fit, name),
                    )
                )
            values[name] = (date - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return values
