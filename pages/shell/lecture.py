"""A lecture on every page: the button that adds a screen, and the clicker that steps through them."""

from dataclasses import dataclass, field
from functools import partial
from math import inf
from pathlib import Path
from secrets import token_hex

import streamlit as st

from core.project.lecture import Lecture, Screen
from core.project.showing import Showing, screen_of
from core.text import tr

from . import controls, events, navigation, presenter, state
from .elements import board

PAGE = "lecture"
_SCRIPT, _STYLE = ((Path(__file__).parent / f"elements/clicker.{kind}").read_text("utf-8") for kind in ("js", "css"))
_NO_SCREENS = PAGE, "share"


@dataclass
class _Clicker:
    turn: str = field(default_factory=lambda: token_hex(4))  # presses of an earlier turn no longer count
    press: int = 0  # the last that was heard


def _clicker() -> _Clicker:
    found: _Clicker = st.session_state.setdefault("presses", _Clicker())
    return found


def give(lecture: Lecture, first: Screen | None = None) -> None:
    own = state.own_workspace()
    own.lectern.showing = Showing(own, lecture, first)
    _arrive(own.lectern.showing.screen)


def open_page(page: str) -> None:
    """For a change: the run goes on to this page. One that this release lacks gives the opening page."""
    st.session_state.page_due = page if page in navigation.TITLES else "fit"
    st.session_state.page_reached = inf


def _arrive(screen: Screen) -> None:
    open_page(screen.page)
    presenter.conceal()
    board.reset()


def end() -> None:
    """Back to the visitor's own analysis, as it was."""
    state.own_workspace().lectern.showing = None
    st.session_state.presses = _Clicker()
    open_page(PAGE)


def turn_to(page: str) -> None:
    """Early in a run: leaves for the page that a change has asked for. The Lecture page ends a lecture."""
    # Until the browser has the new page, its requests name the old one, and would lead back to it.
    if events.has_seen(st.session_state.get("page_reached", inf)):
        st.session_state.page_due = None
    due = st.session_state.get("page_due")
    if due and due != page:
        st.switch_page(navigation.FOLDER / f"{due}.py")
    if due:
        st.session_state.page_reached = min(st.session_state.page_reached, events.now())
    if page == PAGE:
        st.session_state.collecting = True
        if state.own_workspace().lectern.showing:
            end()
    st.session_state.page_now = page or "fit"


def add_button() -> None:
    """Only for someone who has shown an interest: who presents, has a lecture, or has been to its page."""
    own, page = state.own_workspace(), st.session_state.page_now
    lectern = own.lectern
    interested = presenter.is_on() or lectern.lecture.screens or st.session_state.get("collecting")
    if not interested or page in _NO_SCREENS or lectern.showing or own.wanted:
        return
    place = lectern.lecture.place_of(screen_of(page, own.project))
    label = tr("Add to the lecture") if place is None else tr("Screen {number} of the lecture", number=place + 1)
    icon = ":material/add:" if place is None else ":material/check:"
    controls.action(label, _add, page, key="lecture.add", type="tertiary", icon=icon, disabled=place is not None)


def _add(page: str) -> None:
    own = state.own_workspace()
    own.lectern.change(own.lectern.lecture.with_screens(screen_of(page, own.project)))


def clicker() -> None:
    """In presenter mode. Before a lecture has begun, the first press begins the visitor's own."""
    lectern, presses = state.own_workspace().lectern, _clicker()
    showing = lectern.showing
    count = len((showing.lecture if showing else lectern.lecture).screens)
    if count and presenter.is_on():
        data = {
            "place": showing.place if showing else -1,
            "count": count,
            "note": showing.screen.note if showing else tr("Page Down begins the lecture."),
            "turn": presses.turn,
            "press": presses.press,
            "words": {"back": tr("Previous screen"), "forward": tr("Next screen")},
        }
        element = st.components.v2.component("hatmatrix_clicker", css=_STYLE, js=_SCRIPT, isolate_styles=False)
        element(key="clicker", data=data, on_asked_change=_hear)


def _hear() -> None:
    """A change of page can drop the element's state. The browser then asks again."""
    if asked := st.session_state.get("clicker", {}).get("asked"):
        events.do(partial(_step, _clicker(), int(asked["place"]), int(asked["press"])))


def _step(presses: _Clicker, place: int, press: int) -> None:
    lectern = state.own_workspace().lectern
    if presses is not _clicker() or press < presses.press:
        return
    presses.press = press
    if not lectern.showing:
        give(lectern.lecture)
    if lectern.showing:
        lectern.showing.go(place)
        _arrive(lectern.showing.screen)
