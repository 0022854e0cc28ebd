"""Presenter mode: large type, no sidebar, and each page's conclusion held back until it is revealed."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.text import tr

from . import controls, state

_KEY = "presenter"
STYLE = (Path(__file__).parent / "presenter.css").read_text("utf-8")


def is_on() -> bool:
    return state.setting(_KEY) is True or state.own_workspace().lectern.showing is not None


def switch(end_lecture: Callable[[], None]) -> None:
    def change(on: bool) -> None:
        if not on and state.own_workspace().lectern.showing:
            end_lecture()
        state.store(_KEY, on)

    # Translators: a verb; it switches to large type for a projector.
    st.toggle(tr("Present"), **controls.bound(_KEY, is_on(), change, any_data=True))


def start_run() -> None:
    """A conclusion stays revealed until the presenter leaves its page, or the mode."""
    if st.session_state.page_is_new or not is_on():
        conceal()
    st.session_state.conclusions_held = 0


def conceal() -> None:
    st.session_state.revealed = False


def holds_back() -> bool:
    return is_on() and not st.session_state.revealed


def reveal_button() -> None:
    """Stands in for a conclusion."""
    st.session_state.conclusions_held += 1
    key = f"reveal.{st.session_state.conclusions_held}"
    controls.action(tr("Reveal the conclusion"), _reveal, key=key, icon=":material/visibility:", width="stretch")


def _reveal() -> None:
    st.session_state.revealed = True
