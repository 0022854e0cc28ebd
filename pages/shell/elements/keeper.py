"""Links coming in, the element that keeps the address and the browser's storage up to date, and their buttons."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from secrets import token_hex
from textwrap import shorten
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from core.display.blocks import Finding, Text
from core.errors import HatmatrixError
from core.project.project import Project
from core.project.stored import lecture_file, lecture_json, lecture_tab, link, project_file
from core.project.stored.tab import Keeper, address
from core.project.workspace import Workspace
from core.text import language, tr

from .. import controls, draw, events, languages, state

_SCRIPT = (Path(__file__).parent / "keeper.js").read_text("utf-8")
_TOLD = "page", "session", "expecting", "answered", "forgetting", "forgotten"


@dataclass
class _Tab:
    workspace: Workspace
    expecting: bool  # the address says that the tab holds a file
    page: str = ""
    session: str = field(default_factory=lambda: token_hex(8))
    keeper: Keeper = field(default_factory=Keeper)
    lectures: lecture_tab.LectureKeeper = field(default_factory=lecture_tab.LectureKeeper)
    answers: dict[str, list[Any]] = field(default_factory=dict)
    linked: Project | None = None
    browser: str | None = None  # a random name that the tabs of one browser share
    answered: bool = False
    forgetting: bool = False
    forgotten: bool = False


# A reload leaves its old session behind for two minutes, and Forget everything has to reach that one too.
_tabs = WeakValueDictionary[str, _Tab]()


def _tab() -> _Tab:
    tab: _Tab = st.session_state.tab
    return tab


def answers() -> dict[str, list[Any]]:
    """A student's answers in Practice, by question. The tab keeps them, and no link or project file does."""
    return _tab().answers


def arrive() -> bool:
    """Follows the address on a session's first run. False while the tab's own file is still on its way."""
    if "tab" not in st.session_state:
        st.session_state.tab = tab = _Tab(state.own_workspace(), st.query_params.get("data") == "own")
        _tabs[tab.session] = tab
        state.attempt(_follow, tab)
    return _tab().answered or not _tab().expecting


def _follow(tab: _Tab) -> None:
    if project := link.from_query(st.query_params.to_dict()):
        tab.workspace.follow(project)
        tab.linked = project
    if lecture := lecture_json.from_query(st.query_params.to_dict()):
        tab.workspace.lectern.lecture = lecture


def pass_on(page: str) -> None:
    """Sends the visitor to another page. Their link, as changed since, still outranks what the tab kept."""
    if _tab().linked:
        _tab().linked = state.workspace().project
    st.switch_page(f"pages/{page}.py", query_params=st.query_params.to_dict())


def mount(page: str) -> None:
    tab = _tab()
    tab.page = page
    flags = {name: getattr(tab, name) for name in _TOLD}
    showing = tab.workspace.lectern.showing
    data = {
        **flags,
        "language": language.current(),
        "chosen": languages.chosen(),
        **tab.keeper.to_keep(tab.workspace),
        **({"address": address(showing.workspace.project)} if showing else {}),
        "lecture": tab.lectures.to_keep(tab.workspace.lectern),
        "answers": {key: given for key, given in tab.answers.items() if {*given} != {None}},
    }
    st.components.v2.component("hatmatrix_keeper", js=_SCRIPT)(
        key="keeper",
        data=[data],  # Streamlit would test each value of a dictionary for being a table, which is slow
        on_kept_change=_hear,
        on_stored_change=_hear,
        on_recalled_change=_hear,
        on_forgot_change=_hear,
        on_language_change=_hear,
        on_woke_change=lambda: None,
    )


def _hear() -> None:
    events.do(partial(_heard, _tab(), dict(st.session_state.get("keeper", {}))))


def _heard(tab: _Tab, said: dict[str, Any]) -> None:
    """Several of the element's messages may come at once, and hearing them twice does no harm."""
    if said.get("kept") and not tab.answered:
        tab.answered = True
        state.attempt(_restore, tab, said["kept"])
    if said.get("language") and not languages.chosen():
        languages.choose(str(said["language"]))
    if said.get("stored"):
        tab.keeper.stored.add(said["stored"])
    if recalled := said.get("recalled"):
        tab.browser = recalled["browser"]
        tab.keeper.recall(recalled["digests"], recalled["projects"])
    if forgot := said.get("forgot"):
        tab.forgotten = True
        for other in (each() for each in _tabs.valuerefs()):
            if other and other.browser and other.browser == forgot["browser"]:
                _empty(other)


def _restore(tab: _Tab, kept: dict[str, Any]) -> None:
    tab.answers |= kept.get("answers") or {}
    found = tab.keeper.restore(tab.workspace, kept, tab.linked) or tab.workspace.contents
    if kept.get("lecture"):
        lecture_tab.restore(tab.workspace, kept["lecture"], kept["current"])
    if tab.expecting and not found and not tab.page.startswith("learn_"):
        raise HatmatrixError(tr("This address belongs to a file that was open in another tab. Open it here too."))


def offer_to_continue() -> None:
    tab = _tab()
    if not tab.workspace.lectern.showing and (earlier := tab.keeper.offer(tab.workspace)):
        formula = shorten(earlier.model.formula, 120, placeholder="…")
        with st.container(horizontal=True, vertical_alignment="center"):
            draw.draw([Finding(tr("This browser remembers your analysis of this file: {formula}", formula=formula))])
            controls.action(
                tr("Continue"), tab.keeper.accept, tab.workspace, earlier, type="primary", key="earlier.accept"
            )
            controls.action(tr("Start afresh"), tab.keeper.decline, earlier, key="earlier.decline")


def save_button(label: str, key: str, **more: Any) -> None:
    workspace = state.workspace()
    files = list(dict.fromkeys(controls.literal(each.name) for each in workspace.lectern.lecture.files))
    controls.download(
        label,
        lambda: lecture_file.save(workspace),
        PurePath(workspace.project.source.name).stem + project_file.SUFFIX,
        "application/zip",
        key=key,
        icon=":material/download:",
        help=tr("It also holds the lecture, with these files: {names}.", names=files) if files else None,
        disabled=workspace.wanted is not None,
        **more,
    )


def forget_button() -> None:
    with st.popover(tr("Forget everything"), icon=":material/delete:"):
        draw.draw(
            [Text(tr("This removes every file and analysis from all tabs of this browser, and from the server."))]
        )
        controls.action(tr("Forget it all"), _forget, type="primary", key="forget")


def _forget() -> None:
    """The element then clears the browser, and loads the page anew."""
    _tab().forgetting = True
    _empty(_tab())


def _empty(tab: _Tab) -> None:
    tab.workspace.forget()
    tab.answers.clear()
    tab.keeper, tab.lectures, tab.linked = Keeper(), lecture_tab.LectureKeeper(), None
