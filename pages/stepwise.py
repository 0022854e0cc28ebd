import streamlit as st

from pages.shell import lesson, state, waiting
from pages.shell import old_controls as controls
from pages.shell.answer import Answer
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.selection.stability import expected_seconds
from core.analyses.selection.views import stability, stepwise, subsets

fit = enter()
workspace = state.workspace()
answer = Answer()

with st.container(horizontal=True):
    direction = controls.switch("stepwise.direction", "Direction", stepwise.DIRECTIONS)
    criterion = controls.switch("stepwise.criterion", "Criterion", stepwise.CRITERIA)
    enter_at = leave_at = 2.0
    if criterion == "t" and direction != "backward":
        enter_at = controls.number("stepwise.enter", "|t| to enter", 2.0, 0.0, step=0.25, width=130)
    if criterion == "t" and direction != "forward":
        leave_at = controls.number("stepwise.leave", "|t| to leave", 2.0, 0.0, step=0.25, width=130)
    keep = controls.several("stepwise.keep", "Terms that must stay", fit.terms, placeholder="None")

search = stepwise.Search(direction, criterion, keep, enter_at, leave_at)
with st.spinner("Searching…", show_time=True):
    selection = workspace.fit(stepwise.select, search)


def use(label: str, formula: str, key: str, usable: bool = True) -> None:
    disabled = formula == fit.formula or not usable
    controls.action(label, lambda: workspace.change_model(formula=formula), type="primary", disabled=disabled, key=key)


with controls.tabs("stepwise.tab", ["Path", "All subsets", "Stability"]) as tab:
    if tab == "Path":
        with answer.place:
            show(stepwise.outcome, selection)
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            stages = {k: f"Step {k}" if k else "Start" for k in range(len(selection.stages))}
            walk = controls.switch if len(stages) <= 8 else controls.select
            last = len(stages) - 1
            stage = walk("stepwise.stage", "Walk through the steps", stages, last, label_visibility="collapsed")
            model = selection.scope.model(selection.stages[stage].terms)
            fewer = len(model.terms) < len(fit.terms) and bool(model.places)
            use("Use this model", model.formula, "stepwise.use", fewer)
        show(stepwise.path, selection, stage)
        show(stepwise.caveats, selection)
        lesson.link("learn_noise")
    elif tab == "All subsets":
        with waiting.progress("Searching all subsets…") as progress:
            found = workspace.fit(subsets.search, keep, progress)
        answer.show(subsets.outcome, found, selection)
        with answer.place:
            show(stepwise.scale, selection)
        use("Use the best model", subsets.best_formula(fit, found, criterion), "stepwise.use_best")
        show(subsets.models, found, criterion)
    elif waiting.agreed("stepwise.run", "Test the stability", expected_seconds(fit)):
        with waiting.progress("Repeating the search…") as progress:
            answer.show(stability.report, search, progress)
    else:
        with answer.place:
            show(stepwise.outcome, selection)
