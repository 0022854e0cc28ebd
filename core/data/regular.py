"""A long text file whose lines are all of one length, parsed by pyarrow a block at a time."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from .grid import Cells, Grid, Progress
from .numerals import plain_columns
from .options import ReadOptions
from .splitting import HEAD, Line, Splitter

BLOCK_BYTES = 2**21


def regular_grid(head: list[Line], rest: Splitter, options: ReadOptions, progress: Progress) -> Grid | None:
    """The same grid as `ragged_grid`, many times faster. None if the lines below the head need the splitter."""
    separator, width = rest.separator, max(map(len, head))
    # pyarrow does not skip the spaces that begin a field.
    padded = (b"  ", b"\n ") if separator == " " else (f'{separator} "'.encode(), b'\n "') * rest.has_quotes
    if len(head[-1]) != width or any(rest.data.find(text, rest.offset - 1) >= 0 for text in padded):
        return None
    tops = [pa.array(texts, pa.large_string()) for texts in zip_longest(*head)]
    numeric, decimal = plain_columns([top[HEAD // 3 :] for top in tops], options)
    for types in [numeric, {}] if numeric else [{}]:
        with suppress(ValueError):  # pyarrow's errors are of this type too
            columns = _columns(tops, rest, types, decimal, progress)
            fields = np.full(len(columns[0]), width, np.int32)
            fields[:HEAD] = [len(line) for line in head]
            return Grid(columns, fields, separator)
    return None


def _columns(
    tops: list[pa.Array], rest: Splitter, types: dict[int, Any], decimal: str, progress: Progress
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

    numbers, texts, done = {j: np.empty(rest.most_lines) for j in types}, [[top] for top in tops], HEAD
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for table in pool.map(parse, _blocks(rest)):
            if done + len(table) > rest.most_lines:
                raise ValueError("the lines end in several ways")
            for j, column in enumerate(table.columns):
                if j in numbers:
                    numbers[j][done : done + len(table)] = column.to_numpy()
                else:
                    texts[j] += column.chunks
            done += len(table)
            progress(done / rest.most_lines)
    for column in numbers.values():
        column[:HEAD] = np.nan
    return [
        Cells.of(pa.concat_arrays(texts.pop(0)), numbers[j][:done] if j in numbers else None) for j in range(len(tops))
    ]


def _blocks(rest: Splitter) -> list[pa.Buffer]:
    """Runs of whole lines, without the empty ones that end the file."""
    data, cuts = rest.data, [rest.offset]
    tail = data[-100:]
    stop = len(data) - len(tail) + len(tail.rstrip(b"\r\n"))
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
