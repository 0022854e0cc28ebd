"""From what a student types to a verdict."""

from collections.abc import Sequence
from contextlib import suppress

from ...display.blocks import Finding
from ...errors import HatmatrixError
from ...number_entry import read_number
from ...text import numbers, sentences, tr
from .question import DIGITS, Choice, Number, Part, Question, shown

Answer = str | int | None  # the text in a box, or the place of an option


def mark(part: Part, answer: Answer) -> Finding | None:
    """None until there is an answer. A caution is for one that could not be judged."""
    if isinstance(part, Choice):
        if not isinstance(answer, int):
            return None
        return _right() if answer == part.answer else _wrong(part.hints[answer])
    return _mark_number(part, text) if (text := str(answer or "").strip()) else None


def is_solved(question: Question, answers: Sequence[Answer]) -> bool:
    return all(mark(part, answer) == _right() for part, answer in zip(question.parts, answers, strict=True))


def _mark_number(part: Number, text: str) -> Finding:
    values = _readings(text.removesuffix("%"))
    if not values or (text.endswith("%") and not part.is_share):
        return Finding(tr("Type a number alone, such as {example}.", example=-2.5), "caution")
    if text.endswith("%"):
        values = [value / 100 for value in values]
    if any(abs(value - part.answer) <= part.tolerance for value in values):
        return _right()
    # The nearest, because two mistakes can lie close together.
    near = [(abs(value - each.value), each) for value in values for each in part.mistakes]
    near = [(gap, each) for gap, each in near if gap <= each.tolerance]
    if near:
        return _wrong(min(near, key=lambda pair: pair[0])[1].hint)
    if part.tolerance and {shown(part.answer, 2), shown(part.answer, 3)} & {*values}:
        return Finding(sentences(tr("Close."), DIGITS), "caution")
    return _wrong("")


def _readings(text: str) -> list[float]:
    """A comma or a point may be the decimal mark in any language, so 1,234 has two readings."""
    mark, values = numbers.decimal_mark(), []
    for spelling in text, text.replace(",", mark).replace(".", mark):
        with suppress(HatmatrixError):
            values.append(read_number(spelling))
    return values


def _right() -> Finding:
    return Finding(tr("Right."), "good")


def _wrong(hint: str) -> Finding:
    return Finding(sentences(tr("Not yet."), hint), "bad")
