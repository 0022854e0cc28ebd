"""The Data summary screen. Its views take the whole table, whatever rows the model uses."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...columns import as_numbers, is_identifier, kind
from ...data.examples import Example
from ...display import glossary, wording
from ...display.blocks import Block, Defined, Finding, Hint, Note, Table
from ...display.heat_map import heat_map
from ...display.names import choices_of, described, label_of, labels_of
from ...errors import HatmatrixError
from ...text import listing, numbers, sentences, tr, trn
from . import describe
from .two_way import cross_tabulate, day

VARIABLES_A_PAGE = 50
_CELLS_A_PAGE, _LEVELS_LISTED, _LEVELS_DRAWN = 200_000, 6, 16


def lead(table: pd.DataFrame) -> Iterator[Block]:
    repeats = describe.duplicate_rows(table)
    text = sentences(
        trn("The data has {n} row.", "The data has {n} rows.", len(table)),
        trn("It has {n} column.", "It has {n} columns.", table.shape[1]),
        *_gaps(table),
        trn("{n} row is a duplicate.", "{n} rows are duplicates.", repeats)
        if repeats
        else tr("No row is a duplicate."),
    )
    yield Finding(text, lead=True)


def _gaps(table: pd.DataFrame) -> Iterator[str]:
    cells, rows = describe.gaps(table)
    if not cells:
        yield tr("There are no gaps.")
        return
    yield trn("{n} row has gaps ({cells} in all).", "{n} rows have gaps ({cells} in all).", rows, cells=cells)
    if rows > len(table) / 4 and (missing := len(table) - table.count()).max() > cells / 2:
        name = label_of(table, str(missing.idxmax()))
        yield tr("All are in {name}.", name=name) if missing.max() == cells else tr("Most are in {name}.", name=name)


def about(example: Example) -> Iterator[Block]:
    if example.simulated:
        yield Note(sentences(tr("These are not real measurements."), example.credit))
    else:
        yield Note(tr("Source: {credit}", credit=example.credit))


def variables(table: pd.DataFrame, start: int = 0) -> Iterator[Block]:
    measured, categories = {}, {}
    for name, column in table.iloc[:, start : start + VARIABLES_A_PAGE].items():
        title = described(table, name)
        counts = {"valid": int(column.count()), "missing": int(column.isna().sum())}
        if kind(column) == "category":
            categories[title] = _category(column) | counts
        else:
            measured[title] = _measure(column) | counts
    headings: dict[str, str | Defined] = {
        "type": tr("Type"),
        "mean_sd": tr("Mean (SD)"),
        "range": tr("Min ≤ median ≤ max"),
        "levels": tr("Levels"),
        "distinct": tr("Distinct"),
        "histogram": tr("Histogram"),
        "valid": tr("Valid"),
        "missing": tr("Missing"),
        **glossary.terms("iqr", "cv"),
    }
    for rows in filter(None, (measured, categories)):
        frame = pd.DataFrame(list(rows.values()), list(rows)).rename_axis(tr("Variable"))
        yield Table(frame, formats={"cv": ".2f"}, headings=headings)
    yield Note(
        tr(
            "All rows count here, unweighted, even those that the model leaves out. The SD divides by n − 1. "
            "CV is blank for dates and for values on both sides of zero."
        )
    )


def _measure(column: pd.Series) -> dict[str, Any]:
    found, dated = describe.distribution(column), kind(column) == "date"
    ends = np.array(found.quartiles[::2])
    # Enough digits to tell the values apart, as years or coordinates need.
    digits = 4 + int(np.clip(np.log10(abs(found.mean) / found.sd) - 1, 0, 9)) if found.sd > 0 and found.mean else 6
    sd, iqr = numbers.number(found.sd, 3), numbers.short(found.iqr, 4)
    if dated and found.distinct:
        if not (ends[::2] % 1).any():
            ends = np.floor(ends)  # whole days have no noon for a median
        mean, span = day(np.floor(found.mean)), " ≤ ".join(map(day, ends))
        # Translators: the number may have decimals.
        sd, iqr = (tr("{number} days", number=each) for each in (sd, iqr))
    else:
        mean, span = numbers.number(found.mean, digits), "\xa0≤\xa0".join(numbers.observed(ends, digits))
        if numbers.are_years(ends):
            mean = mean.replace(numbers.thousands_mark(), "")
    type_name = tr("Date") if dated else tr("Number")
    if found.infinite:
        type_name = trn("Number ({n} infinite, left out)", "Number ({n} infinite, left out)", found.infinite)
    return {
        "type": type_name,
        "mean_sd": f"{mean}\xa0({sd})",
        "range": span,
        "iqr": iqr,
        "cv": np.nan if dated else found.cv,
        "distinct": found.distinct,
        "histogram": found.histogram,
    }


def _category(column: pd.Series) -> dict[str, Any]:
    if is_identifier(column):
        distinct = column.nunique()
        listed = listing(column.dropna().iloc[:3].astype("str").str[:40], 3, distinct)
        return {"type": tr("Names"), "levels": listed, "distinct": distinct, "histogram": ()}
    counts = describe.level_counts(column)
    shown = counts if len(counts) <= _LEVELS_LISTED else counts.sort_values(ascending=False, kind="stable")
    valid = column.count()
    levels = (f"{level[:40]}:\xa0{numbers.whole(n)}\xa0({numbers.percent(n / valid)})" for level, n in shown.items())
    bars = tuple(shown.iloc[:_LEVELS_DRAWN].tolist())
    listed = listing(levels, _LEVELS_LISTED, len(counts))
    return {"type": tr("Factor"), "levels": listed, "distinct": len(counts), "histogram": bars}


def rows_a_page(table: pd.DataFrame) -> int:
    return int(10 ** np.floor(np.log10(_CELLS_A_PAGE / table.shape[1])))


def data(table: pd.DataFrame, start: int = 0, by: str | None = None, descending: bool = False) -> Iterator[Block]:
    size = rows_a_page(table)
    order = table.index if by is None else table[by].sort_values(ascending=not descending).index
    shown = table.loc[order[start : start + size]]
    for name in shown.select_dtypes("category"):  # or the browser is sent every name in the table
        shown[name] = shown[name].cat.remove_unused_categories()
    heading = tr("Row")
    yield Table(
        shown.rename_axis(None if heading in table else heading),
        tr("The data"),
        sortable=True,
        headings=choices_of(table, table.columns),
    )
    yield Hint(
        tr("A click on a heading sorts the rows.")
        if len(table) <= size
        else tr("A click on a heading sorts the rows of this page.")
    )


def two_way(table: pd.DataFrame, down: str, across: str, classes: int, share: str) -> Iterator[Block]:
    counts = cross_tabulate(table[down], table[across], classes)
    cells = counts.to_numpy()
    cells = np.column_stack([cells, cells.sum(axis=1)])
    cells = np.vstack([cells, cells.sum(axis=0)])
    total = int(cells[-1, -1])
    base = {"counts": 1, "total": total, "row": cells[:, -1:], "column": cells[-1:]}[share]
    with np.errstate(invalid="ignore"):
        frame = pd.DataFrame(cells / base, [*counts.index, tr("Total")])
    first, second = wording.titled(table, down), wording.titled(table, across)
    yield Table(
        frame.rename_axis(first),
        tr("{first} down, {second} across", first=first, second=second),
        dict.fromkeys(frame.columns, ",.0f" if share == "counts" else ".1%"),
        marked=(len(counts),),
        headings=dict(enumerate([*counts.columns, tr("Total")])),
    )
    lost = len(table) - total
    yield Note(
        sentences(
            tr("If the two were unrelated, every row would have about the same shares as the total row."),
            trn("{n} row is left out for a gap.", "{n} rows are left out for gaps.", lost) if lost else None,
        )
    )


def matrix(table: pd.DataFrame, names: Sequence[str], which: str) -> Iterator[Block]:
    if len(names) < 2:
        raise HatmatrixError(tr("A matrix needs at least two numeric variables. Choose more."))
    covariance, correlation, n = describe.covariances([as_numbers(table[name]) for name in names])
    if which == "correlation":
        values, title, limit = correlation, tr("Correlation matrix"), 1.0
        labels = [numbers.fixed(value, ".2f") for value in values.ravel()]
        meaning = tr("Pearson's r measures only how close the points lie to a line, and shows no cause.")
    else:
        values, title, limit = covariance, tr("Covariance matrix"), None
        labels = [numbers.number(value, 3) for value in values.ravel()]
        meaning = tr("Covariances divide by n − 1 and depend on the units. The diagonal holds the variances.")
    shown = labels_of(table, names)
    yield heat_map(pd.DataFrame(values, shown, shown), title, labels, limit, subject=["summary", which])
    strength = np.nan_to_num(np.abs(np.triu(correlation, 1)))
    if len(names) > 2 and strength.any():
        a, b = divmod(int(strength.argmax()), len(names))
        pair = {"first": shown[a], "second": shown[b], "r": numbers.fixed(correlation[a, b], ".2f")}
        yield Finding(tr("Of these variables, {first} and {second} are the closest pair: r = {r}.", **pair))
    used = n.min() if n.min() == n.max() else tr("{low} to {high}", low=n.min(), high=n.max())
    yield Note(sentences(meaning, tr("Each pair uses the rows that have both values: n = {rows}.", rows=used)))
