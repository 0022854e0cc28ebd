import streamlit as st

from pages.shell import old_controls as controls
from pages.shell import preparation, reader, state
from pages.shell.draw import draw, show_data
from pages.shell.frame import heading, unfitted

from core.analyses.sheet import reading
from core.display.blocks import Finding

workspace = state.workspace()
dataset, waiting = workspace.dataset, workspace.waiting
heading(model_line=not waiting)

if waiting:
    problem = "One question first." if waiting.question else waiting.problem
    with st.container(horizontal=True, vertical_alignment="center"):
        draw([Finding(f"{waiting.label} is not open yet. {problem}", "info" if waiting.question else "bad")])
        controls.action("Give up on this file", workspace.give_up, key="prepare.discard")
    reader.choices(waiting.name, waiting.content, waiting.options, waiting.reading, waiting.question, waiting.sheet)
    if waiting.reading:
        draw(reading.preview(waiting.reading.table))
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        draw([reading.outcome(dataset.reading, dataset.source.name)])
        st.page_link("pages/fit.py", label="See the fit", icon=":material/arrow_forward:", icon_position="right")
    tabs = ["Reading"] * bool(dataset.source.digest) + ["Filter rows", "Rename and levels"]
    with controls.tabs("prepare.tab", tabs) as tab:
        if tab == "Reading":
            reader.choices(dataset.source.name, dataset.content, dataset.source.reading, dataset.reading)
        elif tab == "Filter rows":
            preparation.filters(workspace)
        else:
            preparation.columns(workspace)
    if workspace.problem:
        draw([Finding(unfitted(workspace.problem), "caution")])
    show_data(reading.preview)
