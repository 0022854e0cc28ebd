"""A report as its writers take it: one column of blocks, with the tables and figures numbered.

Make it and write it in one language: the writers format its numbers.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, count

from babel.dates import format_date

from ..display.blocks import Block, Columns, Figure, Note, Static, Table
from ..display.editing import edited
from ..text import language, tr
from .method import version

_HALF_MM = 81  # the widest figure that has room for another beside it


@dataclass(frozen=True, eq=False)
class SideBySide:
    """Figures side by side, each with its notes."""

    stacks: list[list[Static | Figure]]


Element = Static | Figure | SideBySide


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    byline: str
    sections: dict[str, list[Element]]

    @property
    def tables(self) -> list[Table]:
        return [part for parts in self.sections.values() for part in parts if isinstance(part, Table)]

    @property
    def figures(self) -> list[Figure]:
        parts = (part for parts in self.sections.values() for part in parts)
        stacks = (stack for part in parts for stack in (part.stacks if isinstance(part, SideBySide) else [[part]]))
        return [each for stack in stacks for each in stack if isinstance(each, Figure)]


def document(title: str, sections: Iterable[tuple[str, Iterable[Block]]], author: str = "") -> Document:
    tables, figures = count(1), count(1)

    def numbered(blocks: Iterable[Block]) -> Iterator[Static | Figure]:
        for block in blocks:
            if isinstance(block, Table):
                yield replace(block, number=next(tables))
            elif isinstance(block, Figure):
                # On paper, a figure's title is its caption.
                name = block.edits.title or block.description
                caption = tr("Figure {number}. {title}", number=next(figures), title=name)
                yield replace(block, description=caption, edits=replace(block.edits, title=""))
                yield from map(Note, edited(block, block.edits).remarks)
            elif isinstance(block, Static):
                yield block

    def parts(blocks: Iterable[Block]) -> Iterator[Element]:
        for block in blocks:
            if not isinstance(block, Columns):
                yield from numbered([block])
            elif any(isinstance(each, Figure) and each.edits.width > _HALF_MM for each in chain(*block.stacks)):
                yield from numbered(chain(*block.stacks))
            else:
                yield SideBySide([list(numbered(stack)) for stack in block.stacks])

    today = format_date(date.today(), "long", language.locale())
    byline = " · ".join(filter(None, [author.strip(), today, f"Hatmatrix {version()}"]))  # not translated
    return Document(title, byline, {heading: list(parts(blocks)) for heading, blocks in sections})


def language_tag() -> str:
    """As a file names its language, for spelling checks and screen readers: "en-GB"."""
    return str(language.locale()).replace("_", "-")


def file_stem(title: str) -> str:
    """'Table 2. Coefficients' as 'table-2-coefficients'."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:60].strip("-") or "report"
