"""The rows that the user has clicked. They are lit in every chart, and can be excluded."""

import streamlit as st

from core.display.markup import markup
from core.display.rows import selected_rows
from core.text import tr

from . import controls, state

_KEY = "selected"


def rows() -> tuple[int, ...]:
    stored, index = state.setting(_KEY), state.workspace().table.subject.index
    return tuple(row for row in stored if type(row) is int and row in index) if isinstance(stored, tuple) else ()


def toggle(row: int) -> None:
    state.store(_KEY, tuple(sorted({*rows()} ^ {int(row)})))


def exclude(chosen: tuple[int, ...]) -> None:
    workspace = state.workspace()
    workspace.change_model(exclude=tuple(dict.fromkeys(workspace.project.model.exclude + chosen)))
    state.store(_KEY, ())


def bar() -> None:
    """Names the selected rows at the foot of the window, where it moves nothing else."""
    chosen = rows()
    if not chosen:
        return
    with st.bottom, st.container(horizontal=True, vertical_alignment="center", wrap=False, key="selection"):
        st.html(f'<div class="hm">{markup(state.workspace().fit(selected_rows, chosen))}</div>')
        controls.action(tr("Exclude"), exclude, chosen, type="primary", key="selection.exclude")
        controls.action(tr("Clear"), state.store, _KEY, (), key="selection.clear")
