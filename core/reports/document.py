"""A report as its writers take it: one column of blocks, with the tables and figures numbered."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import count

from ..display.blocks import Block, Columns, Figure, Static, Table
from .method import version


@dataclass(frozen=True, eq=False)
class Pair:
    """Figures side by side, each with its notes."""

    stacks: list[list[Static | Figure]]


Part = Static | Figure | Pair


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    byline: str
    sections: dict[str, list[Part]]

    @property
    def tables(self) -> list[Table]:
        return [part for parts in self.sections.values() for part in parts if isinstance(part, Table)]

    @property
    def figures(self) -> list[Figure]:
        parts = (part for parts in self.sections.values() for part in parts)
        stacks = (stack for part in parts for stack in (part.stacks if isinstance(part, Pair) else [[part]]))
        return [each for stack in stacks for each in stack if isinstance(each, Figure)]


def document(title: str, sections: Iterable[tuple[str, Iterable[Block]]], author: str = "") -> Document:
    tables, figures = count(1), count(1)

    def numbered(blocks: Iterable[Block]) -> Iterator[Static | Figure]:
        for block in blocks:
            if isinstance(block, Table):
                yield replace(block, title=f"Table {next(tables)}. {block.title}".strip())
            elif isinstance(block, Figure):
                yield replace(block, description=f"Figure {next(figures)}. {block.description}")
            elif isinstance(block, Static):
                yield block

    def parts(blocks: Iterable[Block]) -> Iterator[Part]:
        for block in blocks:
            yield from (
                [Pair([list(numbered(s)) for s in block.stacks])] if isinstance(block, Columns) else numbered([block])
            )

    today = date.today()
    byline = " · ".join(filter(None, [author.strip(), f"{today.day} {today:%B %Y}", f"Hatmatrix {version()}"]))
    return Document(title, byline, {heading: list(parts(blocks)) for heading, blocks in sections})


def file_stem(title: str) -> str:
    """'Table 2. Coefficients' as 'table-2-coefficients'."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:60].strip("-") or "report"
