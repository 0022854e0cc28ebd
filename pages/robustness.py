import streamlit as st

from pages.shell import old_controls as controls
from pages.shell import state, waiting
from pages.shell.answer import Answer
from pages.shell.frame import enter

from core.analyses.fit.views import resampled
from core.analyses.models import views as saved
from core.analyses.robustness import views as robustness
from core.analyses.robustness.robustness import expected_seconds, refits

fit = enter()
workspace = state.workspace()
project = workspace.project
answer = Answer()


def save() -> None:
    name = str(state.setting("robustness.name") or "")
    workspace.change(workspace.project.save_model(name).with_setting("robustness.name", ""))


with controls.tabs("robustness.tab", ["Does my conclusion survive?", "Saved models"]) as tab:
    if tab == "Saved models":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.text("robustness.name", "Name", placeholder="Optional", max_chars=40, width=180)
            controls.action(
                "Save the current model", save, type="primary", disabled=bool(project.saved_as), key="robustness.save"
            )
            if project.saved:
                name = controls.select("robustness.saved", "Saved model", [s.name for s in project.saved], width=180)
                controls.action(
                    "Use",
                    lambda: workspace.change(workspace.project.restore_model(name)),
                    disabled=name == project.saved_as,
                    key="robustness.use",
                )
                controls.action(
                    "Remove", lambda: workspace.change(workspace.project.remove_model(name)), key="robustness.remove"
                )
        answer.show(saved.side_by_side, project.saved)
    else:
        coefficient = controls.select("robustness.coefficient", "Coefficient", resampled.coefficients(fit), width=320)
        slow = waiting.agreed("robustness.run", "Add the bootstrap, Huber and median fits", expected_seconds(fit))
        with waiting.progress("Refitting…") as progress, st.spinner("Working…", show_time=True):
            found = workspace.fit(refits, slow, 0, progress)
        answer.show(robustness.survival, found, coefficient)
