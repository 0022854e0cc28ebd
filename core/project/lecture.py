"""A lecture: screens in order, each a page with the whole project that it shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..data.source import Source
from ..errors import HatmatrixError
from ..options import OneOf, Record
from ..text import Message, tr
from .project import Project

MOST_SCREENS, NOTE_CHARACTERS = 100, 140


@dataclass(frozen=True)
class Screen:
    page: str
    project: Project
    note: str = ""


@dataclass(frozen=True)
class Lecture:
    screens: tuple[Screen, ...] = ()

    def __post_init__(self) -> None:
        if len(self.screens) > MOST_SCREENS:
            raise HatmatrixError(tr("A lecture can have {n} screens. Remove one first.", n=MOST_SCREENS))

    @property
    def files(self) -> list[Source]:
        """The sources that are no examples."""
        return [each.project.source for each in self.screens if each.project.source.digest]

    def place_of(self, screen: Screen) -> int | None:
        """Whatever its note says. A lecture holds a screen once, so an edit finds it wherever it has moved."""
        same = (k for k, each in enumerate(self.screens) if (each.page, each.project) == (screen.page, screen.project))
        return next(same, None)

    def with_screens(self, *screens: Screen) -> "Lecture":
        lecture = self
        for screen in screens:
            if lecture.place_of(screen) is None:
                lecture = Lecture((*lecture.screens, screen))
        return lecture

    def without(self, screen: Screen) -> "Lecture":
        place = self.place_of(screen)
        return Lecture(tuple(each for k, each in enumerate(self.screens) if k != place))

    def moved(self, screen: Screen, by: int) -> "Lecture":
        place, screens = self.place_of(screen), list(self.screens)
        if place is not None:
            screens.insert(max(0, place + by), screens.pop(place))
        return Lecture(tuple(screens))

    def noted(self, screen: Screen, note: str) -> "Lecture":
        place = self.place_of(screen)
        return Lecture(tuple(replace(s, note=note.strip()) if k == place else s for k, s in enumerate(self.screens)))


class LectureOptions(Record):
    page = "lecture"

    def tab(self, has_own: bool) -> OneOf[str]:
        tabs = {"own": tr("Your lecture"), "ready": tr("Ready to give")}
        return self.one_of("tab", "", tabs, "own" if has_own else "ready")

    def ready(self, titles: Mapping[str, Message]) -> OneOf[str]:
        numbered = {name: f"{number}. {title}" for number, (name, title) in enumerate(titles.items(), 1)}
        return self.one_of("ready", tr("Lecture"), numbered)
