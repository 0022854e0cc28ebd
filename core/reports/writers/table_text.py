"""A table as rows of text, and how wide those are, for the formats that must fit a page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from ...display.blocks import Table
from ...display.markup import cells
from ...text import tr

_PAGE, _LONGEST_WORD, _PADDING = 120, 24, 2  # in characters, at the smallest size of type


@dataclass(frozen=True)
class TableText:
    rows: list[list[str]]  # the headings come first
    numeric: list[bool]

    @property
    def least(self) -> list[int]:
        """Each column's width if text wraps at spaces. A number never wraps."""
        return [
            _PADDING + min(_LONGEST_WORD, max(map(len, [*heading.split(" "), *_words(texts, whole)])))
            for (heading, *texts), whole in zip(zip(*self.rows, strict=True), self.numeric, strict=True)
        ]

    @property
    def wanted(self) -> list[int]:
        """Each column's width if nothing wraps."""
        return [_PADDING + max(map(len, column)) for column in zip(*self.rows, strict=True)]


def _words(texts: list[str], whole: bool) -> list[str]:
    return texts if whole else [word for text in texts for word in text.split(" ")]


def grid(table: Table) -> TableText:
    frame = flat(table)
    columns = [[str(label) for label in table.frame.index]]
    columns += [cells(column, table.formats.get(name)) for name, column in _undrawn(table).items()]
    numeric = [False, *(dtype.kind in "fiu" for dtype in frame.dtypes.iloc[1:])]
    return TableText([list(frame.columns), *map(list, zip(*columns, strict=True))], numeric)


def flat(table: Table) -> pd.DataFrame:
    """With the row headings as a first column, and without histograms."""
    frame = _undrawn(table).rename(columns=lambda column: str(table.heading(column))).reset_index(drop=True)
    index = table.frame.index
    frame.insert(0, str(index.name or ""), index.to_flat_index(), allow_duplicates=True)
    return frame


def _undrawn(table: Table) -> pd.DataFrame:
    return table.frame.loc[:, [not each for each in _drawn(table)]]


def _drawn(table: Table) -> list[bool]:
    return [any(isinstance(value, tuple) for value in column) for _, column in table.frame.head(1).items()]


def narrowed(table: Table, page: int = _PAGE) -> Iterator[Table]:
    """A table in pieces that each fit across a page."""
    heads, *others = grid(table).least
    widths, starts, used = iter(others), [0], heads
    for place, drawn in enumerate(_drawn(table)):
        width = 0 if drawn else next(widths)
        if used + width > page and place:
            starts.append(place)
            used = heads
        used += width
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        title = tr("{title} (continued)", title=table.title) if start else table.title
        yield replace(table, frame=table.frame.iloc[:, start:end], title=title)
