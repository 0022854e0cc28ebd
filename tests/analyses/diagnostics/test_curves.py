"""Lack of fit, and splines and weights as remedies."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.analyses.diagnostics.checks import check_model
from core.analyses.diagnostics.views import residual_plots, verdicts
from core.analyses.diagnostics.weighting import fitted_variance, weight_trend
from core.analyses.fit.views import model_fit
from core.data.examples import example
from core.display.blocks import Text
from core.formula import editing
from core.formula.terms import parse
from core.model.lm import lm

R = json.loads((Path(__file__).parents[2] / "reference/curves.json").read_text())
LAB = pd.DataFrame(R["lab"])


@pytest.mark.parametrize(
    ("case", "formula", "weights"),
    [("line", "area ~ conc", None), ("weighted", "area ~ conc", "w"), ("two", "area ~ poly(conc, 2) + batch", None)],
)
def test_lack_of_fit_is_r_s_anova_against_the_cell_means(case, formula, weights):
    assert check_model(lm(formula, LAB, weights)).loc["lack_of_fit"].tolist() == pytest.approx(R["lack"][case])


def test_lack_of_fit_needs_replicates_that_differ_and_cells_to_spare():
    once = LAB.drop_duplicates("conc")
    for formula, data in ("conc", once), ("conc", pd.concat([once] * 3, ignore_index=True)), ("factor(conc)", LAB):
        assert check_model(lm(f"area ~ {formula}", data)).loc["lack_of_fit"].isna().all()


def test_lack_of_fit_finds_what_no_power_does():
    x = np.repeat(np.arange(9.0), 4)
    zigzag = np.array([1, -1, 0, 1, -2, 1, 0, -1, 1])[x.astype(int)]
    fit = lm("y ~ x", pd.DataFrame({"x": x, "y": x + zigzag + np.random.default_rng(0).normal(0, 0.3, 36)}))
    assert "misses the means" in verdicts.verdict(fit, "linearity").text


def test_a_wave_is_offered_a_spline_and_then_a_larger_one():
    x = np.linspace(0, 10, 200)
    data = pd.DataFrame({"x": x, "y": np.sin(x) + x**2 / 20 + np.random.default_rng(0).normal(0, 0.1, 200)})
    fit = lm("y ~ x + x^2", data)
    for formula in "y ~ ns(x, df = 4)", "y ~ ns(x, df = 6)":
        (remedy,) = (each for each in verdicts.remedies(fit, "linearity") if "spline" in each.label)
        assert remedy.model.formula == formula
        fit = lm(formula, data)
    (whole,) = (block.text for block in model_fit.coefficients(fit) if isinstance(block, Text))
    assert f"as a whole: F = {fit.fvalue:,.0f} on 6 and 193 df" in whole


def test_a_spline_has_one_row_in_words_and_residual_plots_of_its_column():
    fit = lm("area ~ ns(conc, df = 3) + batch", LAB)
    low, middle, high = fit.predict(pd.DataFrame({"conc": [2, 10, 50], "batch": "a"}))["fit"]
    words = next(model_fit.in_words(fit)).frame["meaning"]
    assert list(words.index) == ["(Intercept)", "ns(conc, df = 3)", "batch[b]"] and "conc = 1 and" in words.iloc[0]
    assert f"conc is 10 rather than 2, area is on average {middle - low:,.0f} higher" in words.iloc[1]
    assert f"conc is 50 rather than 10, area is on average {high - middle:,.0f} higher" in words.iloc[1]
    for plot in residual_plots.against_predictor, residual_plots.component_residual:
        assert set(next(plot(fit, "conc")).data["points"]["x"]) == set(LAB["conc"])


def test_a_noisy_row_is_not_taken_for_a_typing_error_but_a_typing_error_is():
    x = np.repeat([1.0, 2, 5, 10, 20, 50, 100], 3)
    noise = np.tile([1, -0.8, 0.1], 7) * x
    noise[-3:] = 160, -40, -50
    fit = lm("y ~ x", pd.DataFrame({"x": x, "y": 40 * x + noise}))
    assert "only because the spread is unequal" in verdicts.verdict(fit, "outliers").text
    assert not verdicts.remedies(fit, "outliers")
    noise[-3] = 36_000
    assert list(verdicts.far_out(lm("y ~ x", pd.DataFrame({"x": x, "y": 40 * x + noise})))) == [18]


def test_sound_calibrations_are_seldom_far_out_and_a_wrong_standard_mostly_is():
    x = np.repeat([1.0, 2, 5, 10, 20, 50, 100], 3)
    areas = 10 + 40 * x + 0.8 * x * np.random.default_rng(0).normal(size=(150, 21))

    def alarms(samples):
        return sum(any(verdicts.alarm(lm("y ~ x", pd.DataFrame({"x": x, "y": y})))) for y in samples)

    assert alarms(areas) <= 4  # the test's share of the 5% is a quarter
    assert alarms(areas[:20] * np.append(np.ones(20), 1.3)) >= 18


GEOMETRIC, EVEN = np.array([1.0, 2, 5, 10, 20, 50, 100, 200]), np.arange(25.0, 201, 25)


def calibrations(x, sd, count, bend=0):
    errors = sd * np.random.default_rng(0).normal(size=(count, len(x)))
    return [lm("y ~ x", pd.DataFrame({"x": x, "y": 10 + 40 * x - bend * x**2 + each})) for each in errors]


@pytest.mark.parametrize(("x", "growing"), [(GEOMETRIC, True), (GEOMETRIC - 1, True), (GEOMETRIC, False), (EVEN, True)])
def test_no_check_blames_a_sound_line_for_its_spread(x, growing):
    """At 5%, more than 8 alarms in 60 have a chance of 0.3%."""
    sd = 0.8 * np.maximum(x, 1) if growing else 20
    alarms = Counter(name for fit in calibrations(x, sd, 60) for name in verdicts.doubts(fit))
    assert max(alarms[name] for name in ("linearity", "normality", "outliers")) <= 8
    assert growing or alarms["variance"] <= 8


@pytest.mark.parametrize("sd", [20, 0.8 * GEOMETRIC])
def test_a_bend_of_twenty_standard_errors_is_found_under_either_spread(sd):
    columns = np.vander(GEOMETRIC, 3) / np.reshape(sd, (-1, 1))
    fits = calibrations(GEOMETRIC, sd, 20, 20 * np.sqrt(np.linalg.inv(columns.T @ columns)[0, 0]))
    assert sum("linearity" in verdicts.doubts(fit) for fit in fits) >= 18


def test_a_spread_that_excuses_a_check_takes_its_caution_and_is_offered_weights():
    fits = calibrations(GEOMETRIC, 0.8 * GEOMETRIC, 10)
    excused = [fit for fit in fits if "cannot tell" in verdicts.verdict(fit, "linearity").text]
    assert excused and all("variance" in verdicts.doubts(fit) for fit in excused)
    assert "Weight by 1/x²" in [each.label for each in verdicts.offered(excused[0])]


@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_a_wrong_top_standard_seldom_goes_without_a_caution(kind):
    errors = np.random.default_rng(0).normal(size=(15, 8)) + 30 * (GEOMETRIC == 200)
    fits = (lm("y ~ x", pd.DataFrame({"x": GEOMETRIC, "y": GEOMETRIC + each}), cov_type=kind) for each in errors)
    assert sum(not verdicts.doubts(fit) for fit in fits) <= 2


def test_a_typing_error_among_thirty_rows_is_not_put_down_to_the_spread():
    data = example("cheddar")
    wrong = (data.assign(taste=data["taste"] + 65 * (data.index == row)) for row in data.index)  # 6.5 residual SDs
    assert all("outliers" in verdicts.doubts(lm("taste ~ H2S + Lactic", each)) for each in wrong)


def test_eight_sound_standards_seldom_get_a_firm_verdict_but_a_bend_or_a_typing_error_does():
    x, fits = GEOMETRIC, calibrations(GEOMETRIC, 0.8 * GEOMETRIC, 100)
    assert sum("cannot tell an error" not in each.text for fit in fits for each in verdicts.alarm(fit)) <= 3
    areas = [fit.response for fit in fits]
    bent = lm("y ~ x", pd.DataFrame({"x": x, "y": areas[0] - 0.1 * x**2}))
    assert verdicts.verdict(bent, "linearity").verdict == "bad"
    wrong = lm("y ~ x", pd.DataFrame({"x": x, "y": areas[0] * np.where(x == 20, 10, 1)}))
    assert "Row 4 is an outlier" in verdicts.verdict(wrong, "outliers").text


def test_a_spline_by_click_replaces_the_powers_and_keeps_the_interactions():
    formula = editing.with_transform(parse("y ~ x * g + x^2", ["y", "x", "g"]), "x", "ns")
    formula = editing.with_spline(formula, "x", 3)
    assert str(formula) == "y ~ ns(x, df = 3) + g + ns(x, df = 3):g"
    assert (editing.transform(formula, "x"), editing.spline_size(formula, "x")) == ("ns", 3)
    assert str(editing.with_transform(formula, "x", "")) == "y ~ x + g + x:g"


@pytest.mark.parametrize(("power", "rate"), [(True, 1.0), (True, -2.0), (False, 0.4)])
def test_the_fitted_variance_recovers_the_truth(power, rate):
    rng = np.random.default_rng(1)
    x, z = rng.uniform(0.5, 10, (2, 5000))
    variance = x**rate if power else np.exp(rate * x)
    data = pd.DataFrame({"z": z, "x": x, "y": x + z + rng.normal(0, np.sqrt(variance)), "w": 7 / variance})
    found, rule = fitted_variance(lm("y ~ z + x", data)), weight_trend(lm("y ~ z + x", data, "w"))
    assert (found.column, found.power, found.rate) == ("x", power, pytest.approx(rate, rel=0.1))
    assert rule.weights(x) == pytest.approx(7 / variance)
    assert weight_trend(lm("y ~ x", data, "z")) is None


def standards(bend):
    """Triplicates whose SD is 2.5% of the signal."""
    x = np.repeat([1.0, 2, 5, 10, 20, 50, 100], 3)
    errors = np.tile([1, -1.1, 0.1], 7)
    return lm("y ~ x", pd.DataFrame({"x": x, "y": 40 * x - bend * x**2 + x * errors}))


@pytest.mark.parametrize("bend", [0, 0.03, 0.1])
def test_replicates_show_the_variance_whatever_the_bend(bend):
    found = fitted_variance(standards(bend))
    assert (found.power, found.rate) == (True, pytest.approx(2, abs=1e-3))


def test_an_unequal_spread_is_not_taken_for_a_bend_and_hides_none():
    # Drawn from 120 + 1520 x with an SD of 3%. Unweighted, the tests of curvature and normality reject.
    y = [896, 922, 905, 1638, 1721, 1641, 4019, 3946, 3859, 7390, 7973, 7923]
    y += [15380, 15597, 14584, 39400, 39136, 38879, 75309, 71977, 75102]
    straight = lm("y ~ x", pd.DataFrame({"x": np.repeat([0.5, 1, 2.5, 5, 10, 25, 50], 3), "y": y}))
    assert list(verdicts.doubts(straight)) == ["variance"]
    assert "passes once weights" in verdicts.verdict(straight, "linearity").text
    assert "linearity" in verdicts.doubts(standards(0.1))


def test_the_trend_of_the_spread_rises_to_the_noisy_standards():
    fit = lm("y ~ x", pd.DataFrame({"x": GEOMETRIC, "y": [48.6, 87.9, 204.6, 407.2, 773.0, 2002.4, 3933.4, 8153.0]}))
    trend = next(residual_plots.scale_location(fit)).data["curve"]["y"]
    # R: lowess(fitted(m), sqrt(abs(rstandard(m))), iter = 0)$y
    assert trend.tolist() == pytest.approx([0.6965, 0.6837, 0.6465, 0.5988, 0.6712, 0.4452, 1.4732, 1.5794], abs=1e-4)
