"""Tells what the user did from what an out-of-date screen merely still shows, and does each thing once, in order.

With every event the browser sends the values of all its widgets, also of those whose new value has yet to reach it.
Streamlit takes each difference for a change by the user. It also starts a run while the last is still at work, and
stops that one at its next call, even inside a callback. So callbacks change nothing here: `handle` does.
"""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import inf
from threading import Lock
from typing import Any

import streamlit as st

from core.text import language

from . import internals, state

_RECEIPT = "receipt."


@dataclass
class _Widget:
    change: Callable[..., object]
    data: object  # the data set that it is about, if any
    value: Any  # a button's is its label
    language: str = field(default_factory=language.current)
    wording: object = None  # of its value, if a column's label can change that
    told: float = 0  # when it was last sent to the browser; 0 once the browser has confirmed that
    earlier: list[Any] = field(default_factory=list)  # what the browser may show until then
    void: bool = False  # until then it means something else there, and its events do not count
    fresh: bool = True  # a button was drawn after the last event, so its `change` knows of that
    repeats: bool = False  # a button's every click counts, whatever its label has become

    def is_about(self, data: object) -> bool:
        return not self.void and self.data in (None, data)


@dataclass
class _Screen:
    clock: int = 0
    seen: int = 0  # the latest time that the browser sent back with this run
    inputs: dict[str, _Widget] = field(default_factory=dict)
    buttons: dict[str, _Widget] = field(default_factory=dict)
    heard: dict[str, Any] = field(default_factory=dict)  # the values that came with this run
    drawn: list[str] = field(default_factory=list)  # the inputs drawn since the last receipt
    clicks: deque[str] = field(default_factory=deque)
    held: Counter[str] = field(default_factory=Counter)  # clicks that wait for their button to be drawn again
    due: deque[Callable[[], object]] = field(default_factory=deque)
    lock: Lock = field(default_factory=Lock)

    def queue(self, change: Callable[[], object]) -> None:
        self.due.append(change)
        for button in self.buttons.values():
            button.fresh = False


def _screen() -> _Screen:
    screen: _Screen | None = st.session_state.get("screen")
    if screen is None:
        screen = st.session_state.screen = _Screen()
    return screen


def open_data() -> object:
    """Changes when another data set is opened, or its file is replaced."""
    workspace = state.workspace()
    return workspace.current.id, workspace.project.source.digest


def show(key: str, value: Any, change: Callable[[Any], object], any_data: bool, wording: object = None) -> None:
    """Has the input that is drawn next under `key` show `value`."""
    screen, data = _screen(), None if any_data else open_data()
    widget = screen.inputs.setdefault(key, _Widget(change, data, value, wording=wording))
    if widget.value != value:
        widget.earlier.append(widget.value)
    elif wording != widget.wording and widget.wording is not None:
        widget.void = True
    widget.wording = wording
    widget.void |= (widget.data, widget.language) != (data, language.current())  # choices are known by their wording
    widget.change, widget.data, widget.value, widget.language = change, data, value, language.current()
    screen.drawn.append(key)
    # Another page makes another widget under the same key.
    has_it = key in screen.heard and screen.heard[key] == value and not st.session_state.page_is_new
    if widget.told or widget.void or widget.earlier or not has_it:
        widget.told = screen.clock + 1
        st.session_state[key] = value


def on_click(key: str, label: str, change: Callable[[], object], repeats: bool = False) -> Callable[[], None]:
    """The callback for the button that is drawn next under `key`."""
    screen, data = _screen(), open_data()
    widget = screen.buttons.setdefault(key, _Widget(change, data, label))
    same = widget.data == data and (repeats or widget.value == label)
    widget.repeats = repeats
    widget.change, widget.data, widget.value, widget.fresh = change, data, label, True
    widget.void |= not same
    if screen.held[key] and same:
        screen.held[key] -= 1
        screen.queue(change)
        st.rerun()
    del screen.held[key]
    if widget.void:
        widget.told = screen.clock + 1
    return partial(screen.clicks.append, key)


