from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from pages.shell import controls, state
from pages.shell.answer import Answer
from pages.shell.draw import draw, show
from pages.shell.frame import enter

from core import limits
from core.export.csv_text import csv_bytes
from core.stats.new_rows import read_new_rows
from core.views import cases, predict, predict_file
from core.views.blocks import Finding, Note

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
    upload = st.file_uploader(label, key="predict.file", max_upload_size=max(1, limits.UPLOAD_BYTES // 2**20))
    if upload is None:
        st.session_state.pop("predicted", None)
        with answer.place:
            draw([Finding("Upload a file of new rows to get a prediction for each.")])
        template = predict_file.template(fit)
        draw([Note("Any kind of file that the sidebar opens will do. Its other columns are kept.")])
        st.download_button(
            "Download a template", partial(csv_bytes, template), "new_rows.csv", "text/csv", disabled=not predictors
        )
        return
    # Kept in the session, since an example's fit and its memo are shared by all visitors.
    if st.session_state.get("predicted", (None,))[0] != (upload.file_id, fit):
        with st.spinner("Predicting…", show_time=True):
            preparation, choices = workspace.project.source.preparation, workspace.dataset.reading.choices
            new = read_new_rows(fit, upload.getvalue(), upload.name, preparation, choices)
            st.session_state.predicted = (upload.file_id, fit), *predict_file.predictions(fit, new)
    _, table, blocks = st.session_state.predicted
    name = f"{PurePath(upload.name).stem}_predicted.csv"
    with answer.place:
        draw(blocks[:1])
    st.download_button("Download the predictions", partial(csv_bytes, table), name, "text/csv", type="primary")
    draw(blocks[1:])


with controls.tabs("predict.tab", ["One case", "A file"]) as tab:
    if tab == "One case":
        one_case()
    else:
        a_file()
