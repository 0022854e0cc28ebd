"""The kinds of step that prepare a table. A new kind is one class here, added to `AnyStep`.

A step knows a column by its name in the file, so that renaming it breaks no other step.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Self

import msgspec
import numpy as np
import pandas as pd

from ..columns import Array, as_numbers, is_measured, kind, level_codes, level_name, relabelled
from ..errors import HatmatrixError
from ..formula import syntax
from ..formula.compute import Computed, Recipe, Recipes
from ..labels import Texts
from ..text import Message, language, later, listing, numbers, sentences, tr, trn

Bound = float | str | None
Cell = float | str | None  # a date is ISO text, and None a gap
Levels = tuple[str, ...]
_LISTED = 12


@dataclass(frozen=True)
class Refusal:
    """The error of an attempt, which is made again for each language that it is read in."""

    attempt: Callable[[], object]
    said: dict[object, str]

    def __str__(self) -> str:
        if language.current() not in self.said:
            try:
                self.attempt()
            except HatmatrixError as error:
                self.said[language.current()] = str(error)
        return self.said[language.current()]


class StepError(HatmatrixError):
    """Why a step does not apply. The reason is kept with the prepared table, so it is worded when it is shown."""

    def __init__(self, reason: Message | Refusal) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Draft:
    """A table between two steps. Filters and names take effect at the end, so later steps still see every level."""

    table: pd.DataFrame
    names: Mapping[str, str]  # each column's name in the file, and its name by now
    kept: Array | None = None  # None until a filter applies
    recipes: Recipes = field(default_factory=dict)  # of the computed columns that new rows can be given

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
        # A recipe no longer gives its column once that, or one of its inputs, has been changed.
        recipes = {name: each for name, each in self.recipes.items() if column not in (name, *each.inputs.values())}
        return replace(self, table=table, recipes=recipes)


class Step(msgspec.Struct, frozen=True, tag_field="kind"):
    """`str` says it in whole sentences. Its tag and its fields are what links and project files store."""

    undo_redo: ClassVar[tuple[Message, Message]]
    column: str

    def apply(self, draft: Draft) -> Draft:
        """Raises `StepError` if it cannot."""
        raise NotImplementedError

    def changed(self, **fields: Any) -> Self:
        return msgspec.structs.replace(self, **fields)

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.column,)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """The same step, with other names for its columns."""
        return self.changed(column=names.get(self.column, self.column))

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
        ordered = draft.with_column(self.column, factor.cat.reorder_categories(order))
        return ordered if is_measured(draft.column(self.column)) else replace(ordered, recipes=draft.recipes)

    def respelled(self, spell: Callable[[Levels], Levels]) -> Self:
        return self.changed(first=spell(self.first))

    def __str__(self) -> str:
        return tr("The levels of {name} begin with {levels}.", name=self.column, levels=listing(self.first, _LISTED))


class Label(Step, frozen=True, tag="label"):
    """None leaves the label or the unit as the file has it, and an empty text removes it."""

    undo_redo = later("Undo the label"), later("Redo the label")
    label: str | None = None
    unit: str | None = None

    def apply(self, draft: Draft) -> Draft:
        draft.column(self.column)
        table = draft.table.copy(deep=False)
        for key, text in ("labels", self.label), ("units", self.unit):
            if text is not None:
                texts = table.attrs.get(key, {}) | {self.column: text}
                table.attrs[key] = Texts({name: each for name, each in texts.items() if each})
        return replace(draft, table=table)

    def __str__(self) -> str:
        name, said = self.column, []
        if self.label:
            said.append(tr('The label of {name} is "{label}".', name=name, label=self.label))
        elif self.label is not None:
            said.append(tr("{name} has no label.", name=name))
        if self.unit:
            said.append(tr("The unit of {name} is {unit}.", name=name, unit=self.unit))
        elif self.unit is not None:
            said.append(tr("{name} has no unit.", name=name))
        return sentences(*said)


class Correct(Step, frozen=True, tag="correct"):
    """Sets cells. Each must still hold its old value, so that a correction never lands on another file's row."""

    undo_redo = later("Undo the correction"), later("Redo the correction")
    cells: tuple[tuple[int, Cell, Cell], ...]  # (row, old value, new value); none where data must not be kept

    def apply(self, draft: Draft) -> Draft:
        values = draft.column(self.column)
        if not self.cells:
            raise StepError(later("The corrected cells are only in the project file. Open that file."))
        places = values.index.get_indexer([row for row, _, _ in self.cells])
        for place, (row, old, new) in zip(places, self.cells, strict=True):
            if place < 0 or level_name(as_cell(values.iloc[place])) not in (level_name(old), level_name(new)):
                raise StepError(later("Row {row} has changed since it was corrected.", row=str(row)))
        return draft.with_column(self.column, _with_cells(values, places, [new for _, _, new in self.cells]))

    def __str__(self) -> str:
        cells = [
            tr(
                "{row} ({old} → {new})",
                row=str(row),
                old=_written(old) or numbers.BLANK,
                new=_written(new) or numbers.BLANK,
            )
            for row, old, new in self.cells
        ]
        if not cells:
            return tr("Cells of {name} were corrected.", name=self.column)
        return trn(
            "In {name}, row {rows} was corrected.",
            "In {name}, rows {rows} were corrected.",
            len(cells),
            name=self.column,
            rows=listing(cells, _LISTED),
        )


