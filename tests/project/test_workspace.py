import random
from contextlib import suppress
from dataclasses import replace

import pytest

from core import limits
from core.data.examples import catalogue
from core.data.options import ReadOptions
from core.data.steps import Merge, Rename, Reorder, RowFilter
from core.errors import HatmatrixError
from core.project import preparing
from core.project.dataset import example_dataset
from core.project.history import step
from core.project.opening import read_file
from core.project.workspace import Workspace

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
    triangle = workspace.fit.subject.triangle
    workspace.change(workspace.project.with_setting("fit.tab", "effects"))
    workspace.change_inference(cov_type="HC3", level=0.9)
    assert workspace.fit.subject.triangle is triangle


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
        workspace.prepare(preparing.with_name, column, name)
    assert list(workspace.fit.subject.params.items())[2] == ("city[A]", pytest.approx(before["town[A]"]))


def test_a_filter_outlives_a_merge_and_hides_an_excluded_row(workspace):
    workspace.change_model(formula="y ~ x", exclude=(1, 5))
    workspace.prepare(preparing.with_filter, RowFilter("town", ("A", "B")))
    workspace.prepare(preparing.with_merge, "town", "", ("A", "B"))
    assert list(workspace.fit.subject.rows.index) == [2, 3, 4, 7, 8]
    assert set(workspace.table.subject["town"]) == {"A or B"}
    workspace.prepare(preparing.without_step, workspace.project.steps[1])
    assert list(workspace.fit.subject.rows.index) == [2, 3, 4, 7, 8]


def test_the_first_level_in_an_order_is_the_reference(workspace):
    project = replace(workspace.project, model=replace(workspace.project.model, reference=(("town", "B"),)))
    workspace.change(preparing.with_order(project, "town", ("C", "B")))
    assert list(workspace.fit.subject.params.index[2:]) == ["town[B]", "town[A]"]


def prepared(workspace):
    """A rename, a merge, a filter, an exclusion, a saved model and a setting."""
    workspace.prepare(preparing.with_name, "x", "size")
    workspace.prepare(preparing.with_merge, "town", "AB", ("A", "B"))
    workspace.prepare(preparing.with_bound, "x", "high", 8)
    workspace.change_model(exclude=(2, 4))
    workspace.change(workspace.project.save_model().with_setting("fit.tab", "effects"))
    return workspace.project


def test_a_corrected_file_takes_over_the_analysis(workspace):
    before = prepared(workspace)
    # A row is put in front, and the fourth is corrected.
    corrected = SALES.replace(b"w\n", b"w\nC,3,2,1\n").replace(b"B,6,5", b"B,5,5")
    workspace.offer("sales.csv", corrected, ReadOptions())
    assert list(workspace.labels().values()) == ["sales.csv", "sales.csv (2)"]
    workspace.accept(workspace.dataset, workspace.namesake)
    after = workspace.project
    assert list(workspace.labels().values()) == ["sales.csv"]
    assert (after.source.preparation, after.settings) == (before.source.preparation, before.settings)
    assert after.model == after.saved[0].model == replace(before.model, exclude=(3,))
    assert workspace.notes[0].endswith(": 4.")
    assert step(workspace.history.past[-1], after)[0] == "Undo replacing the file"
    workspace.undo()
    assert (workspace.project, workspace.dataset.content) == (before, SALES)
    workspace.redo()
    assert (workspace.project, workspace.dataset.content) == (after, corrected)


def test_a_model_whose_column_is_gone_stays_with_the_reason(workspace):
    prepared(workspace)
    workspace.accept(read_file("new.csv", SALES.replace(b"town,", b"city,"), ReadOptions()), workspace.current)
    assert workspace.project.model.formula == "y ~ size + town"
    assert '"town"' in workspace.problem
    assert workspace.notes == ["1 step no longer applies and is skipped. See the Data sheet."]
    assert str(workspace.prepared.broken[1]) == 'The data has no column "town".'
    workspace.type_formula("y ~ size + city")
    assert workspace.fit.subject.nobs == 6


def test_the_analysis_follows_names_into_another_encoding(workspace):
    content = SALES.decode().replace("town", "mìsto").replace("A", "È").encode("cp1252")
    workspace.offer("czech.csv", content, ReadOptions(encoding="cp1252"))
    workspace.change_model(formula="y ~ mìsto", reference=(("mìsto", "È"),), exclude=(1,))
    workspace.prepare(preparing.with_levels, "mìsto", False, ["È", "B"])
    workspace.offer("czech.csv", content, ReadOptions(encoding="cp1250"))
    assert workspace.fit.subject.params.to_dict() == pytest.approx({"(Intercept)": 4, "město[B]": 1})
    assert not workspace.notes


