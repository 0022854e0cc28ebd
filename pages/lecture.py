from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from pages.shell import controls, lecture, navigation, state
from pages.shell.draw import draw
from pages.shell.elements import keeper
from pages.shell.frame import heading

from core.data.examples import catalogue
from core.display.blocks import Finding, Note, Unavailable
from core.errors import HatmatrixError
from core.project import course, showing
from core.project.dataset import digest
from core.project.lecture import NOTE_CHARACTERS, Lecture, LectureOptions, Screen
from core.project.stored import lecture_json
from core.text import sentences, tr

heading(model_line=False)
own = state.own_workspace()
lectern = own.lectern
options = LectureOptions(state.settings())


def edit(change: Callable[..., Lecture], *arguments: Any) -> None:
    """Of the lecture as it is by then."""
    lectern.change(change(lectern.lecture, *arguments))


def take_up(screen: Screen) -> None:
    showing.take_up(own, screen)
    lecture.open_page(screen.page)


def copy(ready: Lecture) -> None:
    edit(Lecture.with_screens, *ready.screens)
    state.store(options.tab(True).key, "own")


def icon_button(label: str, icon: str, key: str, *change: Any, disabled: bool = False) -> None:
    controls.action(label, *change, key=key, icon=f":material/{icon}:", type="tertiary", disabled=disabled, help=label)


def describe(number: int, screen: Screen) -> None:
    project, title = screen.project, navigation.TITLES.get(screen.page, screen.page)
    source = project.source
    data = str(catalogue()[source.name].title) if source.name in catalogue() and not source.digest else source.name
    about = f"{escape(data)} · <code>{escape(project.model.formula)}</code>" if showing.draws_data(screen) else ""
    st.html(f'<p class="hm-screen"><b>{number}. {escape(str(title))}</b><small>{about}</small></p>')


def list_screens(shown: Lecture, editable: bool) -> None:
    for place, screen in enumerate(shown.screens):
        # A row keeps its keys as it moves, so that a late click or note reaches the screen that it was meant for.
        key = digest(repr((editable, screen.page, screen.project)).encode())[:12]
        with st.container(horizontal=True, vertical_alignment="center", key=f"screen.{key}"):
            describe(place + 1, screen)
            if editable:
                note = controls.bound(f"note.{key}", screen.note, partial(edit, Lecture.noted, screen), any_data=True)
                label = tr("Note")
                st.text_input(label, max_chars=NOTE_CHARACTERS, placeholder=label, label_visibility="collapsed", **note)
            else:
                draw([Note(screen.note)])
            with st.container(horizontal=True, width="content", gap="small", key=f"icons.{key}"):
                lost = not own.holds(screen.project.source)
                give = lecture.give, shown, screen
                icon_button(tr("Present from here"), "play_arrow", f"give.{key}", *give, disabled=lost)
                icon_button(tr("Open"), "edit", f"open.{key}", take_up, screen, disabled=lost)
                if editable:
                    move, last = (edit, Lecture.moved, screen), place + 1 == len(shown.screens)
                    icon_button(tr("Move up"), "arrow_upward", f"up.{key}", *move, -1, disabled=not place)
                    icon_button(tr("Move down"), "arrow_downward", f"down.{key}", *move, 1, disabled=last)
                    icon_button(tr("Remove"), "delete", f"remove.{key}", edit, Lecture.without, screen)


def say_what_changed() -> None:
    sources = {(s.name, *showing.table_of(s)): s for s in (each.project.source for each in lectern.lecture.screens)}
    for place, source in enumerate(sources.values()):
        newer, said = showing.successor(own, source), []
        if not own.holds(source):
            said.append(tr('The screens on "{name}" are skipped until you upload that file.', name=source.name))
        if newer:
            said.append(tr('"{name}" has a newer version, which the lecture does not use.', name=source.name))
        if said:
            with st.container(horizontal=True, vertical_alignment="center"):
                draw([Finding(sentences(*said), "caution")])
                if newer:
                    change = showing.carry_over, own, source, newer.project.source
                    controls.action(tr("Use the new file"), *change, key=f"lecture.carry.{place}")


def give_button(shown: Lecture) -> None:
    label, icon = tr("Give the lecture"), ":material/play_arrow:"
    controls.action(label, lecture.give, shown, key="lecture.give", type="primary", icon=icon)


def share() -> None:
    with st.popover(tr("Link"), icon=":material/link:"):
        try:
            st.code(navigation.address(lecture.PAGE, lecture_json.query(lectern.lecture)), language=None)
        except HatmatrixError as error:
            draw([Unavailable(str(error))])


def own_lecture() -> None:
    shown = lectern.lecture
    if not shown.screens:
        draw([Finding(tr('Set up any page, then press "Add to the lecture" beside its title.'))])
    say_what_changed()
    with st.container(horizontal=True):
        if shown.screens:
            give_button(shown)
            keeper.save_button(tr("Download the project"), "lecture.save")
            share()
        if lectern.past:
            controls.action(tr("Undo"), lectern.undo, key="lecture.undo", icon=":material/undo:", repeats=True)
    list_screens(shown, editable=True)


def ready_lecture() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = course.lecture(controls.select(options.ready(course.TITLES), label_visibility="collapsed"))
        give_button(shown)
        controls.action(tr("Add to your lecture"), copy, shown, key="lecture.copy")
    list_screens(shown, editable=False)


draw([Note(tr("Page Down and Page Up step through the screens, and each stays live. Switch off Present to end."))])
has_own = bool(lectern.lecture.screens or lectern.past)
with controls.tabs(options.tab(has_own)) as tab, st.container(gap="xsmall", key="screens"):
    own_lecture() if tab == "own" else ready_lecture()
