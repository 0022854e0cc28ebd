"""The steps in words, each with Edit and Remove."""

from collections import Counter
from functools import partial

import streamlit as st

from core.analyses.sheet import preparation
from core.analyses.sheet.options import Options
from core.data.steps import AnyStep, Compute, Condition, Correct, RowFilter
from core.display.blocks import Heading, Hint
from core.project import preparing
from core.project.workspace import Workspace
from core.text import tr

from .. import controls, state
from ..draw import draw
from . import cells, new_column


def show(workspace: Workspace, options: Options) -> None:
    project, seen = workspace.project, Counter[str]()
    draw([Heading(tr("Steps"))])
    if not project.steps:
        draw([Hint(tr("Each change is listed here. Your file stays as it is."))])
    blocks = preparation.steps(project.source.preparation, workspace.prepared)
    for step, block in zip(project.steps, blocks, strict=True):
        # Not keyed by place, since a late click would reach the step that has moved there.
        name = f"{type(step).__name__}.{step.column}"
        key, seen[name] = f"{name}.{seen[name]}", seen[name] + 1
        with st.container(gap=None):
            draw([block])
            with st.container(horizontal=True):
                gone = not isinstance(step, Compute | Condition) and step.column not in options.prepared.draft.names
                edit = partial(_edit, workspace, options, step)
                controls.action(tr("Edit"), edit, key=f"edit.{key}", type="tertiary", disabled=gone)
                remove = partial(workspace.prepare, preparing.without_step, step)
                controls.action(tr("Remove"), remove, key=f"remove.{key}", type="tertiary")


def _edit(workspace: Workspace, options: Options, step: AnyStep) -> None:
    """Opens the controls that show the step."""
    match step:
        case Compute():
            tab = "new"
            new_column.edit(workspace, options, step)
        case Correct():
            tab = "data"
            cells.look(workspace, corrected=True, search="")
        case RowFilter() | Condition():
            tab = "filter"
            state.store(options.filter.key, step.column or options.filter.value)
        case _:
            tab = "variables"
            state.store(options.column([step.column]).key, step.column)
    state.store(options.tab.key, tab)
