from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.shell import lesson, presenter, selection, state
from pages.shell import old_controls as controls
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.diagnostics.views import diagnostics, evidence, verdicts
from core.analyses.diagnostics.views import residual_plots as plots
from core.analyses.diagnostics.views.remedies import Remedy, offered
from core.analyses.scatter.views.row_plot import drawn
from core.display.rows import named
from core.errors import HatmatrixError

fit = enter()
workspace = state.workspace()
ordered = workspace.project.flag("diagnostics.ordered")
TABS = ["Verdicts", "Residuals", "Predictors", "Normality", "Influence", "Tests"]
PLOTS = {
    "Residuals": (plots.against_fitted, plots.observed, plots.scale_location, plots.against_order),
    "Normality": (plots.qq, plots.histogram, plots.pp),
    "Influence": (plots.cooks, plots.against_leverage),
}


def apply(remedy: Remedy) -> None:
    workspace.change(replace(workspace.project, model=remedy.model, inference=remedy.inference))


def grid(count: int) -> list[DeltaGenerator]:
    return [cell for _ in range(0, count, 2) for cell in st.columns(2, gap="medium")][:count]


def excluded() -> None:
    if labels := fit.model.exclude:
        label = f"Put {named(fit, labels) if len(labels) == 1 else 'the rows'} back"
        controls.action(label, lambda: workspace.change_model(exclude=()), key="diagnostics.restore")
        show(diagnostics.with_and_without)


with st.container():
    if fit.ssr and fit.df_resid:
        show(verdicts.lead, ordered)
    else:
        excluded()
fit.require_residuals()

with controls.tabs("diagnostics.tab", TABS) as tab:
    judged = tab == "Verdicts" and not presenter.holds_back()
    # The undo and the comparison take the place of the button that excluded the rows.
    with st.container():
        if judged:
            show(verdicts.overview, ordered)
        excluded()
        if tab == "Verdicts":
            with st.container(horizontal=True, vertical_alignment="center"):
                for k, remedy in enumerate(workspace.fit(offered, ordered) if judged else ()):
                    controls.action(remedy.label, apply, remedy, key=f"diagnostics.remedy{k}")
                controls.toggle("diagnostics.ordered", "The rows are in order, as in time")
    if tab != "Tests" and len(drawn(fit)) < fit.nobs:
        show(plots.thinning)
    if tab == "Verdicts":
        order = workspace.fit(verdicts.ranked, ordered) if judged else verdicts.ASSUMPTIONS
        for cell, name in zip(grid(len(order)), order, strict=True):
            with cell:
                show(evidence.assumption, name, ordered)
    elif tab == "Predictors":
        if not fit.df_model:
            raise HatmatrixError("The model has no predictors that vary. Add some.")
        column = controls.select("diagnostics.predictor", "Predictor", fit.design.formula.predictors, width=320)
        left, right, below = grid(3)
        with left:
            show(plots.against_predictor, column)
        with right:
            show(plots.component_residual, column)
        if names := plots.coefficients_of(fit, column):
            with below:
                name = controls.select("diagnostics.added", "Added-variable plot of", names) if names[1:] else names[0]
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
