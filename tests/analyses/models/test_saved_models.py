import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.fit.within import within
from core.analyses.models.correlations import correlations
from core.analyses.models.views import paragraph, thesis
from core.analyses.models.views.model_table import Layout, model_table
from core.analyses.models.views.saved import compared
from core.analyses.scatter.small_models import closeness
from core.display.blocks import Paragraph, Table
from core.display.italics import plain, runs
from core.display.table_style import Style
from core.display.typesetting import typeset
from core.model.spec import Model, SavedModel

R = json.loads((Path(__file__).parents[2] / "reference/thesis.json").read_text())
DATA = pd.DataFrame(R["data"])
FIT = hm.lm("y ~ a + b + sex", DATA)


def first(kind, blocks):
    return next(each for each in blocks if isinstance(each, kind))


def lines(table, style="plain"):
    found = typeset(replace(table, style=Style(style))).printed()
    return list(zip(*([plain(cell.text) for cell in column.cells] for column in found.columns), strict=True))


def test_a_saved_model_may_be_named_as_the_current_one_is():
    small, big = (hm.lm(formula, hm.example("cement")) for formula in ("y ~ x1", "y ~ x1 + x2"))
    table = model_table(compared(big, (SavedModel("Current", small.model, small.inference),)), Layout())
    assert [table.heading(column) for column in table.frame] == ["Current", "Current"]
    assert ("R²", "0.5339", "0.9787") in lines(table) and ("R²", ".53", ".98") in lines(table, "apa")  # from R


def test_errors_or_intervals_stand_under_the_estimates():
    found, (estimate, error, *_), (low, high) = compared(FIT, ()), R["last"][1], R["interval"][1]
    assert lines(model_table(found, Layout()), "journal")[2:4] == [("a", f"{estimate:.3f}***"), ("", f"({error:.3f})")]
    assert lines(model_table(found, Layout(True)), "apa")[3] == ("", f"[{low:.2f},\xa0{high:.2f}]")


def test_models_and_rows_are_moved_hidden_and_renamed_and_a_large_factor_is_a_yes():
    saved = SavedModel("One", Model("y ~ b")), SavedModel("Two", Model("y ~ school + a"))
    layout = Layout(False, ("",), ("One",), ("a",), ("b", "~aic"), (("a", "Age"),))
    table = model_table(compared(FIT, saved), layout)
    labels = [line[0] for line in lines(table) if line[0]]
    assert list(table.headings.values()) == ["Current", "Two"]
    assert labels[:5] == ["Age", "Intercept", "sex: m", "school", "N"] and "AIC" not in labels
    assert ("school", "No", f"Yes (F\xa0=\xa0{R['school']:.2f}***)") in lines(table)
    assert "Not shown: b." in table.note


def test_means_and_correlations_are_those_of_r():
    found = correlations(hm.lm("y ~ center(a) + poly(b, 2) + sex + school", DATA))
    for name in ("mean", "sd", "r"):
        np.testing.assert_allclose(getattr(found, name), R[name], rtol=1e-9)
    weighted = correlations(hm.lm("y ~ a + b + sex", DATA, weights="w"))
    np.testing.assert_allclose(weighted.r, R["weighted_r"], rtol=1e-9)
    assert [found.p[0, 2], weighted.p[0, 2]] == pytest.approx([R["p"], R["weighted_p"]])
    shown = lines(first(Table, thesis.correlation_table(FIT, True)), "apa")
    assert shown[1][:4] == ("2. a", f"{R['mean'][1]:.2f}", f"{R['sd'][1]:.2f}", f"{R['r'][0][1]:.2f}***"[1:])
    assert shown[2][3] == "(< .001)"


def test_each_step_has_the_coefficients_and_the_change_of_r():
    frame = first(Table, thesis.hierarchical(FIT, (("a",),))).frame
    heads = frame.loc[["Step 1", "Step 2"]]
    np.testing.assert_allclose(heads[["F", "change_p"]], R["change"], rtol=1e-8)
    np.testing.assert_allclose(heads["rsquared_change"], np.diff([0, *R["rsquared"]]))
    np.testing.assert_allclose(frame["estimate"].dropna(), [*R["first"], *(row[0] for row in R["last"])])
    assert list(heads["df"]) == ["1,\xa0118", "2,\xa0116"]


