import streamlit as st

from pages.shell import controls, lesson, state
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.collinearity.collinearity import require_predictors
from core.analyses.collinearity.views import collinearity, ellipse
from core.errors import HatmatrixError

fit = enter()
require_predictors(fit)
show(collinearity.lead)

with controls.tabs("collinearity.tab", ["VIF", "Matrices", "Eigenvalues", "Alone and together", "Ellipse"]) as tab:
    if tab == "VIF":
        show(collinearity.inflation)
        lesson.link("learn_wobble")
    elif tab == "Matrices":
        which = controls.switch("collinearity.matrix", "Matrix", collinearity.MATRICES, label_visibility="collapsed")
        show(collinearity.matrix, which)
    elif tab == "Eigenvalues":
        scaling = controls.switch(
            "collinearity.scaling", "Columns", collinearity.SCALINGS, label_visibility="collapsed"
        )
        show(collinearity.eigenvalues, scaling)
    elif tab == "Alone and together":
        show(collinearity.alone)
    else:
        names = state.workspace().fit(ellipse.closest_pair)
        if len(names) < 2:
            raise HatmatrixError("An ellipse needs two coefficients. Add a predictor.")
        with st.container(horizontal=True):
            first = controls.select("collinearity.x", "Across", names)
            second = controls.select("collinearity.y", "Up", [name for name in names if name != first])
        show(ellipse.joint_region, first, second)
        lesson.link("learn_wobble")
