"""The list of variables, where each one's name, label, unit, type, missing codes and levels are edited."""

from functools import partial

import streamlit as st

from core.analyses.sheet import reading
from core.analyses.sheet.cells import read_cells
from core.analyses.sheet.options import Options
from core.analyses.sheet.variables import variables
from core.columns import kind
from core.data.options import TYPES
from core.data.steps import AsText, Merge, Reorder
from core.display.blocks import Hint
from core.errors import HatmatrixError
from core.project import correcting, preparing
from core.project.workspace import Workspace
from core.text import tr, trc

from .. import arrivals, controls
from ..draw import draw
from ..elements.editor import Edits, editor
from . import levels
from .recall import recall

_ROW_HEIGHT, _ROWS_IN_VIEW = 28, 12


def show(workspace: Workspace, options: Options) -> None:
    frame, columns = recall(workspace, variables), tuple(workspace.prepared.draft.names)
    types, text = {reading.word("types", each): each for each in TYPES}, st.column_config.TextColumn
    editor(
        "variables",
        frame,
        columns,
        partial(_edit, workspace, columns, types),
        column_config={
            "name": text(tr("Name"), pinned=True),
            "label": text(tr("Label"), width=130),
            "unit": text(tr("Unit")),
            "type": st.column_config.SelectboxColumn(tr("Type"), options=list(types), required=True),
            "missing": text(trc("codes that mean missing", "Missing"), help=tr("Missing codes, such as 99; -9")),
            "levels": text(tr("Levels"), width=110),
            "gaps": st.column_config.NumberColumn(tr("Gaps"), disabled=True),
        },
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(frame), _ROWS_IN_VIEW) + 38,
        alt=tr("Variables"),
    )
    draw([Hint(tr("Double-click a cell to change it. Put semicolons between codes or levels."))])
    if factors := [column for column, own in zip(columns, frame["levels"], strict=True) if own]:
        levels.show(workspace, controls.select(options.column(factors), width=280))


def _edit(workspace: Workspace, columns: tuple[str, ...], types: dict[str, str], edits: Edits) -> None:
    for (place, field), text in edits.items():
        prepared, column = workspace.prepared, columns[place]
        if tuple(prepared.draft.names) != columns or recall(workspace, variables).at[place, field] == text:
            continue
        name, held = prepared.draft.names[column], kind(prepared.draft.table[column])
        if field == "name":
            workspace.prepare(preparing.with_name, column, text)
        elif field == "type":
            retype(workspace, types[text], column)
        elif field == "missing":
            workspace.prepare(correcting.with_missing, column, read_cells(text, held, name))
        elif field != "levels":
            workspace.prepare(correcting.with_label, workspace.dataset.reading.table, column, field, text)
        elif held == "category":
            workspace.prepare(preparing.with_order, column, read_cells(text, held, name))
        else:
            raise HatmatrixError(tr("{name} has no levels. Set its type to Text first.", name=name))


def retype(workspace: Workspace, new: str, *columns: str) -> None:
    """A file's column is read again, which keeps what a number loses, such as the zeros of 007."""
    source, dataset = workspace.project.source, workspace.dataset
    options, read_again = source.reading, False
    for column in columns:
        own = {type(step) for step in workspace.project.steps if step.column == column}
        name = workspace.prepared.draft.names[column]
        if new != "text" and own & {Merge, Reorder}:
            raise HatmatrixError(tr("A step orders or merges the levels of {name}. Remove it first.", name=name))
        if source.digest and column in dataset.reading.table:
            options, read_again = options.changed("types", new, column), True
        elif new == "text" or AsText in own:
            workspace.prepare(correcting.with_categories, column, new == "text")
        else:
            raise HatmatrixError(
                tr("{name} cannot take that type. Make a new column from it with a recode.", name=name)
            )
    if read_again:
        arrivals.read_again(source.name, dataset.content, options)
