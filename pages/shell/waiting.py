"""Long work: a bar once it has taken a moment, and a button first if it would take many seconds."""

import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from zlib import crc32

import streamlit as st

from core.display.blocks import Note
from core.progress import Progress
from core.text import trn

from . import controls, state
from .draw import draw

_MOMENT = 0.4
_bar: ContextVar[Progress] = ContextVar("bar")


def _report(share: float) -> None:
    _bar.get()(share)


@contextmanager
def progress(text: str) -> Iterator[Progress]:
    """Gives a callback for the share done. It is always the same function, so it can be part of a cache key.

    A spinner stands in until a share is reported.
    """
    slot, due, spinner = st.empty(), time.monotonic() + _MOMENT, ExitStack()

    def update(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            spinner.close()
            slot.progress(share, text)
            due = time.monotonic() + _MOMENT / 2

    token = _bar.set(update)
    try:
        with spinner:
            spinner.enter_context(st.spinner(text, show_time=True))
            yield _report
    except BaseException as stop:
        traceback.clear_frames(stop.__traceback__)  # or abandoned work keeps its arrays until a full collection
        raise
    finally:
        _bar.reset(token)
        slot.empty()


def agreed(key: str, label: str, seconds: float, patience: float = 10) -> bool:
    """Whether to do work of about this many seconds now. A click holds until the model or its rows change."""
    project = state.workspace().project
    mark = crc32(repr((project.source, project.model)).encode())
    if seconds <= patience or state.setting(key) == mark:
        return True
    if seconds < 90:
        rounded = round(seconds) if seconds < 10 else round(seconds / 10) * 10
        length = trn("That takes roughly {n} second.", "That takes roughly {n} seconds.", rounded)
    else:
        length = trn("That takes roughly {n} minute.", "That takes roughly {n} minutes.", round(seconds / 60))
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.action(label, state.store, key, mark, type="primary", key=key)
        draw([Note(length)])
    return False
