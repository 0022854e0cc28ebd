"""The visitor's workspace, and the one way in which a widget changes it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from core.command import FILE_VARIABLE
from core.data.examples import catalogue
from core.data.options import ReadOptions
from core.dataset import Dataset, example_dataset, file_dataset
from core.errors import HatmatrixError
from core.project import Setting
from core.workspace import Workspace


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = started = Workspace(example_dataset(next(iter(catalogue()))))
        if path := os.environ.get(FILE_VARIABLE):
            attempt(lambda: started.open(_given_file(path)))
    current: Workspace = st.session_state.workspace
    return current


@st.cache_resource(show_spinner="Reading the file…")
def _given_file(path: str) -> Dataset:
    return file_dataset(Path(path).name, Path(path).read_bytes(), ReadOptions())


def attempt(change: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    """Make a change. If it is refused, all stays as it was and the next run says why."""
    try:
        change(*arguments, **options)
    except HatmatrixError as error:
        st.session_state.refusal = str(error)
        return False
    return True


def take_refusal() -> str | None:
    refusal: str | None = st.session_state.pop("refusal", None)
    return refusal


def setting(key: str, default: Setting = None) -> Setting:
    return workspace().project.setting(key, default)


def store(key: str, value: Setting) -> None:
    workspace().change(workspace().project.with_setting(key, value))