def test_another_type_breaks_only_the_step_that_needs_the_old_one(workspace):
    before = prepared(workspace)
    workspace.offer("sales.csv", SALES, before.source.reading.changed("types", "text", "x"))
    assert workspace.project.source.preparation == before.source.preparation
    assert (workspace.project.model, workspace.project.saved) == (before.model, before.saved)
    assert (list(workspace.prepared.broken), len(workspace.table.subject)) == ([2], 9)
    workspace.offer("sales.csv", SALES, before.source.reading)
    assert (workspace.notes, len(workspace.table.subject)) == ([], 8)


def test_the_model_keeps_its_column_when_a_new_file_takes_the_name(workspace):
    workspace.prepare(preparing.with_name, "x", "size")
    slope = workspace.fit.subject.params["size"]
    workspace.accept(read_file("new.csv", SALES.replace(b",w", b",size"), ReadOptions()), workspace.current)
    assert (list(workspace.prepared.broken), workspace.fit.subject.params["x"]) == ([0], pytest.approx(slope))
    workspace.prepare(preparing.with_name, "x", "length")
    assert (workspace.project.steps, workspace.project.model.formula) == ((Rename("x", "length"),), "y ~ length + town")


def test_two_columns_swap_names_and_the_model_follows(workspace):
    for column, name in ("x", "spare"), ("w", "x"), ("x", "w"):
        workspace.prepare(preparing.with_name, column, name)
    assert workspace.project.model.formula == "y ~ w + town"
    assert workspace.table.subject["w"].tolist() == workspace.dataset.reading.table["x"].tolist()
    with pytest.raises(HatmatrixError, match="Two columns"):
        workspace.prepare(preparing.with_name, "y", "w")


def test_later_steps_follow_a_merge_that_is_edited_or_removed(workspace):
    workspace.prepare(preparing.with_order, "town", ["C", "B"])
    workspace.prepare(preparing.with_merge, "town", "AB", ["A", "B"])
    workspace.prepare(preparing.with_levels, "town", False, ["AB"])
    workspace.prepare(preparing.with_merge_edited, 0, "North", None)
    merge = Merge("town", "North", ("A", "B"))
    assert workspace.project.steps == (merge, Reorder("town", ("C", "North")), RowFilter("town", ("North",)))
    workspace.prepare(preparing.without_step, merge)
    assert workspace.project.steps == (Reorder("town", ("C", "A", "B")), RowFilter("town", ("A", "B")))


def test_every_analysis_stays_and_one_without_its_file_asks_for_it(workspace, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 5 * len(SALES))
    first, project = workspace.current.id, prepared(workspace)
    for k in range(5):
        workspace.offer(f"{k}.csv", SALES.replace(b"A,1,1", b"A,%d,0" % k), ReadOptions())
    assert [workspace.has_data(workspace.analyses[id]) for id in workspace.labels()] == [False] + [True] * 5
    workspace.choose(first)
    assert workspace.wanted == project
    workspace.offer("any name.csv", SALES, ReadOptions())
    assert (workspace.project, workspace.wanted) == (project, None)
    workspace.close(first)
    assert (workspace.project.source.name, len(workspace.labels())) == ("4.csv", 5)
    assert SALES not in workspace.contents.values()
    workspace.forget()
    assert (workspace.labels(), workspace.contents) == ({}, {})


@pytest.mark.parametrize("seed", range(5))
def test_undo_and_redo_retrace_any_changes(workspace, seed):
    rng, trail = random.Random(seed), [workspace.project]
    changes = [
        lambda p: preparing.with_levels(p, "town", False, rng.sample("ABC", rng.randint(0, 3))),
        lambda p: preparing.with_name(p, "x", rng.choice("uvx")),
        lambda p: replace(p, model=replace(p.model, exclude=(rng.randint(1, 9),))),
        lambda p: p.remove_model("Model 1") if p.saved else p.save_model(),
    ]
    for _ in range(15):
        with suppress(HatmatrixError):
            workspace.prepare(rng.choice(changes))
        if workspace.project != trail[-1]:
            trail.append(workspace.project)
    for move, expected in (workspace.undo, trail[-2::-1]), (workspace.redo, trail[1:]):
        for project in expected:
            move()
            assert workspace.project == project


def test_a_mere_guess_gives_way_when_the_header_is_corrected(workspace):
    workspace.offer("other.csv", SALES, ReadOptions(header_row=0, first_row=2))
    workspace.offer("other.csv", SALES, ReadOptions(header_row=1))
    assert workspace.fit.subject.formula.startswith("y ~")
