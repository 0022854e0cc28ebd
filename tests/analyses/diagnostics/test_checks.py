import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core as hm
from core.analyses.diagnostics import partial_residuals
from core.analyses.diagnostics.response_scale import box_cox

CASES = json.loads((Path(__file__).parents[2] / "reference/diagnostics.json").read_text())["cases"]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["formula"] for case in CASES])


def fitted(case, **options):
    return hm.lm(case["formula"], hm.example(case["example"]), case["weights"], **options)


def table(n=40, seed=1):
    rng = np.random.default_rng(seed)
    x, z, noise = rng.normal(size=(3, n))
    return pd.DataFrame({"x": x, "z": z, "y": x + z + noise, "w": rng.uniform(1, 4, n), "g": np.arange(n) % 9})


@each_case
def test_tests_agree_with_car_and_lmtest(case):
    found = hm.check_model(fitted(case))
    for name, expected in case["tests"].items():
        assert_allclose(found.loc[name, ["statistic", "p_value"]], expected, 1e-5, 1e-12, err_msg=name)
    robust = hm.check_model(fitted(case, cov_type="HC3")).loc[f"curvature[{case['curved']}]"]
    assert_allclose(robust[["statistic", "p_value"]], case["curvature_hc3"], 1e-7)


@each_case
def test_influence_and_partial_residuals_agree_with_r(case):
    fit, places = fitted(case), np.array(case["places"])
    assert_allclose(fit.augment()["dffits"].iloc[places], case["dffits"], 1e-9)
    assert_allclose(hm.dfbetas(fit).iloc[places], case["dfbetas"], 1e-8)
    assert_allclose(hm.dfbetas(fit, places), case["dfbetas"], 1e-8)
    added = partial_residuals.added_variable(fit, case["curved"], places)
    assert_allclose(np.transpose(added), case["added_variable"], 1e-8)
    component = partial_residuals.component(fit, case["curved"]) + fit.residuals
    assert_allclose(component[places], case["component_residual"], 1e-8)


@pytest.mark.parametrize("case", CASES[:3], ids=lambda case: case["example"])
def test_box_cox_agrees_with_mass(case):
    assert_allclose(box_cox(fitted(case)), np.array(case["box_cox"]) - max(case["box_cox"]), atol=1e-7)


@pytest.mark.parametrize("kind", ["classical", "HC0", "HC1", "HC2", "HC3", "HAC", "cluster"])
def test_tests_of_linearity_are_those_of_the_larger_model(kind):
    data, options = table(), {"cov_type": kind, "cluster": "g" if kind == "cluster" else None}
    larger = hm.lm("y ~ x + z + x^2", data, "w", **options).tidy().iloc[-1]
    found = hm.check_model(hm.lm("y ~ x + z", data, "w", **options))
    assert_allclose(found.loc["curvature[x]", ["statistic", "p_value"]], larger[["t", "p_value"]], 1e-9)
    fit = hm.lm("y ~ x + z", data, **options)
    powers = data.assign(a=fit.fittedvalues**2, b=fit.fittedvalues**3)
    reset = hm.lm("y ~ x + z + a + b", powers, **options).f_test("a = 0, b = 0")
    assert_allclose(hm.check_model(fit).loc["reset", ["statistic", "p_value"]], [reset.fvalue, reset.pvalue], 1e-8)


def test_tests_do_not_depend_on_origin_units_or_aliased_columns():
    data = table(150)
    moved = data.assign(x=1e6 + data["x"], z=1e-9 * data["z"], y=1e6 + data["y"], copy=data["z"])
    expected = hm.check_model(hm.lm("y ~ x + z", data))
    assert_allclose(hm.check_model(hm.lm("y ~ x + z + copy", moved)).loc[expected.index], expected, 1e-6)


def test_durbin_watson_agrees_with_lmtest_on_more_rows_than_one_pass_takes():
    # In R: k <- 0:2099; dwtest(I((k * k * 7919) %% 10007) ~ sin(k) + k, exact = FALSE)
    k = np.arange(2100, dtype=np.int64)
    fit = hm.lm("y ~ x + k", pd.DataFrame({"y": k * k * 7919 % 10007, "x": np.sin(k), "k": k}))
    found = hm.check_model(fit).loc["durbin_watson", ["statistic", "p_value"]]
    assert_allclose(found, [2.0721046393, 0.947243472723], 1e-9)


def test_jarque_bera_of_four_residuals():
    # -1, -1, -1 and 3 have moments 3, 6 and 21, so skewness² is 4/3, excess kurtosis -2/3, and
    # n/6 (S² + K²/4) is 26/27. The tail of χ² on 2 df is exp(-x/2).
    found = hm.check_model(hm.lm("y ~ 1", pd.DataFrame({"y": [0, 0, 0, 4]}))).loc["jarque_bera"]
    assert_allclose(found[["statistic", "df", "p_value"]], [26 / 27, 2, np.exp(-13 / 27)])


def test_closed_forms_equal_a_refit():
    data = table()
    fit, without = (hm.lm("y ~ x * z", data, "w", exclude=rows) for rows in ([2], [2, 11]))
    expected = (fit.params - without.params) / (fit.bse * without.sigma / fit.sigma)
    assert_allclose(hm.dfbetas(fit).loc[11], expected, 1e-9)


def test_leverage_one_blanks_that_row_alone():
    fit = hm.lm("y ~ x + lone", table().assign(lone=np.arange(40) == 4))
    assert fit.augment().loc[4, "leverage"] == 1
    assert fit.augment()["cooks_distance"].isna().sum() == hm.dfbetas(fit)["x"].isna().sum() == 1
    assert hm.check_model(fit)["p_value"].drop("lack_of_fit").notna().all()


def test_changing_a_result_leaves_the_fit_alone():
    fit = hm.lm("y ~ x", table())
    first = fit.augment()
    first.loc[0, ["residual", "leverage"]] = 99
    assert 99 not in (*fit.augment().loc[0], fit.resid[0])


def test_nothing_to_test_is_blank_and_a_perfect_fit_is_refused():
    found = hm.check_model(hm.lm("y ~ factor(g)", table()))
    assert found.loc[["tukey", "reset"], "statistic"].isna().all()
    with pytest.raises(hm.HatmatrixError, match="exactly"):
        hm.check_model(hm.lm("I(2 * x) ~ x", table()))
