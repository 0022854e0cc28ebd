"""Long work: a bar once it has taken a moment, and a button first if it would take over ten seconds."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from zlib import crc32

import streamlit as st

from core.display.blocks import Note
from core.text import trn

from . import controls, state
from .draw import draw

_MOMENT, _LONG = 0.4, 10
_bar: ContextVar[Callable[[float], None]] = ContextVar("bar")


def _report(share: float) -> None:
    _bar.get()(share)


@contextmanager
def progress(text: str) -> Iterator[Callable[[float], None]]:
    """Gives a callback for the share done. It is always the same function, so it can be part of a cache key."""
    slot, due = st.empty(), time.monotonic() + _MOMENT

    def update(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            slot.progress(share, text)
            due = time.monotonic() + _MOMENT / 2

    token = _bar.set(update)
    try:
        yield _report
    finally:
        _bar.reset(token)
        slot.empty()


def agreed(key: str, label: str, seconds: float) -> bool:
    """Whether to do work of about this length now. A click holds until the model or its rows change."""
    project = state.workspace().project
    mark = crc32(repr((project.source, project.model)).encode())
    if seconds <= _LONG or state.setting(key) == mark:
        return True
    if seconds < 90:
        length = trn("That takes roughly {n} second.", "That takes roughly {n} seconds.", round(seconds / 10) * 10)
    else:
        length = trn("That takes roughly {n} minute.", "That takes roughly {n} minutes.", round(seconds / 60))
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.action(label, state.store, key, mark, type="primary", key=key)
        draw([Note(length)])
    return False
