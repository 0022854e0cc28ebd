"""The data as it leaves the app: every row, with its fitted value and diagnostics, or why it has none."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..columns import as_numbers, kind, level_codes, level_name, relabelled
from ..formula.functions import is_call, is_derived, sources
from ..formula.syntax import Expression
from ..model.fit import Fit

# The scripts read this table, so it is the same in every language.
_REASONS = ["gap", "zero weight", "excluded"]  # not translated
_PORTABLE = ("I", "ifelse", "pmin", "pmax", "floor", "ceiling", "log", "sqrt", "exp", "abs", "sin", "cos")
_SHORT_NUMBER = re.compile(r"-?\d{1,9}(\.\d{1,4})?")


@dataclass(frozen=True)
class Coding:
    """Where a script finds a factor: a column of the table, and what that holds for each level."""

    place: int
    values: tuple[str, ...] | tuple[float, ...]
    levels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class DataTable:
    frame: pd.DataFrame
    left_out: int  # the place of the column that says why a row is not used
    factors: dict[Expression, Coding]
    cluster: int | None
    derived: dict[Expression, int]  # the places of the parts of the formula that scripts read rather than compute
    outcomes: dict[str, int]  # for a response of text, the place of its 0 and 1


def data_table(fit: Fit) -> DataTable:
    """The row's label, the table's own columns in their order, then ours."""
    rows, table = fit.rows, fit.rows.table
    names = ["row", *table.columns]
    while names[0] in table.columns:
        names[0] += "_"
    columns = [pd.Series(table.index.to_flat_index()), *(_plain(column) for _, column in table.items())]

    def add(name: str, values: object) -> int:
        while name in names:
            name += "_"
        names.append(name)
        columns.append(pd.Series(values))
        return len(names) - 1

    reason = np.full(len(table), -1, dtype=np.int8)
    reason[rows.gaps], reason[rows.weightless], reason[rows.excluded] = 0, 1, 2
    left_out = add("left_out", pd.Categorical.from_codes(reason, _REASONS))
    for name, measure in fit.augment().items():
        values = np.full(len(table), np.nan)
        values[rows.used] = measure
        add(name, values)

    def numbered(label: str, codes: pd.Series) -> int:
        return add(f"{label} (level number)", (codes.astype("Int64") + 1).mask(codes < 0))  # not translated

    factors = {}
    for variable in fit.design.formula.variables:
        if found := fit.design.variables.factors.get(variable):
            count = range(1, len(found.levels) + 1)
            factors[variable] = as_written(table, variable, found.levels) or Coding(
                numbered(variable.label, pd.Series(found.codes)), tuple(map(float, count)), found.levels
            )
    formula = fit.design.formula
    parts = (part for each in (formula.response, *formula.variables) if each not in factors for part in sources(each))
    derived = {
        part: add(part.label, as_numbers(rows.derived(part)))
        for part in dict.fromkeys(parts)
        if is_derived(part) and not is_portable(part, fit)
    }
    cluster = None
    if (name := fit.inference.cluster) is not None:
        codes, levels = level_codes(table[name])
        plain = kind(table[name]) == "category" and all(map(_survives, levels))
        cluster = names.index(name) if plain else numbered(name, pd.Series(codes))
    outcomes = {name: add(f"{name} = {levels[-1]}", rows.numbers(name)) for name, levels in rows.outcomes.items()}
    frame = pd.concat([column.reset_index(drop=True) for column in columns], axis="columns")
    return DataTable(frame.set_axis(names, axis="columns"), left_out, factors, cluster, derived, outcomes)


def is_portable(node: Expression, fit: Fit) -> bool:
    """Whether R and NumPy both have it for a row by itself, on numbers without gaps."""
    if node.kind == "name":
        return kind(fit.rows.table[node.head]) == "number" and not fit.rows.column(node.head).hasnans
    if node.kind in ("text", "constant") or "%in%" in node.operators:
        return False
    return (node.kind != "call" or node.head in _PORTABLE) and all(is_portable(part, fit) for part in node.parts)


def _plain(column: pd.Series) -> pd.Series:
    """Levels under the names that the model gives them, times in UTC, and numbers in double precision."""
    if kind(column) == "category":
        return pd.Series(relabelled(*level_codes(column)))
    if kind(column) == "date":
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    return column if column.dtype.kind in "iu" else pd.Series(as_numbers(column), dtype=float, copy=False)


def as_written(table: pd.DataFrame, variable: Expression, levels: tuple[str, ...]) -> Coding | None:
    """None where a level could come back from a CSV file as something else. Then the levels get numbers."""
    source = variable.parts[0] if is_call(variable, "factor") else variable
    if source.kind != "name":
        return None
    place, column = 1 + list(table.columns).index(source.head), table[source.head]
    if kind(column) == "category":
        return Coding(place, levels, levels) if all(map(_survives, levels)) else None
    if all(map(_SHORT_NUMBER.fullmatch, levels)) and _exactly_as_named(column):
        return Coding(place, tuple(map(float, levels)), levels)
    return None


def _exactly_as_named(column: pd.Series) -> bool:
    """Not so where the level 0.3 also stands for 0.1 + 0.2."""
    return all(float(level_name(value)) == float(value) for value in pd.unique(as_numbers(column.dropna())))


def _survives(text: str) -> bool:
    return text[:1].isalnum() and text.isprintable()
