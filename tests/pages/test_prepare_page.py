from io import BytesIO

import pytest
from openpyxl import Workbook

from core.project import preparing
from tests.pages.app import App

CLEAN = "town,y,x\nA,1,1\nA,3,2\nB,2,3\nB,6,5\nC,4,4\nC,9,7\n"


def filtering():
    return App("prepare", "penguins").set("prepare.tab", "filter")


def test_a_clean_file_goes_straight_to_a_result():
    assert App().upload("clean.csv", CLEAN).text.startswith("Model fit y ~")


def test_a_pasted_table_opens():
    assert "6 rows" in App().paste(CLEAN.replace(",", "\t")).text


def test_a_messy_file_shows_each_choice_with_a_control():
    app = App().upload("messy.csv", f"Yearly sales\n\n{CLEAN}Total,25,22\n")
    for expected in ("Data sheet", "6 rows. It has 3 columns", "header is on line 3", "left out, on line 10"):
        assert expected in app.text
    assert "7 rows. It has 3 columns" in app.pick("read.last_row", 10).text
    assert "6 rows. It has 3 columns" in app.click("undo").text


def test_a_subtotal_in_the_fit_is_pointed_out_until_it_is_dealt_with():
    app = App().upload("parts.csv", CLEAN.replace("B,2", "Total A,4,3\nB,2")).go("fit")
    assert 'row 3 ("Total A"), which looks like a total' in app.text
    assert "1 excluded" in app.click("totals.exclude").text
    assert "looks like a total" not in app.text


def test_what_the_file_does_not_settle_is_asked():
    app = App().upload("prices.csv", "y;x\n1,234;1\n2,345;2\n4,567;4\n")
    assert "One question first" in app.text
    assert "Choose the decimal mark." in app.text
    assert "the option" not in app.text
    assert app.workspace.project.source.name == "body"
    app.pick("read.choice.decimal", ",")
    assert list(app.workspace.table.subject["y"]) == [1.234, 2.345, 4.567]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.csv", b" ", "empty"), ("a.xlsx", b"PK\x03\x04 cut short", "damaged"), ("a.csv", "a,b\nx,y\nz,w\n", "numbers")],
)
def test_a_file_that_is_no_table_leaves_the_data_open(name, content, cause):
    app = App().upload(name, content)
    assert cause in app.text
    assert "0.8968" in app.click("prepare.discard").go("fit").text


def test_filters_are_counted_under_the_title_and_can_be_removed():
    app = filtering().pick("filter.levels", ["Adelie", "Gentoo"])
    assert "of 276 rows" in app.text
    assert "68 more filtered out" in app.text
    app.pick("prepare.filter", "year").pick("filter.low", 2009.0)
    assert set(app.workspace.table.subject["year"]) == {2009}
    assert "filtered" not in app.click("remove.RowFilter.species.0").click("remove.RowFilter.year.0").text


def test_levels_are_left_out_by_name_and_the_gaps_stay():
    app = filtering()
    app.workspace.change_model(formula="body_mass_g ~ species")
    app.pick("prepare.filter", "sex").pick("filter.without", ["male"])
    assert "In sex, the rows with male were left out." in app.text
    assert len(app.workspace.table.subject) == 344 - 168
    assert len(app.pick("filter.levels", ["male"]).workspace.table.subject) == 168
    assert len(app.pick("filter.levels", []).workspace.table.subject) == 344


def test_levels_are_merged_and_a_column_renamed():
    app = App("prepare", "penguins").set("prepare.tab", "variables")
    app.workspace.prepare(preparing.with_name, "species", "kind")
    app.test.multiselect(key="merge.levels").set_value(["Adelie", "Chinstrap"])
    app.click("merge.go").pick("column.order", ["Gentoo"])
    assert "kind: Adelie or Chinstrap" in app.go("fit").text


def test_levels_of_a_factor_in_the_model_are_kept_one_at_a_time():
    app = filtering().pick("filter.levels", ["Adelie"])
    assert "cannot be fitted to the data as it is now" in app.text
    assert "cannot be fitted to the data as it is now" in app.go("fit").text
    assert "of 276 rows" in app.go("prepare").pick("filter.levels", ["Adelie", "Gentoo"]).text
    assert app.test.button(key="undo").label == "Undo the filter"


def test_each_sheet_has_its_own_analysis_and_an_empty_one_can_be_left():
    app = App().upload("book.xlsx", workbook())
    app.pick("formula", "y ~ log(x)").pick("read.choice.sheet", "Empty")
    assert "is empty" in app.text
    assert "y ~ x 6 rows" in app.pick("read.choice.sheet", "Second").pick("formula", "y ~ x").text
    assert "y ~ log(x)" in app.pick("read.choice.sheet", "First").text
    assert app.test.selectbox(key="data").options[:2] == ["book.xlsx · Second", "book.xlsx · First"]


def test_the_reference_level_can_be_filtered_out():
    app = filtering()
    app.workspace.change_model(reference=(("species", "Chinstrap"),))
    assert "of 276 rows" in app.run().pick("filter.levels", ["Adelie", "Gentoo"]).text


def test_weights_and_clusters_whose_column_is_gone_are_named():
    app = App().upload("f.csv", CLEAN).pick("formula", "y ~ 1")
    app.workspace.change_model(weights="x")
    app.workspace.change_inference(cov_type="cluster", cluster="town")
    app.upload("f.csv", CLEAN.replace("town,y,x", "city,y,w")).click("namesake.replace").open_more()
    for expected in (
        '"x" is gone, so the rows are no longer weighted',
        '"town" is gone, so the errors are no longer clustered',
        "y ~ 1 6 rows",
    ):
        assert expected in app.text


def test_a_broken_step_is_shown_with_its_reason_and_can_be_mended():
    app = App().upload("f.csv", CLEAN).go("prepare").set("prepare.tab", "filter").pick("filter.levels", ["A", "B"])
    app.upload("f.csv", CLEAN.replace("B,", "Z,")).click("namesake.replace")
    assert "1 step no longer applies" in app.go("fit").text
    assert 'is skipped. "town" has no level "B".' in app.go("prepare").set("prepare.tab", "variables").text
    app.click("edit.RowFilter.town.0").pick("filter.levels", ["A", "Z"])
    assert "1. In town, the rows with A and Z were kept." in app.text
    assert "skipped" not in app.text


def test_the_file_of_new_rows_outlives_other_tabs_and_pages():
    app = App().upload("f.csv", CLEAN).pick("formula", "y ~ x").go("predict").set("predict.tab", "file")
    app.test.main.file_uploader[0].upload("new.csv", b"x\n1\n2\n")
    assert "2 rows" in app.run().set("predict.tab", "case").go("fit").go("predict").set("predict.tab", "file").text


def test_pastes_are_numbered():
    app = App()
    for turn in range(2):
        app.paste(f"{CLEAN}A,{turn},2")
    assert app.test.selectbox(key="data").options[:2] == ["Pasted table (2)", "Pasted table"]


def workbook():
    book, buffer = Workbook(), BytesIO()
    book.active.title = "Empty"
    for name in "First", "Second":
        sheet = book.create_sheet(name)
        for row in [("x", "y"), *((k, k * k % 7 + len(name)) for k in range(1, 7))]:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()
