"""The kinds of step that prepare a table. A new kind is one class here, added to `AnyStep`.

A step knows a column by its name in the file, so that renaming it breaks no other step.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import msgspec
import pandas as pd

from ..columns import Array, level_codes, relabelled
from ..errors import HatmatrixError
from ..text import Message, later, listing, numbers, sentences, tr

Bound = float | str | None
Levels = tuple[str, ...]
_LISTED = 12


class StepError(HatmatrixError):
    """Why a step does not apply. The reason is kept with the prepared table, so it is worded when it is shown."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Draft:
    """A table between two steps. Filters and names take effect at the end, so later steps still see every level."""

    table: pd.DataFrame
    names: Mapping[str, str]  # each column's name in the file, and its name by now
    kept: Array | None = None  # None until a filter applies

    def column(self, column: str) -> pd.Series:
        if column not in self.names:
            raise StepError(later('The data has no column "{name}".', name=column))
        return self.table[column].rename(self.names[column])

    def factor(self, column: str, levels: Iterable[str] = ()) -> pd.Series:
        """The column with text levels, checked to hold `levels`."""
        values = self.column(column)
        factor = pd.Series(relabelled(*level_codes(values)), values.index, name=values.name)
        for level in levels:
            if level not in factor.cat.categories:
                raise StepError(later('"{name}" has no level "{level}".', name=factor.name, level=level))
        return factor

    def with_column(self, column: str, values: pd.Series | pd.Categorical) -> "Draft":
        table = self.table.copy(deep=False)
        table[column] = values
        return replace(self, table=table)


class Step(msgspec.Struct, frozen=True, tag_field="kind"):
    """`str` says it in whole sentences. Its tag and its fields are what links and project files store."""

    undo_redo: ClassVar[tuple[Message, Message]]
    column: str

    def apply(self, draft: Draft) -> Draft:
        """Raises `StepError` if it cannot."""
        raise NotImplementedError

    def changed(self, **fields: Any) -> Self:
        return msgspec.structs.replace(self, **fields)

    def respelled(self, spell: Callable[[Levels], Levels]) -> Self:
        """The same step, after the levels of its column got other names."""
        return self


class RowFilter(Step, frozen=True, tag="filter"):
    """Keeps the rows whose value is one of `levels`, or from `low` to `high`, both included.

    A date bound is ISO text; as `high`, a day without a time takes in that whole day.
    """

    undo_redo = later("Undo the filter"), later("Redo the filter")
    levels: Levels | None = None
    low: Bound = None
    high: Bound = None
    keep_missing: bool = False
    leave_out: bool = False  # keeps every level but `levels`

    def apply(self, draft: Draft) -> Draft:
        values = draft.column(self.column)
        meets = values.notna()
        if self.levels is not None:
            meets &= draft.factor(self.column, self.levels).isin(self.levels) != self.leave_out
        if self.low is not None:
            meets &= values >= _comparable(self.low, values, upper=False)
        if self.high is not None:
            meets &= values <= _comparable(self.high, values, upper=True)
        kept = (meets | (values.isna() & self.keep_missing)).to_numpy(dtype=bool)
        if draft.kept is not None:
            kept = kept & draft.kept
        if not kept.any():
            raise StepError(later("The filters leave no rows. Widen or remove one."))
        return replace(draft, kept=kept)

    def respelled(self, spell: Callable[[Levels], Levels]) -> Self:
        return self.changed(levels=self.levels and spell(self.levels))

    def __str__(self) -> str:
        name, said = self.column, []
        low, high = (_written(self.low), _written(self.high))
        if self.levels is not None:
            levels = listing(self.levels, _LISTED)
            if self.leave_out:
                said.append(tr("In {name}, the rows with {levels} were left out.", name=name, levels=levels))
            else:
                said.append(tr("In {name}, the rows with {levels} were kept.", name=name, levels=levels))
        if low and high:
            said.append(tr("Rows were kept where {name} is from {low} to {high}.", name=name, low=low, high=high))
        elif low:
            said.append(tr("Rows were kept where {name} is at least {low}.", name=name, low=low))
        elif high:
            said.append(tr("Rows were kept where {name} is at most {high}.", name=name, high=high))
        # Gaps are mentioned only where the sentences above would suggest the opposite.
        if not self.keep_missing and (self.leave_out or not said):
            said.append(tr("Rows with a gap in {name} were left out.", name=name))
        elif self.keep_missing and not (self.leave_out and said):
            said.append(tr("Rows with a gap in {name} were kept.", name=name))
        return sentences(*said)


class Rename(Step, frozen=True, tag="rename"):
    undo_redo = later("Undo the new name"), later("Redo the new name")
    name: str

    def apply(self, draft: Draft) -> Draft:
        old = draft.column(self.column).name
        if not self.name.strip():
            raise StepError(later('The new name of "{name}" is empty.', name=old))
        if self.name != old and self.name in draft.names.values():
            raise StepError(later('Two columns would be named "{name}". Choose another name.', name=self.name))
        return replace(draft, names={**draft.names, self.column: self.name})

    def __str__(self) -> str:
        return tr("The column {old} was renamed {new}.", old=self.column, new=self.name)


class Merge(Step, frozen=True, tag="merge"):
    """The merged level takes the place of the first of its members."""

    undo_redo = later("Undo the merge"), later("Redo the merge")
    level: str
    members: Levels

    def apply(self, draft: Draft) -> Draft:
        factor = draft.factor(self.column, self.members)
        if not self.level.strip():
            raise StepError(later('The merged level of "{name}" needs a name.', name=factor.name))
        names = [self.level if old in self.members else old for old in factor.cat.categories]
        return draft.with_column(self.column, relabelled(factor.cat.codes, names))

    def respelled(self, spell: Callable[[Levels], Levels]) -> Self:
        return self.changed(members=spell(self.members))

    def __str__(self) -> str:
        levels = listing(self.members, _LISTED)
        return tr('In {name}, {levels} were merged into "{level}".', name=self.column, levels=levels, level=self.level)


class Reorder(Step, frozen=True, tag="reorder"):
    undo_redo = later("Undo the order"), later("Redo the order")
    first: Levels  # the other levels follow in their own order

    def apply(self, draft: Draft) -> Draft:
        factor = draft.factor(self.column, self.first)
        order = list(dict.fromkeys([*self.first, *factor.cat.categories]))
        return draft.with_column(self.column, factor.cat.reorder_categories(order))

    def respelled(self, spell: Callable[[Levels], Levels]) -> Self:
        return self.changed(first=spell(self.first))

    def __str__(self) -> str:
        return tr("The levels of {name} begin with {levels}.", name=self.column, levels=listing(self.first, _LISTED))


AnyStep = RowFilter | Rename | Merge | Reorder


def _comparable(bound: float | str, values: pd.Series, upper: bool) -> Any:
    try:
        if values.dtype.kind in "iuf":
            return float(bound)
        if values.dtype.kind == "M" and isinstance(bound, str):
            period = pd.Period(bound)
            return period.end_time if upper else period.start_time
    except ValueError:
        pass
    raise StepError(
        later('"{name}" cannot be compared with {bound}. Change or remove that filter.', name=values.name, bound=bound)
    )


def _written(bound: Bound) -> str | None:
    """Without a thousands mark, as it may be a year."""
    return bound if isinstance(bound, str | None) else numbers.fixed(bound, ".12g")
