from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shell import controls, internals, state
from pages.shell.answer import Answer
from pages.shell.draw import draw, show
from pages.shell.frame import enter

from core import limits
from core.analyses.predict.inputs import asked
from core.analyses.predict.new_rows import read_new_rows
from core.analyses.predict.options import Options
from core.analyses.predict.views import cases, inverse, predict, predict_file
from core.display.blocks import Finding, Note
from core.options import Bounded, OneOf
from core.reports.writers.csv_text import csv_bytes
from core.text import language, tr

fit = enter()
workspace = state.workspace()
predictors = asked(fit)
options = Options(state.settings(), fit)
answer = Answer()


def ask(name: str) -> None:
    option = options.value(name)
    look: dict[str, Any] = {"width": 170, "help": controls.literal(cases.hint(fit, name)) or None}
    if isinstance(option, OneOf):
        controls.select(option, **look)
    elif isinstance(option, Bounded):
        controls.number(option, step=cases.inputs(fit)[name].step, format="%g", **look)
    else:
        controls.text(option, **look)


def one_case() -> None:
    if chosen := options.chosen:
        controls.several(chosen)
    case = options.case
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, _ in case:
            ask(name)
    answer.show(predict.answer, case)
    left, right = st.columns((3, 2), gap="medium")
    with right:
        show(predict.intervals, case)
        if len(predictors) > 1:
            controls.select(options.along)
    if predictors:
        with left:
            show(predict.chart, case, options.along.value)


def backwards() -> None:
    if chosen := options.chosen:
        controls.several(chosen)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reading = controls.number(options.reading, step=1.0, format="%g", width=210)
        readings = controls.number(options.readings, width=170)
        if len(options.unknown.choices) > 1:
            controls.select(options.unknown, width=170)
        for name, _ in options.others:
            ask(name)
    answer.show(inverse.answer, options.unknown.value, reading, readings, options.others)


def a_file() -> None:
    label = tr("New rows, with a column for each predictor")
    # The analysis keeps the file, because an uploader forgets its own once it is off the screen.
    analysis, most = workspace.current, max(1, limits.UPLOAD_BYTES // 2**20)
    key = f"predict.file{st.session_state.get('files_predicted', 0)}"
    if isinstance(upload := st.session_state.get(key), UploadedFile):
        analysis.new_rows = upload.name, upload.getvalue()
        st.session_state.files_predicted = turn = st.session_state.get("files_predicted", 0) + 1
        key = f"predict.file{turn}"
        internals.forget(upload)
    st.file_uploader(label, key=key, max_upload_size=most)
    if analysis.new_rows is None:
        analysis.predicted = (None,)
        with answer.place:
            draw([Finding(tr("Upload a file of new rows to get a prediction for each."))])
        template = predict_file.template(fit)
        draw([Note(tr("Any kind of file that the sidebar opens will do. Its other columns are kept."))])
        controls.download(
            tr("Download a template"), partial(csv_bytes, template), "new_rows.csv", "text/csv", disabled=not predictors
        )
        return
    given, content = analysis.new_rows
    with st.container(horizontal=True, vertical_alignment="center"):
        draw([Note(tr('The new rows are those of "{name}".', name=given))])
        controls.action(tr("Remove"), setattr, analysis, "new_rows", None, type="tertiary", key="predict.remove")
    # Kept with the analysis, since an example's fit and its memo are shared by all visitors.
    request = analysis.new_rows, fit, language.current()
    if analysis.predicted[0] != request:
        with st.spinner(tr("Predicting…"), show_time=True):
            preparation, choices = workspace.prepared.applied, workspace.dataset.reading.choices
            new = read_new_rows(fit, content, given, preparation, choices, st.context.locale)
            analysis.predicted = request, *predict_file.predictions(fit, new)
    _, table, blocks = analysis.predicted
    name = f"{PurePath(given).stem}_predicted.csv"
    with answer.place:
        draw(blocks[:1])
    controls.download(tr("Download the predictions"), partial(csv_bytes, table), name, "text/csv", type="primary")
    draw(blocks[1:])


with controls.tabs(options.tab) as tab:
    if tab == "case":
        one_case()
    elif tab == "inverse":
        backwards()
    else:
        a_file()
