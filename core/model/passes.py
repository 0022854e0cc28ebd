"""A pass over the rows: [1, X, y] in blocks."""

from collections.abc import Iterator

import numpy as np

from ..data.columns import Array
from .design import Design

BLOCK_ROWS = 2048


def blocks(design: Design, shift: Array | None = None, weighted: bool = True) -> Iterator[Array]:
    """[1, X, y] less `shift`, a block of rows at a time, each row times the root of its weight.

    X is without its intercept. The blocks share one buffer, so use each before asking for the next.
    """
    rows = design.variables.rows
    start = int(not design.formula.intercept)
    buffer = np.empty((0, 0))
    for chosen in rows.blocks(BLOCK_ROWS):
        response = design.variables.values(design.formula.response, chosen)
        if len(buffer) != len(response):
            buffer = np.empty((len(response), start + len(design.columns) + 1), order="F")
        with np.errstate(all="ignore"):
            buffer[:, 0], buffer[:, -1] = 1.0, response
            design.fill(buffer[:, start:], chosen)
            if shift is not None:
                buffer -= shift
            if weighted and rows.weight_column is not None:
                buffer *= np.sqrt(rows.numbers(rows.weight_column)[chosen], dtype=float)[:, None]
        yield buffer
