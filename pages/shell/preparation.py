"""Controls that filter rows and change one column."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.analyses.sheet import reading
from core.analyses.sheet.preparation import condition, levels
from core.columns import kind
from core.data.options import TYPES
from core.data.prepare import Preparation, RowFilter
from core.display.blocks import Text
from core.project import preparing
from core.project.project import Project
from core.project.workspace import Workspace

from . import arrivals, state
from . import old_controls as controls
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
    return workspace.dataset.table(Preparation())(levels, workspace.project.source.preparation, column)


def filters(workspace: Workspace) -> None:
    project = workspace.project
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = _pick_column(workspace, "prepare.filter")
        values, rule = workspace.dataset.reading.table[column], preparing.filter_on(project, column)
        if kind(values) == "category":
            _pick_levels(workspace, rule)
        else:
            _pick_bounds(workspace, rule, values)
        if values.hasnans:
            keep = partial(_apply, workspace, preparing.with_gaps, column)
            st.toggle("Keep its gaps", **bound("filter.gaps", rule.keep_missing, keep))
    for each in project.source.preparation.filters:
        with st.container(horizontal=True, vertical_alignment="center"):
            draw([Text(f"Kept where {condition(each, preparing.shown_name(project, each.column))}.")])
            remove = partial(_apply, workspace, preparing.without_filter, each.column)
            controls.action("Remove", remove, key=f"filter.remove.{each.column}")


def _pick_levels(workspace: Workspace, rule: RowFilter) -> None:
    for key, label, leave_out in ("filter.levels", "Keep only", False), ("filter.without", "Or leave out", True):
        chosen = list(rule.levels or ()) if rule.leave_out == leave_out else []
        change = partial(_apply, workspace, preparing.with_levels, rule.column, leave_out)
        st.multiselect(label, _levels(workspace, rule.column), placeholder="Pick levels", **bound(key, chosen, change))


def _pick_bounds(workspace: Workspace, rule: RowFilter, values: pd.Series) -> None:
    for end, label, limit, extreme in ("low", "From", rule.low, values.min), ("high", "To", rule.high, values.max):
        change = partial(_apply, workspace, preparing.with_bound, rule.column, end)
        if kind(values) == "date":
            day = pd.Period(limit).start_time.date() if isinstance(limit, str) else None
            st.date_input(label, None, date(1600, 1, 1), date(2300, 1, 1), **bound(f"filter.{end}.date", day, change))
        else:
            number = bound(f"filter.{end}", None if limit is None else float(limit), change)
            st.number_input(label, value=None, format="%g", placeholder=f"{extreme():.10g}", **number)


def columns(workspace: Workspace) -> None:
    project, dataset = workspace.project, workspace.dataset
    with st.container(horizontal=True):
        column = _pick_column(workspace, "prepare.column")
        rename = partial(_apply, workspace, preparing.with_name, column)
        st.text_input("Its name", **bound("column.name", preparing.shown_name(project, column), rename))
        held = reading.TYPE_OF_KIND[kind(dataset.reading.table[column])]

        def retype(new: str) -> None:
            arrivals.read_again(
                project.source.name, dataset.content, project.source.reading.changed("types", new, column)
            )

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
