from dataclasses import replace

import pytest

from core import preparing
from core.data.examples import catalogue
from core.data.options import ReadOptions
from core.data.prepare import RowFilter
from core.dataset import example_dataset
from core.errors import HatmatrixError
from core.workspace import Workspace

SALES = b"town,y,x,w\nA,1,1,1\nA,3,2,1\nB,2,3,2\nB,6,5,1\nC,4,4,1\nC,9,7,3\nA,5,3,1\nB,7,8,1\nC,8,9,2\n"


@pytest.fixture
def workspace():
    opened = Workspace(example_dataset("cheddar"))
    opened.offer("sales.csv", SALES, ReadOptions())
    opened.change_model(formula="y ~ x + town")
    return opened


@pytest.mark.parametrize("name", catalogue())
def test_every_example_opens_on_a_fit(name):
    assert 0 < Workspace(example_dataset(name)).fit.subject.rsquared < 1


def test_a_refused_change_leaves_everything(workspace):
    before = workspace.project, workspace.fit
    with pytest.raises(HatmatrixError, match='Did you mean "town"'):
        workspace.change_model(formula="y ~ twon")
    assert (workspace.project, workspace.fit) == before


def test_settings_and_standard_errors_share_one_factor(workspace):
    factor = workspace.fit.subject.factor
    workspace.change(workspace.project.with_setting("fit.tab", "Effects"))
    workspace.change_inference(cov_type="HC3", level=0.9)
    assert workspace.fit.subject.factor is factor


def test_a_look_at_an_example_loses_nothing(workspace):
    project, id = workspace.project, workspace.current.id
    workspace.open_example("body")
    workspace.choose(id)
    assert workspace.project == project


def test_files_of_the_same_name_and_shape_have_their_own_results(workspace):
    other = Workspace(example_dataset("cheddar"))
    other.offer("sales.csv", SALES.replace(b"A,1,1", b"A,9,1"), ReadOptions())
    for each in (workspace, other):
        each.change_model(formula="y ~ 1")
    assert [each.fit.subject.params.iloc[0] for each in (workspace, other)] == pytest.approx([45 / 9, 53 / 9])


def test_a_file_that_cannot_be_read_waits_beside_the_open_one(workspace):
    content = b"day;y\n03/04/2020;1\n05/04/2020;3\n07/04/2020;4\n"
    workspace.offer("days.csv", content, ReadOptions())
    assert (workspace.project.source.name, workspace.waiting.question.option) == ("sales.csv", "date_order")
    workspace.offer("days.csv", content, ReadOptions(date_order="dmy"))
    assert workspace.waiting is None
    assert workspace.fit.subject.params["day"] == pytest.approx(3 / 4)


def test_reading_again_keeps_the_model_and_can_be_undone(workspace):
    workspace.offer("sales.csv", SALES, ReadOptions(last_row=8))
    assert (workspace.fit.subject.formula, workspace.fit.subject.nobs) == ("y ~ x + town", 7)
    workspace.undo()
    assert workspace.fit.subject.nobs == 9


def test_exclusions_do_not_move_to_other_rows(workspace):
    workspace.change_model(exclude=(2,))
    workspace.offer("sales.csv", SALES, ReadOptions(first_row=3))
    assert workspace.project.model.exclude == (1,)


def test_the_model_follows_a_rename(workspace):
    workspace.change_model(weights="w", reference=(("town", "B"),))
    workspace.change_inference(cov_type="cluster", cluster="town")
    before = workspace.fit.subject.params
    for column, name in ("town", "the town"), ("w", "weight"), ("town", "city"):
        workspace.change(preparing.with_name(workspace.project, column, name))
    assert list(workspace.fit.subject.params.items())[2] == ("city[A]", pytest.approx(before["town[A]"]))


def test_a_filter_outlives_a_merge_and_hides_an_excluded_row(workspace):
    workspace.change_model(formula="y ~ x", exclude=(1, 5))
    workspace.change(preparing.with_filter(workspace.project, RowFilter("town", ("A", "B"))))
    workspace.change(preparing.with_merge(workspace.project, "town", "", ("A", "B")))
    assert list(workspace.fit.subject.rows.index) == [2, 3, 4, 7, 8]
    assert set(workspace.table.subject["town"]) == {"A or B"}
    workspace.change(preparing.without_merges(workspace.project, "town"))
    assert list(workspace.fit.subject.rows.index) == [2, 3, 4, 7, 8]


def test_the_first_level_in_an_order_is_the_reference(workspace):
    project = replace(workspace.project, model=replace(workspace.project.model, reference=(("town", "B"),)))
    workspace.change(preparing.with_order(project, "town", ("C", "B")))
    assert list(workspace.fit.subject.params.index[2:]) == ["town[B]", "town[A]"]
