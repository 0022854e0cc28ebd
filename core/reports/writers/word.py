"""A report as a Word document. It uses Word's own styles, so that a journal's template can restyle it."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Emu, Pt, RGBColor

from ...display.blocks import Code, Equation, Figure, Finding, Heading, Metrics, Note, Table, Text, Unavailable
from ...display.markup import SIGNS
from ...display.wording import writable
from ...text import numbers, tr
from ..document import Document, Element, SideBySide, language_tag
from . import pictures
from .table_text import TableText, grid, narrowed

_WIDTH = Cm(17)  # A4 less its margins
_NO_BREAK = "\xa0"
_TONES = {"good": "00795A", "caution": "B35F00", "bad": "B8286A"}
# The names that Word knows its styles by, in every language.
_NORMAL, _TITLE, _CAPTION = "Normal", "Title", "Caption"  # not translated
_NOTE, _CELL, _CODE, _GAP = "Note", "Cell", "Code", "Gap"  # not translated
# Each style's size in points, colour, and space before and after.
_STYLES = {
    _NORMAL: (10, "1F2630", 0, 7),
    _TITLE: (20, "1F2630", 0, 4),
    "Heading 1": (14, "1F4E79", 18, 6),
    "Heading 2": (11.5, "1F4E79", 10, 4),
    _CAPTION: (9, "1F2630", 8, 3),
    _NOTE: (8.5, "59616E", 3, 7),
    _CELL: (9, "1F2630", 2, 2),
    _CODE: (9.5, "1F2630", 0, 7),
    _GAP: (4, "1F2630", 0, 0),
}


def word(report: Document) -> bytes:
    file = _blank(writable(report.title))
    _paragraph(file, report.title, _TITLE)
    _paragraph(file, report.byline, _NOTE)
    for number, (heading, parts) in enumerate(report.sections.items(), 1):
        _paragraph(file, f"{number}. {heading}", "Heading 1")
        for part in parts:
            _add(file, part)
    out = io.BytesIO()
    file.save(out)
    return out.getvalue()


def _blank(title: str) -> Any:
    file: Any = docx.Document()
    properties, page = file.core_properties, file.sections[0]
    properties.title, properties.author, properties.comments = title[:255], "", ""
    properties.language = language_tag()
    for default in file.styles.element.xpath("w:docDefaults//w:lang"):
        default.set(qn("w:val"), language_tag())
    properties.created = properties.modified = datetime.now(UTC)
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    for name, (size, colour, before, after) in _STYLES.items():
        style = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element.get_or_add_rPr()._remove_rFonts()  # the theme's font would win over ours
        style.font.name = "Courier New" if name == _CODE else "Arial"  # not translated
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    file.styles[_CAPTION].paragraph_format.keep_with_next = True
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", _element("r"), instr="PAGE"))
    return file


def _add(place: Any, part: Element, width: int = pictures.FULL) -> None:
    """`place` is the document, or a cell."""
    match part:
        case Finding(text, verdict) if verdict in SIGNS:
            paragraph = place.add_paragraph()
            sign = paragraph.add_run(f"{SIGNS[verdict]}\t")
            sign.bold, sign.font.color.rgb = True, RGBColor.from_string(_TONES[verdict])
            paragraph.add_run(writable(text))
            paragraph.paragraph_format.left_indent, paragraph.paragraph_format.first_line_indent = Cm(0.6), Cm(-0.6)
        case Finding(text) | Text(text) | Unavailable(text):
            _paragraph(place, text)
        case Heading(text):
            _paragraph(place, text, "Heading 2")
        case Note(text) | Code(text):
            _paragraph(place, text, _CODE if isinstance(part, Code) else _NOTE)
        case Metrics(items):
            _table(place, TableText([list(map(str, row)) for row in zip(*items, strict=True)], [True] * len(items)))
        case Equation():
            # Translators: the left side of a fitted equation.
            before, _, after = tr("Fitted {response}", response="\0").partition("\0")
            paragraph = _paragraph(place, before)
            paragraph.add_run(writable(part.response)).italic = True
            paragraph.add_run(f"{after} =")
            for turn, (value, name) in enumerate(part.terms):
                minus, plus = (f"−{_NO_BREAK}", f"+{_NO_BREAK}") if turn else ("−", "")
                paragraph.add_run(f" {minus if value < 0 else plus}{numbers.number(abs(value))}")
                paragraph.add_run(writable(_NO_BREAK + name if name else "")).italic = True
        case Table():
            for piece in narrowed(part):
                _paragraph(place, piece.title, _CAPTION)
                _table(place, grid(piece), piece.marked)
        case Figure():
            _paragraph(place, part.description, _CAPTION)
            size = Emu(int(0.96 * _WIDTH * width / pictures.FULL))
            picture = (
                _paragraph(place, "", _CELL).add_run().add_picture(io.BytesIO(pictures.png(part, width, 2.2)), size)
            )
            if picture.height > Cm(22):
                picture.width, picture.height = Emu(size * Cm(22) // picture.height), Cm(22)
            picture._inline.docPr.set("descr", writable(part.description))
        case SideBySide(stacks):
            row = place.add_table(1, 2).rows[0]
            row._tr.get_or_add_trPr().append(_element("cantSplit"))
            for cell, stack in zip(row.cells, stacks, strict=False):
                for each in stack:
                    _add(cell, each, pictures.HALF)
                cell._tc.remove(cell.paragraphs[0]._p)
            _paragraph(place, "", _GAP)


def _paragraph(place: Any, text: str, style: str | None = None) -> Any:
    return place.add_paragraph(writable(text), style)


def _table(file: Any, text: TableText, marked: Iterable[int] = ()) -> None:
    """Rules above and below the headings and at the foot, as journals set a table."""
    rows, numeric, stressed = text.rows, text.numeric, {place + 1 for place in marked}
    # A digit is about 0.63 of the type's size wide, in the widest font that may stand in for ours.
    size = min(9, max(6.5, int(2 * _WIDTH.pt / (0.63 * sum(text.least))) / 2))
    table = file.add_table(0, len(numeric))
    table.autofit = False
    margins = _element("tblCellMar", *(_element(side, w="50", type="dxa") for side in ("left", "right")))
    table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
    for column, share in zip(table.columns, _shares(text, _WIDTH.pt / (0.63 * size)), strict=True):
        column.width = Emu(int(_WIDTH * share))
    for place, texts in enumerate(rows):
        row, last = table.add_row(), place == len(rows) - 1
        row._tr.get_or_add_trPr().extend(map(_element, ["cantSplit"] if place else ["cantSplit", "tblHeader"]))
        for cell, words, right in zip(row.cells, texts, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = _CELL  # by its id: a search by name for each cell takes seconds
            font = paragraph.add_run(writable(words)).font
            font.bold, font.size = not place or None, Pt(size) if size < 9 else None
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else None
            if not last and (len(rows) <= 20 or place < 2):
                paragraph.paragraph_format.keep_with_next = True
            if not place or last:
                sides = ["bottom"] if place else ["top", "bottom"]
                rules = (_element(side, val="single", sz="6", color="59616E") for side in sides)
                cell._tc.get_or_add_tcPr().append(_element("tcBorders", *rules))
            if place in stressed:
                cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill="FBEEDD"))
    _paragraph(file, "", _GAP)


def _shares(text: TableText, characters: float) -> list[float]:
    """Each column gets room for its longest word, and what is left goes to those that would wrap."""
    least, wanted = text.least, text.wanted
    spare = min(1, max(0, characters - sum(least)) / (sum(wanted) - sum(least) or 1))
    widths = [low + spare * (high - low) for low, high in zip(least, wanted, strict=True)]
    return [width / sum(widths) for width in widths]


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    element.extend(children)
    return element
