"""Rows, named: those that are selected, and those that the model leaves out."""

from collections.abc import Hashable, Iterator

import pandas as pd

from ..data.columns import name_column
from ..errors import listing
from ..model.fit import Fit
from ..model.rows import name_rows
from . import wording
from .blocks import Text


def selected_rows(fit: Fit, labels: tuple[Hashable, ...]) -> Text:
    table, naming = fit.rows.table, name_column(fit.rows.table)
    if len(labels) > 1:
        return Text(f"Selected: {name_rows(pd.Index(labels))}.")
    name = "" if naming is None else f" ({table.at[labels[0], naming]})"
    values = (f"{column} = {_value(table.at[labels[0], column])}" for column in fit.design.formula.columns[:8])
    return Text(f"Selected: row {labels[0]}{name}, with {', '.join(values)}.")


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
            yield f"{reason}: row{'s' * (len(labels) > 1)} {listing(labels, 40, len(labels))}."


def _value(value: object) -> str:
    return wording.short(value, 6) if isinstance(value, float) else str(value)
