import streamlit as st

from pages.shell import controls, lesson, state, waiting
from pages.shell.answer import Answer
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.selection.options import Options
from core.analyses.selection.stability import expected_seconds
from core.analyses.selection.views import stability, stepwise, subsets
from core.text import tr

fit = enter()
workspace = state.workspace()
options = Options(state.settings(), fit)
answer = Answer()

with st.container(horizontal=True):
    controls.switch(options.direction)
    controls.switch(options.criterion)
    for threshold in options.thresholds.values():
        controls.number(threshold, step=0.25, width=130)
    controls.several(options.keep, placeholder=tr("No term"))

search = options.search
with st.spinner(tr("Searching…"), show_time=True):
    selection = workspace.fit(stepwise.select, search)


def use(label: str, formula: str, key: str, usable: bool = True) -> None:
    disabled = formula == fit.formula or not usable
    controls.action(label, lambda: workspace.change_model(formula=formula), type="primary", disabled=disabled, key=key)


with controls.tabs(options.tab) as tab:
    if tab == "path":
        with answer.place:
            show(stepwise.outcome, selection)
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            walk = controls.switch if len(selection.stages) <= 8 else controls.select
            stage = walk(options.stage(selection), label_visibility="collapsed")
            model = selection.scope.model(selection.stages[stage].terms)
            fewer = len(model.terms) < len(fit.terms) and bool(model.places)
            use(tr("Use this model"), model.formula, "stepwise.use", fewer)
        show(stepwise.path, selection, stage)
        show(stepwise.caveats, selection)
        lesson.link("learn_noise")
    elif tab == "subsets":
        with waiting.progress(tr("Searching…")) as progress:
            found = workspace.fit(subsets.search, search.keep, progress)
        answer.show(subsets.outcome, found, selection)
        with answer.place:
            show(stepwise.scale, selection)
        use(tr("Use the best model"), subsets.best_formula(fit, found, search.criterion), "stepwise.use_best")
        show(subsets.models, found, search.criterion)
    elif waiting.agreed("stepwise.run", tr("Test the stability"), expected_seconds(fit)):
        with waiting.progress(tr("Searching…")) as progress:
            answer.show(stability.report, search, progress)
    else:
        with answer.place:
            show(stepwise.outcome, selection)
