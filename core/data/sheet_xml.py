"""The cells in the XML of an xlsx or ods workbook, walked without holding it."""

import re
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

CHUNK = 2**20
Attributes = dict[str, str]
Sheet = tuple[int, str]  # its number, as two may share a name


def elements(part: IO[bytes]) -> Iterator[tuple[str, Attributes]]:
    """Each opening tag, without its prefix."""
    found: list[tuple[str, Attributes]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: found.append((tag.rpartition(":")[2], attributes))
    while chunk := part.read(CHUNK):
        parser.Parse(chunk)
        yield from found
        found.clear()


def ods_cells(part: IO[bytes]) -> Iterator[tuple[Sheet, slice, slice, Attributes]]:
    """Each cell that has content: its sheet, and the rows and columns over which it is repeated."""
    sheet, rows, columns = (0, ""), slice(0), slice(0)
    for tag, attributes in elements(part):
        if tag == "table":
            sheet, rows = (sheet[0] + 1, attributes.get("table:name", "")), slice(0)
        elif tag == "table-row":
            rows, columns = slice(rows.stop, rows.stop + int(attributes.get("table:number-rows-repeated", 1))), slice(0)
        elif tag in ("table-cell", "covered-table-cell"):
            columns = slice(columns.stop, columns.stop + int(attributes.get("table:number-columns-repeated", 1)))
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                yield sheet, rows, columns, attributes


def xlsx_cells(part: IO[bytes], style: str | None = None) -> Iterator[tuple[list[int], list[int]]]:
    """The rows and columns, from 0, of the cells that have content, a batch at a time. `style` is a pattern.

    A regular expression is several times faster here than `elements`. A cell may come twice.
    """
    styled = rf"""(?=[^<>]*\bs=["'](?:{style})["'])""" if style else ""
    # The tag does not close itself, and no closing tag follows.
    address = re.compile(rf"""c\s{styled}(?:[^<>]*?\s)??r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)><(?!/)""".encode())
    carried = b""
    while chunk := part.read(CHUNK):
        if found := address.findall(carried + chunk):
            letters, digits = zip(*found, strict=True)
            places = {each: _column_place(each) for each in set(letters)}
            yield [int(each) - 1 for each in digits], [places[each] for each in letters]
        carried = chunk[-200:]


def _column_place(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number - 1
