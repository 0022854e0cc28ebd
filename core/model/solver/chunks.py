"""A pass over the rows: [1, X, y] in chunks."""

from collections.abc import Iterator

import numpy as np

from ...columns import Array
from ..design import Design

CHUNK_ROWS = 2048


def row_chunks(design: Design, shift: Array | None = None, weighted: bool = True) -> Iterator[Array]:
    """[1, X, y] less `shift`, in chunks (at most CHUNK_ROWS, p + 2), each row times the square root of its weight.

    X is without its intercept. The chunks share one buffer, so use each before asking for the next.
    """
    rows = design.variables.rows
    start = int(not design.formula.intercept)
    buffer = np.empty((0, 0))
    shift = np.zeros(start + len(design.columns) + 1) if shift is None else shift
    for chosen in rows.chunks(CHUNK_ROWS):
        response = design.variables.values(design.formula.response, chosen)
        if len(buffer) != len(response):
            buffer = np.empty((len(response), len(shift)), order="F")
        with np.errstate(all="ignore"):
            buffer[:, 0] = 1.0
            design.fill(buffer[:, start:], chosen, shift[start:])
            np.subtract(response, shift[-1], buffer[:, -1])
            if weighted and rows.weight_column is not None:
                buffer *= np.sqrt(rows.numbers(rows.weight_column)[chosen], dtype=float)[:, None]
        yield buffer
