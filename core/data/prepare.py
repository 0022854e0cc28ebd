"""The user's changes to a table: rows filtered, columns renamed, levels merged and ordered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..columns import level_codes, relabelled
from ..errors import HatmatrixError, unknown, unknown_column
from ..text import tr

Bound = float | str | None


@dataclass(frozen=True)
class RowFilter:
    """Keeps the rows whose value is one of `levels`, or from `low` to `high`, both included.

    A date bound is ISO text; as `high`, a day without a time takes in that whole day.
    """

    column: str
    levels: tuple[str, ...] | None = None
    low: Bound = None
    high: Bound = None
    keep_missing: bool = False
    leave_out: bool = False  # keeps every level but `levels`


@dataclass(frozen=True)
class Preparation:
    """Merges apply first, then orders, filters and renames.

    Columns go by their names in the file throughout, so that a rename breaks no other step.
    """

    filters: tuple[RowFilter, ...] = ()
    renames: tuple[tuple[str, str], ...] = ()  # (column, new name)
    merges: tuple[tuple[str, str, tuple[str, ...]], ...] = ()  # (column, new level, the levels it takes in)
    orders: tuple[tuple[str, tuple[str, ...]], ...] = ()  # (column, the levels that come first)


def prepare(table: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    """A prepared table whose rows keep their labels. `table` is left as it is."""
    if preparation == Preparation():
        return table
    table = table.copy(deep=False)
    for name, level, members in preparation.merges:
        table[name] = _merged(_factor(table, name, members), level, members)
    for name, first in preparation.orders:
        factor = _factor(table, name, first)
        table[name] = factor.cat.reorder_categories(list(dict.fromkeys([*first, *factor.cat.categories])))
    if preparation.filters:
        table = table[np.logical_and.reduce([_kept(table, rule) for rule in preparation.filters])]
        if table.empty:
            raise HatmatrixError("The filters leave no rows. Widen or remove one.")
    return _renamed(table, dict(preparation.renames))


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table:
        raise unknown_column(name, table.columns)
    return table[name]


def _factor(table: pd.DataFrame, name: str, levels: Iterable[str]) -> pd.Series:
    """The column as a factor with text levels, checked to hold `levels`."""
    factor = pd.Series(relabelled(*level_codes(_column(table, name))), table.index, name=name)
    for level in levels:
        if level not in factor.cat.categories:
            raise unknown(
                tr('"{name}" has no level "{level}".', name=name, level=str(level)), level, factor.cat.categories
            )
    return factor


def _merged(factor: pd.Series, level: str, members: tuple[str, ...]) -> pd.Categorical:
    if not level.strip():
        raise HatmatrixError(f'The merged level of "{factor.name}" needs a name.')
    return relabelled(factor.cat.codes, [level if old in members else old for old in factor.cat.categories])


def _kept(table: pd.DataFrame, rule: RowFilter) -> Any:
    column = _column(table, rule.column)
    kept = column.notna()
    if rule.levels is not None:
        kept &= _factor(table, rule.column, rule.levels).isin(rule.levels) != rule.leave_out
    if rule.low is not None:
        kept &= column >= _bound(column, rule.low, upper=False)
    if rule.high is not None:
        kept &= column <= _bound(column, rule.high, upper=True)
    return (kept | (column.isna() & rule.keep_missing)).to_numpy()


def _bound(column: pd.Series, bound: float | str, upper: bool) -> Any:
    try:
        if column.dtype.kind in "iuf":
            return float(bound)
        if column.dtype.kind == "M" and isinstance(bound, str):
            period = pd.Period(bound)
            return period.end_time if upper else period.start_time
    except ValueError:
        pass
    raise HatmatrixError(f'"{column.name}" cannot be compared with {bound}. Change or remove that filter.')


def _renamed(table: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    for old, new in names.items():
        _column(table, old)
        if not new.strip():
            raise HatmatrixError(f'The new name of "{old}" is empty.')
    table = table.rename(columns=names)
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()][0]
        raise HatmatrixError(f'Two columns would be named "{repeated}". Choose another name.')
    for key in {"labels", "units"} & table.attrs.keys():
        table.attrs[key] = {names.get(name, name): text for name, text in table.attrs[key].items()}
    return table
