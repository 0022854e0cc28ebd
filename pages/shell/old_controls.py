"""TEMPORARY."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from core.settings import Number, Option, Settings

from . import state
from .controls import _setting
from .controls import action as action
from .controls import bound as bound
from .controls import literal as literal
from .controls import pick as pick

Options = Sequence[Option] | Mapping[Option, str]


def _stored() -> Settings:
    return state.workspace().project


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
    from core.options import Record
    from core.project.stored.migrations import _TABS

    from . import controls

    page = type("Old", (Record,), {"page": key.removesuffix(".tab")})
    option = page(state.settings()).one_of("tab", "", {_TABS[each]: each for each in labels})
    with controls.tabs(option):
        yield option.wording
