"""Practice questions as a Word sheet, and its key as a file of its own. Each variant starts a page."""

import io
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from docx.oxml.ns import qn

from ...display.blocks import Figure, Heading, Note, Static, Text
from ...lessons.practice.kinds import Variants, title
from ...lessons.practice.question import DIGITS, Choice, Question, solution
from ...text import numbers, tr
from . import pictures
from .word import add, blank

_HEADING = "Heading 1"  # not translated


def sheet(variants: Variants) -> bytes:
    return _file(tr("Practice"), variants, _asked, Note(str(DIGITS)))


def key(variants: Variants) -> bytes:
    return _file(tr("Answer key"), variants, _answered)


@pictures.in_one_process
def _file(name: str, variants: Variants, blocks: Callable[[Question], Iterator[Static | Figure]], *top: Note) -> bytes:
    file = blank(name)
    body = file.element.body
    for place, (student, questions) in enumerate(variants):
        heading = file.add_paragraph(f"{name} · {tr('Variant {number}', number=student)}", _HEADING)
        heading.paragraph_format.page_break_before = place > 0
        for note in top:
            add(file, note)
        for number, (kind, question) in enumerate(questions.items(), 1):
            start = len(body) - 1  # the page's settings stay last
            for block in Heading(f"{number}. {title(kind)}"), *blocks(question):
                add(file, block)
            for element in body[start:-2]:  # so that no page breaks within a question
                for paragraph in element.iter(qn("w:p")):
                    paragraph.get_or_add_pPr().keepNext_val = True
    out = io.BytesIO()
    file.save(out)
    return out.getvalue()


def _asked(question: Question) -> Iterator[Static | Figure]:
    yield from question.given
    for part in question.parts:
        if isinstance(part, Choice):
            options = (f"({letter}) {option}" for letter, option in zip(ascii_lowercase, part.options, strict=False))
            yield Text("\n".join([f"{part.label}:", *options]))
        else:
            yield Text(f"{part.label}: {'_' * 16}")


def _answered(question: Question) -> Iterator[Static | Figure]:
    for part in question.parts:
        if isinstance(part, Choice):
            yield Text(f"({ascii_lowercase[part.answer]}) {solution(part)}")
        else:
            yield Text(f"{solution(part)} ± {numbers.short(part.tolerance, 2)}" if part.tolerance else solution(part))