class Missing(Step, frozen=True, tag="missing"):
    """Values that stand for a gap, such as 99."""

    undo_redo = later("Undo the missing codes"), later("Redo the missing codes")
    codes: tuple[float | str, ...]

    def apply(self, draft: Draft) -> Draft:
        values = draft.column(self.column)
        if kind(values) == "category":
            values = draft.factor(self.column)
            coded = values.isin([level_name(code) for code in self.codes])
        else:
            codes = _of_kind(values, self.codes)
            # At the column's own precision, as a 4-byte 99.9 is not the 99.9 that was typed.
            coded = values.isin(codes.astype(values.dtype) if values.dtype.kind == "f" else codes)
        return draft.with_column(self.column, values.mask(coded))

    def __str__(self) -> str:
        codes = listing(map(_written, self.codes), _LISTED)
        return tr("In {column}, cells that hold {texts} count as missing.", column=self.column, texts=codes)


class AsText(Step, frozen=True, tag="text"):
    """Numbers or dates become the levels of a factor."""

    undo_redo = later("Undo the type"), later("Redo the type")

    def apply(self, draft: Draft) -> Draft:
        return draft.with_column(self.column, draft.factor(self.column))

    def __str__(self) -> str:
        return tr("The values of {name} count as categories.", name=self.column)


class _Evaluated(Step, frozen=True):
    """Its expression sees only the rows that the filters before it keep."""

    expression: str

    @property
    def reads(self) -> tuple[str, ...]:
        try:
            return syntax.parse_expression(self.expression).columns
        except HatmatrixError:
            return ()

    def renamed(self, names: Mapping[str, str]) -> Self:
        return super().renamed(names).changed(expression=syntax.renamed(self.expression, names))

    def _evaluated(self, draft: Draft) -> tuple[Computed, pd.Series]:
        # As factors, so that a level that is filtered out is not taken for a typing error.
        columns = (draft.column(each) if is_measured(draft.column(each)) else draft.factor(each) for each in self.reads)
        inputs = pd.DataFrame({column.name: column for column in columns}, draft.table.index, copy=False)
        # Under the present names, which are those that a message should use.
        text = syntax.renamed(self.expression, draft.names)
        attempt = partial(_evaluate, text, inputs if draft.kept is None else inputs[draft.kept])
        try:
            computed, values = attempt()
        except HatmatrixError as error:
            raise StepError(Refusal(attempt, {language.current(): str(error)})) from None
        if draft.kept is not None:
            places = np.where(draft.kept, np.cumsum(draft.kept) - 1, -1)
            values = pd.Series(values.array.take(places, allow_fill=True), draft.table.index)
        return computed, values


