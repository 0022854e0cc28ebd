import json

import pandas as pd
import pyreadstat
import pytest

from core.analyses.sheet.recipes import RECIPES
from tests.pages.app import App


def grid(app):
    return app.test.main.dataframe[0]


def edit(app, row, column, text):
    """Sends what the browser does when a cell of the grid is changed."""
    screen = app.screen()
    edits = {"edited_rows": {row: {column: text}}, "added_rows": [], "deleted_rows": []}
    own = [each for each in screen.widgets if each.id == grid(app).proto.id] or [screen.widgets.add()]
    own[0].id, own[0].string_value = grid(app).proto.id, json.dumps(edits)
    app.test._run(screen)
    assert not app.test.exception, app.test.exception[0].message
    return app


def test_a_cell_is_corrected_in_the_row_that_the_sorted_grid_shows():
    app = App("prepare", "cement").set("prepare.sort", "x1").set("prepare.descending", True)
    place = list(app.workspace.table.subject).index("x2")
    before = grid(app).proto.id
    assert "In x2, row 10 (47 → 4.7) was corrected." in edit(app, 0, str(place), "4.70").text
    assert grid(app).proto.id == before  # so it stays where it was scrolled to
    assert '"4,7,1" is not a number' in edit(app, 0, str(place), "4,7,1").text
    assert grid(app).proto.id != before
    assert "Share the project file" in app.go("share").text


def test_variables_are_edited_in_their_list():
    app = App("prepare", "penguins").set("prepare.tab", "variables")
    edits = (
        (0, "levels", "Gentoo"),
        (0, "name", "kind"),
        (2, "label", "Bill"),
        (2, "missing", "39.1"),
        (7, "type", "Text"),
    )
    for each in edits:
        edit(app, *each)
    table = app.workspace.table.subject
    assert list(table["kind"].cat.categories) == ["Gentoo", "Adelie", "Chinstrap"]
    assert list(table["year"].cat.categories) == ["2007", "2008", "2009"]
    assert (table.attrs["labels"], table["bill_length_mm"].isna().sum()) == ({"bill_length_mm": "Bill"}, 3)
    for row, field, text, cause in [
        (1, "name", "kind", "Two columns"),
        (0, "levels", "Gento", 'no level "Gento"'),
        (2, "levels", "1", "has no levels"),
        (0, "type", "Numbers", "Remove it first"),
    ]:
        assert cause in edit(app, row, field, text).text
    assert len(app.workspace.project.steps) == len(edits)


def test_a_files_column_is_read_again_as_another_type():
    app = App().upload("f.csv", "y,x\n1,1\n3,2\n2,1\n5,2\n").go("prepare").set("prepare.tab", "variables")
    assert list(edit(app, 1, "type", "Text").workspace.table.subject["x"]) == ["1", "2", "1", "2"]


def test_a_column_is_added_edited_and_kept_while_it_is_used():
    app = App("prepare", "calibration").set("prepare.tab", "new").pick("prepare.new.expression.text", "1 / conk")
    assert 'Did you mean "conc"?' in app.click("new.add").text
    app.pick("prepare.new.expression.text", "1 / conc").pick("prepare.new.expression.name", "area")
    assert "is taken" in app.click("new.add").text
    assert "w was computed as 1/conc." in app.pick("prepare.new.expression.name", "w").click("new.add").text.replace(
        " / ", "/"
    )
    app.click("edit.Compute.w.0").pick("prepare.new.expression.text", "1 / conc^2").click("new.add")
    assert app.workspace.table.subject["w"].min() == pytest.approx(1e-4)
    app.workspace.change_model(weights="w")
    assert "The model uses w" in app.run().click("remove.Compute.w.0").text


def test_a_typed_filter_keeps_its_text_until_it_works():
    app = App("prepare", "calibration").set("prepare.tab", "filter")
    assert 'Did you mean "conc"?' in app.pick("condition.new", "conk > 5").text
    assert app.test.text_input(key="condition.new").value == "conk > 5"
    assert len(app.pick("condition.new", "conc > 5").workspace.table.subject) == 12
    assert len(app.pick("condition.0", "conc > 10").workspace.table.subject) == 9
    assert app.pick("condition.0", "").workspace.project.steps == ()


def test_every_recipe_opens():
    app = App("prepare", "panel").set("prepare.tab", "new")
    previewed = {id for id in RECIPES if app.set("prepare.recipe", id).charts}
    assert previewed == {"recode", "classes", "condition", "ratio", "lag", "date", "weight"}


def test_labelled_items_are_scored_by_their_codes(tmp_path):
    answers = pd.DataFrame({"a": [0.0, 1, 3, 3], "b": [3.0, 3, 1, 0], "y": [1.5, 2, 4, 3]})
    labels = dict.fromkeys("ab", {0: "Never", 1: "Seldom", 2: "Often", 3: "Always"})  # noqa: RUF024
    pyreadstat.write_sav(answers, tmp_path / "f.sav", variable_value_labels=labels)
    app = App().upload("f.sav", (tmp_path / "f.sav").read_bytes()).go("prepare").set("prepare.tab", "new")
    app.set("prepare.recipe", "scale").set("prepare.new.scale.items", ("a", "b")).click("new.codes")
    app.set("prepare.new.scale.reverse", ("b",)).click("new.add")
    assert list(app.workspace.table.subject["score"]) == [0, 0.5, 2.5, 3]
