"""The Data summary screen. Its views take the whole table, whatever rows the model uses."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ...columns import as_numbers, is_identifier, is_measured, kind
from ...data.examples import Example
from ...display import wording
from ...display.blocks import Block, Finding, Hint, Note, Table
from ...display.glossary import apart
from ...display.heat_map import heat_map
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...text import listing, numbers
from . import describe
from . import two_way as classes

VARIABLES_A_PAGE, _USUAL_CORRELATED, MOST_CORRELATED = 50, 12, 40
SHARES = {"counts": "Counts", "total": "% of all", "row": "% of row", "column": "% of column"}
MATRICES = {"correlation": "Correlation", "covariance": "Covariance"}
_CELLS_A_PAGE, _LEVELS_LISTED, _LEVELS_DRAWN = 200_000, 6, 16


def lead(table: pd.DataFrame) -> Iterator[Block]:
    (cells, rows), repeats = describe.gaps(table), describe.duplicate_rows(table)
    gaps = f"{wording.count(cells, 'gap')} in {wording.count(rows, 'row')}" if cells else "no gaps"
    if rows > len(table) / 4 and (missing := len(table) - table.count()).max() > cells / 2:
        gaps += f" ({'all' if missing.max() == cells else 'most'} in {missing.idxmax()})"
    duplicates = wording.count(repeats, "duplicate row") if repeats else "no duplicate rows"
    yield Finding(f"The data has {wording.shape(*table.shape)}, with {gaps} and {duplicates}.", lead=True)


def about(example: Example) -> Iterator[Block]:
    yield Note(("These are not real measurements. " if example.simulated else "Source: ") + example.credit)


def model_first(fit: Fit) -> list[str]:
    """Every column, led by the model's, so that those are the defaults."""
    return list(dict.fromkeys([*fit.design.formula.columns, *fit.rows.table.columns]))


def usually_correlated(fit: Fit) -> list[str]:
    """The first measured columns, but for one outside the model that only numbers the rows."""
    table, own = fit.rows.table, fit.design.formula.columns
    measured = (name for name in model_first(fit) if is_measured(table[name]))
    return list(islice((name for name in measured if name in own or not is_identifier(table[name])), _USUAL_CORRELATED))


def pages(total: int, size: int) -> dict[int, str]:
    """Each page's first place, with its wording."""
    return {start: f"{start + 1:,} to {min(start + size, total):,}" for start in range(0, total, size)}


def variables(table: pd.DataFrame, start: int = 0) -> Iterator[Block]:
    measured, categories = {}, {}
    for name, column in table.iloc[:, start : start + VARIABLES_A_PAGE].items():
        label = table.attrs.get("labels", {}).get(name)
        title = wording.titled(table, name) + (f": {label}" if label else "")
        counts = {"Valid": int(column.count()), "Missing": int(column.isna().sum())}
        if kind(column) == "category":
            categories[title] = _category(column) | counts
        else:
            measured[title] = _measure(column) | counts
    for rows in filter(None, (measured, categories)):
        yield Table(pd.DataFrame(list(rows.values()), list(rows)).rename_axis("Variable"), formats={"CV": ".2f"})
    yield Note(
        "All rows count here, unweighted, even those that the model leaves out. The SD divides by n − 1. "
        "CV is SD / mean, and is blank for dates and for values on both sides of zero."
    )


def _measure(column: pd.Series) -> dict[str, Any]:
    found, dated = describe.spread(column), kind(column) == "date"
    ends = np.array(found.quartiles[::2])
    if dated and not (ends[::2] % 1).any():
        ends = np.floor(ends)  # whole days have no noon for a median
    # Enough digits to tell the values apart, as years or coordinates need.
    digits = 4 + int(np.clip(np.log10(abs(found.mean) / found.sd) - 1, 0, 9)) if found.sd > 0 and found.mean else 6
    name = classes.day if dated and found.distinct else lambda value: numbers.short(value, digits)
    mean = name(np.floor(found.mean)) if dated else numbers.number(found.mean, digits)
    span = (" ≤ " if dated else "\xa0≤\xa0").join(map(name, ends))
    if numbers.are_years(ends):
        mean, span = mean.replace(",", ""), span.replace(",", "")
    return {
        "Type": ("Date" if dated else "Number") + f" ({found.infinite:,} infinite, left out)" * bool(found.infinite),
        "Mean (SD)": f"{mean}\xa0({numbers.number(found.sd, 3)}{' days' * dated})",
        "Min ≤ median ≤ max": span,
        "IQR": numbers.short(found.iqr, 4) + " days" * dated,
        "CV": np.nan if dated else found.cv,
        "Distinct": found.distinct,
        "Histogram": found.histogram,
    }


