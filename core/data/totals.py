"""Rows that summarise other rows."""

from typing import Any

import numpy as np
import pyarrow as pa

from .grid import matches, numbered
from .layout import Layout
from .options import Choice

TOTAL = r"(?:sub|grand )?tota(?:l|ls|le|li|les|al)|sum|suma|summe|somma|razem|ogółem|ukupno|celkem|(?:ins)?gesamt"
AVERAGE = r"mean|average|promedio|średnia|prosjek|mittelwert|durchschnitt"
LABEL = rf"(?i:(?:.{{0,30}}[ (])?(?:{TOTAL})(?:[ :,.)*].{{0,30}})?|(?:{AVERAGE}):?)"
ROUNDING = 1e-3

# For the first row (0) and the last (-1): in how many columns it is the sum of the rest, and in how many it is not.
Sums = dict[int, tuple[int, int]]


def count_sums(values: dict[str, Any]) -> Sums:
    found: dict[int, list[bool]] = {0: [], -1: []}
    for column in values.values():
        if isinstance(column, np.ndarray) and column.dtype.kind in "if":
            with np.errstate(over="ignore", invalid="ignore"):
                total = column.sum(dtype=float)
                total = np.nansum(column) if np.isnan(total) else total
                for row, answers in found.items():
                    if abs(value := float(column[row])) > 0:
                        close = abs(total - 2 * value) <= ROUNDING * abs(value)
                        # In a column of zeros and two ones, one of them is the sum of the rest.
                        answers.append(bool(close and np.count_nonzero(np.nan_to_num(column)) > 2))
    return {row: (sum(answers), len(answers) - sum(answers)) for row, answers in found.items()}


def ends_in_total(layout: Layout, counted: Sums) -> bool:
    """Whether the last row sums those above: in any column if it is labelled so, and else in most."""
    sums, others = counted[-1]
    last = [cells.between(len(cells) - 1, len(cells)).strings()[0] for cells in layout.columns.values()]
    if matches(pa.array(last), LABEL).any():
        return sums > 0 and len(layout.lines) > 2
    alone = sum(map(bool, last)) == 1 < len(last)
    return len(layout.lines) > 4 and sums > others and (sums > 1 or alone)


def flag_totals(layout: Layout, values: dict[str, Any], counted: Sums, choices: list[Choice]) -> None:
    count = len(layout.lines)
    suspects = np.zeros(count, bool)
    for name, cells in layout.columns.items():
        values_only = isinstance(values[name], np.ndarray) and not np.isnan(values[name][cells.at]).any()
        if not values_only:
            rows = cells.at[matches(cells.text, LABEL)]
            suspects[rows] |= len(rows) <= max(1, count / 2)  # a word in most rows describes the data
    for row in (0, -1) if count > 4 else ():
        sums, others = counted[row]
        suspects[row] |= sums > 0 and sums >= others
    if suspects.any():
        rows = np.flatnonzero(suspects)
        sentence = f"Possible totals are kept in {numbered('row', rows)}. Exclude them if they are not observations."
        choices.append(Choice(sentence, totals=tuple((rows + 1).tolist())))
