"""Controls that filter rows, by one column or by an expression."""

from datetime import date
from functools import partial

import pandas as pd
import streamlit as st

from core.analyses.sheet.options import Options
from core.columns import kind
from core.data.steps import Condition, RowFilter
from core.display.blocks import Unavailable
from core.errors import HatmatrixError
from core.project import computing, preparing
from core.project.workspace import Workspace
from core.text import numbers, tr

from .. import controls, state
from ..controls import bound
from ..draw import draw
from .levels import levels_at, offered


def show(workspace: Workspace, options: Options) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = controls.select(options.filter, width=280)
        values, rule = workspace.prepared.draft.table[column], preparing.filter_on(workspace.project, column)
        if kind(values) == "category":
            _pick_levels(workspace, rule)
        else:
            _pick_bounds(workspace, rule, values)
        if values.hasnans:
            keep = partial(workspace.prepare, preparing.with_gaps, column)
            st.toggle(tr("Keep its gaps"), **bound("filter.gaps", rule.keep_missing, keep))
    _conditions(workspace, options)


def _pick_levels(workspace: Workspace, rule: RowFilter) -> None:
    try:
        levels = levels_at(workspace, rule.column, preparing.place_of(workspace.project, RowFilter, rule.column))
    except HatmatrixError as error:
        draw([Unavailable(str(error))])
        return
    pickers = ("filter.levels", tr("Keep only"), False), ("filter.without", tr("Or leave out"), True)
    for key, label, leave_out in pickers:
        chosen = list(rule.levels or ()) if rule.leave_out == leave_out else []
        change = partial(workspace.prepare, preparing.with_levels, rule.column, leave_out)
        st.multiselect(label, offered(levels, chosen), placeholder=tr("Pick levels"), **bound(key, chosen, change))


def _pick_bounds(workspace: Workspace, rule: RowFilter, values: pd.Series) -> None:
    ends = ("low", tr("From"), rule.low, values.min), ("high", tr("To"), rule.high, values.max)
    for end, label, limit, extreme in ends:
        change = partial(workspace.prepare, preparing.with_bound, rule.column, end)
        if kind(values) == "date":
            day = pd.to_datetime(limit, errors="coerce") if isinstance(limit, str) else pd.NaT
            shown = bound(f"filter.{end}.date", None if pd.isna(day) else day.date(), change)
            st.date_input(label, None, date(1600, 1, 1), date(2300, 1, 1), **shown)
        else:
            number, hint = None if isinstance(limit, str | None) else float(limit), numbers.fixed(extreme(), ".10g")
            controls.number_box(f"filter.{end}", label, number, change, value=None, format="%g", placeholder=hint)


def _conditions(workspace: Workspace, options: Options) -> None:
    def edit(step: Condition, text: str) -> None:
        if step in workspace.project.steps and text.strip():
            workspace.prepare(computing.with_condition, workspace.prepared, text, workspace.project.steps.index(step))
        else:
            workspace.prepare(preparing.without_step, step)

    def add(text: str) -> None:
        state.store(options.condition.key, text)
        if text.strip():
            workspace.prepare(computing.with_condition, workspace.prepared, text)
            state.store(options.condition.key, "")

    own = (step for step in workspace.project.steps if isinstance(step, Condition))
    for count, step in enumerate(own):
        shown = bound(f"condition.{count}", computing.text_of(workspace.project, step), partial(edit, step))
        st.text_input(tr("Rows are kept where"), **shown)
    example = tr("For example: {code}", code="x >= 18 & !is.na(y)")
    st.text_input(options.condition.label, placeholder=example, **bound("condition.new", options.condition.value, add))