def _category(column: pd.Series) -> dict[str, Any]:
    if is_identifier(column):
        distinct = column.nunique()
        listed = listing(column.dropna().iloc[:3].astype("str").str[:40], 3, distinct)
        return {"Type": "Names", "Levels": listed, "Distinct": distinct, "Histogram": ()}
    counts = describe.level_counts(column)
    shown = counts if len(counts) <= _LEVELS_LISTED else counts.sort_values(ascending=False, kind="stable")
    levels = (f"{level[:40]}:\xa0{n:,}\xa0({numbers.percent(n / column.count())})" for level, n in shown.items())
    bars = tuple(shown.iloc[:_LEVELS_DRAWN].tolist())
    listed = listing(levels, _LEVELS_LISTED, len(counts))
    return {"Type": "Factor", "Levels": listed, "Distinct": len(counts), "Histogram": bars}


def rows_a_page(table: pd.DataFrame) -> int:
    return int(10 ** np.floor(np.log10(_CELLS_A_PAGE / table.shape[1])))


def data(table: pd.DataFrame, start: int = 0, by: str | None = None, descending: bool = False) -> Iterator[Block]:
    size = rows_a_page(table)
    order = table.index if by is None else table[by].sort_values(ascending=not descending).index
    shown = table.loc[order[start : start + size]]
    yield Table(shown.rename_axis("Row" if "Row" not in table else None), "The data", sortable=True)
    yield Hint("A click on a heading sorts " + ("the rows." if len(table) <= size else "the rows of this page."))


def two_way(table: pd.DataFrame, down: str, across: str, about: int, share: str) -> Iterator[Block]:
    counts = classes.two_way(table[down], table[across], about)
    cells = counts.to_numpy()
    cells = np.column_stack([cells, cells.sum(axis=1)])
    cells = np.vstack([cells, cells.sum(axis=0)])
    total = int(cells[-1, -1])
    base = {"counts": 1, "total": total, "row": cells[:, -1:], "column": cells[-1:]}[share]
    with np.errstate(invalid="ignore"):
        frame = pd.DataFrame(cells / base, [*counts.index, "Total"], [*map(apart, counts.columns), "Total"])
    first, second = wording.titled(table, down), wording.titled(table, across)
    formats = dict.fromkeys(frame.columns, ",.0f" if share == "counts" else ".1%")
    yield Table(frame.rename_axis(first), f"{first} down, {second} across", formats, marked=(len(counts),))
    lost = len(table) - total
    yield Note(
        "The margins give each variable on its own. If the two were unrelated, every row would have about the "
        "same shares as the total row." + f" Left out for want of a value: {wording.count(lost, 'row')}." * bool(lost)
    )


def matrix(table: pd.DataFrame, names: Sequence[str], which: str) -> Iterator[Block]:
    if len(names) < 2:
        raise HatmatrixError("A matrix needs at least two numeric variables. Choose more.")
    covariance, correlation, n = describe.covariances([as_numbers(table[name]) for name in names])
    values = correlation if which == "correlation" else covariance
    labels = [numbers.fixed(v, ".2f") if which == "correlation" else numbers.number(v, 3) for v in values.ravel()]
    frame = pd.DataFrame(values, list(names), list(names))
    yield heat_map(frame, f"{MATRICES[which]} matrix", labels, 1.0 if which == "correlation" else None)
    strength = np.nan_to_num(np.abs(np.triu(correlation, 1)))
    if len(names) > 2 and strength.any():
        a, b = divmod(int(strength.argmax()), len(names))
        yield Finding(f"{names[a]} and {names[b]} are the closest pair: r = {numbers.fixed(correlation[a, b], '.2f')}.")
    meaning = {
        "correlation": "Pearson's r measures only how close the points lie to a line, and shows no cause.",
        "covariance": "Covariances divide by n − 1 and depend on the units. The diagonal holds the variances.",
    }
    used = f"n = {n.min():,}" if n.min() == n.max() else f"from {n.min():,} to {n.max():,} of them"
    yield Note(f"{meaning[which]} Each pair uses the rows that have both values: {used}.")