def do(change: Callable[[], object]) -> None:
    """Has the next `handle` make this change, and start it again if a click cuts it short."""
    _screen().queue(change)


def receipt(place: str) -> None:
    """A hidden box with the time. When the browser sends that back, it has all that was drawn before the box."""
    screen = _screen()
    for key, shown in [(key, st.session_state.get(key)) for key in screen.drawn]:
        widget = screen.inputs[key]
        if widget.told:
            widget.value = shown  # Streamlit replaces a value that the widget cannot show
        elif shown != widget.value:  # new limits or options made it a new widget, at its default
            widget.told, widget.earlier = inf, [shown]
            st.rerun()
    screen.drawn.clear()
    screen.clock += 1
    st.session_state[_RECEIPT + place] = str(screen.clock)
    st.text_input("receipt", key=_RECEIPT + place)


def now() -> int:
    return _screen().clock


def has_seen(time: float) -> bool:
    """Whether the browser, when it asked for this run, had something that was drawn after `time`."""
    return _screen().seen > time


def finish() -> None:
    """Follows the last widget of a run."""
    receipt("page")
    screen, data = _screen(), open_data()
    screen.held.clear()
    for widget in (*screen.inputs.values(), *screen.buttons.values()):
        if widget.data not in (None, data):  # its events are dropped, and its callback would keep that data alive
            widget.change = lambda *_: None


def repeating() -> list[str]:
    """The keys of the buttons whose every click counts, for events.js."""
    return [key for key, button in _screen().buttons.items() if button.repeats]


def handle() -> None:
    """The first call of a run. What a stopped run left undone comes first."""
    screen = _screen()
    with screen.lock:
        _listen(screen, _heard(screen), open_data())
        while screen.due:
            change = screen.due.popleft()
            try:
                state.attempt(change)
            except BaseException as error:
                if internals.is_stop(error):
                    screen.due.appendleft(change)
                raise


def _heard(screen: _Screen) -> dict[str, Any]:
    ours = [key for key in internals.widget_keys() if key in screen.inputs or key.startswith(_RECEIPT)]
    return {key: st.session_state[key] for key in ours if key in st.session_state}


def _listen(screen: _Screen, heard: dict[str, Any], data: object) -> None:
    """Queues the events among what was `heard`. It calls nothing of Streamlit's, so it is never stopped halfway."""
    screen.heard, screen.drawn = heard, []
    times = [int(time) for key, time in heard.items() if key.startswith(_RECEIPT) and time]
    screen.seen = max((time for time in times if time <= screen.clock), default=0)
    for widget in (*screen.inputs.values(), *screen.buttons.values()):
        if widget.told <= screen.seen:
            widget.told, widget.earlier, widget.void = 0, [], False
        else:
            widget.told = inf  # its run may have been cut short, so it is told again
    for key, widget in screen.inputs.items():
        new = heard.get(key, widget.value)
        if new != widget.value and new not in widget.earlier:
            if widget.is_about(data):
                screen.queue(partial(_if_open, widget.data, widget.change, _meant(widget, new)))
            if widget.told:
                widget.earlier.append(widget.value)  # it is on its way, and will replace the user's
            widget.value, widget.wording = new, None
    while screen.clicks:
        widget = screen.buttons[key := screen.clicks.popleft()]
        if widget.is_about(data):
            if widget.fresh:
                screen.queue(widget.change)
            else:
                screen.held[key] += 1
            if not widget.repeats:
                widget.told, widget.void = inf, True  # a second click counts once the first one's outcome shows


def _if_open(data: object, change: Callable[[Any], object], value: Any) -> None:
    """An event before this one may have opened another data set."""
    if data in (None, open_data()):
        change(value)


def _meant(widget: _Widget, new: Any) -> Any:
    """An edit to an out-of-date list adds and removes the same items in the present one."""
    if not (widget.earlier and isinstance(new, list)):
        return new
    shown = min([widget.value, *widget.earlier], key=lambda each: len({*each} ^ {*new}))
    kept = [item for item in widget.value if item in new or item not in shown]
    return kept + [item for item in new if item not in shown and item not in kept]
