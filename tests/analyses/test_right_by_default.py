"""What the pages say of a fit, where the plain reading of the numbers would mislead."""

import csv

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.brief import Brief
from core.analyses.diagnostics.views import diagnostics
from core.analyses.fit.views import model_fit
from core.analyses.fit.views.sentences import sentence
from core.analyses.models.views import saved
from core.analyses.nested.views import nested
from core.analyses.predict.new_rows import read_new_rows
from core.analyses.predict.views import predict
from core.analyses.predict.views.predict_file import predictions, template
from core.analyses.scatter.views import plotted
from core.display import selectable as choices
from core.display import wording
from core.display.blocks import Table
from core.model.spec import Model, SavedModel
from core.reports import sections as report
from core.reports.writers.csv_text import csv_bytes
from tests.reference.models import close

PRESTIGE = hm.example("prestige")
FIT = hm.lm("prestige ~ education + income", PRESTIGE)


def words(blocks):
    return " ".join(getattr(block, "text", getattr(block, "reason", "")) for block in blocks)


def frame(blocks):
    return next(block.frame for block in blocks if isinstance(block, Table))


def predicted(fit, text):
    return predictions(fit, read_new_rows(fit, text.encode(), "new.csv"))


@pytest.mark.parametrize("copies", [1, 200])
def test_a_download_has_the_files_own_lines_and_cells(copies):
    header = ["id", "day", "education", "income", "paid", "none", "remark"]
    rows = [
        [""] * 7,
        ["007", "01/02/2020", "10.50", "5000", "-1,5", "", "N/A"],
        [""] * 7,
        ["12345678901234567890", "03/04/2020", "12", "6000", "12%", "", "-"],
    ] * copies
    table, _ = predicted(FIT, "\n".join(";".join(row) for row in [header, *rows]))
    assert [row[:7] for row in csv.reader(csv_bytes(table).decode("utf-8-sig").splitlines())] == [header, *rows]
    b = FIT.params.to_numpy()
    close(table["predicted prestige"], [np.nan, b @ [1, 10.5, 5000], np.nan, b @ [1, 12, 6000]] * copies)


def test_a_stored_file_keeps_its_codes_and_a_declared_gap_is_not_predicted(tmp_path):
    import pyreadstat

    given = pd.DataFrame({"education": [10, 99.0], "income": [5000, 6000.0], "age": [-999.0, 40]})
    pyreadstat.write_sav(given, str(tmp_path / "new.sav"), missing_ranges={"education": [99]})
    table, _ = predictions(FIT, read_new_rows(FIT, (tmp_path / "new.sav").read_bytes(), "new.sav"))
    close(table[list(given)], given)
    close(table["predicted prestige"], [FIT.params @ [1, 10, 5000], np.nan])


def test_a_file_is_decoded_for_the_visitors_language():
    content = "education;income;Città\n10;5000;Forlì\n".encode("cp1252")
    assert read_new_rows(FIT, content, "new.csv", language="it-IT").given["Città"].tolist() == ["Forlì"]


def test_a_note_counts_rows_as_the_file_does():
    assert 'row 3 ("ten")' in words(predicted(FIT, "education,income\n10,5000\n,\nten,5000\n11,6000\n")[1])


def test_new_rows_have_the_median_weight_and_the_template_has_its_column():
    fit = hm.lm("prestige ~ education", PRESTIGE, "income")
    table, blocks = predicted(fit, "education\n10\n")
    close(table[["new 95% from", "new 95% to"]].iloc[0], [27.5057043968, 62.7802194389])  # R, with weights = 5930
    assert "median weight, 5,930" in words(blocks) and list(template(fit)) == ["education", "income"]


def test_the_answer_names_every_variable_outside_its_range():
    one = next(predict.answer(FIT, (("education", 30.0), ("income", 1e6))))
    table, blocks = predicted(FIT, "education,income\n30,99000\n11,7000\n11,99000\n")
    for answer in one, blocks[0]:
        assert answer.verdict == "caution" and "beyond the range of education and income" in answer.text
    assert table["note"].dropna().tolist() == [
        f"This extrapolates beyond the range of {x}." for x in ("education and income", "income")
    ]


@pytest.mark.parametrize("response", ["I(1/y)", "I(-1/y)", "sqrt(y)"])
def test_a_value_that_no_response_has_is_no_prediction(response):
    line = np.array([10, 6, 2, 0.1, 0.1, 0.1])  # least squares gives −1.76 at the last row
    fit = hm.lm(f"{response} ~ x", pd.DataFrame({"x": range(6), "y": line**2 if "sqrt" in response else 1 / line}))
    with pytest.raises(hm.HatmatrixError, match="that no y has"):
        list(predict.answer(fit, (("x", 5.0),)))
    assert not list(predict.intervals(fit, (("x", 5.0),)))
    assert "∞" not in next(predict.answer(fit, (("x", 2.0),))).text
    table, blocks = predicted(fit, "x\n1\n5\n")
    assert table["predicted y"].isna().tolist() == [False, True] and "1 of 2 rows" in blocks[0].text


