"""Links coming in, and the element that keeps the address and the tab's storage up to date."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from secrets import token_hex
from typing import Any

import streamlit as st

from core.errors import HatmatrixError
from core.export import keeping, link
from core.workspace import Workspace

from . import navigation, state

_SCRIPT = (Path(__file__).parent / "keeper.js").read_text("utf-8")


@dataclass
class _Tab:
    expecting: bool  # the address says that the tab holds a file
    session: str = field(default_factory=lambda: token_hex(8))
    answered: bool = False
    stored: str | None = None  # the digest of the file that the tab has
    # A cache for each tab, so that a visitor's column names go with their session.
    encoded: Callable[..., dict[str, Any]] = field(default_factory=lambda: lru_cache(1)(keeping.encoded))


def arrive() -> bool:
    """Follows the address on a session's first run. False while the tab's own file is still on its way."""
    if "tab" not in st.session_state:
        st.session_state.tab = _Tab(expecting=st.query_params.get("data") == "own")
        state.attempt(_follow, state.workspace())
    tab: _Tab = st.session_state.tab
    return tab.answered or not tab.expecting


def _follow(workspace: Workspace) -> None:
    project = link.from_query(st.query_params.to_dict())
    if project is not None:
        workspace.follow(project)


def mount(page: str) -> None:
    workspace, tab = state.workspace(), st.session_state.tab
    data = {"page": page, "session": tab.session, "expecting": tab.expecting, "answered": tab.answered}
    data |= tab.encoded(workspace.project, keeping.projects(workspace))
    for latest in workspace.files[-1:]:
        if latest.source.digest != tab.stored:
            data["upload"] = {"digest": latest.source.digest, "file": keeping.packed(latest)}
    element = st.components.v2.component("hatmatrix_keeper", js=_SCRIPT)
    element(key="keeper", data=data, on_kept_change=_answered, on_stored_change=_stored, on_woke_change=lambda: None)


def _answered() -> None:
    navigation.arrive_again()
    state.attempt(_restore)


def _restore() -> None:
    tab, kept = st.session_state.tab, st.session_state.keeper.get("kept")
    if tab.answered or not kept:
        return
    tab.answered, tab.stored = True, kept.get("digest")
    if tab.expecting and not (kept["projects"] and kept["current"]) and not state.workspace().files:
        raise HatmatrixError(
            "This address belongs to a file that was open in another tab, and the file stayed there. Open it here too."
        )
    keeping.restore(state.workspace(), kept)


def _stored() -> None:
    navigation.arrive_again()
    st.session_state.tab.stored = st.session_state.keeper.get("stored")
