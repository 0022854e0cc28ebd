import streamlit as st

from pages.shell import controls, presenter, state, waiting
from pages.shell.draw import show
from pages.shell.elements import keeper
from pages.shell.frame import enter

from core.analyses.diagnostics.views import verdicts
from core.analyses.fit.bootstrap import bootstrap
from core.analyses.fit.options import Options
from core.analyses.fit.views import model_fit, resampled, variation
from core.model.resampling.counts import expected_seconds
from core.text import tr

fit = enter()
workspace = state.workspace()
if state.setting("fit.tab") == "effects":  # a link of version 1, in which that tab began on the first predictor
    first = next(iter(fit.design.formula.predictors), None)
    state.store("effects.predictor", state.setting("effects.predictor", first))
    state.store("fit.tab", "coefficients")
    keeper.pass_on("effects")
options = Options(state.settings(), fit)
show(model_fit.lead)
if workspace.project.source.digest and not workspace.history and not presenter.is_on():
    show(model_fit.guessed, workspace.dataset.suggested)
show(verdicts.alarm)

with controls.tabs(options.tab) as tab:
    if tab == "coefficients":
        show(model_fit.coefficients)
    elif tab == "words":
        show(model_fit.in_words)
    elif tab == "variation":
        show(variation.decomposition)
        show(variation.term_correlations)
    elif tab == "bootstrap":
        with st.container(horizontal=True):
            name = controls.select(options.coefficient)
            resamples = controls.switch(options.resamples)
            seed = controls.number(options.seed, width=130)
        if waiting.agreed("fit.run", tr("Run the bootstrap"), expected_seconds(fit, resamples)):
            with waiting.progress(tr("Resampling…")) as progress:
                result = workspace.fit(bootstrap, resamples, seed, progress)
            show(resampled.intervals, result, name)
    else:
        show(model_fit.text_summary)
