"""What the views of Scatter and 3D share: the variables on offer, the rows drawn and their groups."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....columns import Array, is_identifier, kind, level_codes
from ....display import charts, wording
from ....display.blocks import Block, Finding, Note
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....text import numbers
from ...summary import two_way as classes
from .. import small_models as scatter

GROUP_HELP = f"Any column with at most {len(charts.GROUPS)} values. Merge the levels of one that has more."
_NO_GROUP, _SAMPLE, _MOST_RANKED = "(missing)", 2000, 20


def variables(fit: Fit) -> dict[str, Expression]:
    """Whatever can go on an axis, by its spelling: the response, its predictors by closeness, then the rest."""
    table, formula = fit.rows.table, fit.design.formula
    others = [name for name, column in table.items() if name not in formula.columns and kind(column) != "category"]
    others.sort(key=lambda name: is_identifier(table[name].iloc[:_SAMPLE]))
    own = [scatter.form(fit, name) for name in scatter.numeric_predictors(fit)]
    rest = [scatter.form(fit, name) for name in others]
    # Excluded rows count, so that excluding one does not swap the axes.
    ranked = scatter.closeness(fit, own or rest[:_MOST_RANKED], with_excluded=True).index
    return {each.code: each for each in (formula.response, *ranked, *rest)}


def across(offered: dict[str, Expression], up: Expression) -> dict[str, str]:
    """The labels of the variables that a line can be fitted along."""
    return {code: each.label for code, each in offered.items() if each != up and len(each.columns) == 1}


def lead(fit: Fit) -> Iterator[Block]:
    response = fit.design.formula.response.label
    own = [scatter.form(fit, name) for name in scatter.numeric_predictors(fit)]
    closest, r = next(iter(scatter.closeness(fit, own or list(variables(fit).values())[1:2]).items()), (None, np.nan))
    if closest is None or np.isnan(r):
        yield Finding(f"There is no numeric predictor that varies, to plot {response} against.", lead=True)
        return
    count = len(own)
    measure = f"{wording.weighted(fit)}correlation of {numbers.fixed(r, '.2f')}"
    if count > 1:
        text = f"Of the {count:,} numeric predictors, {closest.label} follows {response} most closely, with a {measure}"
    else:
        text = f"{response} and {closest.label}{', which is not in the model,' * (not count)} have a {measure}"
    yield Finding(text + ".", lead=True)


def groupings(fit: Fit) -> tuple[list[str], str | None]:
    """The columns with few enough values to colour by, and the factor to start with."""
    table, formula, most = fit.rows.table, fit.design.formula, len(charts.GROUPS)
    names = [name for name in dict.fromkeys([*formula.predictors, *table]) if name not in formula.response.columns]
    few = [name for name in names if table[name].iloc[:_SAMPLE].nunique() <= most]
    few = [name for name in few if 1 < fit.rows.column(name).nunique() <= min(most, fit.nobs / 2)]
    return few, next((name for name in few if kind(table[name]) == "category"), None)


def groups(fit: Fit, column: str) -> tuple[Array, list[str]]:
    """Each fitted row's place among the levels that occur. A gap is a level of its own, the last."""
    codes, levels = level_codes(fit.rows.column(column))
    codes = np.where(codes < 0, len(levels), codes.astype(int))
    occurs = np.bincount(codes) > 0
    names = [*levels, _NO_GROUP]
    return (np.cumsum(occurs) - 1)[codes], [names[code] for code in np.flatnonzero(occurs)]


def is_date(table: pd.DataFrame, variable: Expression) -> bool:
    return variable.kind == "name" and kind(table[variable.head]) == "date"


def numeric_title(table: pd.DataFrame, variable: Expression) -> str:
    """For an axis that shows a date as a number."""
    return wording.titled(table, variable) + " (days since 1970)" * is_date(table, variable)


def spelled(table: pd.DataFrame, variable: Expression, values: Array) -> list[str]:
    if is_date(table, variable):
        return [classes.day(value) for value in values.tolist()]
    return numbers.observed(values.tolist(), 7)


def ticks(table: pd.DataFrame, variable: Expression, low: float, high: float, about: int) -> dict[float, str]:
    """Round values within a range, with their wording."""
    breaks = classes.round_breaks(low, high, about)
    breaks = breaks[(breaks >= low) & (breaks <= high)]
    return dict(zip(breaks.tolist(), spelled(table, variable, breaks), strict=True))


def rows_lost(fit: Fit, model: Fit) -> list[Note]:
    lost = fit.nobs - model.nobs
    return [Note(f"Left out for a gap in these variables: {lost:,} of the model's {fit.nobs:,} rows.")] * (lost > 0)
