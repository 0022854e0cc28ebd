"""Controls that order and merge the levels of a column."""

from functools import partial

import streamlit as st

from core.analyses.sheet import preparation
from core.data.prepare import Preparation
from core.data.steps import Merge, Reorder
from core.display.blocks import Unavailable
from core.errors import HatmatrixError
from core.project import preparing
from core.project.workspace import Workspace
from core.text import listing, tr

from .. import state
from ..controls import bound
from ..draw import draw


def show(workspace: Workspace, column: str) -> None:
    try:
        _order(workspace, column)
        _merges(workspace, column)
    except HatmatrixError as error:
        draw([Unavailable(str(error))])


def levels_at(workspace: Workspace, column: str, place: int | None) -> list[str]:
    """As the step in that place finds them, or as a new step would."""
    earlier = workspace.project.source.preparation.before(place)
    return workspace.dataset.table(Preparation())(preparation.levels, earlier, column)


def offered(levels: list[str], chosen: list[str]) -> list[str]:
    """A broken step still shows the levels that are gone, so that they can be taken out."""
    return list(dict.fromkeys([*levels, *chosen]))


def _order(workspace: Workspace, column: str) -> None:
    project = workspace.project
    levels = levels_at(workspace, column, preparing.place_of(project, Reorder, column))
    orders = [step.first for step in project.steps if isinstance(step, Reorder) and step.column == column]
    first = list(orders[-1]) if orders else []
    st.multiselect(
        tr("Order of its levels"),
        offered(levels, first),
        placeholder=tr("Pick them in the order that you want. Now: {levels}", levels=listing(levels, 6)),
        **bound("column.order", first, partial(workspace.prepare, preparing.with_order, column)),
    )


def _merges(workspace: Workspace, column: str) -> None:
    for place, step in enumerate(workspace.project.steps):
        if isinstance(step, Merge) and step.column == column:
            _edit_merge(workspace, step, place)
    levels = levels_at(workspace, column, None)

    def merge() -> None:
        name, members = st.session_state["merge.name"].strip(), st.session_state["merge.levels"]
        # A level that has the name already is merged too, and must come back when the step is removed.
        members = offered(members, [name]) if name in levels else members
        state.attempt(workspace.prepare, preparing.with_merge, column, name, members)

    with (
        st.form("merge", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.multiselect(
            tr("Levels to merge"), levels, placeholder=tr("Pick levels"), key="merge.levels", select_all=False
        )
        st.text_input(tr("Into one called"), key="merge.name")
        st.form_submit_button(tr("Merge"), on_click=merge, key="merge.go")


def _edit_merge(workspace: Workspace, step: Merge, place: int) -> None:
    change = partial(workspace.prepare, preparing.with_merge_edited, place)
    members = list(step.members)
    with st.container(horizontal=True):
        st.multiselect(
            tr("Merged levels"),
            offered(levels_at(workspace, step.column, place), members),
            select_all=False,
            **bound(f"merged.{place}.members", members, lambda new: change(None, new)),
        )
        st.text_input(
            tr("Into one called"), **bound(f"merged.{place}.level", step.level, lambda new: change(new, None))
        )
