"""Refusal of tables past the limits."""

from .. import limits
from ..errors import HatmatrixError


def check_size(rows: int, columns: int) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise HatmatrixError(
            f"The table has {columns:,} columns, and the limit is {limits.TABLE_COLUMNS:,}. "
            "Save a copy with only the columns that you need."
        )
    if rows * columns > limits.TABLE_CELLS:
        raise HatmatrixError(
            f"The table has at least {rows * columns:,} cells, and the limit is {limits.TABLE_CELLS:,}. "
            "Save a copy with fewer rows or columns."
        )


def check_unpacked(size: int) -> None:
    """A packed file may unpack to no more bytes than the largest table of numbers takes."""
    most = limits.UNPACKED_BYTES
    if size > most:
        raise HatmatrixError(
            f"The file unpacks to more than the limit of {most:,} bytes. Save a copy with fewer rows or columns."
        )
