"""The size of a zipped workbook, measured without holding it.

The workbook library takes memory for every cell of the rectangle that a sheet's values span, empty or
not, and the process dies if it cannot have it.
"""

from io import BytesIO
from itertools import groupby
from typing import IO
from zipfile import ZipFile

from ..errors import HatmatrixError
from .sheet_xml import ods_cells, xlsx_cells
from .size import check_size, check_unpacked

SPARSE_CELLS = 10_000_000


def check_archive(content: bytes) -> bool:
    """Refuses a workbook past the limits. Tells whether it is xlsx, whose merged cells can be read."""
    with ZipFile(BytesIO(content)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "content.xml" not in names and not any(name.lower().endswith("workbook.xml") for name in names):
            raise HatmatrixError("The file is an archive, but no xlsx or ods workbook. Unpack it, or save it as one.")
        for name in names:
            if name.lower().endswith(".xml"):
                with archive.open(name) as part:
                    (_check_ods if name == "content.xml" else _check_xlsx)(part)
    return "content.xml" not in names


def _check_span(rows: int, columns: int, cells: int) -> None:
    if rows * columns > max(SPARSE_CELLS, 100 * cells):
        raise HatmatrixError(
            f"A sheet reaches to row {rows:,} and column {columns:,}, but is nearly empty. "
            "Delete the stray cells far from the table, or copy the table to a new workbook."
        )
    check_size(rows, columns)


def _check_xlsx(part: IO[bytes]) -> None:
    height = width = cells = 0
    for rows, columns in xlsx_cells(part):
        height, width, cells = max(height, max(rows) + 1), max(width, max(columns) + 1), cells + len(rows)
        _check_span(height, width, cells)


def _check_ods(part: IO[bytes]) -> None:
    """A row or a cell may be repeated a million times. All the sheets are loaded, so all count."""
    earlier = 0
    for _, sheet in groupby(ods_cells(part), key=lambda cell: cell[0]):
        height = width = cells = 0
        for _, rows, columns, _ in sheet:
            height, width = rows.stop, max(width, columns.stop)
            cells += (rows.stop - rows.start) * (columns.stop - columns.start)
            _check_span(height, width, cells)
            check_size(earlier + height * width, 1)
        earlier += height * width
