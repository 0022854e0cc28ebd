"""Practice questions as Moodle XML: a category for each kind, with an embedded-answers (cloze) question a variant.

Moodle reads the file in question/format/xml/format.php, and the answers in question/type/multianswer/questiontype.php.
"""

from base64 import b64encode
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...display.blocks import Figure, Note, Text
from ...display.markup import markup
from ...display.wording import writable
from ...lessons.practice.kinds import Variants, title
from ...lessons.practice.question import DIGITS, Choice, Part, Question, solution
from ...text import tr
from . import pictures

_CLOZE_SIGNS = {ord(sign): f"&#{ord(sign)};" for sign in "{}~\\"}


@pictures.in_one_process
def moodle(variants: Variants, name: str) -> bytes:
    """`name` is that of the category above the kinds."""
    quiz, by_kind = Element("quiz"), dict[str, list[Element]]()
    for student, questions in variants:
        for kind, question in questions.items():
            own_name = f"{title(kind)} · {tr('Variant {number}', number=student)}"
            by_kind.setdefault(kind, []).append(_cloze(question, own_name))
    for kind, elements in by_kind.items():
        path = "/".join(each.replace("/", " ") for each in ("$course$", name, title(kind)))
        _text(SubElement(quiz, "question", type="category"), "category", path)
        quiz.extend(elements)
    indent(quiz)
    content: bytes = tostring(quiz, "UTF-8", xml_declaration=True)
    return content


def _cloze(question: Question, name: str) -> Element:
    given, files = [], {}
    for place, block in enumerate([*question.given, Note(str(DIGITS))] if question.has_numbers else question.given):
        if isinstance(block, Figure):
            files[f"plot{place}.png"] = pictures.png(block, scale=1)
            given.append(f'<p><img src="@@PLUGINFILE@@/plot{place}.png" alt="{escape(block.description)}"></p>')
        else:
            given.append(markup(block).replace("<table>", '<table class="table table-sm w-auto">'))  # not translated
    asked = (f"<p>{escape(part.label).translate(_CLOZE_SIGNS)}: {_field(part)}</p>" for part in question.parts)
    element = Element("question", type="cloze")
    _text(element, "name", name)
    text = _text(element, "questiontext", "".join(given).translate(_CLOZE_SIGNS) + "".join(asked), format="html")
    for file, content in files.items():
        SubElement(text, "file", name=file, path="/", encoding="base64").text = b64encode(content).decode()
    _text(element, "generalfeedback", "".join(markup(Text(solution(part))) for part in question.parts), format="html")
    return element


def _field(part: Part) -> str:
    if isinstance(part, Choice):
        options = (
            f"={_inside(option)}" if place == part.answer else f"%0%{_inside(option)}#{_inside(hint)}"
            for place, (option, hint) in enumerate(zip(part.options, part.hints, strict=True))
        )
        return f"{{1:MULTICHOICE_V:{'~'.join(options)}}}"
    # Moodle takes the first that matches, so the answer leads.
    wrong = (f"~%0%{each.value:.10g}:{each.tolerance:.6g}#{_inside(each.hint)}" for each in part.mistakes)
    return f"{{1:NUMERICAL:={part.answer:.10g}:{part.tolerance:.6g}{''.join(wrong)}}}"


def _inside(text: str) -> str:
    """Moodle decodes the entities of a field once, and shows the result as HTML."""
    return escape(escape(text, quote=False), quote=False).translate({**_CLOZE_SIGNS, ord("#"): "&#35;"})


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = writable(text)
    return element
