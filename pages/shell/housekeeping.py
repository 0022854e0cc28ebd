"""Gives back the memory of visitors who have left. This reaches into Streamlit's runtime, which has no API for it."""

import ctypes
import gc
import platform
import threading
import time
from functools import cache
from typing import Any

import pyarrow as pa
import streamlit as st
from streamlit import config, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core import limits

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


@cache
def start() -> None:
    # A widget's limit binds only the browser. The server reads this one at each upload.
    config.set_option("server.maxUploadSize", limits.UPLOAD_MB)
    # Arrow's pool and glibc's each keep what a thread has freed for that thread, and every run has a new one.
    pa.set_memory_pool(pa.system_memory_pool())
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        # Left to adapt, these let each pool keep up to 64 MB at its end, where malloc_trim does not reach.
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 4 * 2**20)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 8 * 2**20)
    if type(server := runtime.exists() and runtime.get_instance()) is runtime.Runtime:  # AppTest has a stand-in
        threading.Thread(target=_keep_sweeping, args=(server._session_mgr,), name="housekeeping", daemon=True).start()


def forget(upload: UploadedFile) -> None:
    """Streamlit would hold every upload until its session ends."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


def _keep_sweeping(manager: Any) -> None:
    known: list[Any] = []
    while True:
        time.sleep(max(1, st.get_option("server.disconnectedSessionTTL") / 4))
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
        session._session_state = SessionState()  # the server's loop may still refer to the session itself
    gc.collect()
