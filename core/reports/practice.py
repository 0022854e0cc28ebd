"""The lecturer's files."""

from collections.abc import Iterable, Iterator
from itertools import count as counter
from typing import NamedTuple, TypeVar

from ..lessons.practice.kinds import questions
from ..model.fit import Fit
from ..progress import Progress
from ..text import tr

Item = TypeVar("Item")


class Files(NamedTuple):
    sheet: bytes
    key: bytes
    moodle: bytes


def files(fit: Fit, kinds: Iterable[str], count: int, progress: Progress = lambda _: None) -> Files:
    """For the students numbered from 1. `progress` gets the share done before each variant, and may raise to stop."""
    from .writers import moodle, practice_sheet  # they load python-docx

    done, chosen = counter(), tuple(kinds)

    def counted(items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            progress(next(done) / (4 * count))  # a pass to draw the questions, and one for each file
            yield item

    variants = [(student, questions(fit, chosen, student)) for student in counted(map(str, range(1, count + 1)))]
    return Files(
        practice_sheet.sheet(counted(variants)),
        practice_sheet.key(counted(variants)),
        moodle.moodle(counted(variants), f"{tr('Practice')} · {fit.design.formula.response.label}"),
    )
