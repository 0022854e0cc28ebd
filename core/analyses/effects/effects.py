"""What the model says about one predictor, with the others held at typical values."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...columns import kind, level_codes, level_name
from ...formula.functions import grouping, has_derived
from ...model.fit import Fit
from ...model.remembered import remembered
from ..nested.anova import anova


@remembered
def factor_columns(fit: Fit) -> set[str]:
    """The predictors that take one of their levels. In cut(x, 3), x is still a number."""
    found = set[str]()
    for each in fit.design.formula.variables:
        if has_derived(each):
            found |= grouping(each) | set(filter(fit.rows.is_category, each.columns))
        elif each in fit.design.variables.factors:
            found |= set(each.columns)
    return found


def interacting(fit: Fit, column: str) -> list[str]:
    """The other predictors that share a term with this one."""
    shared = (names for names in fit.design.formula.joined_columns if column in names)
    return list(dict.fromkeys(name for names in shared for name in names if name != column))


def levels_of(fit: Fit, column: str) -> pd.Series:
    """A factor's values among the fitted rows, in order, under the names of their levels."""
    values = fit.rows.column(column).dropna()
    codes, names = level_codes(values)
    present, first = np.unique(codes, return_index=True)
    return pd.Series(values.iloc[first].to_numpy(), [names[code] for code in present])


@remembered
def typical(fit: Fit) -> Mapping[str, Any]:
    """Each predictor's mean over the fitted rows (a date as days), or a factor's commonest level."""
    factors = factor_columns(fit)
    return {name: typical_value(fit, name, name in factors) for name in fit.design.formula.predictors}


def typical_value(fit: Fit, name: str, is_level: bool) -> Any:
    """A fitted row may have gaps, as in an item of a scale."""
    if is_level:
        return next(iter(fit.rows.column(name).mode()), None)
    values = fit.rows.numbers(name)[fit.rows.used]
    known = values[~np.isnan(values)]
    return float(known.mean(dtype=float)) if len(known) else np.nan


def describe_value(fit: Fit, column: str, value: Any) -> str | float:
    """A typical value as a level's name, a date, or a number."""
    if column in factor_columns(fit):
        return level_name(value)
    if kind(fit.rows.table[column]) == "date":
        return level_name(pd.Timestamp(value, unit="D").floor("D"))
    return float(value)


def grid(held: Mapping[str, Any], varied: Mapping[str, Any]) -> pd.DataFrame:
    """Every combination of the `varied` values, the last changing fastest, beside the `held` ones."""
    combined = pd.MultiIndex.from_product(list(varied.values()), names=list(varied)).to_frame(index=False)
    others = {name: value for name, value in held.items() if name not in varied}
    return pd.concat([combined, pd.DataFrame(others, combined.index)], axis="columns")


def partial_correlations(fit: Fit) -> pd.DataFrame:
    """A row a term, given all terms that do not contain it. A term of several columns has no sign."""
    table = anova(fit.with_inference(fit.inference.classical)).iloc[:-1]
    formula, params, signs, bases = fit.design.formula, fit.params, [], []
    for term in formula.terms:
        above = formula.above(term)
        model = fit.submodel(other for other in formula.terms if other not in above) if above else fit
        span = model.design.spans[term]
        signs.append(np.sign((model.params if above else params).iloc[span[0]]) if len(span) == 1 else 1.0)
        bases.append(model.ssr)
    own = table["sum_sq"].where(table["df"] > 0)
    return pd.DataFrame(
        {
            "df": table["df"],
            "partial": signs * np.sqrt(own / (own + bases)),
            "semipartial": signs * np.sqrt(own / (fit.ess + fit.ssr)),
            "unique": own / (fit.ess + fit.ssr),
        }
    )
