import streamlit as st

from pages.shell import controls, lesson, state
from pages.shell.draw import show
from pages.shell.frame import enter, link_to_shrinkage

from core.analyses.collinearity.collinearity import require_predictors
from core.analyses.collinearity.options import Options
from core.analyses.collinearity.views import collinearity, ellipse

fit = enter()
require_predictors(fit)
options = Options(state.settings(), fit)
show(collinearity.lead)

with controls.tabs(options.tab) as tab:
    if tab == "vif":
        show(collinearity.inflation)
        with st.container(horizontal=True, vertical_alignment="center"):
            link_to_shrinkage()
            lesson.link("learn_wobble")
    elif tab == "matrices":
        show(collinearity.matrix, controls.switch(options.matrix, label_visibility="collapsed"))
    elif tab == "eigenvalues":
        show(collinearity.eigenvalues, controls.switch(options.scaling, label_visibility="collapsed"))
    elif tab == "alone":
        show(collinearity.alone)
    else:
        with st.container(horizontal=True):
            first, second = controls.select(options.x), controls.select(options.y)
        show(ellipse.joint_region, first, second)
        lesson.link("learn_wobble")
