"""Computed columns and conditions as steps of a project."""

from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

import core as hm
from core import limits
from core.analyses.predict.inverse import inverse_predict
from core.analyses.predict.new_rows import read_new_rows
from core.analyses.predict.views import cases, predict, predict_file
from core.data.options import ReadOptions
from core.data.steps import Missing
from core.project import preparing
from core.project.carrying import carried
from core.project.computing import text_of, with_computed, with_condition
from core.project.dataset import example_dataset, file_dataset
from core.project.stored import link, project_file
from core.project.workspace import Workspace

FILE = b"town,y,x,w\nA,1,1,1\nA,3,2,1\nB,2,3,2\nB,6,5,1\nC,4,4,1\nC,9,7,3\nA,5,3,1\nB,7,8,1\nC,8,9,2\n"


@pytest.fixture
def workspace():
    opened = Workspace(example_dataset("cheddar"))
    opened.offer("sales.csv", FILE, ReadOptions())
    opened.change_model(formula="y ~ x")
    return opened


def add(workspace, name, text, place=None):
    workspace.prepare(with_computed, workspace.prepared, name, text, place)


def test_a_computed_column_is_a_term_a_weight_a_cluster_and_a_filter(workspace):
    for name, text in {"z": "x / w", "z 2": "z^2", "weight": "1 / x", "pair": "floor(x / 3)"}.items():
        add(workspace, name, text)
    workspace.prepare(with_condition, workspace.prepared, "z 2 > 1 | town == 'B'")
    workspace.change_model(formula="y ~ `z 2`", weights="weight")
    workspace.change_inference(cov_type="cluster", cluster="pair")
    d = workspace.dataset.reading.table.iloc[1:]
    expected = hm.lm("y ~ z", d.assign(z=(d.x / d.w) ** 2, v=1 / d.x, c=d.x // 3), "v", cov_type="cluster", cluster="c")
    np.testing.assert_allclose(workspace.fit.subject.tidy(), expected.tidy())


def test_a_step_sees_the_rows_that_earlier_filters_keep(workspace):
    workspace.prepare(with_condition, workspace.prepared, "town != 'C'")
    add(workspace, "z", "x - max(x) + (town %in% c('A', 'C'))")
    assert workspace.table.subject["z"].tolist() == [-6, -5, -5, -3, -4, 0]


def test_renames_are_followed(workspace):
    workspace.prepare(preparing.with_name, "x", "size")
    add(workspace, "z", "size * 2")
    workspace.change_model(formula="y ~ z")
    workspace.prepare(preparing.with_name, "x", "floor area")
    assert text_of(workspace.project, workspace.project.steps[1]) == "`floor area` * 2"
    add(workspace, "triple", "floor area * 3", 1)
    assert workspace.project.model.formula == "y ~ triple"
    predicted = workspace.fit.subject.predict(pd.DataFrame({"floor area": [1]}))["fit"]
    assert predicted[0] == pytest.approx(workspace.fit.subject.fittedvalues.iloc[0])


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda w: add(w, "x", "w + 1"), "is taken"),
        (lambda w: add(w, " ", "w + 1"), "needs a name"),
        (lambda w: add(w, "c", "c + 1"), "from itself"),
        (lambda w: add(w, "a", "b + 1", 0), "depend on itself, through b"),
        (lambda w: add(w, "a", "town", 0), "a is text"),
        (lambda w: add(w, "c", "1 / (w - 1)"), "divides by zero"),
        (lambda w: w.prepare(with_condition, w.prepared, "x + 1"), "needs a condition"),
        (lambda w: w.prepare(with_condition, w.prepared, "x > 99"), "no rows"),
        (lambda w: w.prepare(preparing.with_step, 0, None), "a is needed to compute b"),
        (lambda w: w.prepare(preparing.with_step, 1, None), "The model uses b"),
    ],
)
def test_a_refusal_loses_nothing(workspace, change, says):
    add(workspace, "a", "x + 1")
    add(workspace, "b", "a * 2")
    workspace.change_model(formula="y ~ b")
    before = workspace.project
    with pytest.raises(hm.HatmatrixError, match=says):
        change(workspace)
    assert workspace.project == before


