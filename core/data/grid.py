"""A text file or a sheet as untyped cells, titles and footnotes included."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..lazy import cached_property

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]
Key = TypeVar("Key")

BATCH_CELLS = 200_000  # held as Python objects at one time
WINDOW = 150  # lines searched for the header, and for footnotes
TOP_LINES, TOP_CELLS = 30, 150_000  # a very wide table shows its layout in fewer lines than that
PADDING = " \t\r\n\0\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
NO_TEXT = pa.array([], pa.large_string())


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A number that the file stores as such needs no reading, and is kept apart from text."""

    numbers: Floats  # one a row; NaN where the cell is empty, and free for a reading where it is text
    at: Positions  # the rows that hold text, in order
    text: pa.Array  # that text, trimmed

    @classmethod
    def of(cls, text: pa.Array, numbers: Floats | None = None) -> "Cells":
        """`text` covers the first rows, or all of them."""
        text = trimmed(text)
        at = np.flatnonzero(pc.binary_length(text).to_numpy() > 0)
        if numbers is None:
            numbers = np.broadcast_to(np.nan, len(text))
        return cls(numbers, at, text if len(at) == len(text) else text.take(at))

    @classmethod
    def of_each(cls, texts: Iterable[tuple[Key, pa.Array]]) -> dict[Key, "Cells"]:
        found: dict[Key, Cells] = {}
        for text, spans in batches(texts):
            whole = cls.of(text)
            found |= {key: whole.between(span.start, span.stop) for key, span in spans.items()}
        return found

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Cells":
        return cls(numbers, np.empty(0, np.intp), NO_TEXT)

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def encoded(self) -> pa.DictionaryArray:
        """The distinct texts, and which of them each cell holds."""
        return self.text.dictionary_encode()

    def split(self, count: int) -> list["Cells"]:
        """Columns of one height, which were held end to end."""
        height = len(self) // count
        return [self.between(j * height, (j + 1) * height) for j in range(count)]

    def filled(self) -> Mask:
        mask: Mask = ~np.isnan(self.numbers)
        mask[self.at] = True
        return mask

    def stored(self) -> Mask:
        mask = self.filled()
        mask[self.at] = False
        return mask

    def between(self, start: int, stop: int) -> "Cells":
        if start == 0 and stop >= len(self):
            return self
        first, last = self.at.searchsorted((start, stop)).tolist()
        return Cells(
            self.numbers[start:stop], self.at[first:last] - start, self.text.slice(first, max(last - first, 0))
        )

    def rows(self, keep: Mask) -> "Cells":
        kept = keep[self.at]
        return Cells(self.numbers[keep], np.cumsum(keep)[self.at[kept]] - 1, self.text.filter(kept))

    def without_text(self, drop: Mask) -> "Cells":
        return Cells(self.numbers, self.at[~drop], self.text.filter(~drop)) if drop.any() else self

    def as_text(self) -> "Cells":
        stored = np.flatnonzero(self.stored())
        if not len(stored):
            return self
        written = pa.array([written_number(x) for x in self.numbers[stored].tolist()], pa.large_string())
        at = np.concatenate([self.at, stored])
        order = np.argsort(at)
        text = pa.concat_arrays([self.text, written]).take(order)
        return Cells(np.broadcast_to(np.nan, len(self)), at[order], text)

    def strings(self) -> list[str]:
        if len(self.at) == len(self):
            return list(self.text.to_pylist())
        strings = ["" if x != x else written_number(x) for x in self.numbers.tolist()]
        for row, text in zip(self.at.tolist(), self.text.to_pylist(), strict=True):
            strings[row] = text
        return strings


@dataclass(frozen=True, eq=False)
class CellGrid:
    columns: list[Cells]
    fields: NDArray[np.int32] | None = None  # how many each line of a text file has
    separator: str | None = None
    places: list[int] | None = None  # where each column is in a sheet, whose runs of empty columns are shortened

    def place(self, column: int) -> int:
        return self.places[column] if self.places else column

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def depth(self) -> int:
        """How many lines the search for a header looks at first."""
        return min(max(TOP_CELLS // max(len(self.columns), 1), TOP_LINES), WINDOW)

    def lines(self, start: int, stop: int) -> list[tuple[str, ...]]:
        return self._top[start:stop] if stop <= self.depth else self._lines(start, stop)

    @cached_property
    def _top(self) -> list[tuple[str, ...]]:
        return self._lines(0, self.depth)

    def _lines(self, start: int, stop: int) -> list[tuple[str, ...]]:
        return list(zip(*(cells.between(start, stop).strings() for cells in self.columns), strict=True))


def trimmed(text: pa.Array) -> pa.Array:
    return pc.utf8_trim(text.cast(pa.large_string()), PADDING).fill_null("")


def written_number(number: float) -> str:
    return repr(number).removesuffix(".0")


def matches(text: pa.Array, pattern: str) -> Mask:
    """Which cells match as a whole."""
    if not len(text):  # compiling a pattern costs more than matching a small column
        return np.zeros(0, bool)
    found: Mask = pc.match_substring_regex(text, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)
    return found


def matches_each(texts: Mapping[Key, pa.Array], pattern: str) -> dict[Key, Mask]:
    """`matches` for many columns, with the pattern compiled once for a batch of them."""
    found: dict[Key, Mask] = {}
    for text, spans in batches(texts.items()):
        mask = matches(text, pattern)
        found |= {key: mask[span] for key, span in spans.items()}
    return found


def batches(texts: Iterable[tuple[Key, pa.Array]]) -> Iterator[tuple[pa.Array, dict[Key, slice]]]:
    """Some of the columns at a time, end to end, and where each lies."""
    rest = iter(texts)
    while True:
        parts, spans, size = [], {}, 0
        for key, text in rest:
            parts.append(text)
            spans[key] = slice(size, size := size + len(text))
            if size > BATCH_CELLS:
                break
        if not parts:
            return
        yield pa.concat_arrays(parts) if len(parts) > 1 else parts[0], spans


def groups(text: pa.Array, pattern: str) -> dict[str, pa.Array]:
    """Each named group of the pattern; "" in a cell that does not match."""
    found = pc.extract_regex(text, pattern)
    return {field.name: part.fill_null("") for field, part in zip(found.type, found.flatten(), strict=True)}
