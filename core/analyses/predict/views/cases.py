"""A case to predict: what is asked of the user, and how the model takes the answers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....display import wording
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.remembered import remembered
from ....model.solver.chunks import CHUNK_ROWS
from ....text import numbers
from ...effects import effects
from ..forecast import median_weight, ranges

Case = tuple[tuple[str, str | float], ...]  # (column, a number, a level or a date); others stay typical
MOST_ASKED, FIRST_ASKED = 12, 5  # with more inputs than the first number, the user picks which to set


@dataclass(frozen=True)
class Input:
    """What a control for one column needs. The default is a number, one of `levels`, or a date as text."""

    label: str
    default: str | float
    levels: tuple[str, ...] = ()
    step: float = 1.0
    hint: str = ""


@remembered
def factor_values(fit: Fit) -> dict[str, pd.Series]:
    return {name: effects.levels_of(fit, name) for name in effects.factor_columns(fit)}


@remembered
def inputs(fit: Fit) -> dict[str, Input]:
    """For each predictor, and for the weight if that is not one of them."""
    found = {}
    for name, value in effects.typical(fit).items():
        label, default = wording.titled(fit.rows.table, name), effects.describe_value(fit, name, value)
        if name in factor_values(fit):
            found[name] = Input(label, default, tuple(factor_values(fit)[name].index))
            continue
        low, high = ranges(fit)[name]
        digits = 1 - int(np.floor(np.log10(high - low or 1)))
        whole = all(  # a count, a year, or 0 and 1
            not (fit.rows.numbers(name)[chosen] % 1).any() for chosen in fit.rows.chunks(CHUNK_ROWS)
        )
        step, decimals = (10.0 ** -min(digits, 0), min(digits + 1, 0)) if whole else (10.0**-digits, digits + 1)
        if isinstance(default, float) and high > low:
            # Rounding could break a dependency between aliased columns, which their means obey.
            default = default if fit.aliased else round(default, decimals)
        found[name] = Input(label, default, step=step, hint=f"The data runs {span(fit, name)}.")
    if fit.model.weights and fit.model.weights not in found:
        median = median_weight(fit)
        hint = "That of the new observation. It starts at the median of the fitted rows."
        step = float(10 ** (np.floor(np.log10(median)) - 1))
        found[fit.model.weights] = Input(f"Weight ({fit.model.weights})", median, step=step, hint=hint)
    return found


def span(fit: Fit, name: str) -> str:
    ends = (effects.describe_value(fit, name, end) for end in ranges(fit)[name])
    return "from {} to {}".format(*map(numbers.datum, ends))


def completed(fit: Fit, case: Case) -> dict[str, Any]:
    """Every input as the model takes it, a date as days."""
    values: dict[str, Any] = {name: each.default for name, each in inputs(fit).items()} | dict(case)
    for name, value in values.items():
        if name in factor_values(fit):
            values[name] = factor_values(fit)[name].loc[value]
        elif isinstance(value, str):
            date = pd.to_datetime(value.strip(), format="ISO8601", utc=True, errors="coerce")
            if pd.isna(date):
                raise HatmatrixError(f'"{value}" is not a date. Write {name} as year-month-day, such as 2024-12-31.')
            values[name] = (date - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return values
