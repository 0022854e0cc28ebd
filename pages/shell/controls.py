"""Widgets that show the `Project` and change it, and hold no state of their own.

A page's control is a setting under its key, such as "stepwise.criterion".
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from core.settings import Number, Option, Settings

from . import events, state

Options = Sequence[Option] | Mapping[Option, str]  # a mapping gives each option its wording


def literal(text: str) -> str:
    """Users' text for a label, which Streamlit would read as Markdown."""
    # The word joiner stops what Streamlit does after Markdown: emoji codes, arrows and links.
    return re.sub(r"[!-/:-@\[-`{-~]", lambda found: f"\\{found[0]}\u2060", " ".join(text.split()))


def bound(key: str, value: Any, change: Callable[[Any], object], any_data: bool = False) -> dict[str, Any]:
    """Arguments that make any widget show `value`, and call `change` with what the user picks.

    A pick on the screen of a data set that is no longer open is dropped, unless it holds for `any_data`.
    """
    events.show(key, value, change, any_data)
    return {"key": key, "on_change": lambda: None}  # without a callback, tabs and expanders start no run


def pick(
    key: str,
    label: str,
    options: Mapping[Any, str],
    value: Any,
    change: Callable[[Any], object],
    any_data: bool = False,
    **more: Any,
) -> None:
    """A drop-down of ids and their wordings. `change` gets an id that is still on offer, however it was worded."""
    # The browser knows an option by its wording alone.
    ids = st.session_state.setdefault("wordings", {}).setdefault(key, {})
    ids.update({wording: each for each, wording in options.items()})

    def picked(wording: str) -> None:
        if wording in ids and ids[wording] in options:
            change(ids[wording])

    st.selectbox(literal(label), list(options.values()), **bound(key, options.get(value), picked, any_data), **more)


def _stored() -> Settings:
    return state.workspace().project


def _setting(key: str, value: Any) -> dict[str, Any]:
    return bound(key, value, lambda new: state.store(key, tuple(new) if isinstance(new, list) else new))


def _namer(options: Options[Option]) -> Callable[[Option], str]:
    return options.__getitem__ if isinstance(options, Mapping) else str


def select(key: str, label: str, options: Options[Option], default: Option | None = None, **more: Any) -> Option:
    """A drop-down."""
    value = _stored().one_of(key, options, default)
    pick(key, label, {each: _namer(options)(each) for each in options}, value, partial(state.store, key), **more)
    return value


def switch(key: str, label: str, options: Options[Option], default: Option | None = None, **more: Any) -> Option:
    """A few options side by side, in our own words."""
    value = _stored().one_of(key, options, default)
    st.segmented_control(
        label, list(options), format_func=_namer(options), required=True, **_setting(key, value), **more
    )
    return value


def several(
    key: str, label: str, options: Sequence[Option], default: Sequence[Option] = (), **more: Any
) -> tuple[Option, ...]:
    chosen = list(_stored().several(key, options, default))[: more.get("max_selections")]
    st.multiselect(literal(label), options, **_setting(key, chosen), **more)
    return tuple(chosen)


def toggle(key: str, label: str, default: bool = False, **more: Any) -> bool:
    value = _stored().flag(key, default)
    st.toggle(literal(label), **_setting(key, value), **more)
    return value


def slider(key: str, label: str, low: Number, high: Number, default: Number, **more: Any) -> Number:
    value = _stored().number(key, default, low, high)
    st.slider(literal(label), low, high, **_setting(key, value), **more)
    return value


def stops(key: str, label: str, values: Sequence[float], default: float) -> float:
    """A slider with uneven steps. A stored value between them becomes one more."""
    value = _stored().number(key, default, min(values), max(values))
    st.select_slider(literal(label), sorted({*values, value}), format_func="{:.2f}".format, **_setting(key, value))
    return value


def number(
    key: str, label: str, default: Number, low: Number | None = None, high: Number | None = None, **more: Any
) -> Number:
    value = _stored().number(key, default, low, high)
    st.number_input(literal(label), low, high, **_setting(key, value), **more)
    return value


def text(key: str, label: str, default: str = "", **more: Any) -> str:
    value = _stored().text(key, default)
    st.text_input(literal(label), **_setting(key, value), **more)
    return value


@contextmanager
def tabs(key: str, labels: Sequence[str]) -> Iterator[str]:
    """Enters the open tab and gives its label, so that the others cost nothing."""
    label = _stored().one_of(key, labels, labels[0])
    with st.tabs(labels, **_setting(key, label))[labels.index(label)]:
        events.receipt(key)  # before the tab's work, which may be long
        yield label


def action(label: str, change: Callable[..., object], *arguments: Any, key: str, **more: Any) -> None:
    """A button that changes the workspace. It does what its label said when it was clicked, once, or nothing."""
    st.button(literal(label), key, on_click=events.on_click(key, label, partial(change, *arguments)), **more)
