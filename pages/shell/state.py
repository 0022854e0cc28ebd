"""The visitor's workspace, and the one way in which a widget changes it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st

from core import limits
from core.command import FILE_VARIABLE
from core.data.examples import catalogue
from core.data.options import ReadOptions
from core.data.read import file_bytes
from core.errors import HatmatrixError
from core.options import Setting, Settings
from core.project.dataset import Dataset, example_dataset, file_dataset
from core.project.stored import lecture_file, project_file
from core.project.workspace import Workspace
from core.text import tr

_own: ContextVar[Workspace | None] = ContextVar("own", default=None)


@contextmanager
def at_hand() -> Iterator[None]:
    """A run asks for the workspace up to a hundred times, and the session is slow to answer."""
    token = _own.set(own_workspace())
    try:
        yield
    finally:
        _own.reset(token)


def workspace() -> Workspace:
    """What the pages show: the visitor's own, or during a lecture its present screen's."""
    own = own_workspace()
    return own.lectern.showing.workspace if own.lectern.showing else own


def own_workspace() -> Workspace:
    own: Workspace | None = _own.get() or st.session_state.get("workspace")
    if own is None:
        own = st.session_state.workspace = Workspace(example_dataset(next(iter(catalogue()))))
        if path := os.environ.get(FILE_VARIABLE):
            attempt(_open_given, own, Path(path))
    return own


def _open_given(started: Workspace, path: Path) -> None:
    try:
        with st.spinner(tr("Reading the file…")):
            given = _given_file(path, path.stat().st_mtime if path.exists() else 0)
            started.open(given) if isinstance(given, Dataset) else given.open_in(started)
    except HatmatrixError:
        if project_file.is_named(path.name):
            raise
        started.offer(path.name, file_bytes(path), ReadOptions())
    if not (st.query_params.keys() - {"lang"} or project_file.is_named(path.name)):
        st.session_state.preview = bool(started.waiting or not started.dataset.reading.clean)


@st.cache_resource(show_spinner=False, max_entries=1)
def _given_file(path: Path, saved: float) -> Dataset | lecture_file.Loaded:
    """The file named on the command line, which all visitors share. Saving it again has it read again."""
    if project_file.is_named(path.name):
        return lecture_file.load(file_bytes(path), limits.UNPACKED_BYTES)
    return file_dataset(path.name, file_bytes(path), ReadOptions())


def attempt(change: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    """Make a change. If it is refused, all stays as it was and the next run says why."""
    try:
        change(*arguments, **options)
    except HatmatrixError as error:
        st.session_state.refusal = str(error)
        return False
    return True


def take_refusal() -> str | None:
    refusal: str | None = st.session_state.pop("refusal", None)
    return refusal


def settings() -> Settings:
    """What an analysis's `Options` are read from."""
    return workspace().project.settings


def setting(key: str, default: Setting = None) -> Setting:
    return workspace().project.setting(key, default)


def store(key: str, value: Setting) -> None:
    workspace().change(workspace().project.with_setting(key, value))
