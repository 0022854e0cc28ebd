"""Controls that filter rows and change one column, and the list of the steps that they make."""

from datetime import date
from functools import partial

import pandas as pd
import streamlit as st

from core.analyses.sheet import preparation, reading
from core.analyses.sheet.options import Options
from core.columns import kind
from core.data.options import TYPES
from core.data.prepare import Preparation
from core.data.steps import AnyStep, Merge, Reorder, RowFilter
from core.display.blocks import Heading, Unavailable
from core.errors import HatmatrixError
from core.project import preparing
from core.project.workspace import Workspace
from core.text import listing, numbers, tr

from . import arrivals, controls, state
from .controls import bound
from .draw import draw


def steps(workspace: Workspace, options: Options) -> None:
    project = workspace.project
    if not project.steps:
        return
    draw([Heading(tr("Steps"))])
    blocks = preparation.steps(project.source.preparation, workspace.prepared)
    with st.container(gap="xxsmall"):
        for place, (step, block) in enumerate(zip(project.steps, blocks, strict=True)):
            # Not keyed by place, since a late click would reach the step that has moved there.
            twins = [each for each in project.steps[:place] if (type(each), each.column) == (type(step), step.column)]
            key = f"{type(step).__name__}.{step.column}.{len(twins)}"
            with st.container(horizontal=True, vertical_alignment="center"):
                draw([block])
                gone = step.column not in options.names
                controls.action(tr("Edit"), _edit, options, step, key=f"edit.{key}", type="tertiary", disabled=gone)
                remove = partial(workspace.prepare, preparing.without_step, step)
                controls.action(tr("Remove"), remove, key=f"remove.{key}", type="tertiary")


def _edit(options: Options, step: AnyStep) -> None:
    """Opens the controls that show the step."""
    tab, picker = ("filter", options.filter) if isinstance(step, RowFilter) else ("levels", options.column)
    state.store(options.tab.key, tab)
    state.store(picker.key, step.column)


def _levels(workspace: Workspace, column: str, place: int | None) -> list[str]:
    """As the step in that place finds them, or as a new step would."""
    earlier = workspace.project.source.preparation.before(place)
    return workspace.dataset.table(Preparation())(preparation.levels, earlier, column)


def _offered(levels: list[str], chosen: list[str]) -> list[str]:
    """A broken step still shows the levels that are gone, so that they can be taken out."""
    return list(dict.fromkeys([*levels, *chosen]))


def filters(workspace: Workspace, options: Options) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = controls.select(options.filter, width=280)
        values, rule = workspace.dataset.reading.table[column], preparing.filter_on(workspace.project, column)
        if kind(values) == "category":
            _pick_levels(workspace, rule)
        else:
            _pick_bounds(workspace, rule, values)
        if values.hasnans:
            keep = partial(workspace.prepare, preparing.with_gaps, column)
            st.toggle(tr("Keep its gaps"), **bound("filter.gaps", rule.keep_missing, keep))


def _pick_levels(workspace: Workspace, rule: RowFilter) -> None:
    try:
        levels = _levels(workspace, rule.column, preparing.place_of(workspace.project, RowFilter, rule.column))
    except HatmatrixError as error:
        draw([Unavailable(str(error))])
        return
    pickers = ("filter.levels", tr("Keep only"), False), ("filter.without", tr("Or leave out"), True)
    for key, label, leave_out in pickers:
        chosen = list(rule.levels or ()) if rule.leave_out == leave_out else []
        change = partial(workspace.prepare, preparing.with_levels, rule.column, leave_out)
        st.multiselect(label, _offered(levels, chosen), placeholder=tr("Pick levels"), **bound(key, chosen, change))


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


def columns(workspace: Workspace, options: Options) -> None:
    source, dataset = workspace.project.source, workspace.dataset
    with st.container(horizontal=True):
        column = controls.select(options.column, width=280)
        rename = partial(workspace.prepare, preparing.with_name, column)
        st.text_input(tr("Its name"), **bound("column.name", source.preparation.names.get(column, column), rename))
        held = reading.TYPE_OF_KIND[kind(dataset.reading.table[column])]

        def retype(new: str) -> None:
            arrivals.read_again(source.name, dataset.content, source.reading.changed("types", new, column))

        if source.digest:
            types = {each: reading.word("types", each) for each in TYPES}
            st.selectbox(tr("Read as"), TYPES, format_func=types.__getitem__, **bound("column.type", held, retype))
    if held == "text":
        try:
            _order(workspace, column)
            _merges(workspace, column)
        except HatmatrixError as error:
            draw([Unavailable(str(error))])


def _order(workspace: Workspace, column: str) -> None:
    project = workspace.project
    levels = _levels(workspace, column, preparing.place_of(project, Reorder, column))
    orders = [step.first for step in project.steps if isinstance(step, Reorder) and step.column == column]
    first = list(orders[-1]) if orders else []
    st.multiselect(
        tr("Order of its levels"),
        _offered(levels, first),
        placeholder=tr("Pick them in the order that you want. Now: {levels}", levels=listing(levels, 6)),
        **bound("column.order", first, partial(workspace.prepare, preparing.with_order, column)),
    )


def _merges(workspace: Workspace, column: str) -> None:
    for place, step in enumerate(workspace.project.steps):
        if isinstance(step, Merge) and step.column == column:
            _edit_merge(workspace, step, place)
    levels = _levels(workspace, column, None)

    def merge() -> None:
        name, members = st.session_state["merge.name"].strip(), st.session_state["merge.levels"]
        # A level that has the name already is merged too, and must come back when the step is removed.
        members = _offered(members, [name]) if name in levels else members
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
            _offered(_levels(workspace, step.column, place), members),
            select_all=False,
            **bound(f"merged.{place}.members", members, lambda new: change(None, new)),
        )
        st.text_input(tr("Its name"), **bound(f"merged.{place}.level", step.level, lambda new: change(new, None)))
