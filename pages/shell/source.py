"""The top of the sidebar: which data is open."""

import streamlit as st

from core import limits
from core.data.examples import catalogue, describe
from core.data.options import ReadOptions
from core.dataset import Dataset
from core.views.blocks import Note
from core.workspace import Workspace

from . import controls, draw, housekeeping, state


def show(workspace: Workspace) -> None:
    files = {_file_label(each, workspace.files): each for each in workspace.files[::-1]}
    examples = {entry.title + " (simulated)" * entry.simulated: name for name, entry in catalogue().items()}
    source = workspace.project.source

    def choose(label: str) -> None:
        if label in files:
            workspace.open(files[label])
        else:
            workspace.open_example(examples[label])

    if source.digest:
        current = _file_label(workspace.dataset, workspace.files)
    else:
        current = next(label for label, name in examples.items() if name == source.name)
    entry = None if source.digest else describe(source.name)
    credit = controls.literal(entry.credit) if entry else None
    st.selectbox("Data", [*files, *examples], help=credit, **controls.bound("data", current, choose))
    if entry:
        draw.draw([Note(entry.story)])
    # A new key empties the uploader, so the list above is the one place that says what is open.
    turn = st.session_state.setdefault("files_given", 0)
    with st.container(horizontal=True, gap="xsmall", wrap=False, key="own"):
        upload = st.file_uploader(
            "Open your own file",
            key=f"upload{turn}",
            max_upload_size=limits.UPLOAD_MB,
            label_visibility="collapsed",
        )
        with st.popover("Paste", key=f"paste{turn}"), st.form(f"pasting{turn}", border=False):
            text = st.text_area(
                "Cells copied from a spreadsheet, with their row of names", key=f"pasted{turn}", width=380
            )
            pasted = st.form_submit_button("Open", key="open_pasted")
    if upload is not None or pasted:
        st.session_state.files_given += 1
        name, content = (upload.name, upload.getvalue()) if upload else ("Pasted table", text.encode())
        if upload:
            housekeeping.forget(upload)
        linked = workspace.wanted is not None
        if state.attempt(state.offer, name, content, ReadOptions()) and not linked:
            state.preview_if_needed(name)
        st.rerun()
    if st.session_state.pop("preview", False):
        st.switch_page("pages/prepare.py")
    if workspace.waiting:
        st.page_link(
            "pages/prepare.py",
            label=controls.literal(f"{workspace.waiting.name} is not open yet"),
            icon=":material/error:",
        )


def _file_label(dataset: Dataset, files: list[Dataset]) -> str:
    name = dataset.source.name
    twin = sum(each.source.name == name for each in files) > 1
    return f"{name} ({(dataset.source.digest or '')[:6]})" if twin else name
