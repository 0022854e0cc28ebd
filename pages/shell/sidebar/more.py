"""The sidebar's "More": the rest of the model and the inference, by clicking."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.display import selectable as choices
from core.formula import editing
from core.formula.terms import Formula
from core.model.spec import COV_TYPES
from core.project.workspace import Workspace

from .. import old_controls as controls
from ..controls import bound, literal

_FORMS = {
    "": "As it is",
    "log": "Natural log",
    "log10": "Log to base 10",
    "sqrt": "Square root",
    "center": "Centred",
    "scale": "Standardised",
    "factor": "As a factor",
}
_POWERS = {1: "x", 2: "+ x²", 3: "+ x³"}
_ERRORS = {"classical": "Classical", "cluster": "Clustered", "HAC": "Newey-West"}
_MOST_REFERENCES = 12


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
    st.multiselect(
        "Interactions",
        list(pairs),
        placeholder="None",
        select_all=False,
        wrap=True,
        **bound(
            "interactions",
            [term.code for term in editing.interactions(formula)],
            lambda codes: edit(workspace, editing.with_interactions, [pairs[c] for c in codes if c in pairs]),
        ),
    )
    if not workspace.problem:
        _references(workspace)
    st.toggle(
        "Intercept",
        **bound("intercept", formula.intercept, partial(edit, workspace, lambda f, on: replace(f, intercept=on))),
    )


def _weights(workspace: Workspace) -> None:
    weights = workspace.project.model.weights
    st.selectbox(
        "Weights",
        [name for name in dict.fromkeys([*workspace.table(choices.measured_columns), weights]) if name is not None],
        index=None,
        placeholder="None",
        help="Each row's precision: the reciprocal of its error variance, up to a constant.",
        **bound("weights", weights, lambda name: workspace.change_model(weights=name)),
    )


def _forms(workspace: Workspace, formula: Formula) -> None:
    measured = set(workspace.table(choices.measured_columns))
    columns = [name for name in formula.columns if name in measured]
    if not columns:
        return
    column = controls.select("more.column", "Transform", columns)
    predictor = column in formula.predictors
    st.selectbox(
        "Its form",
        [form for form in editing.TRANSFORMS if predictor or form != "factor"],
        format_func=_FORMS.__getitem__,
        placeholder="As typed in the formula",
        **bound(
            "form",
            editing.transform(formula, column),
            lambda form: edit(workspace, editing.with_transform, column, form or ""),
        ),
    )
    degree = editing.degree(formula, column)
    st.segmented_control(
        "Its powers",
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

    for column, levels in list(choices.factor_levels(workspace.fit.subject).items())[:_MOST_REFERENCES]:
        label = literal(f"Reference level of {column}")
        st.selectbox(label, levels, **bound(f"reference.{column}", levels[0], partial(change, column)))


def _inference(workspace: Workspace) -> None:
    inference, table = workspace.project.inference, workspace.table

    def change_kind(kind: str) -> None:
        cluster = workspace.fit(choices.likely_cluster) if kind == "cluster" else None
        workspace.change_inference(cov_type=kind, cluster=cluster, lags=None)

    st.selectbox(
        "Standard errors",
        COV_TYPES,
        format_func=lambda kind: _ERRORS.get(kind, f"Robust, {kind}"),
        help="HC3 allows for unequal variance, clustering for groups of related rows, and Newey-West for "
        "rows in time order. The choice reaches every t, F and interval.",
        **bound("errors", inference.cov_type, change_kind),
    )
    if inference.cluster is not None:
        change = bound("cluster", inference.cluster, lambda name: workspace.change_inference(cluster=name))
        st.selectbox("Clustered by", table.subject.columns.tolist(), **change)
    if inference.cov_type == "HAC" and not workspace.problem:
        lags = inference.lags_for(workspace.fit.subject.nobs)
        st.number_input("Lags", 0, step=1, **bound("lags", lags, lambda n: workspace.change_inference(lags=n)))
    st.selectbox(
        "Confidence level",
        sorted({0.8, 0.9, 0.95, 0.99, 0.999, inference.level}),
        format_func=lambda level: f"{100 * level:g}%",
        **bound("level", inference.level, lambda level: workspace.change_inference(level=level)),
    )


def _excluded(workspace: Workspace) -> None:
    st.text_input(
        "Excluded rows",
        placeholder="Such as 4, 17-20",
        help="Or click a point in any chart, then Exclude.",
        **bound(
            "excluded",
            ", ".join(map(str, workspace.project.model.exclude)),
            lambda text: workspace.change_model(exclude=choices.parse_rows(text, workspace.table.subject)),
        ),
    )
