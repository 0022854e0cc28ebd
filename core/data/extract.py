"""A file cut down to the sheet or data frame that was opened, for handing on.

An extract is a workbook or an R file that reads as its original does. It ends with the original's digest, and so
stands for it wherever a link or a project asks for that file.
"""

import gzip
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePath
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from .grid import BATCH_CELLS, CellGrid
from .options import ReadOptions
from .read import R_FILES, WORKBOOK_MAGIC

ORIGIN = re.compile(rb"Extract of the file with SHA-256 ([0-9a-f]{64})")
TAIL = 120  # the bytes at a file's end that may name its origin
SCHEMAS = "http://schemas.openxmlformats.org"
SHEETS = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-"


def origin(content: bytes) -> str | None:
    """The digest of the file that this is an extract of, if it is one."""
    found = ORIGIN.search(content[-TAIL:])
    return found[1].decode() if found else None


def extract(content: bytes, name: str, digest: str, options: ReadOptions) -> bytes:
    """A file of a format that holds one table is returned as it is."""
    if origin(content):
        return content
    ending = f"Extract of the file with SHA-256 {digest}".encode()  # not translated
    if content.startswith(WORKBOOK_MAGIC):
        from .formats.workbook import read_workbook

        grid = read_workbook(content, options, [], lambda _: None)
        return _workbook(grid, options.sheet or "Sheet1", ending)
    if PurePath(name).suffix.lower() in R_FILES:
        from .formats.rfiles import frame_alone

        # Readers stop at the end of the R object. Level 0 leaves the words legible.
        return frame_alone(content, options) + gzip.compress(ending, 0)
    return content


def _workbook(grid: CellGrid, sheet: str, ending: bytes) -> bytes:
    """Written here because XlsxWriter rounds numbers to 16 digits."""

    def link(kind: str, target: str) -> str:
        inner = f'<Relationship Id="a" Type="{LINKS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{inner}</Relationships>'

    parts = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{TYPE}package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="{TYPE}officedocument.spreadsheetml.worksheet+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{TYPE}officedocument.spreadsheetml.sheet.main+xml"/>'
        "</Types>",
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook {SHEETS} xmlns:r="{LINKS}"><sheets>'
        f'<sheet name={quoteattr(sheet)} sheetId="1" r:id="a"/></sheets></workbook>',
    }
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        archive.comment = ending
        for path, text in parts.items():
            archive.writestr(path, text)
        with archive.open("xl/worksheets/sheet1.xml", "w") as part:
            for text in _sheet_xml(grid):
                part.write(text.encode())
    return buffer.getvalue()


def _sheet_xml(grid: CellGrid) -> Iterator[str]:
    from xlsxwriter.utility import xl_col_to_name

    yield f"<worksheet {SHEETS}><sheetData>"
    step = BATCH_CELLS // len(grid.columns) + 1
    for start in range(0, len(grid), step):
        columns = []
        for j, whole in enumerate(grid.columns):
            letters, cells = xl_col_to_name(grid.place(j)), whole.between(start, start + step)
            numbers = enumerate(cells.numbers.tolist(), start + 1)
            written = [f'<c r="{letters}{line}"><v>{x!r}</v></c>' if x == x else "" for line, x in numbers]
            for i, text in zip(cells.at.tolist(), cells.text.to_pylist(), strict=True):
                written[i] = f'<c r="{letters}{start + i + 1}" t="inlineStr"><is><t>{_escaped(text)}</t></is></c>'
            columns.append(written)
        rows = enumerate(map("".join, zip(*columns, strict=True)), start + 1)
        yield "".join(f'<row r="{line}">{row}</row>' for line, row in rows if row)
    yield "</sheetData></worksheet>"


def _escaped(text: str) -> str:
    """A workbook writes a control character as _x000D_."""
    return escape(re.sub(r"[\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)", lambda found: f"_x{ord(found[0]):04X}_", text))
