"""A report as one HTML file, with no script and nothing to fetch."""

from base64 import b64encode
from html import escape
from pathlib import Path

from ...display.blocks import Figure, Table
from ...display.markup import STYLE, markup, table_markup
from ...display.typesetting import typeset
from ...text import tr
from ..document import Document, Element, SideBySide, language_tag
from ..templates import render
from . import pictures


@pictures.in_one_process
def html(report: Document) -> bytes:
    style = STYLE + (Path(__file__).parent / "report.css").read_text("utf-8")
    context = {"report": report, "style": style, "markup": _markup}
    return render("writers/report.html", context, language=language_tag(), contents=tr("Contents")).encode(
        errors="replace"
    )


def _markup(part: Element, width: int = pictures.FULL) -> str:
    match part:
        case SideBySide(stacks):
            halves = ("".join(_markup(each, pictures.HALF) for each in stack) for stack in stacks)
            return '<div class="pair">' + "".join(f'<div class="hm">{half}</div>' for half in halves) + "</div>"
        case Figure():
            # As an image, an SVG can run no script, and its ids cannot clash with another's.
            source, text = b64encode(pictures.svg(part, width).encode()).decode(), escape(part.description)
            sized = ' class="sized"' if pictures.is_sized(part) else ""
            image = f'<img{sized} alt="{text}" src="data:image/svg+xml;base64,{source}">'
            return f"<figure><figcaption>{text}</figcaption>{image}</figure>"
        case Table():
            return "".join(map(table_markup, typeset(part).narrowed()))
    return markup(part)
