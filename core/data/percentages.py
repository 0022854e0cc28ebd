"""Which cells of a sheet are shown as percentages. The workbook library gives only the fractions stored."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile
from zipfile import ZipFile

import numpy as np

from .grid import Mask
from .sheet_xml import Attributes, elements, ods_cells, xlsx_cells

BUILT_IN = ("9", "10")  # the formats 0% and 0.00%
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')  # here a % is only printed, and scales nothing


def percent_cells(content: bytes, sheet: str, shape: tuple[int, int], left: int) -> Mask:
    """Rows by columns, from the sheet's first line and the column `left`. An xls file does not tell."""
    shown = np.zeros(shape, bool)
    if not content.startswith(b"PK"):
        return shown
    with ZipFile(BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            for (_, name), down, across, attributes in ods_cells(archive.open("content.xml")):
                if name == sheet and attributes.get("office:value-type") == "percentage":
                    shown[down, across.start - left : across.stop - left] = True
        elif style := "|".join(_percent_styles(archive)):
            for batch in xlsx_cells(archive.open(_sheet_member(archive, sheet)), style):
                rows, columns = np.array(batch) - [[0], [left]]
                inside = (rows < shape[0]) & (columns >= 0) & (columns < shape[1])
                shown[rows[inside], columns[inside]] = True
    return shown


def _percent_styles(archive: ZipFile) -> list[str]:
    """The numbers by which cells refer to them."""
    codes = dict.fromkeys(BUILT_IN, "%")
    tags = _elements(archive, "styles.xml")
    for tag, attributes in takewhile(lambda each: each[0] != "cellXfs", tags):
        if tag == "numFmt":
            codes[attributes["numFmtId"]] = attributes.get("formatCode", "")
    styles = (attributes for tag, attributes in tags if tag == "xf")
    return [
        str(k) for k, style in enumerate(styles) if "%" in LITERAL.sub("", codes.get(style.get("numFmtId", ""), ""))
    ]


def _sheet_member(archive: ZipFile, sheet: str) -> str:
    entry = next(each for tag, each in _elements(archive, "workbook.xml") if tag == "sheet" and each["name"] == sheet)
    key = next(value for name, value in entry.items() if name.endswith(":id"))
    target = next(each["Target"] for _, each in _elements(archive, "workbook.xml.rels") if each.get("Id") == key)
    return _members(archive, target)[0]


def _members(archive: ZipFile, path: str) -> list[str]:
    """Programs differ in the folders and the letter case that they write."""
    return [name for name in archive.namelist() if f"/{name}".lower().endswith("/" + path.lstrip("/").lower())]


def _elements(archive: ZipFile, path: str) -> Iterator[tuple[str, Attributes]]:
    for name in _members(archive, path)[:1]:
        yield from elements(archive.open(name))
