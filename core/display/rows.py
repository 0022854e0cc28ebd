"""Rows, named: those that are selected, and those that the model leaves out."""

from collections.abc import Hashable, Iterable, Iterator

import pandas as pd

from ..columns import Array, name_column
from ..model.fit import Fit
from ..model.remembered import remembered
from ..model.rows import name_rows
from ..text import listing, numbers, tr
from .blocks import Text
from .names import label_of, labels_of

_MOST_NAMED, _MOST_NUMBERED = 5, 40


@remembered
def _names(fit: Fit) -> pd.Series | None:
    naming = name_column(fit.rows.table)
    return None if naming is None else fit.rows.table[naming]


def named(fit: Fit, labels: Iterable[Hashable], capital: bool = False) -> str:
    """'Libya (row 49)' where the rows have names, or else 'row 49': after a colon, or to head a line."""
    index, names = pd.Index(labels), _names(fit)
    if names is None or not all(isinstance(names.get(label), str) for label in index[:_MOST_NAMED]):
        return name_rows(index, _MOST_NAMED) if capital else _numbered(index, _MOST_NAMED)
    each = (tr("{name} (row {row})", name=names[label], row=str(label)) for label in index)
    return listing(each, _MOST_NAMED, len(index))


def _numbered(labels: pd.Index, most: int) -> str:
    rows = listing(labels, most, len(labels))
    return tr("row {row}", row=rows) if len(labels) == 1 else tr("rows {rows}", rows=rows)


def selected_rows(fit: Fit, labels: tuple[Hashable, ...]) -> Text:
    if len(labels) > 1:
        return Text(tr("Selected: {rows}.", rows=named(fit, labels)))
    table = fit.rows.table
    values = (
        f"{label_of(fit, column)} = {numbers.datum(table.at[labels[0], column])}"
        for column in fit.design.formula.columns[:8]
    )
    return Text(tr("Selected: {row}, with {values}.", row=named(fit, labels), values="; ".join(values)))


def left_out(fit: Fit, in_report: bool = False) -> Iterator[str]:
    """A sentence for each reason, naming the rows. A report's reader is not the one who excluded them."""
    rows = fit.rows

    def which(positions: Array) -> str:
        labels = rows.table.index[positions]
        return named(fit, labels) if len(labels) <= _MOST_NAMED else _numbered(labels, _MOST_NUMBERED)

    if len(rows.gaps) and len(rows.gap_columns) == 1:
        yield tr("A gap in {name}: {rows}.", name=label_of(fit, rows.gap_columns[0]), rows=which(rows.gaps))
    elif len(rows.gaps):
        yield tr("Gaps in {names}: {rows}.", names=labels_of(fit, rows.gap_columns), rows=which(rows.gaps))
    if len(rows.weightless):
        yield tr("Zero weight: {rows}.", rows=which(rows.weightless))
    if len(rows.excluded) and in_report:
        yield tr("Excluded by the analyst: {rows}.", rows=which(rows.excluded))
    elif len(rows.excluded):
        yield tr("Excluded by you: {rows}.", rows=which(rows.excluded))
