"""A long text file whose lines are all of one length, parsed by pyarrow a block at a time."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ...errors import HatmatrixError
from ..cells.numerals import plain_columns
from ..grid import CellGrid, Cells, Progress
from ..options import ReadOptions
from .splitting import HEAD, Line, Splitter

BLOCK_BYTES = 2**21
FOOT = 30  # lines that are split as text, as the head is, since totals and notes are among them


def rectangular_grid(head: list[Line], rest: Splitter, options: ReadOptions, progress: Progress) -> CellGrid | None:
    """The same grid as `ragged_grid`, many times faster. None if the lines below the head need the splitter."""
    separator, width = rest.separator, max(map(len, head))
    # pyarrow does not skip the spaces that begin a field.
    before_quotes = (f'{separator} "'.encode(), b'\n "') if rest.has_quotes else ()
    padded = (b"  ", b"\n ") if separator == " " else before_quotes
    if len(head[-1]) != width or any(rest.data.find(text, rest.offset - 1) >= 0 for text in padded):
        return None
    stop, foot = _foot(rest)
    if foot is None or max(map(len, foot), default=0) > width:
        return None
    tops, ends = _by_column(head, width), _by_column(foot, width)
    numeric, decimal = plain_columns([top[HEAD // 3 :] for top in tops], options)
    for types in [numeric, {}] if numeric else [{}]:
        with suppress(ValueError):  # pyarrow's errors are of this type too
            columns = _columns(tops, ends, rest, stop, types, decimal, progress)
            fields = np.full(len(columns[0]), width, np.int32)
            fields[:HEAD], fields[len(fields) - len(foot) :] = list(map(len, head)), list(map(len, foot))
            return CellGrid(columns, fields, separator)
    return None


def _foot(rest: Splitter) -> tuple[int, list[Line] | None]:
    """Where the last lines begin, and those lines; None if a quote may be open across that place."""
    data, tail = rest.data, rest.data[-100:]
    start = len(data) - len(tail) + len(tail.rstrip(b"\r\n"))
    for _ in range(FOOT):
        start = max(data.rfind(rest.line_end, 0, start), 0)
    start = max(start + 1, rest.offset)
    with suppress(HatmatrixError):  # splitting the whole file will name the line
        if not data.count(b'"', start) % 2:
            lines = list(islice(Splitter(data[start:], rest.separator, None), HEAD))
            return start, lines if len(lines) < HEAD else None  # more come of mixed line ends
    return start, None


def _by_column(lines: list[Line], width: int) -> list[pa.Array]:
    return [pa.array([line[j] if j < len(line) else None for line in lines], pa.large_string()) for j in range(width)]


def _columns(
    tops: list[pa.Array],
    ends: list[pa.Array],
    rest: Splitter,
    stop: int,
    types: dict[int, Any],
    decimal: str,
    progress: Progress,
) -> list[Cells]:
    """Each block's numbers go straight to their place, so that the table is never held twice."""
    names = [str(j) for j in range(len(tops))]
    parsing = csv.ParseOptions(delimiter=rest.separator, quote_char=rest.has_quotes and '"', ignore_empty_lines=False)
    column_types = {name: types.get(j, pa.large_string()) for j, name in enumerate(names)}
    converting = csv.ConvertOptions(column_types=column_types, null_values=["", "NA"], decimal_point=decimal)

    def parse(block: pa.Buffer) -> pa.Table:
        reading = csv.ReadOptions(use_threads=False, block_size=len(block), column_names=names)
        table = csv.read_csv(block, reading, parsing, converting)
        if types and _has_empty_line(table):
            raise ValueError("only as text does a line of NA differ from an empty one")
        if rest.has_quotes and any(map(_has_line_break, table.columns)):
            raise ValueError("only the splitter tells a line break in a cell from a stray quote")
        return table

    room = max(rest.most_lines, HEAD) + len(ends[0])
    numbers, texts, done = {j: np.empty(room) for j in types}, [[top] for top in tops], HEAD
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for table in pool.map(parse, _blocks(rest, stop)):
            if done + len(table) > rest.most_lines:
                raise ValueError("the lines end in several ways")
            for j, column in enumerate(table.columns):
                if j in numbers:
                    numbers[j][done : done + len(table)] = column.to_numpy()
                else:
                    texts[j] += column.chunks
            done += len(table)
            progress(done / rest.most_lines)
    columns = []
    for j, end in enumerate(ends):
        above, below = Cells.of(pa.concat_arrays(texts.pop(0))), Cells.of(end)
        values = np.broadcast_to(np.nan, done + len(end))
        if j in numbers:
            values = numbers[j][: done + len(end)]
            values[:HEAD] = values[done:] = np.nan
        columns.append(Cells(values, np.append(above.at, done + below.at), pa.concat_arrays([above.text, below.text])))
    return columns


def _blocks(rest: Splitter, stop: int) -> list[pa.Buffer]:
    """Runs of whole lines."""
    data, cuts = rest.data, [rest.offset]
    while cuts[-1] < stop:
        cuts.append(data.find(rest.line_end, cuts[-1] + BLOCK_BYTES, stop) + 1 or stop)
    return [pa.py_buffer(data)[start:end] for start, end in pairwise(cuts)]


def _has_empty_line(table: pa.Table) -> bool:
    empty = np.ones(len(table), bool)
    for column in table.columns:
        is_text = column.type == pa.large_string()
        empty &= (pc.equal(column, "") if is_text else column.is_null(nan_is_null=True)).to_numpy()
        if not empty.any():
            return False
    return True


def _has_line_break(column: pa.ChunkedArray) -> bool:
    return bool(column.type == pa.large_string() and pc.any(pc.match_substring_regex(column, "[\r\n]")).as_py())
