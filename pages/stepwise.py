import streamlit as st

from core.views import stepwise
from pages.shell import controls, state
from pages.shell.draw import show
from pages.shell.frame import enter

fit = enter()
workspace = state.workspace()

with st.container(horizontal=True):
    direction = controls.switch("stepwise.direction", "Direction", stepwise.DIRECTIONS)
    criterion = controls.switch("stepwise.criterion", "Criterion", stepwise.CRITERIA)
    enter_at = leave_at = 2.0
    if criterion == "t" and direction != "backward":
        enter_at = controls.number("stepwise.enter", "|t| to enter", 2.0, 0.0, step=0.25, width=130)
    if criterion == "t" and direction != "forward":
        leave_at = controls.number("stepwise.leave", "|t| to leave", 2.0, 0.0, step=0.25, width=130)
    keep = controls.several("stepwise.keep", "Terms that must stay", fit.terms, placeholder="None")

with st.spinner("Searching…", show_time=True):
    selection = workspace.fit(stepwise.select, stepwise.Search(direction, criterion, keep, enter_at, leave_at))
show(stepwise.outcome, selection)

with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    stages = {k: f"Step {k}" if k else "Start" for k in range(len(selection.stages))}
    walk = controls.switch if len(stages) <= 8 else controls.select
    stage = walk("stepwise.stage", "Walk through the steps", stages, label_visibility="collapsed")
    controls.action(
        "Use this model",
        lambda: workspace.change_model(formula=selection.fit.formula),
        type="primary",
        disabled=len(selection.fit.terms) == len(fit.terms) or not selection.fit.places,
        key="stepwise.use",
    )
show(stepwise.path, selection, stage)
show(stepwise.caveats, selection)
