"""UTF-8 text to cells: line by line for any file, and through pyarrow for a long regular one."""

import csv
import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..errors import HatmatrixError
from .grid import Cells, Grid, Progress
from .numerals import plain_columns
from .options import ReadOptions
from .size import check_size

HEAD = 300  # lines that are always split as text, since titles and the header are among them
BATCH_CELLS = 200_000
LONG_LINE = 10_000

Line = list[str]


class Splitter:
    """Lines as lists of fields, and how many bytes they took."""

    def __init__(self, data: bytes, separator: str, escape: str | None) -> None:
        self.data, self.separator, self.offset, self.count = data, separator, 0, 0
        self.format: dict[str, Any] = {"delimiter": separator, "escapechar": escape, "skipinitialspace": True}
        self.source: list[str] = []
        self.reader = csv.reader(self._source_lines(), **self.format)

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
                f"Line {self.count} has a quote that is never closed, or a cell too long to read. "
                "Correct it in the file."
            ) from None
        return line


def ragged_grid(head: list[Line], rest: Splitter, progress: Progress) -> Grid:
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
    columns = [Cells.of(pa.concat_arrays(chunks.pop(0))) for _ in range(len(chunks))]
    return Grid(columns, np.array(fields, np.int32), rest.separator)


def regular_grid(head: list[Line], rest: Splitter, options: ReadOptions, progress: Progress) -> Grid | None:
    """The same grid as `ragged_grid`, many times faster, if the lines below the head are of one length."""
    data, separator, width = rest.data, rest.separator, max(map(len, head))
    has_quotes = data.find(b'"', rest.offset) >= 0
    # pyarrow does not skip the spaces that begin a field.
    padded = (b"  ", b"\n ") if separator == " " else (f'{separator} "'.encode(), b'\n "') * has_quotes
    if len(head[-1]) != width or any(data.find(text, rest.offset - 1) >= 0 for text in padded):
        return None
    tops = [pa.array(texts, pa.large_string()) for texts in zip_longest(*head)]
    numeric, decimal = plain_columns([top[HEAD // 3 :] for top in tops], options)
    table = _parse(rest, numeric, decimal, has_quotes, progress) if any(numeric) else None
    if table is None or _has_empty_line(table):  # a line of NA is a row, and an empty line is not
        table = _parse(rest, [None] * width, ".", has_quotes, progress)
    if table is None:
        return None
    tails, columns = table.columns, []
    del table
    for top in tops:
        tail = tails.pop(0)
        if tail.type == pa.large_string():
            text = pa.concat_arrays([top, *tail.chunks])
            if has_quotes and pc.any(pc.match_substring_regex(text[HEAD:], "[\r\n]")).as_py():
                return None  # only the splitter tells a line break in a cell from a stray quote
            columns.append(Cells.of(text))
        else:
            parts = [chunk.to_numpy(zero_copy_only=False) for chunk in tail.chunks]
            # pyarrow's pool hands back the memory of the column before.
            numbers = np.frombuffer(pa.allocate_buffer(8 * (HEAD + len(tail))))
            columns.append(Cells.of(top, np.concatenate([np.full(HEAD, np.nan), *parts], out=numbers)))
    fields = np.full(len(columns[0]), width, np.int32)
    fields[:HEAD] = [len(line) for line in head]
    return Grid(columns, fields, separator)


def line_count(data: bytes) -> int:
    codes, step = np.frombuffer(data, np.uint8), 2**18
    end = ord("\n" if b"\n" in data else "\r")
    return sum(int(np.count_nonzero(codes[at : at + step] == end)) for at in range(0, len(codes), step))


def _has_empty_line(table: pa.Table) -> bool:
    empty = np.ones(len(table), bool)
    for column in table.columns:
        is_text = column.type == pa.large_string()
        empty &= (pc.equal(column, "") if is_text else column.is_null(nan_is_null=True)).to_numpy()
        if not empty.any():
            return False
    return True


def _parse(rest: Splitter, types: list[Any], decimal: str, has_quotes: bool, progress: Progress) -> pa.Table | None:
    source = pa.BufferReader(pa.py_buffer(rest.data)[rest.offset :])
    names = [str(i) for i in range(len(types))]
    settings = (
        pyarrow.csv.ReadOptions(column_names=names, block_size=2**21),
        pyarrow.csv.ParseOptions(delimiter=rest.separator, quote_char=has_quotes and '"', ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types={name: kind or pa.large_string() for name, kind in zip(names, types, strict=True)},
            null_values=["", "NA"],
            decimal_point=decimal,
        ),
    )
    # Progress is reported from the caller's thread, which a page needs.
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(pyarrow.csv.read_csv, source, *settings)
        while not wait([job], timeout=0.1).done:
            progress(source.tell() / source.size())
    try:
        return job.result()
    except pa.ArrowInvalid:
        return None
