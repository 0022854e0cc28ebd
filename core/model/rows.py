"""Which rows a model uses, and why each of the others is left out."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ..columns import Array, as_numbers, is_measured, kind, level_codes
from ..errors import HatmatrixError, point_to, unknown_column
from ..formula.compute import Computed, Recipes
from ..formula.syntax import Expression
from ..labels import shared
from ..lazy import cached_property
from ..text import listing, sentences, tr, trn

Selector = slice | Array
_NONE = np.empty(0, dtype=int)
_BROUGHT = "\0"  # begins no name of the user's


@dataclass(frozen=True, eq=False)
class Rows:
    """A table and the rows of it in use. Rows left out are held by position, under their first reason."""

    table: pd.DataFrame
    weight_column: str | None = None
    excluded: Array = field(default_factory=_NONE.copy)
    gaps: Array = field(default_factory=_NONE.copy)
    weightless: Array = field(default_factory=_NONE.copy)
    gap_columns: tuple[str, ...] = ()
    numeric: frozenset[str] = frozenset()  # columns known to be so, since taking one from a table is slow
    _numbers: dict[str, Array] = field(default_factory=dict)
    _groups: dict[str, Array] = field(default_factory=dict, init=False)
    outcomes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a text response's levels for 0 and 1
    recipes: Recipes = field(default_factory=dict)  # of the table's computed columns
    fitted: "Rows | None" = None  # for new rows, those that the model learnt from
    _derived: dict[Expression, tuple[Computed, pd.Series]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table) - len(self.excluded) - len(self.gaps) - len(self.weightless)

    @cached_property
    def used(self) -> Selector:
        """Picks the rows in use from any array that has a value for each row of the table."""
        if len(self) == len(self.table):
            return slice(None)
        keep = np.ones(len(self.table), dtype=bool)
        keep[np.concatenate([self.excluded, self.gaps, self.weightless])] = False
        return np.flatnonzero(keep)

    @property
    def index(self) -> pd.Index:
        return self.table.index[self.used]

    @property
    def weights(self) -> Array | None:
        return None if self.weight_column is None else self.numbers(self.weight_column)[self.used]

    @cached_property
    def log_weight(self) -> float:
        """The sum of the weights' logs, which the likelihood needs."""
        return 0.0 if self.weights is None else float(np.log(self.weights, dtype=float).sum())

    def column(self, name: str) -> pd.Series:
        """A column on the rows in use."""
        return one_column(self.table, name).iloc[self.used]

    def numbers(self, name: str) -> Array:
        """A whole column as numbers."""
        if name in self.outcomes and name not in self._numbers:
            codes, found = level_codes(self.table[name])
            places = {level: float(place) for place, level in enumerate(self.outcomes[name])}
            self._numbers[name] = np.array([*(places.get(level, np.nan) for level in found), np.nan])[codes]
        if name not in self._numbers:
            column = self.table[name]
            if not is_measured(column):
                raise HatmatrixError(
                    tr(
                        '{name} holds text, such as "{text}", where numbers are needed. '
                        "Choose a numeric column, or use this one as a predictor on its own.",
                        name=name,
                        text=listing(column.dropna().iloc[:1]),
                    )
                )
            self._numbers[name] = as_numbers(column)
        return self._numbers[name]

    def derived(self, node: Expression) -> pd.Series:
        """A part of a formula such as `age > 40` or `lag(x)`. As in R, it is worked out on the whole table."""
        if node not in self._derived:
            if self.fitted is None:
                computed = Computed(node, {})
                self._derived[node] = computed, computed.on(self.table, self.excluded)
            else:
                self.fitted.derived(node)
                computed = self.fitted._derived[node][0]
                brought = self.table.get(_BROUGHT + node.code)
                self._derived[node] = computed, computed.on_new(self.table) if brought is None else brought
        return self._derived[node][1]

    def positional(self) -> dict[str, ExtensionArray]:
        """The formula's lags and ranks, as columns. Rows of this table that bring them can be predicted as new ones."""
        found = list(self._derived.items())
        return {_BROUGHT + node.code: values.array for node, (each, values) in found if each.needs_other_rows}

    def is_category(self, name: str) -> bool:
        return name not in self.numeric and kind(self.table[name]) == "category"

    def groups(self, name: str) -> Array:
        """For each row in use, which of the column's values it has, numbered from 0 with none skipped."""
        if name not in self._groups:
            codes = level_codes(self.column(name))[0]
            self._groups[name] = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
        return self._groups[name]

    def weighted(self, values: Array) -> Array:
        """A value for each row in use, times the root of its weight."""
        weights = self.weights
        return values if weights is None else np.asarray(values * np.sqrt(weights, dtype=float))

    def chunks(self, size: int) -> Iterator[Selector]:
        for start in range(0, len(self), size):
            span = slice(start, start + size)
            yield span if isinstance(self.used, slice) else self.used[span]

    def point_to(self, chosen: Array) -> str:
        """'See rows 3 and 7.', for a mask over the rows in use."""
        return point_to(self.index[chosen])


