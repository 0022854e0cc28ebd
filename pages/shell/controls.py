"""Widgets that show the `Project` and change it, and hold no state of their own.

A page's control is a setting under its key, such as "stepwise.criterion". A stored value that no longer
fits, because the model has changed or a link was edited, gives way to the default.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from core.project import Setting

from . import state

Option = TypeVar("Option", bound=Setting)
Number = TypeVar("Number", int, float)


def literal(text: str) -> str:
    """Users' text for a label, which Streamlit would read as Markdown."""
    # The word joiner stops what Streamlit does after Markdown: emoji codes, arrows and links.
    return re.sub(r"[!-/:-@\[-`{-~]", lambda found: f"\\{found[0]}\u2060", " ".join(text.split()))


def bound(key: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make any widget show `value`, and call `change` with what the user picks."""
    # Another page makes another widget under the same key, and that one has to be told too.
    if st.session_state.page_is_new or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: state.attempt(change, st.session_state[key])}


def _setting(key: str, value: Any) -> dict[str, Any]:
    return bound(key, value, lambda new: state.store(key, tuple(new) if isinstance(new, list) else new))


def _one_of(key: str, options: Sequence[Option] | Mapping[Option, str], default: Option | None) -> Option:
    known = list(options)
    for value in (state.setting(key, default), default):
        if value in known:
            return known[known.index(value)]  # type: ignore[arg-type]
    return known[0]


def _namer(options: Sequence[Option] | Mapping[Option, str]) -> Callable[[Option], str]:
    return options.__getitem__ if isinstance(options, Mapping) else str


def select(
    key: str,
    label: str,
    options: Sequence[Option] | Mapping[Option, str],
    default: Option | None = None,
    **more: Any,
) -> Option:
    """A drop-down. A mapping gives each option its wording."""
    value = _one_of(key, options, default)
    # Streamlit takes None for "nothing chosen", so the widget holds the wordings.
    by_name = {_namer(options)(each): each for each in options}
    change = bound(key, _namer(options)(value), lambda name: state.store(key, by_name.get(name)))
    st.selectbox(literal(label), list(by_name), **change, **more)
    return value


def switch(
    key: str,
    label: str,
    options: Sequence[Option] | Mapping[Option, str],
    default: Option | None = None,
    **more: Any,
) -> Option:
    """A few options side by side, in our own words."""
    value = _one_of(key, options, default)
    st.segmented_control(
        label, list(options), format_func=_namer(options), required=True, **_setting(key, value), **more
    )
    return value


def several(
    key: str, label: str, options: Sequence[Option], default: Sequence[Option] = (), **more: Any
) -> tuple[Option, ...]:
    stored = state.setting(key)
    chosen = list(default)
    if isinstance(stored, tuple):
        still = [options[options.index(each)] for each in dict.fromkeys(stored) if each in options]
        chosen = still if still or not stored else chosen
    chosen = chosen[: more.get("max_selections")]
    st.multiselect(literal(label), options, **_setting(key, chosen), **more)
    return tuple(chosen)


def toggle(key: str, label: str, default: bool = False, **more: Any) -> bool:
    value = _one_of(key, (False, True), default)
    st.toggle(literal(label), **_setting(key, value), **more)
    return value


def _within(key: str, low: Number | None, high: Number | None, default: Number) -> Number:
    stored = state.setting(key)
    if not isinstance(stored, int | float) or not -1e300 < stored < 1e300:
        return default
    return type(default)(stored) if (low is None or low <= stored) and (high is None or stored <= high) else default


def slider(key: str, label: str, low: Number, high: Number, default: Number, **more: Any) -> Number:
    value = _within(key, low, high, default)
    st.slider(literal(label), low, high, **_setting(key, value), **more)
    return value


def number(
    key: str, label: str, default: Number, low: Number | None = None, high: Number | None = None, **more: Any
) -> Number:
    value = _within(key, low, high, default)
    st.number_input(literal(label), low, high, **_setting(key, value), **more)
    return value


def text(key: str, label: str, default: str = "", **more: Any) -> str:
    stored = state.setting(key)
    value = stored if isinstance(stored, str) else default
    st.text_input(literal(label), **_setting(key, value), **more)
    return value


@contextmanager
def tabs(key: str, labels: Sequence[str]) -> Iterator[str]:
    """Enters the open tab and gives its label, so that the others cost nothing."""
    label = _one_of(key, labels, labels[0])
    with st.tabs(labels, **_setting(key, label))[labels.index(label)]:
        yield label


def action(label: str, change: Callable[..., object], *arguments: Any, **more: Any) -> None:
    """A button that changes the workspace."""
    more |= {"on_click": state.attempt, "args": (change, *arguments)}
    st.button(literal(label), **more)
