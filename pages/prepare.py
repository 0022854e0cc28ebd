import streamlit as st

from pages.shell import controls, state
from pages.shell.draw import draw
from pages.shell.frame import heading, unfitted
from pages.shell.sheet import cells, filters, new_column, reader, steps, variables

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
    options = Options(state.settings(), workspace.prepared, bool(dataset.source.digest), not dataset.reading.clean)
    sheet, side = st.columns((3, 1), gap="medium")
    with sheet, controls.tabs(options.tab) as tab:
        if tab == "reading":
            reader.choices(dataset.source.name, dataset.content, dataset.source.reading, dataset.reading)
            draw(reading.preview(dataset.reading.table))
        else:
            {"data": cells, "variables": variables, "new": new_column, "filter": filters}[tab].show(workspace, options)
        if tab == "filter":
            cells.show(workspace, options)
    with side, st.container(key="steps", gap="xsmall"):
        if workspace.problem:
            draw([Finding(unfitted(workspace.problem), "caution")])
        steps.show(workspace, options)
