"""The controls of Practice. A student's answers are not among them, so no link or project file holds any."""

from collections.abc import Iterable
from dataclasses import dataclass

from ... import limits
from ...model.fit import Fit
from ...options import Bounded, OneOf, Option, Record, Settings, Several
from ...text import tr
from .kinds import FIRST_STUDENT, supported, title


@dataclass(frozen=True)
class Options(Record):
    page = "practice"
    fit: Fit

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", tr("Practice"), {"answer": tr("Questions"), "set": tr("For the lecturer")})

    @property
    def student(self) -> Option[str]:
        return self.text("student", tr("Your student number"), FIRST_STUDENT)

    @property
    def kinds(self) -> Several[str]:
        offered = supported(self.fit)
        return self.several("kinds", tr("Kinds of question"), {kind: title(kind) for kind in offered}, offered)

    @property
    def variants(self) -> Bounded[int]:
        return self.number("variants", tr("Variants"), min(10, limits.VARIANTS), 1, limits.VARIANTS)

    def question(self, kinds: Iterable[str]) -> OneOf[str]:
        numbered = {kind: f"{place}. {title(kind)}" for place, kind in enumerate(kinds, 1)}
        return self.one_of("question", tr("Question"), numbered)

    def for_students(self) -> Settings:
        """All that the lecturer's link sets."""
        return ((self.kinds.key, self.kinds.value),)
