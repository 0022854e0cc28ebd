"""The R code at the foot of an analysis page. It is written only while it is open."""

from functools import partial

import streamlit as st

from core.reports.scripts.pages import PAGES, section_on
from core.text import tr

from . import controls, presenter, state
from .sidebar.sidebar import opened


def offer(page: str) -> None:
    workspace, page = state.workspace(), page or "fit"
    if page not in PAGES or workspace.wanted or presenter.is_on():
        return
    section = st.expander(tr("R code"), icon=":material/code:", type="compact", **opened("r_code"))
    if not section.open:
        return
    from core.reports import files, sections  # they load every analysis

    with section:
        key = section_on(page, workspace.fit.subject, state.settings())
        script = workspace.fit(files.scripts, sections.brief_of(workspace.dataset, workspace.project), (key,))
        with st.container(horizontal=True):
            for label, make, name, mime in (
                (tr("This script"), partial(str, script["analysis.R"]), "analysis.R", "text/plain"),
                (tr("Data, CSV"), partial(files.csv_data, workspace.fit.subject), "data.csv", "text/csv"),
            ):
                controls.download(label, make, name, mime, icon=":material/download:", key=f"r_code.{name}")
        st.code(script["analysis.R"], "r")
