"""The data and the model, the same on every page."""

from functools import partial
from typing import Any

import streamlit as st

from core.display.names import choices_of
from core.display.selectable import responses
from core.formula import editing
from core.formula.terms import Formula
from core.project.workspace import Workspace
from core.text import tr

from .. import controls, events, languages, state
from . import more, source


def show(workspace: Workspace) -> None:
    with st.container(gap="small"):
        source.show(workspace)
        if not workspace.wanted:  # the model in hand is then another data set's
            _model(workspace)
            section = st.expander(tr("More"), **opened("more"))
            if section.open:
                with section:
                    more.show(workspace)
            source.history(workspace)
        languages.menu()
        events.receipt("sidebar")


def opened(key: str) -> dict[str, Any]:
    """Keeps a section open from page to page."""
    sections = st.session_state.setdefault("open_sections", {})
    return controls.bound(key, sections.get(key, False), partial(sections.__setitem__, key), any_data=True)


def popover(workspace: Workspace) -> None:
    """The model alone, for when the sidebar is hidden."""
    section = st.popover(tr("Change the model"), type="tertiary", key="model", on_change="rerun")
    if section.open:
        with section:
            _model(workspace)


def _model(workspace: Workspace) -> None:
    if formula := workspace.formula:
        _columns(workspace, formula)
    st.text_area(
        tr("Formula"),
        height="content",
        help=tr(
            "R's notation: `+` adds a term, `a * b` also their interaction, `x^2` a square and `.` every "
            "other column. Functions: `log`, `sqrt`, `exp`, `poly`, `ns`, `factor`, `lag`, `scale` and `I`."
        ),
        **controls.bound("formula", _formula_text(workspace), partial(_typed, workspace)),
    )


def _columns(workspace: Workspace, formula: Formula) -> None:
    response = formula.response.columns[0]
    edit = partial(more.edit, workspace)
    table = workspace.table.subject
    offered = choices_of(table, [*workspace.table(responses), response])
    st.selectbox(tr("Response"), **controls.worded("response", response, partial(edit, editing.with_response), offered))
    offered = choices_of(table, [name for name in table.columns if name != response or name in formula.predictors])
    st.multiselect(
        tr("Predictors"),
        placeholder=tr("None: the mean alone"),
        wrap=True,
        **controls.worded("predictors", list(formula.predictors), partial(edit, editing.with_predictors), offered),
    )


def _formula_text(workspace: Workspace) -> str:
    """A formula that was refused stays in the box, with the reason on the page, until the model changes."""
    model, text, reason = st.session_state.get("refused_formula", (None, "", ""))
    if model is not workspace.project.model:
        return workspace.project.model.formula
    st.session_state.setdefault("refusal", reason)
    return str(text)


def _typed(workspace: Workspace, text: str) -> None:
    st.session_state.pop("refused_formula", None)
    if not state.attempt(workspace.type_formula, text):
        st.session_state.refused_formula = workspace.project.model, text, st.session_state.refusal
