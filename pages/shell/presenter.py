"""Presenter mode: large type, no sidebar, and each page's conclusion held back until it is revealed."""

from pathlib import Path

import streamlit as st

from core.options import Option
from core.text import tr

from . import controls, state

_KEY = "presenter"
STYLE = (Path(__file__).parent / "presenter.css").read_text("utf-8")


def is_on() -> bool:
    return state.setting(_KEY) is True


def switch() -> None:
    # Translators: a verb; it switches to large type for a projector.
    controls.toggle(Option(_KEY, tr("Present"), is_on(), is_on()))


def start_run() -> None:
    """A conclusion stays revealed until the presenter leaves its page, or the mode."""
    if st.session_state.page_is_new or not is_on():
        st.session_state.revealed = False
    st.session_state.conclusions_held = 0


def holds_back() -> bool:
    return is_on() and not st.session_state.revealed


def reveal_button() -> None:
    """Stands in for a conclusion."""
    st.session_state.conclusions_held += 1
    key = f"reveal.{st.session_state.conclusions_held}"
    controls.action(tr("Reveal the conclusion"), _reveal, key=key, icon=":material/visibility:", width="stretch")


def _reveal() -> None:
    st.session_state.revealed = True
