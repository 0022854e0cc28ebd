"""Refusal of tables past the limits."""

from .. import limits
from ..errors import HatmatrixError
from ..text import tr


def check_size(rows: int, columns: int) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise HatmatrixError(
            tr(
                "The table has {columns} columns, and the limit is {limit}. Save a copy with fewer.",
                columns=columns,
                limit=limits.TABLE_COLUMNS,
            )
        )
    if rows * columns > limits.TABLE_CELLS:
        raise HatmatrixError(
            tr(
                "The table has at least {cells} cells, and the limit is {limit}. "
                "Save a copy with fewer rows or columns.",
                cells=rows * columns,
                limit=limits.TABLE_CELLS,
            )
        )


def check_rows(rows: int) -> None:
    if rows > limits.TABLE_ROWS:
        raise HatmatrixError(
            tr(
                "The table has {rows} rows, and this server's limit is {limit}. Save a copy with fewer.",
                rows=rows,
                limit=limits.TABLE_ROWS,
            )
        )


def check_unpacked(size: int) -> None:
    """A packed file may unpack to no more bytes than the largest table of numbers takes."""
    most = limits.UNPACKED_BYTES
    if size > most:
        raise HatmatrixError(
            tr(
                "The file unpacks to more than the limit of {limit} bytes. Save a copy with fewer rows or columns.",
                limit=most,
            )
        )
