"""The lecturer's files. The writers load python-docx, so they are imported on first use."""

from collections.abc import Iterable

from ..lessons.practice.kinds import variants
from ..model.fit import Fit
from ..text import tr


def sheet(fit: Fit, kinds: Iterable[str], count: int) -> bytes:
    from .writers import practice_sheet

    return practice_sheet.sheet(variants(fit, kinds, count))


def key(fit: Fit, kinds: Iterable[str], count: int) -> bytes:
    from .writers import practice_sheet

    return practice_sheet.key(variants(fit, kinds, count))


def moodle(fit: Fit, kinds: Iterable[str], count: int) -> bytes:
    from .writers import moodle

    return moodle.moodle(variants(fit, kinds, count), f"{tr('Practice')} · {fit.design.formula.response.label}")
