import asyncio
import weakref
from unittest.mock import Mock

import pytest
from streamlit.runtime import runtime
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.script_data import ScriptData
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager

from core.project.dataset import example_dataset
from core.project.workspace import Workspace
from pages.shell import internals
from pages.shell.internals import sweep
from tests.pages.app import ROOT, App


def test_a_sweep_frees_only_the_visitor_whose_session_has_expired():
    storage, now = MemorySessionStorage(ttl_seconds=120), 0
    storage._cache._timer = lambda: now
    manager = WebsocketSessionManager(storage, MemoryUploadedFileManager("/upload"), ScriptCache(), None)

    async def connect(earlier=None):
        return manager.connect_session(Mock(), ScriptData(str(ROOT / "app.py")), {}, earlier)

    def visit():
        session = manager.get_session_info(loop.run_until_complete(connect())).session
        session.session_state["workspace"] = workspace = Workspace(example_dataset("cheddar"))
        manager.disconnect_session(session.id)
        return session, weakref.ref(workspace)

    loop = asyncio.new_event_loop()
    (_, gone), (session, returned) = visit(), visit()
    now = 100
    _, away = visit()
    known = sweep(manager, [])
    assert gone() is not None
    loop.run_until_complete(connect(session.id))
    now = 130
    sweep(manager, known)
    loop.close()
    assert [each() is None for each in (gone, returned, away)] == [True, False, False]


def test_this_streamlit_has_all_that_is_used(monkeypatch):
    monkeypatch.setattr(internals, "_warn", warn := Mock())
    internals.start.__wrapped__()
    assert App("diagnostics").pick("formula", "weight ~ hips").charts
    warn.assert_not_called()


def test_a_session_has_the_same_values_without_the_copy():
    internals.start()
    state = SessionState()
    state["kept"], state["empty"] = 1, None
    values = SafeSessionState(state, Mock()).filtered_state
    assert dict(values) == state.filtered_state == {"kept": 1, "empty": None}
    assert "empty" in values and "other" not in values and len(values) == 2


def test_only_a_busy_crowd_is_asked_for_its_messages_less_often(monkeypatch):
    monkeypatch.setattr(runtime, "MESSAGE_FLUSH_INTERVAL_SECS", usual := runtime.MESSAGE_FLUSH_INTERVAL_SECS)
    for crowd, busy, seconds in (300, True, 0.03), (300, False, usual), (1, True, usual):
        monkeypatch.setattr(internals, "_sessions", lambda crowd=crowd: Mock(num_active_sessions=lambda: crowd))
        internals.pace(busy)
        assert pytest.approx(seconds) == runtime.MESSAGE_FLUSH_INTERVAL_SECS


def test_the_app_works_when_the_internals_have_changed(monkeypatch):
    monkeypatch.setattr(internals, "_run_context", Mock(side_effect=ImportError))
    app = App().upload("own.csv", "y,x,z\n1,2,1\n2,3,5\n4,4,2\n3,7,9\n6,8,3\n").go("fit").pick("formula", "y ~ z")
    assert (app.workspace.project.source.name, app.workspace.project.model.formula) == ("own.csv", "y ~ z")
