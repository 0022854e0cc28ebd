"""UTF-8 text to cells, line by line."""

import csv
import io
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import HatmatrixError
from ...lazy import cached_property
from ...progress import Progress
from ...text import tr
from ..grid import BATCH_CELLS, TOP_CELLS, WINDOW, CellGrid, Cells
from ..size import check_size

HEAD, HEAD_CELLS = 2 * WINDOW, 2 * TOP_CELLS
LONG_LINE = 10_000

Line = list[str]


class Splitter:
    """Lines as lists of fields, and how many bytes they took."""

    def __init__(self, data: bytes, separator: str, escape: str | None) -> None:
        self.data, self.separator, self.offset, self.count = data, separator, 0, 0
        self.line_end = b"\n" if b"\n" in data else b"\r"
        self.most_lines = _count(data, self.line_end) + (not data.endswith(self.line_end))
        self.format: dict[str, Any] = {"delimiter": separator, "escapechar": escape, "skipinitialspace": True}
        self.source: list[str] = []
        self.reader = csv.reader(self._source_lines(), **self.format)

    @cached_property
    def has_quotes(self) -> bool:
        """Whether any of the lines that are still to come has one."""
        return self.data.find(b'"', self.offset) >= 0

    def head(self) -> list[Line]:
        """The lines that are always split as text, since titles and the header are among them."""
        lines, cells = [], 0
        for line in islice(self, HEAD):
            lines.append(line)
            if (cells := cells + len(line)) >= HEAD_CELLS:
                break
        return lines

    def _source_lines(self) -> Iterator[str]:
        for text in io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline=""):
            if len(text) > LONG_LINE and '"' not in text and self.separator != " ":
                check_size(1, text.count(self.separator))
            self.offset += len(text.encode())
            self.source.append(text)
            yield text

    def __iter__(self) -> "Splitter":
        return self

    def __next__(self) -> Line:
        self.source.clear()
        self.count += 1
        try:
            line = next(self.reader)
            if len(self.source) > 1:  # a stray quote would swallow the lines below it
                next(csv.reader(self.source, strict=True, **self.format))
        except csv.Error:
            raise HatmatrixError(
                tr(
                    "Line {line} has a quote that is never closed, or a cell too long to read. Correct it in the file.",
                    line=str(self.count),
                )
            ) from None
        return line


def ragged_grid(head: list[Line], rest: Splitter, progress: Progress) -> CellGrid:
    """Takes lines of any length, and pads the short ones."""
    chunks: list[list[pa.Array]] = []
    fields: list[int] = []
    batch = head
    while batch:
        done = len(fields)
        fields += map(len, batch)
        width = max(len(chunks), *fields[done:])
        check_size(len(fields), width)
        chunks += [[pa.nulls(done, pa.large_string())] for _ in range(width - len(chunks))]
        for column, texts in zip_longest(chunks, zip_longest(*batch)):
            column.append(pa.array(texts, pa.large_string()) if texts else pa.nulls(len(batch), pa.large_string()))
        progress(rest.offset / len(rest.data))
        batch = list(islice(rest, max(HEAD, BATCH_CELLS // max(width, 1))))
    columns = Cells.of_each((j, pa.concat_arrays(chunks.pop(0))) for j in range(len(chunks)))
    return CellGrid(list(columns.values()), np.array(fields, np.int32), rest.separator)


def _count(data: bytes, byte: bytes) -> int:
    """Several times faster than `data.count`."""
    codes, step = np.frombuffer(data, np.uint8), 2**18
    return sum(int(np.count_nonzero(codes[at : at + step] == ord(byte))) for at in range(0, len(codes), step))
