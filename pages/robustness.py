import streamlit as st

from pages.shell import controls, state, waiting
from pages.shell.answer import Answer
from pages.shell.frame import enter

from core.analyses.models.options import Options as ModelOptions
from core.analyses.models.views import side_by_side
from core.analyses.robustness.options import Options
from core.analyses.robustness.robustness import expected_seconds, refits
from core.analyses.robustness.views import survival
from core.model.yes_no import outcome
from core.text import tr

fit = enter()
workspace = state.workspace()
project = workspace.project
options, models = Options(state.settings(), fit), ModelOptions(state.settings(), project.saved)
answer = Answer()


def save() -> None:
    name = ModelOptions(state.settings(), project.saved).name  # read again: it may have been typed since this run
    workspace.change(workspace.project.save_model(name.value).with_setting(name.key, ""))


with controls.tabs(options.tab) as tab:
    if tab == "saved":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.text(models.name, placeholder=tr("Optional"), max_chars=40, width=180)
            controls.action(
                tr("Save the current model"),
                save,
                type="primary",
                disabled=bool(project.saved_as),
                key="robustness.save",
            )
            if project.saved:
                name = controls.select(models.saved, width=180)
                controls.action(
                    tr("Use"),
                    lambda: workspace.change(workspace.project.restore_model(name)),
                    disabled=name == project.saved_as,
                    key="robustness.use",
                )
                controls.action(
                    tr("Remove"),
                    lambda: workspace.change(workspace.project.remove_model(name)),
                    key="robustness.remove",
                )
        answer.show(side_by_side, project.saved)
    else:
        coefficient = controls.select(options.coefficient, width=320)
        label = (
            tr("Add the bootstrap and the logistic model")
            if outcome(fit)
            else tr("Add the bootstrap, Huber and median fits")
        )
        slow = waiting.agreed("robustness.run", label, expected_seconds(fit))
        with waiting.progress(tr("Refitting…")) as progress, st.spinner(tr("Working…"), show_time=True):
            found = workspace.fit(refits, slow, 0, progress)
        answer.show(survival, found, coefficient)
