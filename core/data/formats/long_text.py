"""A long text file whose lines are all of one length, parsed by pyarrow a block at a time."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ...errors import HatmatrixError
from ...progress import Progress
from ..cells.numerals import PARSED_GAPS, plain_columns
from ..grid import CellGrid, Cells, Mask, Positions, matches_each
from ..options import ReadOptions
from .splitting import HEAD, Line, Splitter

BLOCK_BYTES = 2**21  # for each 500 columns, as every column of a block has a cost
CACHED_BYTES = 2**23  # parsed at one time: more would fall out of the processor's cache
MANY_NUMBERS = 8  # for each word, in a column that is surely one of numbers
TEXT = pa.large_string()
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
    outer, places = _by_column(head + foot, width), np.arange(len(head) + len(foot))
    samples = outer.filter(np.tile((places >= len(head) // 3) & (places < len(head)), width))
    types, decimal = plain_columns(samples, width, options)
    with suppress(pa.ArrowInvalid, _IrregularError):
        columns = _columns(Cells.of(outer).split(width), len(head), rest, stop, types, decimal, progress)
        fields = np.full(len(columns[0]), width, np.int32)
        fields[: len(head)], fields[len(fields) - len(foot) :] = list(map(len, head)), list(map(len, foot))
        return CellGrid(columns, fields, separator)
    return None


class _IrregularError(Exception):
    """The lines need the splitter."""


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


def _by_column(lines: list[Line], width: int) -> pa.Array:
    """The columns, end to end."""
    padded = (line + [""] * (width - len(line)) for line in lines)
    cells = pa.array(list(chain.from_iterable(padded)), TEXT)
    return cells.take(np.arange(len(cells)).reshape(-1, width).T.ravel())


def _columns(
    outer: list[Cells],
    first: int,
    rest: Splitter,
    stop: int,
    types: dict[int, Any],
    decimal: str,
    progress: Progress,
) -> list[Cells]:
    """`outer` holds the head, of `first` lines, and the foot. The blocks are parsed into the rows between them.

    Each block's numbers go straight to their place, so that the table is never held twice.
    """
    names = [str(j) for j in range(len(outer))]
    parsing = csv.ParseOptions(delimiter=rest.separator, quote_char=rest.has_quotes and '"', ignore_empty_lines=False)

    def table_of(block: pa.Buffer, types: dict[int, Any]) -> pa.Table:
        column_types = {name: types.get(j, TEXT) for j, name in enumerate(names)}
        converting = csv.ConvertOptions(column_types=column_types, null_values=PARSED_GAPS, decimal_point=decimal)
        reading = csv.ReadOptions(use_threads=False, block_size=min(len(block), CACHED_BYTES), column_names=names)
        table = csv.read_csv(block, reading, parsing, converting)
        if rest.has_quotes and _has_line_break(table):
            raise _IrregularError  # only the splitter tells a line break in a cell from a stray quote
        return table

    def parse(block: pa.Buffer) -> pa.Table:
        with suppress(pa.ArrowInvalid):
            # Only as text does a line of NA differ from an empty one.
            if types and not _has_empty_line(table := table_of(block, types)):
                return table
        return table_of(block, {})

    done, room = first, max(rest.most_lines, first) + len(outer[0])
    numbers, wordy = {j: np.empty(room) for j in types}, set()
    texts: dict[int, list[tuple[Positions, pa.Array]]] = defaultdict(list)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for table in pool.map(parse, _blocks(rest, stop, BLOCK_BYTES * (1 + len(names) // 500))):
            span = slice(done, done + len(table))
            if span.stop > rest.most_lines:
                raise _IrregularError  # the lines end in several ways
            raw = {}
            for j, column in enumerate(table.columns):
                if column.type == TEXT:
                    raw[j] = column.combine_chunks()
                else:
                    numbers[j][span] = column.to_numpy()
            written = Cells.of_each(raw.items())
            has_digits = matches_each({j: written[j].text for j in written if j in types}, r".*\pN.*")
            for j, cells in written.items():
                if j in types:
                    try:
                        cells = _numbers_and_words(cells, has_digits[j], types[j], decimal)
                    except pa.ArrowInvalid:
                        wordy.add(j)
                    numbers[j][span] = cells.numbers
                texts[j].append((done + cells.at, cells.text))
            done = span.stop
            progress(done / rest.most_lines)
    # A column that may yet be read as text needs its numbers as they were written.
    for j in types.keys() & texts.keys():
        words = sum(len(at) for at, _ in texts[j])
        if words and MANY_NUMBERS * words > np.count_nonzero(~np.isnan(numbers[j][first:done])):
            wordy.add(j)
    if wordy:
        del numbers, texts
        return _columns(outer, first, rest, stop, {j: types[j] for j in types.keys() - wordy}, decimal, progress)
    lines = np.r_[:first, done : done + len(outer[0]) - first]
    columns, no_numbers = [], np.broadcast_to(np.nan, len(lines) + done - first)
    for j, cells in enumerate(outer):
        values, at, text = no_numbers, lines[cells.at], cells.text
        if j in numbers:
            values = numbers[j][: len(values)]
            values[lines] = np.nan
        if j in texts:
            above = int(at.searchsorted(first))
            places, parts = zip((at[:above], text[:above]), *texts.pop(j), (at[above:], text[above:]), strict=True)
            at, text = np.concatenate(places), pa.concat_arrays(parts)
        columns.append(Cells(values, at, text))
    return columns


def _numbers_and_words(cells: Cells, has_digits: Mask, kind: Any, decimal: str) -> Cells:
    """Cells without a digit stay text. Any other that is no plain number raises ArrowInvalid."""
    digits, numbers = cells.text.filter(has_digits), np.full(len(cells), np.nan)
    if decimal == ",":
        digits = pc.replace_substring(pc.replace_substring(digits, ".", "!"), ",", ".")  # a point must not pass
    numbers[cells.at[has_digits]] = digits.cast(kind)
    return Cells(numbers, cells.at, cells.text).without_text(has_digits)


def _blocks(rest: Splitter, stop: int, size: int) -> list[pa.Buffer]:
    """Runs of whole lines."""
    data, cuts = rest.data, [rest.offset]
    while cuts[-1] < stop:
        cuts.append(data.find(rest.line_end, cuts[-1] + size, stop) + 1 or stop)
    return [pa.py_buffer(data)[start:end] for start, end in pairwise(cuts)]


def _has_empty_line(table: pa.Table) -> bool:
    empty = np.ones(len(table), bool)
    for column in table.columns:
        is_text = column.type == TEXT
        empty &= (pc.equal(column, "") if is_text else column.is_null(nan_is_null=True)).to_numpy()
        if not empty.any():
            return False
    return True


def _has_line_break(table: pa.Table) -> bool:
    texts = {j: column.combine_chunks() for j, column in enumerate(table.columns) if column.type == TEXT}
    return any(found.any() for found in matches_each(texts, r"(?s).*[\r\n].*").values())
