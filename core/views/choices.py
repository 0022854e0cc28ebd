"""What the sidebar's controls can offer, and what their text means."""

import re

import pandas as pd

from ..data.columns import is_measured, kind
from ..errors import HatmatrixError
from ..model.fit import Fit


def measured_columns(table: pd.DataFrame) -> list[str]:
    return [name for name, column in table.items() if is_measured(column)]


def factor_levels(fit: Fit) -> dict[str, tuple[str, ...]]:
    """The levels of each factor's column, the reference first."""
    factors = fit.design.variables.factors
    return {each.columns[0]: factors[each].levels for each in fit.design.formula.variables if each in factors}


def likely_cluster(table: pd.DataFrame) -> str:
    """A column whose values repeat: for choice text or whole numbers, without gaps, with many groups."""

    def merit(name: str) -> tuple[bool, bool, bool, int]:
        column, groups = table[name], table[name].nunique()
        labels = kind(column) == "category" or column.dtype.kind in "iu"
        return 1 < groups <= len(table) / 2, labels, not column.hasnans, groups

    return str(max(table.columns[:50], key=merit))


def parse_rows(text: str, table: pd.DataFrame) -> tuple[int, ...]:
    """The row labels in "4, 17-20"."""
    rows: dict[int, None] = {}
    for item in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-–:]\s*", "-", text))):
        if not re.fullmatch(r"[0-9]{1,12}(-[0-9]{1,12})?", item):
            raise HatmatrixError(f'"{item}" is not a row number. List rows or ranges, as in 4, 17-20.')
        ends = [int(end) for end in item.split("-")]
        inside = table.index[(table.index >= min(ends)) & (table.index <= max(ends))]
        if inside.empty:
            raise HatmatrixError(f"The data has no row {item}. Its rows run up to {table.index.max():,}.")
        rows.update(dict.fromkeys(inside.tolist()))
    return tuple(rows)
