"""Files on their way in. Each is read in a thread of its own, so that a click neither loses nor restarts it."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

import streamlit as st

from core import limits
from core.data.options import ReadOptions
from core.errors import HatmatrixError
from core.project.dataset import Dataset
from core.project.opening import Waiting, read_file, read_successor
from core.project.stored import lecture_file, project_file
from core.project.workspace import Analysis, Workspace
from core.text import language, tr

from . import lecture, state

_MOMENT = 0.2  # seconds


@dataclass
class _Arrival:
    replaces: Analysis | None
    share: float = 0.0
    read: Future[Dataset | Waiting | lecture_file.Loaded] = field(init=False)

    def advance(self, share: float) -> None:
        self.share = share


@dataclass
class Inbox:
    arrivals: deque[_Arrival] = field(default_factory=deque)
    taken: set[str] = field(default_factory=set)  # the uploads and pastes that have been through here
    lock: Lock = field(default_factory=Lock)  # a run may start while the last is still at work


def inbox() -> Inbox:
    found: Inbox = st.session_state.setdefault("inbox", Inbox())
    return found


def give(name: str, content: bytes, replaces: Analysis | None = None) -> None:
    """A data or project file from the user: a new one, one that an analysis needs, or one in place of its own."""
    workspace, arrival = state.own_workspace(), _Arrival(replaces)
    waiting, options = inbox().arrivals, ReadOptions(language=st.context.locale)
    if project_file.is_named(name):
        arrival.read = _in_background(lecture_file.load, content, limits.UPLOAD_BYTES)
    elif replaces:
        earlier = replace(replaces.project.source.reading, language=options.language)
        arrival.read = _in_background(read_successor, name, content, earlier, arrival.advance)
    else:
        name, options = workspace.resumed(name, content, options)
        arrival.read = _in_background(read_file, name, content, options, arrival.advance)
    waiting.append(arrival)


def read_again(name: str, content: bytes, options: ReadOptions, replaces: Analysis | None = None) -> None:
    arrival = _Arrival(replaces)
    arrival.read = _in_background(read_file, name, content, options, arrival.advance)
    inbox().arrivals.append(arrival)


def _in_background(read: Callable[..., Any], *arguments: object) -> Future[Any]:
    return ThreadPoolExecutor(1).submit(language.in_this_language(read), *arguments)


def finish() -> None:
    """Waits for the files, and opens them in the order given. If a click stops this run, the next one goes on."""
    box, workspace, bar = inbox(), state.own_workspace(), st.empty()
    with box.lock:
        while box.arrivals:
            while not wait([box.arrivals[0].read], _MOMENT).done:
                bar.progress(box.arrivals[0].share, tr("Reading the file…"))
            try:
                st.session_state.preview = _open(workspace, box.arrivals.popleft())
            except HatmatrixError as error:
                st.session_state.refusal = str(error)
    bar.empty()


def _open(workspace: Workspace, arrival: _Arrival) -> bool:
    """Whether the file needs a look: it is not clean, and no analysis had settled its reading."""
    read, known = arrival.read.result(), set(workspace.analyses)
    if isinstance(read, lecture_file.Loaded):
        read.open_in(workspace)
        if read.lecture.screens:
            lecture.open_page(lecture.PAGE)
        return False
    workspace.accept(read, arrival.replaces)
    new = arrival.replaces or workspace.current.id not in known
    return bool(workspace.waiting or (new and not workspace.dataset.reading.clean))
