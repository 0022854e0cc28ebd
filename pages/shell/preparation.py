"""Controls that filter rows and change one column."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from core import preparing
from core.data.columns import kind
from core.data.options import TYPES
from core.data.prepare import Preparation, RowFilter
from core.project import Project
from core.views import reading
from core.views.blocks import Text
from core.workspace import Workspace

from . import controls, state
from .controls import bound
from .draw import draw


def _apply(workspace: Workspace, step: Callable[..., Project], *arguments: Any) -> None:
    workspace.change(step(workspace.project, *arguments))


def _pick_column(workspace: Workspace, key: str) -> str:
    names: dict[str, str] = {
        name: preparing.shown_name(workspace.project, name) for name in workspace.dataset.reading.table
    }
    return controls.select(key, "Column", names, width=280)


def _levels(workspace: Workspace, column: str) -> list[str]:
    return workspace.dataset.table(Preparation())(reading.levels, workspace.project.source.preparation, column)


def filters(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = _pick_column(workspace, "prepare.filter")
        values, rule = workspace.dataset.reading.table[column], preparing.filter_on(workspace.project, column)

        def change(field: str, value: Any) -> None:
            # A first condition leaves out the gaps too, as they do not meet it.
            start = RowFilter(column) if rule == RowFilter(column, keep_missing=True) else rule
            value = value.isoformat() if isinstance(value, date) else value
            new = replace(start, **{field: value})
            emptied = field != "keep_missing" and replace(new, keep_missing=False) == RowFilter(column)
            _apply(workspace, preparing.with_filter, replace(new, keep_missing=True) if emptied else new)

        if kind(values) == "category":
            chosen = bound("filter.levels", list(rule.levels or ()), lambda new: change("levels", tuple(new) or None))
            st.multiselect("Keep", _levels(workspace, column), placeholder="Every level", **chosen)
        for field, label in () if kind(values) == "category" else (("low", "From"), ("high", "To")):
            limit = getattr(rule, field)
            if kind(values) == "date":
                day = bound(f"filter.{field}.date", limit and date.fromisoformat(limit[:10]), partial(change, field))
                st.date_input(label, None, date(1600, 1, 1), date(2300, 1, 1), **day)
            else:
                extreme = f"{values.min() if field == 'low' else values.max():.10g}"
                number = bound(f"filter.{field}", limit, partial(change, field))
                st.number_input(label, value=None, format="%g", placeholder=extreme, **number)
        if values.hasnans:
            st.toggle("Keep its gaps", **bound("filter.gaps", rule.keep_missing, partial(change, "keep_missing")))
    for place, each in enumerate(workspace.project.source.preparation.filters):
        with st.container(horizontal=True, vertical_alignment="center"):
            draw([Text(reading.describe_filter(each, preparing.shown_name(workspace.project, each.column)))])
            everything = RowFilter(each.column, keep_missing=True)
            controls.action("Remove", _apply, workspace, preparing.with_filter, everything, key=f"filter.remove{place}")


def columns(workspace: Workspace) -> None:
    project, dataset = workspace.project, workspace.dataset
    with st.container(horizontal=True):
        column = _pick_column(workspace, "prepare.column")
        rename = partial(_apply, workspace, preparing.with_name, column)
        st.text_input("Its name", **bound("column.name", preparing.shown_name(project, column), rename))
        held = reading.TYPE_OF_KIND[kind(dataset.reading.table[column])]

        def retype(new: str) -> None:
            state.offer(project.source.name, dataset.content, project.source.reading.changed("types", new, column))

        if project.source.digest:
            st.selectbox(
                "Read as", TYPES, format_func=partial(reading.word, "types"), **bound("column.type", held, retype)
            )
    if held == "text":
        _factor(workspace, column)


def _factor(workspace: Workspace, column: str) -> None:
    levels, preparation = _levels(workspace, column), workspace.project.source.preparation
    first = list(dict(preparation.orders).get(column, ()))
    st.multiselect(
        "Order of its levels",
        levels,
        placeholder=f"Pick them in the order that you want. Now: {', '.join(levels[:6])}",
        **bound("column.order", first, lambda new: _apply(workspace, preparing.with_order, column, tuple(new))),
    )
    with (
        st.form("merge", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.multiselect("Levels to merge", levels, key="merge.levels", select_all=False)
        st.text_input("Into one called", key="merge.name")

        def merge() -> None:
            name, members = st.session_state["merge.name"], tuple(st.session_state["merge.levels"])
            state.attempt(_apply, workspace, preparing.with_merge, column, name, members)

        st.form_submit_button("Merge", on_click=merge, key="merge.go")
    if any(each[0] == column for each in preparation.merges):
        controls.action(
            "Split the merged levels again", _apply, workspace, preparing.without_merges, column, key="split"
        )
