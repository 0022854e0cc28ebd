"""Rows that summarise other rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...text import later_n
from ..grid import Cells, Floats, Mask, matches
from ..options import Choice, ReadOptions
from ..quoting import Listed, quote
from .cut import Layout

TOTAL = r"(?:sub|grand )?tota(?:l|ls|le|li|les|al)|sum|suma|summe|somma|razem|ogółem|ukupno|celkem|(?:ins)?gesamt"
AVERAGE = r"mean|average|promedio|średnia|prosjek|mittelwert|durchschnitt"
LABEL = rf"(?i:(?:.{{0,30}}[ (])?(?:{TOTAL})(?:[ :,.)*].{{0,30}})?|(?:{AVERAGE}):?)"
SHORT = r"(?i:tot[.:]?|tot\. .{1,30})"
# These are ordinary levels too, as in alta, media, bassa: only a row's numbers can show that it is a summary.
MEAN = r"(?i:(?:m[eé]dia|medie|valore medio|moyenne|avg)[.:]?)"  # not translated
STATISTIC = (
    r"(?i:(?:median[ae]?|min|max|(?:min|max|mass)im(?:um|o)|n|count"
    r"|s\.?d|st(?:d|andard)?\.? ?dev(?:iation)?|dev\.? ?st(?:d|andard)?)[.:]?)"
)
MOST_SUMMARIES = 8
ROUNDING = 1e-3

# For the first row (0) and the last (-1): in how many columns it is the sum of the rest, and in how many it is not.
Sums = dict[int, tuple[int, int]]


def count_sums(values: dict[str, Any]) -> Sums:
    found: dict[int, list[bool]] = {0: [], -1: []}
    for column in values.values():
        if _is_numeric(column):
            with np.errstate(over="ignore", invalid="ignore"):
                total = column.sum(dtype=float)
                total = np.nansum(column) if np.isnan(total) else total
                for row, answers in found.items():
                    if abs(value := float(column[row])) > 0:
                        close = abs(total - 2 * value) <= ROUNDING * abs(value)
                        # In a column of zeros and two ones, one of them is the sum of the rest.
                        answers.append(bool(close and np.count_nonzero(np.nan_to_num(column)) > 2))
    return {row: (sum(answers), len(answers) - sum(answers)) for row, answers in found.items()}


def summary_rows(layout: Layout, values: dict[str, Any], counted: Sums, options: ReadOptions) -> int:
    """How many rows at the foot summarise those above: a run of labelled ones with a sum or a mean, or one sum."""
    end = start = len(layout.lines)
    telling, labelled = np.zeros((2, end), bool)
    for cells in _worded(layout, values) if options.rules > 1 else ():
        first = max(end - MOST_SUMMARIES, 2)
        foot = cells.between(first, end)
        if (found := matches(foot.text, f"{LABEL}|{SHORT}|{MEAN}|{STATISTIC}")).any():
            # A label that other rows have too is a level.
            found[found] = [pc.sum(pc.equal(cells.text, label)).as_py() == 1 for label in foot.text.filter(found)]
            labelled[first + foot.at] |= found
            telling[first + foot.at] |= found & ~matches(foot.text, STATISTIC)
    while labelled[start - 1]:
        start -= 1
    numeric = [column for column in values.values() if _is_numeric(column)]
    for top in range(start, end):
        if any(_summarises(numeric, top, row) for row in range(top, end) if telling[row]):
            return end - top
    return int(_ends_in_total(layout, counted))


def _summarises(columns: list[Floats], stop: int, row: int) -> bool:
    """Whether, in most of its columns, the row has the sum or the rounded mean of the rows before `stop`."""
    answers = []
    for column in columns:
        above, value = column[:stop][~np.isnan(column[:stop])], float(column[row])
        if len(above) > 1 and not np.isnan(value) and above.min() < above.max():
            total, mean = above.sum(dtype=float), above.mean()
            # A mean is rounded, but not so far that any row might pass for it.
            is_mean = abs(value - mean) <= above.std() / 10 and value in [round(mean, places) for places in range(4)]
            answers.append(is_mean or np.isclose(value, [total, mean], ROUNDING, 0).any())
    return bool(2 * sum(answers) > len(answers))


def _is_numeric(column: Any) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "if"


def _worded(layout: Layout, values: dict[str, Any]) -> list[Cells]:
    return [
        cells
        for name, cells in layout.columns.items()
        if not isinstance(values[name], np.ndarray) or np.isnan(values[name][cells.at]).any()
    ]


def _ends_in_total(layout: Layout, counted: Sums) -> bool:
    """Whether the last row sums those above: in any column if it is labelled so, and else in most."""
    sums, others = counted[-1]
    last = [cells.between(len(cells) - 1, len(cells)).strings()[0] for cells in layout.columns.values()]
    if matches(pa.array(last), LABEL).any():
        return sums > 0 and len(layout.lines) > 2
    alone = sum(map(bool, last)) == 1 < len(last)
    return len(layout.lines) > 4 and sums > others and (sums > 1 or alone)


def flag_totals(layout: Layout, values: dict[str, Any], counted: Sums, choices: list[Choice]) -> None:
    count = len(layout.lines)
    worded = _worded(layout, values)
    suspects = np.zeros(count, bool)
    annex = _annex_start(layout)
    for cells in worded:
        suspects[cells.at[cells.at >= annex]] = True
    for row in (0, -1) if count > 4 else ():
        sums, others = counted[row]
        suspects[row] |= sums > 0 and sums >= others
    labels = dict.fromkeys(np.flatnonzero(suspects).tolist(), "")
    for cells in reversed(worded):  # the first text in a row names it
        labels |= _texts(cells, suspects[cells.at])
    for cells in worded:
        is_label = matches(cells.text, f"{LABEL}|{SHORT}")
        if is_label.sum() <= max(1, count / 2):  # a word in most rows describes the data
            labels |= _texts(cells, is_label)
    if labels:
        totals = tuple((row + 1, label) for row, label in sorted(labels.items()))
        sentence = later_n(
            "A possible total or average is kept in row {rows}.",
            "Possible totals or averages are kept in rows {rows}.",
            len(totals),
            rows=labelled_rows(totals),
        )
        choices.append(Choice(sentence, totals=totals))


def labelled_rows(totals: Sequence[tuple[int, str]]) -> Listed:
    """'3 ("North") and 8 ("South")'."""
    return Listed(tuple(f"{row} ({quote(label)})" if label else str(row) for row, label in totals[:3]), len(totals))


def _texts(cells: Cells, chosen: Mask) -> dict[int, str]:
    return dict(zip(cells.at[chosen].tolist(), cells.text.filter(chosen).to_pylist(), strict=True))


def _annex_start(layout: Layout) -> int:
    """Tables of statistics set their averages apart: below an empty line, and with no rank or code at the left."""
    count = len(layout.lines)
    parted = np.flatnonzero(np.diff(layout.lines) > 1) + 1
    keyed = np.flatnonzero(next(iter(layout.columns.values())).filled()) if len(parted) else parted
    below = parted[parted > keyed[-1]] if 2 * len(keyed) > count > 2 * len(parted) else ()
    return int(min(below, default=count))
