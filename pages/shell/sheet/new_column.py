"""A new column from an expression or a recipe, with a preview."""

from typing import Any

import streamlit as st

from core.analyses.sheet import grid, previews
from core.analyses.sheet.options import Options
from core.analyses.sheet.recipes import RECIPES, Recipe, Scale, Typed
from core.data.steps import Compute
from core.display.blocks import Code, Unavailable
from core.errors import HatmatrixError
from core.options import Bounded, OneOf, Option, Several
from core.project import computing, preparing
from core.project.workspace import Workspace
from core.text import tr

from .. import controls, state
from ..draw import draw, show_data
from .variables import retype


def edit(workspace: Workspace, options: Options, step: Compute) -> None:
    """Puts a computed column's expression in the box."""
    project, typed = workspace.project, Typed((), workspace.prepared.unfiltered)
    state.store(options.edited.key, step.column)
    state.store(typed.source.key, computing.text_of(project, step))
    state.store(typed.name.key, project.source.preparation.names.get(step.column, step.column))


def show(workspace: Workspace, options: Options) -> None:
    place = preparing.place_of(workspace.project, Compute, options.edited.value)
    top = st.container(horizontal=True, vertical_alignment="bottom")
    with top:
        chosen = Typed if place is not None else RECIPES[controls.select(options.recipe, width=220)]
    names = workspace.prepared.draft.names
    coded = {names[each.key]: each.key for each in workspace.dataset.reading.choices if each.coded and each.key}
    recipe, name = chosen(state.settings(), workspace.prepared.unfiltered, tuple(coded)), ""
    try:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for option in recipe.controls():
                _control(option, recipe)
        name, text = recipe.free_name(), recipe.expression()
        if isinstance(recipe, Scale):
            show_data(previews.agreement, recipe.items.value, recipe.reverse.value)
        draw([] if isinstance(recipe, Typed) else [Code(text)])
        show_data(previews.new_column, text, name)
    except HatmatrixError as error:
        draw([Unavailable(str(error))])
    if isinstance(recipe, Scale) and len(recipe.items.value) > 1 and recipe.labelled:
        columns = [coded[item] for item in recipe.labelled]
        controls.action(tr("Read them as numbers"), retype, workspace, "number", *columns, key="new.codes")
    with top:
        controls.text(recipe.name, placeholder=name, width=190)
        label = tr("Add the column") if place is None else tr("Save the column")
        controls.action(label, _add, workspace, options, recipe, place, key="new.add", type="primary")
        if place is not None:
            controls.action(tr("Cancel"), _clear, workspace, options, recipe, key="new.cancel")


def _control(option: Option[Any], recipe: Recipe) -> None:
    match option:
        case Several():
            controls.several(option, width=300, select_all=False)
        case OneOf():
            controls.select(option, width=150 if isinstance(recipe, Scale) else 200)
        case Bounded():
            controls.number(option, format="%g", width=140)
        case _:
            controls.text(option, width="stretch" if isinstance(recipe, Typed) else 150)


def _add(workspace: Workspace, options: Options, recipe: Recipe, place: int | None) -> None:
    workspace.prepare(computing.with_computed, workspace.prepared, recipe.free_name(), recipe.expression(), place)
    _clear(workspace, options, recipe)
    state.store(options.tab.key, "data")
    if place is None and (last := (len(workspace.prepared.draft.names) - 1) // grid.COLUMNS):
        state.store(options.first_column.key, last * grid.COLUMNS)


def _clear(workspace: Workspace, options: Options, recipe: Recipe) -> None:
    own = (key for key, _ in workspace.project.settings if key.startswith(f"{recipe.page}."))
    workspace.change(workspace.project.without_settings(options.edited.key, *own))