def test_without_the_reference_level_both_fits_compare_the_same_levels():
    data = pd.DataFrame({"g": list("abbbccc"), "y": [20, 1, 2, 3, 5, 6, 7]})
    table = next(diagnostics.with_and_without(hm.lm("y ~ g", data, exclude=[0])))
    close(table.frame.iloc[:, :2], [[2, 2], [18, np.nan], [4, 4]])  # the groups' means are 20, 2 and 6
    assert not table.marked


def test_without_a_cell_the_coefficients_that_absorb_it_are_blank():
    data = pd.DataFrame({"g": list("aaabbbb"), "h": list("uvvuuvv"), "y": [20, 1, 3, 5, 7, 8, 12]})
    assert frame(diagnostics.with_and_without(hm.lm("y ~ g * h", data), (0,)))["without"].isna().all()


def test_excluding_a_row_keeps_the_axes_but_not_a_stale_answer():
    data = pd.DataFrame({"y": [1, 2, 3, 4, 5, 50], "a": [3, 1, 5, 2, 4, 50], "b": [1, 2, 3, 5, 4, 0]})
    fewer = hm.lm("y ~ b + a", data, exclude=[5])
    assert list(plotted.variables(fewer)) == list(plotted.variables(hm.lm("y ~ b + a", data))) == ["y", "a", "b"]
    assert "b follows y most closely, with a correlation of 0.90" in words(plotted.lead(fewer))


@pytest.mark.parametrize(
    ("terms", "name", "expected"),
    [  # R's coefficients
        ("women * type", "women:type[prof]", "the slope for women is −0.0921 rather than −0.123."),
        ("women * education", "women:education", "by −0.000312. It starts from −0.0897 where education = 0."),
    ],
)
def test_an_interaction_gives_the_slope_that_it_starts_from(terms, name, expected):
    fit = hm.lm(f"prestige ~ {terms}", PRESTIGE)
    assert sentence(fit, fit.design.names.index(name), fit.params[name]).endswith(expected)


def test_each_block_has_its_own_f_change_and_df():
    fit = hm.lm("prestige ~ education + income + women", PRESTIGE)
    table = frame(nested.blocks(fit, (("education",), ("income",))))
    # R's anova of each pair of models
    close(table[["F", "df", "df_resid"]].iloc[1:3], [[260.75132, 1, 100], [36.85565, 1, 99]], 1e-6)
    assert "260.8" in str(list(nested.block_in_full(fit, (), ("education",))))


def test_a_term_that_an_interaction_brought_in_is_not_offered_again():
    fit = hm.lm("prestige ~ women * type + income", PRESTIGE)
    assert nested.in_blocks(fit, lambda k, left: () if k else ("women:type",))[1] == ("income",)


@pytest.mark.parametrize(("name", "sort"), [("school", True), ("school_id", False)])
def test_the_first_cluster_is_a_grouping_column(name, sort):
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 12, 300)
    data = pd.DataFrame({"y": rng.normal(size=300), "age": rng.integers(20, 70, 300), "sex": ["f", "m"] * 150})
    data = data.assign(score=rng.integers(0, 99, 300), **{name: np.sort(groups) if sort else groups})
    assert choices.likely_cluster(hm.lm("y ~ age + sex", data)) == name


def test_without_a_grouping_column_no_variable_of_the_model_is_the_first_cluster():
    data = pd.DataFrame({"y": [1, 2, 3, 3] * 5, "x": [1, 1, 2, 2] * 5, "row": range(20)})
    assert choices.likely_cluster(hm.lm("y ~ x", data)) == "row"


def test_few_clusters_are_said_on_every_page_and_in_the_report():
    fit = hm.lm("prestige ~ education", PRESTIGE, cov_type="cluster", cluster="type")
    assert "only 3 clusters" in wording.conditions(fit)[-1]
    assert "type has only 3 clusters" in words(report.section(fit, "findings", Brief()))
    assert "only" not in words(
        model_fit.lead(hm.lm("prestige ~ women", PRESTIGE, cov_type="cluster", cluster="census"))
    )


def test_a_saved_model_may_exclude_a_row_that_is_filtered_out():
    fit = hm.lm("prestige ~ education", PRESTIGE.drop(2))
    found = saved.compared(fit, (SavedModel("Old", Model("prestige ~ income", exclude=(2, 3))),))
    assert not found.refusals and [each.nobs for each in found.fits.values()] == [100, 101]


def test_a_report_without_predictors_does_not_ask_its_reader_for_some():
    fit = hm.lm("prestige ~ 1", PRESTIGE)
    assert "Add " not in words(block for key in report.SECTIONS for block in report.section(fit, key, Brief()))
    assert "Add a predictor." in words(model_fit.lead(fit))
