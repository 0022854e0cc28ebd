"""The top of the sidebar: which data is open."""

import streamlit as st

from core.data.examples import catalogue, describe
from core.data.options import ReadOptions
from core.dataset import Dataset, file_dataset
from core.views.blocks import Note
from core.workspace import Workspace

from . import controls, draw, state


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
    key = f"upload{st.session_state.setdefault('uploads', 0)}"
    st.file_uploader(
        "Open your own file",
        key=key,
        on_change=_uploaded,
        args=(workspace, key),
        label_visibility="collapsed",
    )


def _file_label(dataset: Dataset, files: list[Dataset]) -> str:
    name = dataset.source.name
    twin = sum(each.source.name == name for each in files) > 1
    return f"{name} ({(dataset.source.digest or '')[:6]})" if twin else name


def _uploaded(workspace: Workspace, key: str) -> None:
    upload = st.session_state[key]
    st.session_state.uploads += 1
    if upload is not None:
        state.attempt(lambda: workspace.open(file_dataset(upload.name, upload.getvalue(), ReadOptions())))
