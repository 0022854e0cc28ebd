"""The size of a zipped workbook, measured without holding it.

The workbook library takes memory for every cell of the rectangle that a sheet's values span, empty or
not, and the process dies if it cannot have it.
"""

import re
from io import BytesIO
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from ...errors import HatmatrixError
from ...text import tr
from ..size import check_size, check_unpacked

CHUNK = 2**22
SPARSE_CELLS = 10_000_000
# The address of a cell that has content: its tag does not close itself, and no closing tag follows.
ADDRESS = re.compile(rb"""c\s(?:[^<>]*?\s)??r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)><(?!/)""")


def check_archive(content: bytes) -> bool:
    """Refuses a workbook past the limits. Tells whether it is xlsx, whose merged cells can be read."""
    with ZipFile(BytesIO(content)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "content.xml" not in names and not any(name.lower().endswith("workbook.xml") for name in names):
            raise HatmatrixError(
                tr("The file is an archive, but no xlsx or ods workbook. Unpack it, or save it as one.")
            )
        for name in names:
            if name.lower().endswith(".xml"):
                with archive.open(name) as part:
                    (_check_ods if name == "content.xml" else _check_xlsx)(part)
    return "content.xml" not in names


def _check_span(rows: int, columns: int, cells: int) -> None:
    if rows * columns > max(SPARSE_CELLS, 100 * cells):
        raise HatmatrixError(
            tr(
                "A sheet reaches to row {row} and column {column}, but is nearly empty. "
                "Delete the stray cells, or copy the table to a new workbook.",
                row=rows,
                column=columns,
            )
        )
    check_size(rows, columns)


def _check_xlsx(part: IO[bytes]) -> None:
    rows = columns = cells = 0
    carried = b""
    while chunk := part.read(CHUNK):
        if addresses := ADDRESS.findall(carried + chunk):
            letters, digits = zip(*addresses, strict=True)
            rows = max(rows, *map(int, set(digits)))
            columns = max(columns, *map(column_number, set(letters)))
            cells += len(addresses)
            _check_span(rows, columns, cells)
        carried = chunk[-200:]


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _check_ods(part: IO[bytes]) -> None:
    """A row or a cell may be repeated a million times. All the sheets are loaded, so all count."""
    row = column = height = rows = columns = cells = earlier = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height, rows, columns, cells, earlier
        if tag == "table:table":
            earlier += rows * columns
            row = rows = columns = cells = 0
        elif tag == "table:table-row":
            height = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + height, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            width = int(attributes.get("table:number-columns-repeated", 1))
            column += width
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                rows, columns, cells = row, max(columns, column), cells + width * height
                _check_span(rows, columns, cells)
                check_size(earlier + rows * columns, 1)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(part)