def _evaluate(text: str, table: pd.DataFrame) -> tuple[Computed, pd.Series]:
    computed = Computed(syntax.parse_expression(text), {})
    return computed, computed.on(table)


class Compute(_Evaluated, frozen=True, tag="compute"):
    """Later steps know the new column by the name that it gets here."""

    undo_redo = later("Undo the computed column"), later("Redo the computed column")

    def apply(self, draft: Draft) -> Draft:
        if self.column in draft.names or self.column in draft.names.values():
            raise StepError(later('The name "{name}" is taken. Choose another name.', name=self.column))
        if self.column in self.reads:
            raise StepError(later('"{name}" cannot be computed from itself. Use other columns.', name=self.column))
        computed, values = self._evaluated(draft)
        recipes = dict(draft.recipes)
        if self.reads and not computed.needs_other_rows:
            recipes[self.column] = Recipe(computed, {draft.names[each]: each for each in self.reads})
        names = {**draft.names, self.column: self.column}
        return replace(draft.with_column(self.column, values), names=names, recipes=recipes)

    def __str__(self) -> str:
        return tr("{name} was computed as {expression}.", name=self.column, expression=self.expression)


class Condition(_Evaluated, frozen=True, tag="condition"):
    """Keeps the rows where the expression is true, so not those where it is a gap. Its `column` is empty."""

    undo_redo = later("Undo the filter"), later("Redo the filter")

    def apply(self, draft: Draft) -> Draft:
        _, values = self._evaluated(draft)
        if values.dtype.kind != "b":
            raise StepError(later("A filter needs a condition, such as age >= 18."))
        kept = values.to_numpy(dtype=bool, na_value=False)
        if not kept.any():
            raise StepError(later("The filters leave no rows. Widen or remove one."))
        return replace(draft, kept=kept)

    def __str__(self) -> str:
        return tr("Rows were kept where {condition}.", condition=self.expression)


AnyStep = RowFilter | Rename | Merge | Reorder | Label | Correct | Missing | AsText | Compute | Condition


def as_cell(value: Any) -> Cell:
    """A table's value as a step stores it."""
    if pd.isna(value):
        return None
    is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool) and np.isfinite(value)
    return float(level_name(value)) if is_number else level_name(value)


def _with_cells(values: pd.Series, places: Array, cells: list[Cell]) -> pd.Series | pd.Categorical:
    if kind(values) == "category":
        codes, levels = level_codes(values)
        names = [*levels, *(None if cell is None else level_name(cell) for cell in cells)]
        codes = codes.astype(np.int32)
        codes[places] = np.arange(len(levels), len(names))
        return relabelled(codes, names)
    new, held = _of_kind(values, cells), values.dtype
    # Floats would blur long identifiers, and wider floats would show 0.1 as 0.10000000149.
    if held.kind == "f" or (held == np.int64 and ((new % 1 == 0) & (np.abs(new) < 2**53)).all()):
        new = new.astype(held)
    elif kind(values) == "number":
        values = pd.Series(as_numbers(values), values.index)
    corrected = values.astype(new.dtype).copy()
    corrected.iloc[places] = new
    return corrected


def _of_kind(values: pd.Series, cells: Iterable[Cell]) -> pd.Index:
    """The cells as numbers or as dates, like the column."""
    try:
        if kind(values) == "number":
            return pd.Index(list(cells), dtype=float)
        dates = pd.to_datetime(list(cells), utc=True, format="ISO8601")
        return dates.tz_convert(getattr(values.dtype, "tz", None)).as_unit("us")
    except (ValueError, TypeError):
        raise StepError(later('"{name}" no longer holds values of this type.', name=values.name)) from None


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
