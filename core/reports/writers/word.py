"""A report as a Word document. It uses Word's own styles, so that a journal's template can restyle it."""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.image.image import Image
from docx.opc.constants import RELATIONSHIP_TYPE as LINKS
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.oxml.shape import CT_Inline
from docx.parts.image import ImagePart
from docx.shared import Cm, Emu, Mm, Pt, RGBColor

from ...display.blocks import (
    Code,
    Equation,
    Figure,
    Finding,
    Heading,
    Metrics,
    Note,
    Paragraph,
    Table,
    Text,
    Unavailable,
)
from ...display.italics import runs
from ...display.markup import SIGNS
from ...display.table_numbers import Cell
from ...display.table_style import Style
from ...display.typesetting import Column, Row, Typeset, typeset
from ...display.wording import writable
from ...model.remembered import remembered
from ...text import numbers, tr
from ..document import Document, Element, SideBySide, language_tag
from . import pictures
from .word_table import table_xml

_WIDTH, _HEIGHT = Cm(17), Cm(22)  # A4 less its margins, and room for a caption and notes
_DPI = 220  # what Word keeps of a picture
_NO_BREAK = "\xa0"
_TONES = {"good": "00795A", "caution": "B35F00", "bad": "B8286A"}
# The names that Word knows its styles by, in every language.
_NORMAL, _TITLE, _CAPTION = "Normal", "Title", "Caption"  # not translated
_NOTE, _CELL, _CODE, _GAP = "Note", "Cell", "Code", "Gap"  # not translated
_CELLS = {"left": _CELL, "right": "CellRight", "center": "CellCentre"}  # not translated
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


@pictures.in_one_process
def word(report: Document) -> bytes:
    file = blank(writable(report.title))
    _paragraph(file, report.title, _TITLE)
    _paragraph(file, report.byline, _NOTE)
    for number, (heading, parts) in enumerate(report.sections.items(), 1):
        _paragraph(file, f"{number}. {heading}", "Heading 1")
        for part in parts:
            add(file, part)
    out = io.BytesIO()
    file.save(out)
    return out.getvalue()


def blank(title: str) -> Any:
    file: Any = docx.Document()
    properties, page = file.core_properties, file.sections[0]
    # The template's picture of itself, second set of styles and styles for tables are larger than many a report.
    for links in file.part.package.rels, file.part.rels:
        for link in [each for each in links.values() if each.reltype.endswith(("thumbnail", "stylesWithEffects"))]:
            del links[link.rId]
    for unused in file.styles.element.xpath("w:style[@w:type='table' and not(@w:default)]"):
        unused.delete()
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
    for side in "right", "center":
        style = file.styles.add_style(_CELLS[side], WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.paragraph_format.alignment = file.styles[_CELL], WD_ALIGN_PARAGRAPH.from_xml(side)
    file.styles[_CAPTION].paragraph_format.keep_with_next = True
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", _element("r"), instr="PAGE"))
    return file


def add(place: Any, part: Element, width: int = pictures.FULL) -> None:
    """`place` is the document, or a cell."""
    match part:
        case Finding(text, verdict) if verdict in SIGNS:
            paragraph = place.add_paragraph()
            sign = paragraph.add_run(f"{SIGNS[verdict]}\t")
            sign.bold, sign.font.color.rgb = True, RGBColor.from_string(_TONES[verdict])
            paragraph.add_run(writable(text))
            paragraph.paragraph_format.left_indent, paragraph.paragraph_format.first_line_indent = Cm(0.6), Cm(-0.6)
        case Paragraph(text):
            _rich(place, text)
        case Finding(text) | Text(text) | Unavailable(text):
            _paragraph(place, text)
        case Heading(text):
            _paragraph(place, text, "Heading 2")
        case Note(text) | Code(text):
            _paragraph(place, text, _CODE if isinstance(part, Code) else _NOTE)
        case Metrics(items):
            columns = [Column(label, [Cell(value)], "right") for label, value in items]
            _table(place, Typeset(columns, [Row()], Style()))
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
            for piece in typeset(part).printed().narrowed():
                _table(place, piece)
        case Figure():
            _figure(place, part, width)
        case SideBySide(stacks):
            row = place.add_table(1, 2).rows[0]
            row._tr.get_or_add_trPr().append(_element("cantSplit"))
            for cell, stack in zip(row.cells, stacks, strict=False):
                for each in stack:
                    add(cell, each, pictures.HALF)
                cell._tc.remove(cell.paragraphs[0]._p)
            _paragraph(place, "", _GAP)


def _paragraph(place: Any, text: str, style: str | None = None) -> Any:
    paragraph = place.add_paragraph(writable(text))
    paragraph._p.style = style and style.replace(" ", "")  # by its id, since a search by name is slow
    return paragraph


def _rich(place: Any, text: str, style: str | None = None, bold: bool | None = None) -> Any:
    paragraph = _paragraph(place, "", style)
    for words, italic in runs(text):
        run = paragraph.add_run(writable(words))
        run.italic, run.bold = italic or None, bold
    return paragraph


def _figure(place: Any, figure: Figure, width: int) -> None:
    _paragraph(place, figure.description, _CAPTION)
    across, down = map(Mm, pictures.millimetres(figure, width))
    # One of the usual size leaves room for a cell's margins.
    shrink = min(1 if pictures.is_sized(figure) else 0.96, _WIDTH / across, _HEIGHT / down)
    image = Image.from_blob(pictures.png(figure, width, _DPI / 96 * shrink, smooth=False))
    # As `add_picture` does, but that hashes every earlier picture, and looks for a free id in every table's cells.
    number = next(_picture_ids(place.part))
    link = place.part.relate_to(ImagePart.from_image(image, PackURI(f"/word/media/image{number}.png")), LINKS.IMAGE)
    size = image.scaled_dimensions(Emu(int(across * shrink)))
    picture = CT_Inline.new_pic_inline(number, link, image.filename, *size)
    picture.docPr.set("descr", writable(figure.description))
    _paragraph(place, "", _CELL).add_run()._r.add_drawing(picture)


@remembered
def _picture_ids(part: object) -> Iterator[int]:
    return count(1)


def _table(place: Any, table: Typeset) -> None:
    for text, bold in table.caption:
        _rich(place, text, _CAPTION, bold)
    below = _rich(place, table.note, _NOTE if table.note else _GAP)
    below._p.addprevious(parse_xml(table_xml(table, _WIDTH.pt, _CELLS)))


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    element.extend(children)
    return element
