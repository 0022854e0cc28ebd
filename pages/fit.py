import streamlit as st

from core.views import effects, model_fit
from core.views.blocks import Unavailable
from pages.shell import controls
from pages.shell.draw import draw, show
from pages.shell.frame import enter

fit = enter()
show(model_fit.lead)

with controls.tabs("fit.tab", ["Coefficients", "In words", "Variation", "Effects", "R summary"]) as tab:
    if tab == "Coefficients":
        show(model_fit.coefficients)
    elif tab == "In words":
        show(model_fit.in_words)
    elif tab == "Variation":
        show(model_fit.variation)
        show(model_fit.term_correlations)
    elif tab == "R summary":
        show(model_fit.text_summary)
    elif not fit.terms:
        draw([Unavailable("An effect plot needs a predictor. Choose one in the sidebar.")])
    else:
        with st.container(horizontal=True):
            column = controls.select("fit.effect", "Predictor", fit.design.formula.predictors)
            others = {None: "Nothing"} | {name: name for name in effects.partners(fit, column)}
            by = controls.select(f"fit.by.{column}", "Split by", others, effects.usual_partner(fit, column))
        show(effects.effect, column, by)
