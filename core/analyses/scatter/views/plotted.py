"""What the views of Scatter and 3D share: the variables on offer, the rows drawn and their groups."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....columns import Array, count_distinct, is_identifier, kind, level_codes
from ....display import charts, wording
from ....display.blocks import Block, Finding, Note
from ....display.names import label_of
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....model.remembered import remembered
from ....text import numbers, sentences, tr
from ...effects.predictors import form
from ...summary.two_way import day, round_breaks
from .. import small_models

_SAMPLE, _MOST_RANKED = 2000, 20


@remembered
def variables(fit: Fit) -> dict[str, Expression]:
    """Whatever can go on an axis, by its spelling: the response, its predictors by closeness, then the rest."""
    table, formula = fit.rows.table, fit.design.formula
    unused = {name: column for name, column in table.items() if name not in formula.columns}
    others = [name for name, column in unused.items() if kind(column) != "category"]
    others.sort(key=lambda name: is_identifier(unused[name].iloc[:_SAMPLE]))
    own = [form(fit, name) for name in small_models.numeric_predictors(fit)]
    rest = [form(fit, name) for name in others]
    # Excluded rows count, so that excluding one does not swap the axes.
    ranked = small_models.closeness(fit, own or rest[:_MOST_RANKED], with_excluded=True).index
    return {each.code: each for each in (formula.response, *ranked, *rest)}


def lead(fit: Fit) -> Iterator[Block]:
    response = label_of(fit, fit.design.formula.response)
    own = [form(fit, name) for name in small_models.numeric_predictors(fit)]
    closest, r = next(
        iter(small_models.closeness(fit, own or list(variables(fit).values())[1:2]).items()), (None, np.nan)
    )
    if closest is None or np.isnan(r):
        yield Finding(tr("There is no numeric predictor that varies, to plot {y} against.", y=response), lead=True)
        return
    pair = {"x": label_of(fit, closest), "y": response, "r": numbers.fixed(r, ".2f")}
    if len(own) > 1:
        text = tr(
            "Of the {count} numeric predictors, {x} follows {y} most closely, with a correlation of {r}.",
            count=len(own),
            **pair,
        )
    else:
        text = tr("{y} and {x} have a correlation of {r}.", **pair)
    outside = None if own else tr("{name} is not in the model.", name=label_of(fit, closest))
    yield Finding(sentences(text, outside, weighting(fit)), lead=True)


def weighting(fit: Fit) -> str | None:
    """Follows a correlation or a share of variation."""
    return None if fit.model.weights is None else tr("The rows are weighted.")


@remembered
def groupings(fit: Fit) -> tuple[list[str], str | None]:
    """The columns with few enough values to colour by, and the factor to start with."""
    table, formula, most = fit.rows.table, fit.design.formula, len(charts.GROUPS)
    names = [name for name in dict.fromkeys([*formula.predictors, *table]) if name not in formula.response.columns]
    heads = dict(table.iloc[:_SAMPLE].items())
    few = [name for name in names if count_distinct(heads[name]) <= most]
    few = [name for name in few if 1 < fit.rows.column(name).nunique() <= min(most, fit.nobs / 2)]
    return few, next((name for name in few if kind(table[name]) == "category"), None)


def groups(fit: Fit, column: str) -> tuple[Array, list[str]]:
    """Each fitted row's place among the levels that occur. A gap is a level of its own, the last."""
    codes, levels = level_codes(fit.rows.column(column))
    codes = np.where(codes < 0, len(levels), codes.astype(int))
    occurs = np.bincount(codes) > 0
    names = [*levels, tr("(missing)")]
    return (np.cumsum(occurs) - 1)[codes], [names[code] for code in np.flatnonzero(occurs)]


def is_date(table: pd.DataFrame, variable: Expression) -> bool:
    return variable.kind == "name" and kind(table[variable.head]) == "date"


def numeric_title(table: pd.DataFrame, variable: Expression) -> str:
    """For an axis that shows a date as a number."""
    title = wording.titled(table, variable)
    return tr("{name} (days since 1970)", name=title) if is_date(table, variable) else title


def spelled(table: pd.DataFrame, variable: Expression, values: Array) -> list[str]:
    if is_date(table, variable):
        return [day(value) for value in values.tolist()]
    return numbers.observed(values.tolist(), 7)


def ticks(table: pd.DataFrame, variable: Expression, low: float, high: float, about: int) -> dict[float, str]:
    """Round values within a range, with their wording."""
    breaks = round_breaks(low, high, about)
    breaks = breaks[(breaks >= low) & (breaks <= high)]
    return dict(zip(breaks.tolist(), spelled(table, variable, breaks), strict=True))


def rows_lost(fit: Fit, model: Fit) -> list[Note]:
    if not (lost := fit.nobs - model.nobs):
        return []
    return [
        Note(
            tr("Left out for a gap in these variables: {lost} of the model's {total} rows.", lost=lost, total=fit.nobs)
        )
    ]
