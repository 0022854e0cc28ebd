import numpy as np
import pytest

import core as hm
from tests.reference.models import DATA, ERRORS, R, close, each_inference, fit_of, refused

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("case", R["fits"], ids=lambda case: case["formula"])
def test_a_fit_is_r_s(case):
    fit = fit_of(case)
    for name, want in case["expect"].items():
        close(getattr(fit, name), want)
    close(fit.resid.iloc[:4], case["resid"])
    close(fit.fittedvalues + fit.resid, DATA["y"][fit.resid.index])


@each_inference("bse")
def test_standard_errors_reach_every_t_f_and_interval(case, kind, want):
    fit = fit_of(case, kind)
    close(fit.bse.dropna(), want["bse"])
    close(np.sqrt(np.diag(fit.cov_params())), fit.bse)
    close(fit.tvalues, fit.params / fit.bse)
    close(fit.pvalues.dropna(), want["p"])
    close(fit.conf_int(level=0.9)["lower"].dropna(), want["lower"])
    close(fit.fvalue, want["overall"])
    assert fit.overall.df_denom == want["df"]


@each_inference("bse")
def test_statsmodels_gets_the_same_model(case, kind, want):
    fit = fit_of(case, kind)
    results = fit.to_statsmodels()
    close(results.params, fit.params.dropna())
    close(results.bse, want["bse"])
    close(results.pvalues, want["p"])
    close(results.fvalue, want["overall"])
    close(results.rsquared, case["expect"]["rsquared"])


@each_inference("restricted")
def test_restrictions_agree_with_car(case, kind, want):
    test = fit_of(case, kind).f_test("x = 2 * z, x + z = 0.1")
    close(test.fvalue, want["restricted"])
    assert (test.df_num, test.df_denom) == (2, want["df"])


@pytest.mark.parametrize("name", ["(Intercept)", "h[q]", "x:h[q]", "log(u)", "I(z^2)", "odd name"])
def test_a_restriction_on_one_coefficient_is_its_t_test(name):
    fit = hm.lm("y ~ x * h + log(u) + z^2 + `odd name`", DATA, cov_type="HC3")
    for text in (name, f"{name} = 0", f"`{name}` / 2 = 0, -{name} = 0", f"1e200 * {name}", f"1e-200 * {name}"):
        close(fit.f_test(text).pvalue, fit.pvalues[name])


def test_restrictions_do_not_depend_on_units():
    want = hm.lm("y ~ x + z", DATA).f_test("x = 0, z = 0").fvalue
    fit = hm.lm("y ~ x + z", DATA.assign(x=DATA["x"] * 1e12))
    close(fit.f_test("1e12 * x = z, 1e12 * x = 2 * z").fvalue, want)


def test_an_estimable_restriction_is_tested_despite_aliasing():
    aliased = hm.lm("y ~ x + z + total", DATA)
    close(aliased.f_test("x + total = 0").pvalue, hm.lm("y ~ x + z", DATA).pvalues["x"])
    with refused("aliased"):
        aliased.f_test("x = 0")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "Write a restriction"),
        ("x = 0, x = 1", "contradict"),
        ("x = 0, x = 1e-12", "contradict"),
        ("x = 1e12, x = 2e12", "contradict"),
        ("x = x", "restricts no"),
        ("x * z = 0", "not linear"),
        ("x / 0", "divides by zero"),
        ("xx = 0", 'Did you mean "x"'),
    ],
)
def test_a_faulty_restriction_is_explained(text, words):
    with refused(words):
        hm.lm("y ~ x + z", DATA).f_test(text)


@pytest.mark.parametrize("kind", ["HC2", "HC3"])
def test_leverage_one_blanks_only_what_depends_on_that_row(kind):
    data = DATA.assign(g=DATA["g"].mask(DATA.index == 1, "lone"))
    fit = hm.lm("y ~ x + g", data, cov_type=kind)
    close(fit.bse.drop("g[lone]"), hm.lm("y ~ x + g", data, exclude=[1], cov_type=kind).bse)
    assert np.isnan(fit.bse["g[lone]"])
    assert hm.anova(fit)["F"].notna().tolist() == [True, False, False]


@pytest.mark.parametrize("lags", [0, 1, 71])
def test_newey_west_weights_fall_in_a_straight_line(lags):
    fit = hm.lm("y ~ x + g", DATA, cov_type="HAC", lags=lags)
    scores = np.linalg.pinv(fit.design.matrix()) * fit.residuals
    weights = np.maximum(1 - np.abs(np.subtract.outer(range(72), range(72))) / (lags + 1), 0)
    close(fit.cov_params(), scores @ weights @ scores.T)


def test_statsmodels_counts_degrees_of_freedom_as_r_does():
    for formula in ("y ~ 0 + g + x", "y ~ I(100 * x + 1.7e9)"):
        fit = hm.lm(formula, DATA)
        results = fit.to_statsmodels()
        close([results.df_resid, results.df_model, results.rsquared], [fit.df_resid, fit.df_model, fit.rsquared], 1e-6)


def test_more_restrictions_than_clusters_leave_f_blank():
    fit = hm.lm("y ~ x + z + u", DATA, cov_type="cluster", cluster="g")
    assert np.isnan(fit.fvalue) and fit.pvalues.notna().all()


def test_a_gap_in_the_clusters_leaves_the_row_out():
    data = DATA.assign(team=DATA["team"].mask(DATA.index < 3))
    close(hm.lm("y ~ x", data, **ERRORS["cluster"]).bse, hm.lm("y ~ x", DATA[2:], **ERRORS["cluster"]).bse)


@pytest.mark.parametrize("kind", ERRORS)
def test_results_do_not_depend_on_the_blocks(kind, monkeypatch):
    case = R["fits"][1]
    monkeypatch.setattr("core.model.solver.chunks.CHUNK_ROWS", 5)
    close(fit_of(case, kind).bse, case["inference"][kind]["bse"])


@pytest.mark.parametrize("formula", ["y ~ x + z + g", "y ~ x * z * h", "y ~ g/x", "y ~ 0 + g + x * z", "y ~ 0 + x + z"])
def test_standardised_coefficients_are_those_of_z_scores(formula):
    scores = DATA.assign(**{name: (DATA[name] - DATA[name].mean()) / DATA[name].std() for name in "yxz"})
    if formula == "y ~ 0 + x + z":  # centring would make it another model
        scores = DATA[["y", "x", "z"]] / DATA[["y", "x", "z"]].std()
    got, want = hm.lm(formula, DATA).tidy()["standardized"], hm.lm(formula, scores).params
    slopes = [name for name in got.index if name != "(Intercept)"]
    close(got[slopes], want[slopes])


def test_standardised_coefficients_are_blank_without_the_lower_terms():
    assert hm.lm("y ~ x + x:z", DATA).tidy()["standardized"].isna().all()


def test_the_body_example():
    fit = hm.lm("weight ~ . - build", hm.example("body"))
    assert (round(fit.rsquared, 4), round(fit.fvalue), fit.df_model, fit.df_resid) == (0.8968, 2056, 6, 1420)
    assert round(fit.tvalues["chest"], 2) == 45.08
    assert round(hm.anova(fit.update(". ~ . - height - chest"), fit)["F"].iloc[-1]) == 1047
    assert round(hm.vif(fit)["vif"].sum(), 2) == 22.73
    assert "F-statistic: 2056" in repr(fit)
