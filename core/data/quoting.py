"""A file's texts and places, as the reader's messages cite them."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..text import listing
from .grid import Positions

LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Listed:
    """The first of `total` items. They are joined when shown, since visitors of several languages share a reading."""

    items: tuple[str, ...]
    total: int

    @classmethod
    def of(cls, items: Iterable[str], most: int = 3) -> "Listed":
        every = tuple(items)
        return cls(every[:most], len(every))

    def __str__(self) -> str:
        return listing(self.items, len(self.items), self.total)


def quote(text: object) -> str:
    """In quotes, and short enough for a sentence."""
    line = " ".join(str(text).split())
    return f'"{line}"' if len(line) <= LONGEST_QUOTE else f'"{line[: LONGEST_QUOTE - 3]}..."'


def quoted(texts: Iterable[object], most: int = 3) -> Listed:
    return Listed.of(map(quote, texts), most)


def numbered(positions: Positions | list[int]) -> Listed:
    """The numbers of the lines or rows at these positions, which count from 0."""
    return Listed(tuple(str(position + 1) for position in positions[:5]), len(positions))
