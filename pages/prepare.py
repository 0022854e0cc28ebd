import streamlit as st

from pages.shell import controls, preparation, reader, state
from pages.shell.draw import draw, show_data
from pages.shell.frame import heading, unfitted

from core.analyses.sheet import reading
from core.analyses.sheet.options import Options
from core.display.blocks import Finding
from core.text import sentences, tr

workspace = state.workspace()
dataset, waiting = workspace.dataset, workspace.waiting
heading(model_line=not waiting)

if waiting:
    problem = tr("One question first.") if waiting.question else waiting.problem
    with st.container(horizontal=True, vertical_alignment="center"):
        draw(
            [
                Finding(
                    sentences(tr("{name} is not open yet.", name=waiting.label), problem),
                    "info" if waiting.question else "bad",
                )
            ]
        )
        controls.action(tr("Give up on this file"), workspace.give_up, key="prepare.discard")
    reader.choices(waiting.name, waiting.content, waiting.options, waiting.reading, waiting.question, waiting.sheet)
    if waiting.reading:
        draw(reading.preview(waiting.reading.table))
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        draw([reading.outcome(dataset.reading, dataset.source.name)])
        st.page_link("pages/fit.py", label=tr("See the fit"), icon=":material/arrow_forward:", icon_position="right")
    options = Options(state.settings(), workspace.prepared.draft.names, bool(dataset.source.digest))
    with controls.tabs(options.tab) as tab:
        if tab == "reading":
            reader.choices(dataset.source.name, dataset.content, dataset.source.reading, dataset.reading)
        elif tab == "filter":
            preparation.filters(workspace, options)
        else:
            preparation.columns(workspace, options)
    preparation.steps(workspace, options)
    if workspace.problem:
        draw([Finding(unfitted(workspace.problem), "caution")])
    show_data(reading.preview)
