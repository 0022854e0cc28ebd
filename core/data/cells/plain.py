"""Columns of plainly written numbers, read many at a time: a pattern costs more to compile than to run on one."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..grid import BATCH_CELLS, Cells, Mask, matches
from ..options import DECIMALS
from .numerals import AMBIGUOUS, TICKS

# No leading zeros, and not so many digits that it may be a code.
PLAIN = r"NA|-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?"
GLANCE = 20


def stored(columns: dict[str, Cells]) -> tuple[dict[str, Cells], set[str]]:
    """Those of the columns that leave nothing to ask or note, with no text left, and the decimal marks they prove."""
    found, proved = {}, set()
    for batch in _batches(columns):
        text = pa.concat_arrays([cells.text for cells in batch.values()])
        starts = np.cumsum([0, *(len(cells.at) for cells in batch.values())])[:-1]

        def anywhere(mask: Mask, starts: np.ndarray = starts) -> Mask:
            return np.asarray(np.logical_or.reduceat(mask, starts))

        usable = matches(text, PLAIN)
        is_number = usable & np.asarray(pc.not_equal(text, "NA"))
        marked = {mark: np.asarray(pc.match_substring(text, mark)) for mark in DECIMALS}
        point, comma = anywhere(marked["."]), anywhere(marked[","])
        sure = anywhere((marked["."] | marked[","]) & ~matches(text, f"{AMBIGUOUS}|{TICKS}"))
        plain = ~anywhere(~usable) & anywhere(is_number) & np.where(point | comma, sure & (point != comma), True)
        digits = pc.replace_substring(text, ",", ".") if comma.any() else text
        values = pc.if_else(is_number, digits, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
        proved |= {mark for mark, has in [(".", point), (",", comma)] if (has & plain).any()}
        for (name, cells), start, is_plain in zip(batch.items(), starts, plain, strict=True):
            if is_plain:
                numbers = cells.numbers if cells.numbers.flags.writeable else cells.numbers.copy()
                numbers[cells.at] = values[start : start + len(cells.at)]
                found[name] = Cells.of_numbers(numbers)
    return found, proved


def _batches(columns: dict[str, Cells]) -> Iterator[dict[str, Cells]]:
    """Of the columns that have text. A long one must look plain at a glance."""
    batch, size = {}, 0
    for name, cells in columns.items():
        count = len(cells.at)
        if count and (count < 100 * GLANCE or matches(cells.text[:GLANCE], PLAIN).all()):
            batch[name], size = cells, size + count
        if size > BATCH_CELLS:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
