from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shell import housekeeping, state
from pages.shell import old_controls as controls
from pages.shell.answer import Answer
from pages.shell.draw import draw, show
from pages.shell.frame import enter

from core import limits
from core.analyses.predict.new_rows import read_new_rows
from core.analyses.predict.views import cases, predict, predict_file
from core.display.blocks import Finding, Note
from core.reports.writers.csv_text import csv_bytes

fit = enter()
workspace = state.workspace()
predictors = fit.design.formula.predictors
answer = Answer()


def ask(name: str, wanted: cases.Input) -> str | float:
    key = f"predict.value.{name}"
    options: dict[str, Any] = {"width": 170, "help": controls.literal(wanted.hint) or None}
    if wanted.levels:
        return controls.select(key, wanted.label, wanted.levels, str(wanted.default), **options)
    if isinstance(wanted.default, str):
        return controls.text(key, wanted.label, wanted.default, **options)
    number: float = controls.number(key, wanted.label, wanted.default, step=wanted.step, format="%g", **options)
    return number


def one_case() -> None:
    inputs = cases.inputs(fit)
    names = tuple(inputs)
    if len(names) > cases.MOST_ASKED:
        first = names[: cases.FIRST_ASKED]
        names = controls.several("predict.chosen", "Values to set; the others stay typical", names, first)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        case = tuple((name, ask(name, inputs[name])) for name in names)
    answer.show(predict.answer, case)
    left, right = st.columns((3, 2), gap="medium")
    with right:
        show(predict.intervals, case)
        along = controls.select("predict.along", "Chart along", predictors) if len(predictors) > 1 else None
    if predictors:
        with left:
            show(predict.chart, case, along or predictors[0])


def a_file() -> None:
    label = "New rows, with a column for each predictor"
    # The analysis keeps the file, because an uploader forgets its own once it is off the screen.
    analysis, most = workspace.current, max(1, limits.UPLOAD_BYTES // 2**20)
    key = f"predict.file{st.session_state.get('files_predicted', 0)}"
    if isinstance(upload := st.session_state.get(key), UploadedFile):
        analysis.new_rows = upload.name, upload.getvalue()
        st.session_state.files_predicted = turn = st.session_state.get("files_predicted", 0) + 1
        key = f"predict.file{turn}"
        housekeeping.forget(upload)
    st.file_uploader(label, key=key, max_upload_size=most)
    if analysis.new_rows is None:
        analysis.predicted = (None,)
        with answer.place:
            draw([Finding("Upload a file of new rows to get a prediction for each.")])
        template = predict_file.template(fit)
        draw([Note("Any kind of file that the sidebar opens will do. Its other columns are kept.")])
        st.download_button(
            "Download a template", partial(csv_bytes, template), "new_rows.csv", "text/csv", disabled=not predictors
        )
        return
    given, content = analysis.new_rows
    with st.container(horizontal=True, vertical_alignment="center"):
        draw([Note(f'The new rows are those of "{given}".')])
        controls.action("Remove", setattr, analysis, "new_rows", None, type="tertiary", key="predict.remove")
    # Kept with the analysis, since an example's fit and its memo are shared by all visitors.
    if analysis.predicted[0] != (analysis.new_rows, fit):
        with st.spinner("Predicting…", show_time=True):
            preparation, choices = workspace.prepared.applied, workspace.dataset.reading.choices
            new = read_new_rows(fit, content, given, preparation, choices, st.context.locale)
            analysis.predicted = (analysis.new_rows, fit), *predict_file.predictions(fit, new)
    _, table, blocks = analysis.predicted
    name = f"{PurePath(given).stem}_predicted.csv"
    with answer.place:
        draw(blocks[:1])
    st.download_button("Download the predictions", partial(csv_bytes, table), name, "text/csv", type="primary")
    draw(blocks[1:])


with controls.tabs("predict.tab", ["One case", "A file"]) as tab:
    if tab == "One case":
        one_case()
    else:
        a_file()
