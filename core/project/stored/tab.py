"""What a browser keeps for its visitor: a tab's analyses and files, and analyses alone from one day to the next."""

import base64
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ... import limits
from ...errors import HatmatrixError
from ..dataset import digest
from ..project import Project
from ..workspace import Workspace, first_project
from . import link

# Compressed. As text it must fit the 5 MB that browsers give a tab.
MOST_KEPT_BYTES = 3 * 2**20
OWN_FILE = "data=own"


def address(project: Project) -> str:
    """The query of the address bar. Of an upload it says only that there is one."""
    try:
        return OWN_FILE if project.source.digest else link.query(project)
    except HatmatrixError:
        return OWN_FILE  # not for an address, but the tab keeps it


def packed(content: bytes) -> str | None:
    """A file as text for the browser; None if it is too large to keep."""
    if len(content) > 10 * MOST_KEPT_BYTES:
        return None
    content = zlib.compress(content, 3)
    return base64.urlsafe_b64encode(content).decode() if len(content) <= MOST_KEPT_BYTES else None


def _unpacked(text: str | None) -> bytes | None:
    """None also for a file that is damaged or over the limit. Its analysis then asks for it."""
    try:
        return link.inflate(text, limits.UPLOAD_BYTES) if text else None
    except (HatmatrixError, ValueError, zlib.error):
        return None


class Keeper:
    """The server's side of one tab's storage."""

    def __init__(self) -> None:
        self.stored: set[str] = set()  # the digests of the files that the tab has been given
        self._asked: set[str] = set()  # and of those whose remembered analyses it has sent
        self._earlier: dict[tuple[object, ...], Project] = {}  # remembered, and not yet continued or declined
        self._offered: set[tuple[object, ...]] = set()
        self._tokens: dict[Project, str] = {}
        self._address: dict[Project, str] = {}

    def to_keep(self, workspace: Workspace) -> dict[str, Any]:
        """All that the browser should hold now. Files go one at a time, the latest first."""
        self.stored &= workspace.contents.keys()
        self._asked &= workspace.contents.keys()
        self._earlier = {key: each for key, each in self._earlier.items() if each.source.digest in self._asked}
        self._offered &= self._earlier.keys()
        front, remembered = workspace.wanted or workspace.project, self._to_remember(workspace)
        projects = [each.project for each in workspace.analyses.values()]
        self._tokens = {each: self._tokens.get(each) or link.token(each) for each in (*projects, *remembered)}
        self._address = {front: self._address.get(front) or address(front)}
        remember: dict[str | None, list[str]] = {}
        for each in remembered:
            remember.setdefault(each.source.digest, []).append(self._tokens[each])
        digests = list(workspace.contents)[::-1]
        due = next((each for each in digests if each not in self.stored), None)
        return {
            "address": self._address[front],
            "front": _mark(front),
            "projects": [self._tokens[each] for each in projects],
            "remember": remember,
            "digests": digests,
            "upload": due and {"digest": due, "file": packed(workspace.contents[due])},
        }

    def _to_remember(self, workspace: Workspace) -> list[Project]:
        """An earlier analysis gives way only to one that has been worked on."""
        self.offer(workspace)
        latest = dict(self._earlier)
        for each in workspace.recent:
            key = _data(each.project)
            if each.project.source.digest in self._asked and (each.history or key not in self._earlier):
                latest[key] = link.without_data(each.project)
        return list(latest.values())

    def restore(self, workspace: Workspace, kept: Mapping[str, Any], linked: Project | None) -> bool:
        """Lists what the tab kept, and opens what its address means. False if that is not among them."""
        self.stored = set(kept["files"])
        marks = {}
        for project in _decoded(kept["projects"]):
            analysis = workspace.keep(project, _unpacked(kept["files"].get(project.source.digest)))
            analysis.history.past.clear()  # a new session's first guess is no step to undo
            marks[_mark(project)] = analysis
        if linked and not kept["current"]:
            displaced = marks.get(_mark(linked))
            workspace.follow(replace(linked, saved=linked.saved or (displaced.project.saved if displaced else ())))
            return True
        own = [each for each in marks.values() if each.project.source.digest]
        front = marks.get(kept["front"]) or next(reversed(own), None)
        if front:
            workspace.choose(front.id)
        return front is not None

    def recall(self, digests: Iterable[str], tokens: Iterable[str]) -> None:
        """Takes the analyses that the browser remembers of these files."""
        new = set(digests) - self._asked
        self._asked |= new
        self._earlier |= {_data(each): each for each in _decoded(tokens) if each.source.digest in new}

    def offer(self, workspace: Workspace) -> Project | None:
        """The remembered analysis of the open file, if the file was opened afresh and that analysis says more."""
        project, key = workspace.project, _data(workspace.project)
        if key not in self._earlier:
            return None
        earlier = self._earlier[key]
        earlier = link.for_others(replace(earlier, source=replace(earlier.source, name=project.source.name)))
        if key not in self._offered:
            if _work(earlier) == _work(project) or replace(project, settings=()) != first_project(workspace.dataset):
                self.decline(project)
                return None
            self._offered.add(key)
        return earlier

    def decline(self, earlier: Project) -> None:
        self._earlier.pop(_data(earlier), None)

    def accept(self, workspace: Workspace, earlier: Project) -> None:
        workspace.follow(earlier)
        self.decline(earlier)


def _decoded(tokens: Iterable[str]) -> Iterator[Project]:
    for token in tokens:
        with suppress(HatmatrixError):  # one that cannot be read must not cost the others
            yield link.from_token(token)


def _data(project: Project) -> tuple[object, ...]:
    """The same for a file under any name."""
    return project.source.digest, project.source.reading.sheet


def _mark(project: Project) -> str:
    """Names an analysis in the browser's history, across sessions, and tells nothing of it."""
    return digest(repr((project.source.name, *_data(project))).encode())[:12]


def _work(project: Project) -> Project:
    """Without what only says where its owner was looking."""
    return link.for_others(project).without_settings(*(key for key, _ in project.settings if key.endswith(".tab")))
