"""What a browser's tab keeps of a lecture: the visitor's own, and where they are in the one that they give."""

from collections.abc import Mapping
from typing import Any

from ..lectern import Lectern
from ..lecture import Lecture
from ..showing import Showing
from ..workspace import Workspace
from . import lecture_json


class LectureKeeper:
    def __init__(self) -> None:
        self._tokens: list[tuple[Lecture, str]] = []

    def to_keep(self, lectern: Lectern) -> dict[str, Any]:
        lectures = [lectern.lecture, *([lectern.showing.lecture] if lectern.showing else [])]
        self._tokens = [(each, self._token(each)) for each in lectures]
        return {"tokens": [token for _, token in self._tokens], "place": lectern.showing and lectern.showing.place}

    def _token(self, lecture: Lecture) -> str:
        return next((token for each, token in self._tokens if each is lecture), None) or lecture_json.token(lecture)


def restore(workspace: Workspace, kept: Mapping[str, Any], reloaded: bool) -> None:
    """A lecture that came by a new link stays in front, and Undo leads to the tab's."""
    lectern, (own, *shown) = workspace.lectern, map(lecture_json.from_token, kept["tokens"])
    if lectern.lecture.screens and not (reloaded and own.screens):
        lectern.past[:] = [own] if own.screens and own != lectern.lecture else []
    else:
        lectern.lecture = own
    if shown and reloaded:
        lectern.showing = Showing(workspace, shown[0], shown[0].screens[kept["place"]])
