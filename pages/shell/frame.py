"""The frame around every page."""

import gc
import json
from contextvars import ContextVar
from html import escape
from pathlib import Path

import streamlit as st

from core import limits
from core.analyses.sheet import reading
from core.display import rows, wording
from core.display.blocks import Finding, Note, Unavailable
from core.display.markup import STYLE
from core.errors import HatmatrixError
from core.model.fit import Fit
from core.project.workspace import Workspace
from core.text import language, sentences, tr, trn

from . import (
    arrivals,
    controls,
    draw,
    events,
    internals,
    languages,
    lecture,
    navigation,
    presenter,
    r_code,
    selection,
    state,
    streamlit_words,
)
from .elements import keeper
from .sidebar import sidebar
from .turns import Turns

_HERE = Path(__file__).parent
_STYLE = STYLE + "".join((_HERE / f"{part}.css").read_text("utf-8") for part in ("shell", "sidebar/sidebar", "lesson"))
_SCRIPTS = ";".join(
    (_HERE / f"{part}.js").read_text("utf-8")
    for part in ("elements/drawer", "elements/copy", "answers", "elements/typing", "events")
)
_LOGO = (_HERE / "logo.svg").read_text("utf-8")
_turns = Turns()
_title: ContextVar[str | None] = ContextVar("title", default=None)


def run() -> None:
    internals.start()
    internals.pace(busy=_turns.is_taken())
    with _turns.take():
        with language.speaking(languages.wanted()):
            events.handle()
        with language.speaking(languages.wanted()), state.at_hand():  # an event may have changed the language
            _draw()


def _draw() -> None:
    page = navigation.current_page()
    lecture.turn_to(page.url_path)
    st.set_page_config(f"{page.title} · Hatmatrix", _LOGO, layout="wide")  # not translated
    st.logo(_LOGO)
    arrived = keeper.arrive()
    draw.html(f"<style>{_STYLE}{streamlit_words.style()}{presenter.STYLE if presenter.is_on() else ''}</style>")
    unseen = st.container(key="unseen")
    if arrived:
        _show(page)
    else:
        draw.draw([Note(tr("Fetching your file from this tab…"))])
    with unseen:
        keeper.mount(page.url_path)
        events.finish()
        draw.html(f"<script>window.hatmatrixRepeating = {json.dumps(events.repeating())};{_SCRIPTS}</script>", True)


def _show(page: st.Page) -> None:
    if state.workspace().dataset.reading.table.size > limits.COLLECTED_CELLS:
        gc.collect()  # a page's functions and its names form a cycle, which holds on to what the last run used
    navigation.note_visit(page)
    draw.start_run()
    presenter.start_run()
    if presenter.is_on():
        arrivals.finish()
        lecture.clicker()
    else:
        with st.sidebar:
            sidebar.show(state.workspace())
    lecture.turn_to(page.url_path)  # a project file that has just been read may hold a lecture
    token = _title.set(page.title)
    try:
        page.run()
    except HatmatrixError as error:
        draw.draw([Unavailable(str(error))])
        if state.workspace().too_wide and page.url_path != "validation":
            link_to_shrinkage()
    finally:
        _title.reset(token)
    if not state.workspace().problem:
        r_code.offer(page.url_path)
        selection.bar()
    navigation.note_shown(page)


def enter() -> Fit:
    """The first call of a page about the model: draws its heading, and gives the current fit."""
    heading()
    workspace = state.workspace()
    if workspace.problem:
        raise HatmatrixError(unfitted(workspace.problem))
    return workspace.fit.subject


def link_to_shrinkage() -> None:
    if st.button(tr("Try ridge and lasso"), "to_shrinkage", icon=":material/compress:", type="tertiary"):
        state.store("validation.tab", "shrinkage")
        st.switch_page("pages/validation.py")


def unfitted(problem: str) -> str:
    return sentences(tr("The model cannot be fitted to the data as it is now."), problem)


