import streamlit as st

from pages.shell import old_controls as controls
from pages.shell import state, waiting
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.diagnostics.views import verdicts
from core.analyses.effects import views as effects
from core.analyses.fit.bootstrap import RESAMPLES, bootstrap
from core.analyses.fit.views import model_fit, resampled, variation
from core.errors import HatmatrixError
from core.model.resampling.counts import expected_seconds

fit = enter()
workspace = state.workspace()
show(model_fit.lead)
if workspace.project.source.digest and not workspace.history:
    show(model_fit.guessed)
show(verdicts.alarm)

with controls.tabs("fit.tab", ["Coefficients", "In words", "Variation", "Effects", "Bootstrap", "R summary"]) as tab:
    if tab == "Coefficients":
        show(model_fit.coefficients)
    elif tab == "In words":
        show(model_fit.in_words)
    elif tab == "Variation":
        show(variation.decomposition)
        show(variation.term_correlations)
    elif tab == "Bootstrap":
        with st.container(horizontal=True):
            name = controls.select("fit.coefficient", "Coefficient", resampled.coefficients(fit))
            resamples = controls.switch("fit.resamples", "Resamples", resampled.RESAMPLES, RESAMPLES)
            seed = controls.number("fit.seed", "Seed", 0, 0, 10**9, width=130)
        if waiting.agreed("fit.run", "Run the bootstrap", expected_seconds(fit, resamples)):
            with waiting.progress("Resampling…") as progress:
                result = workspace.fit(bootstrap, resamples, seed, progress)
            show(resampled.intervals, result, name)
    elif tab == "R summary":
        show(model_fit.text_summary)
    else:
        if not fit.terms:
            raise HatmatrixError("An effect plot needs a predictor. Add one.")
        with st.container(horizontal=True):
            column = controls.select("fit.effect", "Predictor", fit.design.formula.predictors)
            others = {None: "Nothing"} | {name: name for name in effects.partners(fit, column)}
            by = controls.select(f"fit.by.{column}", "Split by", others, effects.usual_partner(fit, column))
        show(effects.effect, column, by)
