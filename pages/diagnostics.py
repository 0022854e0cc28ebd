from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import streamlit as st

from pages.shell import controls, lesson, presenter, selection, state
from pages.shell.draw import draw, show
from pages.shell.frame import enter

from core.analyses.diagnostics.assumptions.record import Remedy
from core.analyses.diagnostics.options import Options
from core.analyses.diagnostics.views import diagnostics, evidence, verdicts
from core.analyses.diagnostics.views import residual_plots as plots
from core.analyses.scatter.views.row_plot import drawn
from core.display.rows import named
from core.model.yes_no import outcome
from core.project.computing import with_computed
from core.text import tr

fit = enter()
workspace = state.workspace()
options = Options(state.settings(), fit)
ordered = options.ordered.value
PLOTS = {
    "residuals": (plots.against_fitted, plots.observed, plots.scale_location, plots.against_order),
    "normality": (plots.qq, plots.histogram, plots.pp),
    "influence": (plots.cooks, plots.against_leverage),
}


def apply(remedy: Remedy) -> None:
    project = replace(workspace.project, model=remedy.model, inference=remedy.inference)
    if remedy.column and remedy.column[0] not in workspace.table.subject:
        project = with_computed(project, workspace.prepared, *remedy.column)
    workspace.change(project)


def grid(count: int) -> Sequence[AbstractContextManager[object]]:
    return [cell for _ in range(0, count, 2) for cell in st.columns(2, gap="medium")][:count]


def excluded() -> None:
    if labels := fit.model.exclude:
        label = tr("Put {row} back", row=named(fit, labels)) if len(labels) == 1 else tr("Put the rows back")
        controls.action(label, lambda: workspace.change_model(exclude=()), key="diagnostics.restore")
        show(diagnostics.with_and_without)


with st.container():
    if fit.ssr and fit.df_resid:
        show(verdicts.lead, ordered)
    else:
        excluded()
fit.require_residuals()

with controls.tabs(options.tab) as tab:
    judged = tab == "verdicts" and not presenter.holds_back()
    # The undo and the comparison take the place of the button that excluded the rows.
    with st.container():
        if judged:
            show(verdicts.overview, ordered)
        excluded()
        if tab == "verdicts":
            with st.container(horizontal=True, vertical_alignment="center"):
                for k, remedy in enumerate(workspace.fit(verdicts.offered, ordered) if judged else ()):
                    controls.action(remedy.label, apply, remedy, key=f"diagnostics.remedy{k}")
                controls.toggle(options.ordered)
    if tab != "tests" and len(drawn(fit)) < fit.nobs:
        show(plots.thinning)
    if tab == "verdicts":
        order = workspace.fit(verdicts.with_evidence, ordered, judged)
        for cell, name in zip(grid(len(order)), order, strict=True):
            with cell:
                show(evidence.assumption, name, ordered)
    elif tab == "predictors":
        column = controls.select(options.predictor, width=320)
        left, right, below = grid(3)
        with left:
            show(plots.against_predictor, column)
        with right:
            show(plots.component_residual, column)
        if added := options.added:
            with below:
                show(plots.added_variable, controls.select(added) if len(added.choices) > 1 else added.value)
    elif tab == "tests":
        show(diagnostics.tests)
    elif tab == "normality" and outcome(fit):
        draw([verdicts.verdict(fit, "normality")])
    else:
        for cell, plot in zip(grid(len(PLOTS[tab])), PLOTS[tab], strict=True):
            with cell:
                show(plot)
    if tab == "influence":
        if selection.rows():
            show(diagnostics.with_and_without, selection.rows())
        lesson.link("learn_influence")
        show(diagnostics.rows)