def heading(model_line: bool = True) -> None:
    """The first call of a page that works without a fit.

    Where app.py is a plain script, as under AppTest, Streamlit may run a page without it. Then this starts the
    frame, which runs the page again from the top.
    """
    title = _title.get()
    if title is None:
        run()
        st.stop()
    workspace = state.workspace()
    line = _model_line(workspace) if model_line and not workspace.wanted else ""
    # One container, so that a message does not renumber, and so redraw, everything below it.
    with st.container(gap="xsmall", key="heading"):
        st.html(f'<header class="hm-title"><h1>{escape(title)}</h1>{line}</header>')
        with st.container(horizontal=True, vertical_alignment="center", width="content", key="tools"):
            lecture.add_button()
            if line and presenter.is_on():
                sidebar.popover(workspace)
            if not presenter.is_on():
                keeper.save_button(tr("Save"), "save", type="tertiary")
            presenter.switch(lecture.end)
        if refusal := state.take_refusal():
            draw.draw([Finding(sentences(refusal, tr("Nothing was changed.")), "bad")])
        if workspace.wanted and model_line:
            _ask_for_file(workspace, workspace.wanted.source.name)
        if line:
            keeper.offer_to_continue()
            _say_what_changed(workspace)
        if line and not workspace.problem:
            _ask_about_totals(workspace)
    if workspace.wanted and model_line:
        raise HatmatrixError(tr("The results appear here once the file is open."))


def _say_what_changed(workspace: Workspace) -> None:
    if workspace.notes:
        draw.draw([Finding(sentences(*workspace.notes), "caution")])
    if earlier := workspace.namesake:
        name, content = workspace.dataset.source.name, workspace.dataset.content
        with st.container(horizontal=True, vertical_alignment="center"):
            label = workspace.labels()[earlier.id]
            offer = tr(
                'This is not the same as "{name}". If it is a new version, that analysis can carry over.', name=label
            )
            draw.draw([Finding(offer, "info")])
            controls.action(
                tr("Replace the file"), arrivals.give, name, content, earlier, type="primary", key="namesake.replace"
            )
            controls.action(tr("Keep both"), setattr, workspace, "namesake", None, key="namesake.keep")


def _ask_for_file(workspace: Workspace, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        draw.draw(
            [Finding(tr('This analysis needs the file "{name}". Upload it in the sidebar.', name=name), "caution")]
        )
        controls.action(tr("Go on without it"), workspace.stop_asking, key="unwanted")


def _ask_about_totals(workspace: Workspace) -> None:
    totals = reading.fitted_totals(workspace.dataset.reading, workspace.fit.subject)
    if totals and not state.setting("totals.kept"):
        with st.container(horizontal=True, vertical_alignment="center"):
            draw.draw([reading.totals_warning(workspace.dataset.reading, totals)])
            controls.action(tr("Exclude"), selection.exclude, totals, type="primary", key="totals.exclude")
            controls.action(tr("Keep"), state.store, "totals.kept", True, key="totals.keep")


def _model_line(workspace: Workspace) -> str:
    if workspace.problem:
        return f"<div><code>{escape(workspace.project.model.formula[:220])}</code></div>"
    fit = workspace.fit.subject
    filtered = len(workspace.dataset.reading.table) - len(fit.rows.table)
    formula = wording.formula(fit)
    shown = (
        formula
        if len(formula) < 220
        else trn("{formula}… ({n} term)", "{formula}… ({n} terms)", len(fit.terms), formula=formula[:200])
    )
    line = f"<code>{escape(shown)}</code> " + escape(" · ".join(wording.conditions(fit, filtered)))
    reasons = "".join(f"<p>{escape(reason)}</p>" for reason in rows.left_out(fit))
    return f"<details><summary>{line}</summary>{reasons}</details>" if reasons else f"<div>{line}</div>"
