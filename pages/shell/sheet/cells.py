"""The grid of cells, with its search, order and pages."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.analyses.sheet import grid
from core.analyses.sheet.cells import read_cell
from core.analyses.sheet.options import Options
from core.columns import kind
from core.data.steps import Cell, Correct
from core.display.blocks import Hint, Text
from core.project import correcting
from core.project.workspace import Workspace
from core.text import tr

from .. import controls, state
from ..draw import draw
from ..elements.editor import Edits, editor
from .recall import recall

_ROW_HEIGHT, _ROWS_IN_VIEW = 28, 11


def look(workspace: Workspace, **fields: Any) -> None:
    """A search may quote the data, so it stays out of the project and its links."""
    st.session_state.looking = workspace.current.id, replace(_looking(workspace), **{"page": 0, **fields})


def _looking(workspace: Workspace) -> grid.Request:
    analysis, request = st.session_state.get("looking", (None, None))
    return request if analysis == workspace.current.id else grid.Request()


def show(workspace: Workspace, options: Options) -> None:
    window = recall(workspace, grid.window, _request(workspace, options))
    if not window.rows:
        draw([Text(tr("No row matches the search."))])
        return
    computed = grid.computed_columns(workspace.prepared)
    columns = {
        str(place): _column(workspace, column, column in computed) for place, column in enumerate(window.columns)
    }
    width = 50 + 8 * len(str(max(window.rows)))  # the grid would not widen it for a mark
    editor(
        "cells",
        window.cells,
        (window.columns, window.rows),
        partial(_correct, workspace, window),
        column_config={
            grid.ROW: st.column_config.TextColumn(tr("Row"), disabled=True, pinned=True, width=width),
            **columns,
        },
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(window.rows), _ROWS_IN_VIEW) + 38,
        alt=tr("Data"),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        draw([Hint(" · ".join([window.extent, *window.legend, tr("To correct a cell, double-click it.")]))])
        if window.pages > 1:
            shown = controls.bound("sheet.page", window.page + 1, lambda page: look(workspace, page=page - 1))
            st.number_input(tr("Page"), 1, window.pages, width=130, label_visibility="collapsed", **shown)


def _request(workspace: Workspace, options: Options) -> grid.Request:
    request = _looking(workspace)

    def sort(key: str, value: str | bool) -> None:
        state.store(key, value)
        look(workspace)

    with st.container(horizontal=True, vertical_alignment="center"):
        shown = controls.bound("sheet.search", request.search, lambda text: look(workspace, search=text))
        label = tr("Search")
        st.text_input(
            label, placeholder=label, icon=":material/search:", width=150, label_visibility="collapsed", **shown
        )
        order, descending = options.sort, options.descending
        controls.pick(
            order.key,
            order.label,
            order.choices,
            order.value,
            partial(sort, order.key),
            width=200,
            label_visibility="collapsed",
        )
        if order.value:
            shown = controls.bound(descending.key, descending.value, partial(sort, descending.key))
            st.toggle(descending.label, **shown)
        if len(options.first_column.choices) > 1:
            controls.select(options.first_column, width=200, label_visibility="collapsed")
        if corrected := any(isinstance(step, Correct) for step in workspace.prepared.applied.steps):
            shown = controls.bound("sheet.corrected", request.corrected, lambda on: look(workspace, corrected=on))
            st.toggle(tr("Corrected rows"), **shown)
    return replace(
        request,
        corrected=corrected and request.corrected,
        sort=order.value or None,
        descending=descending.value,
        first_column=options.first_column.value,
        excluded=workspace.project.model.exclude,
    )


def _column(workspace: Workspace, column: str, computed: bool) -> Any:
    """Cells are text, since Streamlit's number cells drop a decimal comma, so that 2,5 is 25."""
    draft = workspace.prepared.draft
    name, unit = draft.names[column], draft.table.attrs.get("units", {}).get(column)
    heading = f"{name} ({unit})" if unit else name
    alignment: Any = "right" if draft.table.dtypes[column].kind in "fiu" else "left"
    just_made = computed and workspace.project.steps[-1].column == column  # or it would be out of sight
    heading = f"ƒ {heading}" if computed else heading
    return st.column_config.TextColumn(heading, disabled=computed, alignment=alignment, pinned=just_made)


def _correct(workspace: Workspace, window: grid.Window, edits: Edits) -> None:
    table, names = workspace.dataset.reading.table, workspace.prepared.draft.names
    kinds = {column: kind(table[column]) for column in window.columns if column in table}
    cells: dict[str, dict[int, Cell]] = {}
    for (place, id), text in edits.items():
        column, row = window.columns[int(id)], window.rows[place]
        if column in kinds and row in table.index:  # the file may have been read anew since
            cells.setdefault(column, {})[row] = read_cell(text, kinds[column], names[column])
    workspace.prepare(correcting.with_cells, workspace.dataset, cells)
