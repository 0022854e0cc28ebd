"""What a zipped workbook says of a sheet besides its values. The workbook library passes it over."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from .workbook_size import CHUNK, column_number

HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s(?=[^<>]*\bhidden=["'][1t])([^<>]*)>""")
# A cell's attributes, and the result that is stored beside its formula.
FORMULA = re.compile(
    rb"<(?:\w+:)?c\s([^<>]*)>\s*<(?:\w+:)?f\b(?:[^<>]*/>|[^<>]*>[^<]*</[\w:]+>)\s*(?:<(?:\w+:)?v\b[^<>]*>([^<]*))?"
)
ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")


@dataclass(frozen=True)
class Marks:
    """Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    percentages: dict[int, list[int]] = field(default_factory=dict)  # by column, the rows shown as percentages


def sheet_marks(content: bytes, sheet: str) -> Marks:
    with ZipFile(BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            return _of_ods(archive, sheet)
        return _of_xlsx(archive, sheet)


def _of_xlsx(archive: ZipFile, sheet: str) -> Marks:
    def member(ending: str) -> str:
        return next(name for name in archive.namelist() if f"/{name}".lower().endswith(f"/{ending.lower()}"))

    book = ElementTree.fromstring(archive.read(member("workbook.xml")))
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    link = next(value for key, value in entry.attrib.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read(member("workbook.xml.rels")))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)  # not translated
    # A program that cannot calculate stores 0 for every formula, and asks Excel to calculate on opening.
    zeros_are_stand_ins = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    marks, zeros = Marks(), []
    has_styles = any(name.lower().endswith("/styles.xml") for name in archive.namelist())
    percentage = _percentage_cell(archive.read(member("styles.xml"))) if has_styles else None
    with archive.open(member(target.lstrip("./"))) as part:
        for chunk in _whole_rows(part):
            for tag, text in HIDDEN.findall(chunk) if b"hidden=" in chunk else ():
                found = dict(ATTRIBUTE.findall(text))
                if tag == b"col":
                    marks.hidden_columns.append(range(int(found[b"min"]) - 1, int(found[b"max"])))
                elif b"r" in found:
                    marks.hidden_rows.append(range(int(found[b"r"]) - 1, int(found[b"r"])))
            for letters, digits in percentage.findall(chunk) if percentage else ():
                marks.percentages.setdefault(column_number(letters) - 1, []).append(int(digits) - 1)
            for text, result in FORMULA.findall(chunk) if b"<f" in chunk or b":f" in chunk else ():
                if result not in (b"", b"0"):
                    zeros_are_stand_ins = False
                    continue
                found = dict(ATTRIBUTE.findall(text))
                if address := re.fullmatch(rb"([A-Za-z]+)(\d+)", found.get(b"r", b"")):
                    cell = int(address[2]) - 1, column_number(address[1]) - 1
                    if result:
                        zeros.append(cell)
                    elif found.get(b"t") not in (b"str", b"inlineStr"):  # a formula may give ""
                        marks.uncalculated.append(cell)
    marks.uncalculated.extend(zeros if zeros_are_stand_ins else ())
    return marks


def _percentage_cell(styles: bytes) -> re.Pattern[bytes] | None:
    """Finds the address of each cell whose format multiplies by 100. A % in quotes or after a backslash does not."""
    root = ElementTree.fromstring(styles)
    codes = {"9": "0%", "10": "0.00%"}
    codes |= {each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")}
    formats = {key for key, code in codes.items() if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)}
    found = "|".join(str(i) for i, each in enumerate(root.iterfind("{*}cellXfs/*")) if each.get("numFmtId") in formats)
    return re.compile(rf'c r="([A-Z]+)(\d+)"[^<>]*? s="(?:{found})"'.encode()) if found else None


def _whole_rows(part: IO[bytes]) -> Iterator[bytes]:
    carried = b""
    while chunk := part.read(CHUNK):
        rows, end, carried = (carried + chunk).rpartition(b"row>")
        yield rows + end


def _of_ods(archive: ZipFile, sheet: str) -> Marks:
    marks, is_open = Marks(), False
    hidden = {"table:table-row": marks.hidden_rows, "table:table-column": marks.hidden_columns}
    passed = dict.fromkeys(hidden, 0)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal is_open
        if tag == "table:table":
            is_open = attributes.get("table:name") == sheet
        elif is_open and tag in hidden:
            count = int(attributes.get(f"table:number-{tag.removeprefix('table:table-')}s-repeated", 1))
            if attributes.get("table:visibility", "visible") != "visible":
                hidden[tag].append(range(passed[tag], passed[tag] + count))
            passed[tag] += count

    with archive.open("content.xml") as part:
        if any(b"table:visibility" in chunk for chunk in _whole_rows(part)):
            part.seek(0)
            parser = expat.ParserCreate()
            parser.StartElementHandler = start
            parser.ParseFile(part)
    return marks
