"""The lessons' arithmetic against R, and each simulation against its point."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core as hm
from core.lessons import line, matrices, repeated, simulation

R = json.loads((Path(__file__).parents[1] / "reference" / "lessons.json").read_text())


@pytest.fixture(scope="module")
def weighted():
    return hm.lm("taste ~ H2S + Lactic", hm.example("cheddar"), weights="Acetic")


@pytest.mark.parametrize("seed", range(4))
def test_moments_give_the_line_of_lm_far_from_zero(seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 25)) + np.array([[1e9], [5]])
    m, fit = line.line_sums(x, y), hm.lm("y ~ x", pd.DataFrame({"x": x, "y": y}))
    assert_allclose([m.intercept, m.slope, m.rss, m.correlation**2], [*fit.params, fit.ssr, fit.rsquared], 1e-9)
    sheet = line.worksheet(x, y, 25)
    assert_allclose(sheet.iloc[:-1].sum(), sheet.iloc[-1], atol=1e-4)


@pytest.mark.parametrize("correlation", [-1, -0.3, 0, 0.95, 1])
def test_a_cloud_has_exactly_its_correlation(correlation):
    u, v = simulation.correlated(12, correlation, np.random.default_rng(3))
    assert_allclose(np.cov(u, v), [[1, correlation], [correlation, 1]], atol=1e-12)


@pytest.mark.parametrize("scaling", ["raw", "centred", "standardised"])
def test_the_matrices_are_those_of_r(weighted, scaling):
    ours = matrices.algebra(weighted, scaling, 3)
    for name, expected in R[scaling].items():
        assert_allclose(getattr(ours, name), expected, 1e-10, 1e-10, err_msg=name)


def test_the_hat_matrix_and_the_inverse_correlations_are_those_of_r(weighted):
    assert_allclose(matrices.hat(weighted, 3).corner, R["hat"], 1e-10)
    assert_allclose(matrices.inverse_correlations(weighted), R["inverse_correlations"], 1e-10)


def test_the_hat_matrix_is_a_projection_over_many_blocks_of_rows():
    data = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (5000, 4)), columns=list("yabw"))
    hat = matrices.hat(hm.lm("y ~ a + b + I(a + b)", data, weights="w", exclude=[0]), 5)
    assert_allclose(hat.squared, hat.corner, atol=1e-14)
    assert_allclose([hat.trace, hat.leaning], [3, 0], atol=1e-10)


def test_batched_lines_are_those_of_r():
    x, y = hm.example("cheddar")[["H2S", "taste"]].to_numpy().T.reshape(2, 3, 10)
    expected = pd.DataFrame(R["samples"])
    assert_allclose(
        np.array(repeated.fit_lines(x, y)).T, expected[["intercept", "slope", "classical", "margin"]], 1e-10
    )
    assert_allclose(repeated.fit_lines(x, y, hc3=True).errors, expected["hc3"], 1e-10)


def test_a_sample_on_one_x_has_no_line_and_a_sample_of_two_no_interval():
    lines = repeated.fit_lines(np.array([[0.1, 0.1], [1, 3]]), np.array([[1.0, 2], [1, 5]]))
    assert_allclose(np.array(lines).T, [[np.nan] * 4, [-1, 2, np.nan, np.nan]])


def drawn(flaw, hc3=False, n=20):
    return repeated.fit_lines(repeated.design(n), repeated.from_model(n, 10_000, flaw, seed=1), hc3)


@pytest.mark.parametrize(
    ("flaw", "hc3", "low", "high"),
    [
        ("none", False, 0.943, 0.957),
        ("variance", False, 0.75, 0.88),
        ("variance", True, 0.93, 0.965),
        ("skew", False, 0.935, 0.965),
        ("curve", False, 0.98, 1),
        ("dependence", False, 0.4, 0.7),
        ("dependence", True, 0.4, 0.75),
    ],
)
def test_intervals_cover_as_the_lesson_says(flaw, hc3, low, high):
    lines = drawn(flaw, hc3)
    assert low <= lines.cover(repeated.SLOPE).mean() <= high
    assert lines.slopes.mean() == pytest.approx(repeated.SLOPE, abs=0.01)


@pytest.mark.parametrize("n", [2, 20, 200])
def test_slopes_spread_as_theory_says(n):
    assert drawn("none", n=n).slopes.std() == pytest.approx(repeated.slope_sd(n), rel=0.03)


def test_rows_are_drawn_without_replacement_and_by_seed():
    places = repeated.from_rows(30, 30, 5, seed=2)
    assert (np.sort(places) == np.arange(30)).all()
    assert (places == repeated.from_rows(30, 30, 5, seed=2)).all()


def test_wobbling_planes_are_those_of_lm():
    planes = simulation.wobbling_planes(0.9, seed=4)
    fit = hm.lm("y ~ a + b", pd.DataFrame(np.c_[planes.x, planes.y[7]], columns=list("aby")))
    assert_allclose([*planes.params[7], *planes.errors[7], planes.fvalues[7]], [*fit.params, *fit.bse, fit.fvalue])
    assert planes.vif == pytest.approx(1 / (1 - 0.9**2))


def test_noise_gives_a_significant_model_that_fails_on_new_data():
    results = [simulation.search_noise(50, 30, "aic", seed) for seed in range(12)]
    assert sum(each.selection.fit.f_pvalue < 0.05 for each in results) >= 9  # an honest test: one in twenty
    assert np.median([each.selection.fit.rsquared for each in results]) > 0.3
    assert all(each.new_rsquared < 0 for each in results)
