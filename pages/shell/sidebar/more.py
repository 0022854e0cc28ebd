"""The sidebar's "More": the rest of the model and the inference, by clicking."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.display import selectable
from core.display.names import choice, choices_of, label_of
from core.formula import editing
from core.formula.terms import Formula
from core.model.spec import COV_TYPES
from core.options import Record
from core.project.workspace import Workspace
from core.text import language, later, later_c, numbers, tr, trc

from .. import controls, state
from ..controls import bound, literal, worded

_FORMS = {
    "": later("As it is"),
    "log": later("Natural log"),
    "log10": later("Log to base 10"),
    "sqrt": later("Square root"),
    "center": later_c("a variable", "Centred"),
    "scale": later_c("a variable", "Standardised"),
    "ns": later("Natural spline"),
    "factor": later("As a factor"),
}
_POWERS = {1: "x", 2: "+ x²", 3: "+ x³"}
_ERRORS = {"classical": later("Classical"), "cluster": later("Clustered"), "HAC": later("Newey-West")}
_MOST_REFERENCES = 12


class _Options(Record):
    page = "more"


def edit(workspace: Workspace, change: Callable[..., Formula], *arguments: Any) -> None:
    if formula := workspace.formula:
        workspace.change_model(formula=str(change(formula, *arguments)))


def show(workspace: Workspace) -> None:
    """A model that cannot be fitted keeps the controls that might mend it."""
    if formula := workspace.formula:
        _terms(workspace, formula)
    _weights(workspace)
    _inference(workspace)
    _excluded(workspace)


def _terms(workspace: Workspace, formula: Formula) -> None:
    _forms(workspace, formula)
    pairs = {term.code: term for term in editing.possible_interactions(formula)}
    offered = {code: choice(workspace.table.subject, *term.variables) for code, term in pairs.items()}
    st.multiselect(
        tr("Interactions"),
        placeholder=trc("no interactions", "None"),
        select_all=False,
        wrap=True,
        **worded(
            "interactions",
            [term.code for term in editing.interactions(formula)],
            lambda codes: edit(workspace, editing.with_interactions, [pairs[c] for c in codes if c in pairs]),
            offered,
        ),
    )
    if not workspace.problem:
        _references(workspace)
    st.toggle(
        tr("Intercept"),
        **bound("intercept", formula.intercept, partial(edit, workspace, lambda f, on: replace(f, intercept=on))),
    )


def _weights(workspace: Workspace) -> None:
    weights = workspace.project.model.weights
    offered = choices_of(
        workspace.table.subject, filter(None, [*workspace.table(selectable.measured_columns), weights])
    )
    st.selectbox(
        tr("Weights"),
        index=None,
        placeholder=trc("no weights", "None"),
        help=tr("Each row's precision. For weights such as 1/x², add a new column in the Data sheet."),
        **worded("weights", weights, lambda name: workspace.change_model(weights=name), offered),
    )


def _forms(workspace: Workspace, formula: Formula) -> None:
    measured = set(workspace.table(selectable.measured_columns))
    columns = [name for name in formula.columns if name in measured]
    if not columns:
        return
    column = controls.select(
        _Options(state.settings()).one_of("column", tr("Transform"), choices_of(workspace.table.subject, columns))
    )
    predictor = column in formula.predictors
    st.selectbox(
        tr("Its form"),
        [form for form in editing.TRANSFORMS if predictor or form not in ("ns", "factor")],
        format_func={form: str(wording) for form, wording in _FORMS.items()}.__getitem__,
        placeholder=tr("As typed in the formula"),
        **bound(
            "form",
            editing.transform(formula, column),
            lambda form: edit(workspace, editing.with_transform, column, form or ""),
        ),
    )
    if df := editing.spline_size(formula, column):
        st.number_input(
            tr("Its degrees of freedom"),
            1,
            step=1,
            help=tr("With more, the curve can bend more often."),
            **bound("spline", df, partial(edit, workspace, editing.with_spline, column)),
        )
        return
    degree = editing.degree(formula, column)
    st.segmented_control(
        tr("Its powers"),
        list(_POWERS),
        format_func=_POWERS.__getitem__,
        required=True,
        disabled=not predictor,
        **bound(
            "degree",
            degree if degree in _POWERS else None,
            partial(edit, workspace, editing.with_degree, column),
        ),
    )


def _references(workspace: Workspace) -> None:
    def change(column: str, level: str) -> None:
        reference = dict(workspace.project.model.reference) | {column: level}
        workspace.change_model(reference=tuple(sorted(reference.items())))

    fit = workspace.fit.subject
    for column, levels in [*fit.rows.outcomes.items(), *selectable.factor_levels(fit).items()][:_MOST_REFERENCES]:
        label = literal(tr("Reference level of {name}", name=label_of(fit, column)))
        st.selectbox(label, levels, **bound(f"reference.{column}", levels[0], partial(change, column)))


def _inference(workspace: Workspace) -> None:
    inference, table = workspace.project.inference, workspace.table

    def change_kind(kind: str) -> None:
        cluster = workspace.fit(selectable.likely_cluster) if kind == "cluster" else None
        workspace.change_inference(cov_type=kind, cluster=cluster, lags=None)

    kinds = {kind: str(_ERRORS.get(kind) or tr("Robust, {kind}", kind=kind)) for kind in COV_TYPES}
    st.selectbox(
        tr("Standard errors"),
        COV_TYPES,
        format_func=kinds.__getitem__,
        help=tr(
            "HC3 allows for unequal variance, clustering for groups of related rows, and Newey-West for "
            "rows in time order. The choice reaches every t, F and interval."
        ),
        **bound("errors", inference.cov_type, change_kind),
    )
    if inference.cluster is not None:
        offered = choices_of(table.subject, table.subject.columns)
        change = worded("cluster", inference.cluster, lambda name: workspace.change_inference(cluster=name), offered)
        st.selectbox(tr("Clustered by"), **change)
    if inference.cov_type == "HAC" and not workspace.problem:
        lags = inference.lags_for(workspace.fit.subject.nobs)
        st.number_input(tr("Lags"), 0, step=1, **bound("lags", lags, lambda n: workspace.change_inference(lags=n)))
    st.selectbox(
        tr("Confidence level"),
        sorted({0.8, 0.9, 0.95, 0.99, 0.999, inference.level}),
        format_func=language.in_this_language(numbers.exact_percent),
        **bound("level", inference.level, lambda level: workspace.change_inference(level=level)),
    )


def _excluded(workspace: Workspace) -> None:
    st.text_input(
        tr("Excluded rows"),
        placeholder=tr("Such as 4, 17-20"),
        help=tr("Or click a point in any chart, then Exclude."),
        **bound(
            "excluded",
            ", ".join(map(str, workspace.project.model.exclude)),
            lambda text: workspace.change_model(exclude=selectable.parse_rows(text, workspace.table.subject)),
        ),
    )
