from collections.abc import Callable

import streamlit as st

from pages.shell import controls, new_rows, state, waiting
from pages.shell.answer import Answer
from pages.shell.draw import draw, listed
from pages.shell.frame import enter, heading

from core.analyses.predict.new_rows import NewRows
from core.analyses.validation import shrinkage, validation
from core.analyses.validation.options import Options
from core.analyses.validation.plan import Plan, expected_seconds, run
from core.analyses.validation.views import contest
from core.analyses.validation.views.shrinkage import at_penalty
from core.display.blocks import Finding, Note
from core.model.fit import Fit
from core.model.spec import SavedModel
from core.options import Bounded
from core.progress import Progress
from core.project.dataset import Memo
from core.text import tr

workspace = state.workspace()
if workspace.too_wide:
    heading()
    draw([Note(tr("There are more coefficients than rows, so only ridge and lasso can be fitted."))])
else:
    enter()
memo = workspace.too_wide or workspace.fit
fit, saved = memo.subject, workspace.project.saved
options = Options(state.settings(), fit)
answer = Answer()


def ask_for_split() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        way = controls.select(options.way, width=200)
        if column := options.column:
            controls.select(column, width=200)
        if way == "cut":
            if isinstance(cut := options.cut, Bounded):
                controls.number(cut, step=1.0, format="%.10g", width=170)
            else:
                controls.text(cut, width=170)
        elif way != "file":
            controls.number(options.share if way == "random" else options.count, width=130)
        if way in ("folds", "random", "group"):
            controls.number(options.seed, width=130)


def report(kept: Memo[Fit], plan: Plan, found: validation.Contest) -> None:
    answer.draw(kept(listed, contest.comparison, plan, found))
    place = int(controls.select(options.plotted(found), width=260))
    draw(kept(listed, contest.actual_against_predicted, plan, found, place))


def on_file(
    fit: Fit,
    read: Callable[[Fit], NewRows],
    plan: Plan,
    saved: tuple[SavedModel, ...],
    progress: Progress,
) -> object:
    """With a memo of its own for the views, which are as private as the file."""
    return Memo(fit), run(fit, plan, saved, progress, read)


def compare() -> None:
    ask_for_split()
    plan = options.plan
    if plan.way == "file" and not new_rows.ask(tr("New rows, with the predictors and the response")):
        answer.draw([Finding(tr("Upload a file of new rows to see how well they are predicted."))])
        return
    folds = 1 if plan.way in ("random", "cut", "file") else plan.count
    if not waiting.agreed("validation.run", tr("Compare the models"), expected_seconds(fit, folds)):
        return
    with waiting.progress(tr("Working…")) as progress:
        if plan.way == "file":
            kept, found = new_rows.result(on_file, fit, plan, saved, progress)
        else:
            kept, found = memo, memo(run, plan, saved, progress)
    report(kept, plan, found)


def shrink() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        method = controls.switch(options.method)
        if not waiting.agreed("validation.shrink", tr("Find the penalty"), shrinkage.expected_seconds(fit, method)):
            return
        with waiting.progress(tr("Working…")) as progress:
            found = memo(shrinkage.search, method, options.dependence, options.seed.value, progress)
        option = options.penalty(found)
        penalty = controls.among(option)
        reset = state.store, option.key, None
        controls.action(tr("Least error"), *reset, disabled=penalty == found.penalty, key="validation.least")
    answer.draw(memo(listed, at_penalty, found, penalty))


with controls.tabs(options.tab) as tab:
    if tab == "compare":
        compare()
    else:
        shrink()