def test_the_paragraph_is_in_apa_form():
    text = first(Paragraph, paragraph.results(FIT, None)).text
    (b, _, t, _), (low, high) = R["last"][1], R["interval"][1]
    share, beta = (f"{each:.2f}"[1:] for each in (R["rsquared"][1], R["beta"][1]))
    assert f"R² = {share}, " in plain(text) and f"F(3, 116) = {R['overall'][0]:.2f}, p < .001." in plain(text)
    said = f"b = {b:.2f}, 95% CI [{low:.2f},\xa0{high:.2f}], β = {beta}, t(116) = {t:.2f}, p < .001."
    assert f"Higher a predicted higher y, {said}" in plain(text)
    # The predictor called b stays upright.
    assert any("Higher b predicted lower y" in words and not italic for words, italic in runs(text))
    assert {words for words, italic in runs(text) if italic} == set("NRFpbt")


def test_the_paragraph_gives_the_change_of_each_block():
    text = plain(first(Paragraph, paragraph.results(FIT, None, (("a",),))).text)
    changes = (f"{each:.2f}"[1:] for each in np.diff([0, *R["rsquared"]]))
    steps = zip(("1 added a", "2 added b and sex"), changes, ("1, 118", "2, 116"), R["change"], strict=True)
    for step, change, df, (f, _) in steps:
        assert f"Step {step}, ΔR² = {change}, F({df}) = {f:.2f}, p" in text
    assert "Step" not in first(Paragraph, paragraph.results(FIT, None, (("a", "b", "sex"),))).text


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("errors", R["blocks"])
def test_the_change_of_each_block_is_r_s_also_with_gaps_weights_and_robust_errors(errors, weights):
    data = DATA.copy()
    data.loc[[2, 39, 76], "b"] = data.loc[[7, 8], "sex"] = data.loc[14, "w"] = np.nan
    fit = hm.lm("y ~ a * b + sex", data, weights, cov_type=errors, cluster="school" if errors == "cluster" else None)
    text = plain(first(Paragraph, paragraph.results(fit, 4, (("a",), ("b", "sex")))).text)
    said = re.findall(r"Step \d added (.+?), ΔR² = (\S+), F\((\d+), (\d+)\) = (\S+), p ([<=] \.\d+)", text)
    steps = zip(said, ("a", "b and sex", "a × b"), R["blocks"][errors][bool(weights)], strict=True)
    for (terms, *figures, p), added, (*want, want_p) in steps:
        assert (terms, [*map(float, figures)]) == (added, pytest.approx(want, abs=5.1e-5))
        assert p == ("< .001" if want_p < 0.001 else f"= {want_p:.3f}".replace("0.", "."))


@pytest.mark.parametrize(("weights", "expected"), [(None, R["within"][0]), ("w", R["within"][1])])
def test_the_within_rsquared_is_that_of_the_demeaned_variables(weights, expected):
    fit = hm.lm("y ~ a + school + b", DATA, weights)
    assert within(fit).rsquared == pytest.approx(expected)
    table = model_table(compared(fit, (SavedModel("Pooled", Model("y ~ a + b")),)), Layout())
    assert ("Within R²", "–", f"{expected:.4f}") in lines(table) and "effects of school." in table.note
    assert within(hm.lm("y ~ school", DATA)) is None


@pytest.mark.parametrize("formula", ["y ~ a * b", "y ~ a + a^2", "y ~ school", "y ~ 0 + sex", "y ~ ns(a, 3)"])
def test_the_paragraph_claims_no_direction_for_what_is_not_a_plain_slope(formula):
    text = plain(first(Paragraph, paragraph.results(hm.lm(formula, DATA), None)).text)
    assert "Higher" not in text and not re.search(r"\bnan\b|= –", text)


@pytest.mark.parametrize("weights, expected", [(None, "r"), ("w", "weighted_r")])
def test_the_scatter_page_ranks_predictors_by_the_same_correlations(weights, expected):
    fit = hm.lm("y ~ a + b", DATA, weights=weights)
    found = closeness(fit, fit.design.formula.variables)
    np.testing.assert_allclose(sorted(found), sorted(R[expected][0][1:3]))


def test_the_paragraph_sets_no_beta_at_the_means_beside_a_test_at_zero():
    text = plain(first(Paragraph, paragraph.results(hm.lm("y ~ a * b + sex", DATA), None)).text)
    assert (text.count("95% CI"), text.count("β")) == (4, 2)