def name_rows(labels: pd.Index, most: int = 5) -> str:
    """'Row 3' or 'Rows 3 and 7', to head a line."""
    rows = listing(labels, most, len(labels))
    return tr("Row {row}", row=rows) if len(labels) == 1 else tr("Rows {rows}", rows=rows)


def snapshot(data: pd.DataFrame) -> pd.DataFrame:
    """The table with text for names. It shares memory, and later edits to `data` do not reach it."""
    if not isinstance(data, pd.DataFrame):
        raise HatmatrixError(tr("The data must be a pandas DataFrame. Read a file with read_table(path)."))
    if data.columns.inferred_type == "string":
        return shared(data.copy(deep=False))
    return shared(data.set_axis([str(name) for name in data.columns], axis="columns"))


def select_rows(
    table: pd.DataFrame,
    columns: Sequence[str],
    weights: str | None,
    exclude: Sequence[Hashable],
    derived: Sequence[Expression] = (),
) -> Rows:
    needed = list(dict.fromkeys([*columns, *([] if weights is None else [weights])]))
    excluded = _positions(table, exclude)
    missing = np.zeros(len(table), dtype=bool)
    gap_columns, arrays = [], {}
    for name in needed:
        column = one_column(table, name)
        if column.dtype.kind in "fiu":
            arrays[name] = as_numbers(column)
            if not np.isnan(arrays[name].min(initial=0)):  # far cheaper than a mask
                continue
        gaps = np.isnan(arrays[name]) if name in arrays else column.isna().to_numpy()
        if gaps.any():
            gap_columns.append(name)
            missing |= gaps
    rows = Rows(table, weights, excluded, numeric=frozenset(arrays), _numbers=arrays)
    for node in derived:
        if (gaps := rows.derived(node).isna().to_numpy()).any():
            gap_columns.append(node.label)
            missing |= gaps
    missing[excluded] = False
    rows = replace(rows, gaps=np.flatnonzero(missing), gap_columns=tuple(gap_columns))
    if rows.weights is not None:
        bad = (rows.weights < 0) | np.isinf(rows.weights)
        if bad.any():
            raise HatmatrixError(
                sentences(
                    tr("The weight {name} is negative or infinite.", name=weights),
                    rows.point_to(bad),
                    tr("Choose another column, or exclude those rows."),
                )
            )
        weightless = np.arange(len(table))[rows.used][rows.weights == 0]
        rows = replace(rows, weightless=weightless)
    if len(rows) < 2:
        raise HatmatrixError(
            sentences(tr("Too few rows to fit a model: {rows}.", rows=account(rows)), way_to_more(rows))
        )
    return rows


def account(rows: Rows) -> str:
    """'333 of 344 rows; 11 have gaps'."""
    total = len(rows.table)
    if len(rows) == total:
        return trn("{n} row", "{n} rows", total)
    parts = [trn("{used} of {n} row", "{used} of {n} rows", total, used=len(rows))]
    if len(rows.gaps):
        # Translators: this and the next two count rows, after "333 of 344 rows;".
        parts.append(trn("{n} has a gap", "{n} have gaps", len(rows.gaps)))
    if len(rows.weightless):
        parts.append(trn("{n} has zero weight", "{n} have zero weight", len(rows.weightless)))
    if len(rows.excluded):
        parts.append(trn("{n} excluded", "{n} excluded", len(rows.excluded)))
    return "; ".join(parts)


def way_to_more(rows: Rows) -> str:
    """What to do about too few rows."""
    if len(rows.excluded):
        return tr("Exclude fewer rows, or use fewer terms.")
    if len(rows.gaps):
        return tr("Leave out a column that has gaps: {names}.", names=rows.gap_columns)
    return tr("Use more rows or fewer terms.")


def one_column(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table.columns:
        raise unknown_column(name, table.columns)
    column = table[name]
    if column.ndim > 1:
        raise HatmatrixError(tr('Several columns are named "{name}". Give each its own name.', name=name))
    return column


def _positions(table: pd.DataFrame, labels: Sequence[Hashable]) -> Array:
    if not len(labels):
        return _NONE
    positions, absent = table.index.get_indexer_non_unique(pd.Index(list(labels)))
    if len(absent):
        rows = [labels[place] for place in absent]
        raise HatmatrixError(
            tr("The data has no such row to exclude: {rows}. Use labels from the table's index.", rows=rows)
        )
    return np.unique(positions)