def test_a_removed_column_takes_its_new_name_along(workspace):
    add(workspace, "a", "x + 1")
    workspace.prepare(preparing.with_name, "a", "b")
    workspace.prepare(preparing.with_step, 0, None)
    assert not workspace.project.steps


def test_new_rows_are_computed_with_what_the_data_taught(workspace):
    add(workspace, "within", "(x - mean(x, by = town)) / sd(x)")
    add(workspace, "size", "cut(within + w, 2)")
    add(workspace, "before", "lag(y)")
    workspace.change_model(formula="y ~ within + size + before")
    fit = workspace.fit.subject
    new = workspace.table.subject.loc[[4], ["town", "x", "w", "before"]]
    assert fit.predict(new)["fit"][4] == pytest.approx(fit.fittedvalues[4])
    assert "cannot be computed" in fit.predict(new.assign(town="D"))["reason"][4]
    assert fit.predict(new.assign(x=np.nan))["reason"][4] == "x has a gap."
    with pytest.raises(hm.HatmatrixError, match="lack w and before"):
        fit.predict(new[["town", "x"]])


def test_predict_asks_for_the_inputs(workspace):
    made = {"big": "x > 3", "z": "ifelse(big & town != 'A', scale(x), 0)", "weight": "1 / x", "share": "y / w"}
    for name, text in made.items():
        add(workspace, name, text)
    workspace.change_model(formula="y ~ z + share", weights="weight")
    fit = workspace.fit.subject
    assert list(cases.inputs(fit)) == list(predict_file.template(fit)) == ["x", "town", "share"]
    case, expected = (("x", 5.0), ("town", "B"), ("share", 6.0)), fit.predict(interval="prediction").loc[4]
    table = next(block.frame for block in predict.intervals(fit, case) if hasattr(block, "frame"))
    np.testing.assert_allclose(table.iloc[1], expected)
    assert all(list(predict.chart(fit, case, name)) for name in cases.inputs(fit))
    z = workspace.table.subject["z"][4]
    for content in "X,Town,share\n5,b,6", "big,x,town,share\nyes,5,B,6", f"z,share,weight\n{z},6,0.2":
        found, _ = predict_file.predictions(fit, read_new_rows(fit, content.encode(), "new.csv"))
        np.testing.assert_allclose(found.iloc[0, [-6, -3, -2]].astype(float), expected)
    with pytest.raises(hm.HatmatrixError, match="no values of town"):
        read_new_rows(fit, b"x,share\n5,6", "new.csv")


def test_a_missing_code_in_a_file_of_new_rows_is_a_skipped_item(workspace):
    workspace.prepare(preparing.with_step, None, Missing("w", (99.0,)))
    add(workspace, "scale", "row_mean(x, w, at_least = 1)")
    workspace.change_model(formula="y ~ scale")
    fit = workspace.fit.subject
    new = read_new_rows(fit, b"x,w\n1,99\n1,1", "new.csv", workspace.prepared.applied)
    np.testing.assert_allclose(fit.predict(new.matched)["fit"], fit.fittedvalues.iloc[0])


def test_a_computed_square_moves_with_the_predictor_that_is_solved_for(workspace):
    inside = inverse_predict(workspace.fit.subject.update("y ~ x + I(x^2)"), 4)
    add(workspace, "square", "x^2")
    workspace.change_model(formula="y ~ x + square")
    np.testing.assert_allclose(inverse_predict(workspace.fit.subject, 4), inside)


def test_a_link_a_project_file_and_a_corrected_file_keep_the_steps(workspace):
    add(workspace, "z", 'ifelse(town == "A", x, row_mean(x, 6 - w))')
    workspace.prepare(with_condition, workspace.prepared, "z > 1")
    workspace.change_model(formula="y ~ z")
    project = workspace.project
    assert link.from_query(dict(parse_qsl(link.query(project)))) == project
    opened = Workspace(*project_file.load(project_file.save(workspace.dataset, project), limits.UPLOAD_BYTES))
    assert opened.fit.subject.params.equals(workspace.fit.subject.params)
    again, _ = carried(project, workspace.dataset, file_dataset("sales.csv", FILE, ReadOptions(encoding="cp1252")))
    assert (again.steps, again.model) == (project.steps, project.model)
