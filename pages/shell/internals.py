"""All that reaches past Streamlit's public API. Where a release has changed that, the app goes on without it.

So each private name is imported where it is used, and a failure is logged once.
"""

import ctypes
import gc
import logging
import platform
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st
from streamlit.typing import UploadedFile as UploadedFile

from core import limits

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


@contextmanager
def _if_possible() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _warn(repr(error))


@cache
def _warn(error: str) -> None:
    logging.getLogger(__name__).warning("Streamlit's internals have changed: %s", error)  # not translated


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def widget_keys() -> list[str]:
    """The keys of the widgets whose values the browser sent with this run."""
    with _if_possible():
        from streamlit.runtime.state.common import user_key_from_element_id

        return [user_key_from_element_id(each.id) or "" for each in _run_context().session_state.get_widget_states()]
    return [str(key) for key in st.session_state]


def is_stop(error: BaseException) -> bool:
    """Whether this is how Streamlit ends a run to make way for a newer one."""
    return type(error).__name__ == "StopException"


def chart_data(columns: dict[str, Any]) -> bytes | pd.DataFrame:
    """The columns as Streamlit sends them, which can be kept from run to run."""
    with _if_possible():
        from streamlit.dataframe_util import convert_anything_to_arrow_bytes

        return convert_anything_to_arrow_bytes(pa.table(columns))
    return pd.DataFrame(columns)


@_if_possible()
def forget(upload: UploadedFile) -> None:
    """Streamlit would hold every upload until its session ends."""
    context = _run_context()
    context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


class _Values(Mapping[str, Any]):
    """A session's values, each looked up when it is asked for."""

    def __init__(self, state: Any) -> None:
        self._state = state

    def __getitem__(self, key: str) -> Any:
        with self._state._lock:
            return self._state._state[key]

    def __iter__(self) -> Iterator[str]:
        with self._state._lock:
            return iter(list(self._state._state.filtered_state))

    def __len__(self) -> int:
        return sum(1 for _ in self)


@_if_possible()
def _shorten_runs() -> None:
    from streamlit import config
    from streamlit.runtime.state import SafeSessionState

    # Each text box and drop-down copies all of the session's values, to look at its own.
    setattr(SafeSessionState, "filtered_state", property(_Values))  # noqa: B010
    # Each run goes through all options six times, for a theme that no watcher changes.
    config.get_options_for_section = cache(config.get_options_for_section)


def _sessions() -> Any:
    """The server's manager of sessions. AppTest has none."""
    from streamlit import runtime

    server = runtime.exists() and runtime.get_instance()
    return server._session_mgr if type(server) is runtime.Runtime else None


@_if_possible()
def pace(busy: bool) -> None:
    """Every 5 ms, the server asks each session for its messages. A busy hall of 300 is asked every 30 ms instead."""
    from streamlit.runtime import runtime

    if manager := _sessions():
        crowd = manager.num_active_sessions() if busy else 0
        vars(runtime)["MESSAGE_FLUSH_INTERVAL_SECS"] = max(0.005, 1e-4 * crowd)


@cache
def start() -> None:
    """Limits uploads, shortens runs, and has the memory of visitors who have left given back."""
    _shorten_runs()
    # Arrow's pool and glibc's each keep what a thread has freed for that thread, and every run has a new one.
    pa.set_memory_pool(pa.system_memory_pool())
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        # Left to adapt, these let each pool keep up to 64 MB at its end, where malloc_trim does not reach.
        # A small host gives each long column back at once, for the figures' process to use.
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 2**18 if limits.SMALL_HOST else 4 * 2**20)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 8 * 2**20)
    with _if_possible():
        from streamlit import config

        # A widget's limit binds only the browser. The server reads this one at each upload.
        config.set_option("server.maxUploadSize", limits.UPLOAD_MB)
    with _if_possible():
        if manager := _sessions():
            threading.Thread(target=_keep_sweeping, args=(manager,), name="sweeper", daemon=True).start()


def _keep_sweeping(manager: Any) -> None:
    known: list[Any] = []
    while True:
        time.sleep(1 if limits.SMALL_HOST else max(1, st.get_option("server.disconnectedSessionTTL") / 4))
        with _if_possible():
            known = sweep(manager, known)
        if _GLIBC:
            _GLIBC.malloc_trim(0)  # also what long work has freed


def sweep(manager: Any, known: list[Any]) -> list[Any]:
    """Empties the `known` sessions that have expired, and gives those that now wait for their visitor's return.

    Left alone, an expired session stays until another tab closes, and then until a full collection.
    """
    with manager._storage_lock:
        manager._session_storage._cache.expire()
        expired = [each for each in known if not _is_kept(manager, each.id)]
        waiting = [each.session for each in manager._session_storage.list()]
    if expired:
        _release(expired)
    return waiting


def _is_kept(manager: Any, session: str) -> bool:
    return bool(manager.is_active_session(session) or manager._session_storage.get(session))


def _release(sessions: list[Any]) -> None:
    for session in sessions:
        session.shutdown()
        session._session_state = type(session._session_state)()  # the server's loop may still hold the session
    gc.collect()
