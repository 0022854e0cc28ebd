"""Rows, named: those that are selected, and those that the model leaves out."""

from collections.abc import Hashable, Iterable, Iterator

import pandas as pd

from ..columns import name_column
from ..model.fit import Fit
from ..model.remembered import remembered
from ..model.rows import name_rows
from ..text import listing, numbers
from .blocks import Text

_MOST_NAMED = 5


@remembered
def _names(fit: Fit) -> pd.Series | None:
    naming = name_column(fit.rows.table)
    return None if naming is None else fit.rows.table[naming]


def named(fit: Fit, labels: Iterable[Hashable], capital: bool = False) -> str:
    """'Libya (row 49)' where the rows have names, or else 'row 49'. A name keeps its own case."""
    index, names = pd.Index(labels), _names(fit)
    if names is None or not all(isinstance(names.get(label), str) for label in index[:_MOST_NAMED]):
        return ("R" if capital else "r") + name_rows(index)[1:]
    return listing((f"{names[label]} (row {label})" for label in index), _MOST_NAMED, len(index))


def selected_rows(fit: Fit, labels: tuple[Hashable, ...]) -> Text:
    if len(labels) > 1:
        return Text(f"Selected: {named(fit, labels)}.")
    table = fit.rows.table
    values = (f"{column} = {numbers.datum(table.at[labels[0], column])}" for column in fit.design.formula.columns[:8])
    return Text(f"Selected: {named(fit, labels)}, with {', '.join(values)}.")


def left_out(fit: Fit, who: str = "you") -> Iterator[str]:
    """A sentence for each reason, naming the rows."""
    rows = fit.rows
    for positions, reason in (
        (rows.gaps, f"{'Gaps' if len(rows.gap_columns) > 1 else 'A gap'} in {listing(rows.gap_columns)}"),
        (rows.weightless, "Zero weight"),
        (rows.excluded, f"Excluded by {who}"),
    ):
        if len(positions):
            labels = rows.table.index[positions]
            which = named(fit, labels) if len(labels) <= _MOST_NAMED else f"rows {listing(labels, 40, len(labels))}"
            yield f"{reason}: {which}."
