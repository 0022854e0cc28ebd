"""The sidebar's part about the data: which is open, the ways to give a file, and Undo."""

import streamlit as st

from core import limits
from core.data.examples import catalogue, describe
from core.display.blocks import Note, Text
from core.project.history import step
from core.project.workspace import Analysis, Workspace
from core.text import tr

from .. import arrivals, controls, draw, internals


def show(workspace: Workspace) -> None:
    # The list comes first on the screen, and last here: it shows what the files that are given have opened.
    top = st.container(gap="small")
    with st.container(horizontal=True, gap="xsmall", wrap=False, key="own"):
        _upload()
        _paste()
    if front := workspace.analyses.get(st.session_state.get("replacing", "")):
        _take(st.session_state.get(f"replacement{st.session_state.replacements}"), front)
    arrivals.finish()
    with top:
        _list(workspace)
    if st.session_state.pop("preview", False) and st.session_state.get("page") != "prepare":
        st.switch_page("pages/prepare.py")
    if workspace.waiting:
        st.page_link(
            "pages/prepare.py",
            label=controls.literal(tr("{name} is not open yet", name=workspace.waiting.label)),
            icon=":material/error:",
        )


def history(workspace: Workspace) -> None:
    past, future, project = workspace.history.past, workspace.history.future, workspace.project
    with st.container(gap=None):
        undo = str(step(past[-1], project)[0]) if past else tr("Undo")
        controls.action(
            undo, workspace.undo, icon=":material/undo:", type="tertiary", disabled=not past, key="undo", repeats=True
        )
        if future:
            redo = str(step(project, future[-1])[1])
            controls.action(redo, workspace.redo, icon=":material/redo:", type="tertiary", key="redo", repeats=True)


def _list(workspace: Workspace) -> None:
    front = workspace.asking or workspace.current
    files = {
        id: label if workspace.has_data(workspace.analyses[id]) else tr("{name}, without its file", name=label)
        for id, label in reversed(workspace.labels().items())
    }
    examples = {
        name: tr("{title} (simulated)", title=entry.title) if entry.simulated else entry.title
        for name, entry in catalogue().items()
    }

    def choose(id: str) -> None:
        arrivals.finish()  # a file that was given before this choice must not come in front of it
        st.session_state.preview = False
        workspace.choose(id)

    entry = None if front.id in files else describe(front.id)
    credit = controls.literal(str(entry.credit)) if entry else None
    controls.pick("data", tr("Data"), files | examples, front.id, choose, any_data=True, help=credit)
    if entry:
        draw.draw([Note(str(entry.story))])
    else:
        _manage(workspace, front)


def _manage(workspace: Workspace, front: Analysis) -> None:
    # New keys shut the popovers, and leave a click from another analysis's screen without a button.
    turn = st.session_state.replacements = f"{front.id}{front.project.source.digest}{len(arrivals.inbox().taken)}"
    st.session_state.replacing = front.id
    with st.container(horizontal=True, gap="small", key="manage"):
        with st.popover(tr("Replace the file"), type="tertiary", key=f"replace{turn}"):
            label = tr("A corrected file. The model, steps and saved models carry over.")
            st.file_uploader(label, key=f"replacement{turn}", max_upload_size=limits.UPLOAD_MB, width=380)
        with st.popover(tr("Close"), type="tertiary", key=f"closing{turn}"):
            draw.draw([Text(tr("This removes the data and its analysis, and cannot be undone."))])
            controls.action(tr("Close it"), workspace.close, front.id, type="primary", key=f"close.{front.id}")


def _upload() -> None:
    """Two uploaders take turns. The used one stays, hidden, as another file may be on its way to it."""
    turn = st.session_state.get("uploads", 0)
    _take(st.session_state.get(f"upload{turn - 1}"))
    _take(st.session_state.get(f"upload{turn}"))
    if st.session_state.get(f"upload{turn}") is not None:
        turn = st.session_state.uploads = turn + 1
    for each in sorted((turn, turn - 1), key=lambda each: each % 2):
        label, key = tr("Open your own file"), f"upload{each}"
        st.file_uploader(label, key=key, max_upload_size=limits.UPLOAD_MB, label_visibility="collapsed")
    st.html(f"<style>.st-key-upload{turn - 1} {{ display: none; }}</style>")


def _take(upload: object, replaces: Analysis | None = None) -> None:
    taken = arrivals.inbox().taken
    if isinstance(upload, internals.UploadedFile) and upload.file_id not in taken:
        arrivals.give(upload.name, upload.getvalue(), replaces)
        taken.add(upload.file_id)
        internals.forget(upload)


def _paste() -> None:
    # The text stays in the state until it is taken, whereas the click is lost if its run is cut short.
    turn = st.session_state.get("pastes", 0)
    if text := st.session_state.get(f"pasted{turn}"):
        arrivals.give(tr("Pasted table"), text.encode())
        turn = st.session_state.pastes = turn + 1
    # Drawn also while it is shut, or a stray click beside it would lose the text.
    with st.popover(tr("Paste"), key=f"paste{turn}"), st.form(f"pasting{turn}", border=False):
        st.text_area(tr("Cells copied from a spreadsheet, with their row of names"), key=f"pasted{turn}", width=380)
        st.form_submit_button(tr("Open"), key="open_pasted")
