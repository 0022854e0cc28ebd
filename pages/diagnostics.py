from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import HatmatrixError
from core.views import diagnostics, verdicts
from core.views import residual_plots as plots
from core.views.remedies import Remedy, remedies
from core.views.row_plot import drawn
from pages.shell import controls, lesson, selection, state
from pages.shell.draw import show
from pages.shell.frame import enter

fit = enter()
workspace = state.workspace()
ordered = state.setting("diagnostics.ordered") is True
PLOTS = {
    "Residuals": (plots.against_fitted, plots.observed, plots.scale_location, plots.against_order),
    "Normality": (plots.qq, plots.histogram, plots.pp),
    "Influence": (plots.cooks, plots.against_leverage),
}


def apply(remedy: Remedy) -> None:
    workspace.change(replace(workspace.project, model=remedy.model, inference=remedy.inference))


def grid(count: int) -> list[DeltaGenerator]:
    return [cell for _ in range(0, count, 2) for cell in st.columns(2, gap="medium")][:count]


with st.container():
    if fit.ssr:
        show(verdicts.lead, ordered)
    if fit.model.exclude:
        show(diagnostics.with_and_without)
        controls.action("Put the rows back", lambda: workspace.change_model(exclude=()), key="diagnostics.restore")
fit.require_residuals()

with controls.tabs(
    "diagnostics.tab", ["Verdicts", "Residuals", "Predictors", "Normality", "Influence", "Tests"]
) as tab:
    if tab != "Tests" and len(drawn(fit)) < fit.nobs:
        show(plots.thinning)
    if tab == "Verdicts":
        for cell, name in zip(grid(len(verdicts.ASSUMPTIONS)), verdicts.ASSUMPTIONS, strict=True):
            with cell:
                show(verdicts.assumption, name, ordered)
                with st.container(horizontal=True, vertical_alignment="center"):
                    if name == "independence":
                        controls.toggle("diagnostics.ordered", "The rows are in order, as in time")
                    for k, remedy in enumerate(workspace.fit(remedies, name, ordered)):
                        controls.action(remedy.label, apply, remedy, key=f"diagnostics.{name}{k}")
    elif tab == "Predictors":
        if not fit.df_model:
            raise HatmatrixError("The model has no predictors that vary. Choose some in the sidebar.")
        column = controls.select("diagnostics.predictor", "Predictor", fit.design.formula.predictors, width=320)
        left, right, below = grid(3)
        with left:
            show(plots.against_predictor, column)
        with right:
            show(plots.component_residual, column)
        if names := plots.coefficients_of(fit, column):
            with below:
                name = controls.select("diagnostics.added", "Added-variable plot of", names)
                show(plots.added_variable, name)
    elif tab == "Tests":
        show(diagnostics.tests)
    else:
        for cell, plot in zip(grid(len(PLOTS[tab])), PLOTS[tab], strict=True):
            with cell:
                show(plot)
    if tab == "Influence":
        if selection.rows():
            show(diagnostics.with_and_without, selection.rows())
        lesson.link("learn_influence")
        show(diagnostics.rows)
