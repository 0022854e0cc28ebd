import numpy as np
import pytest

import core as hm
from tests.reference.models import DATA, ERRORS, close, each_inference, fit_of, refused

pytestmark = pytest.mark.filterwarnings("error")


@each_inference("anova1")
def test_type_1_follows_the_formula(case, kind, want):
    close(hm.anova(fit_of(case, kind), type=1)["F"].dropna(), want["anova1"])


@each_inference("anova2")
def test_type_2_is_the_default_and_agrees_with_car(case, kind, want):
    close(hm.anova(fit_of(case, kind))["F"].iloc[:-1], want["anova2"])


@each_inference("anova3")
def test_type_3_agrees_with_car_under_sum_coding(case, kind, want):
    close(hm.anova(fit_of(case, kind), type=3)["F"].iloc[:-1], want["anova3"])


@pytest.mark.parametrize("kind", ERRORS)
@pytest.mark.parametrize("type", [1, 2, 3])
def test_no_test_depends_on_the_reference_levels(type, kind):
    fits = (hm.lm("y ~ g * h + x * g", DATA, reference=levels, **ERRORS[kind]) for levels in ({}, {"g": "c", "h": "q"}))
    close(*(hm.anova(fit, type=type) for fit in fits))


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 0 + x * z",
        "y ~ x + g + g:h",
        "y ~ x + z + total + g * cell",
        "y ~ g:h + x",
        "y ~ (x + g + h)^3 + total + z",
    ],
)
def test_type_2_is_the_gain_over_all_terms_that_do_not_contain_it(formula):
    fit = hm.lm(formula, DATA)
    design, matrix, table = fit.design, fit.design.matrix(), hm.anova(fit)
    for term, label in design.formula.labels.items():
        base = [other for other in design.formula.terms if not term.key <= other.key]
        parts = [matrix[:, design.places(terms)] for terms in (base, [*base, term])]
        rss = [np.sum((DATA["y"] - x @ np.linalg.lstsq(x, DATA["y"], rcond=1e-9)[0]) ** 2) for x in parts]
        close(table.at[label, "sum_sq"], rss[0] - rss[1], atol=1e-9)
        assert table.at[label, "df"] == np.linalg.matrix_rank(parts[1]) - np.linalg.matrix_rank(parts[0])


def test_type_3_names_an_empty_cell():
    with refused("No row has g = c and cell = q"):
        hm.anova(hm.lm("y ~ g * cell", DATA), type=3)
    with refused("cannot estimate total"):
        hm.anova(hm.lm("y ~ x + z + total", DATA), type=3)
    with refused("every term that an interaction contains"):
        hm.anova(hm.lm("y ~ x + g:h - 1", DATA), type=3)


def test_the_mean_alone_has_only_residuals():
    for type in (1, 2, 3):
        assert list(hm.anova(hm.lm("y ~ 1", DATA), type=type).index) == ["Residuals"]


@each_inference("nested")
def test_nested_tests_agree_with_lmtest_in_either_order(case, kind, want):
    big, small = fit_of(case, kind), fit_of(case, kind, case["smaller"])
    for fits in ((small, big), (big, small)):
        table = hm.anova(*fits)
        close(table["F"], [np.nan, want["nested"]])
        assert table["nobs"].tolist() == [big.nobs] * 2


def test_a_chain_of_models_takes_its_variance_from_the_largest():
    fits = [hm.lm(formula, DATA) for formula in ("y ~ 1", "y ~ x", "y ~ x + g", "y ~ x * g")]
    close(hm.anova(*fits)["F"].iloc[1:], hm.anova(fits[-1], type=1)["F"].iloc[:-1])


@pytest.mark.parametrize(
    ("small", "big", "restriction"),
    [
        ("y ~ total", "y ~ x + z", "x = z"),
        ("y ~ 0 + x", "y ~ x", "(Intercept)"),
        ("y ~ x", "y ~ 0 + h + x", "h[p] = h[q]"),
        ("y ~ center(x)", "y ~ poly(x, 3)", "poly(x, 3)[2], poly(x, 3)[3]"),
        ("y ~ k", "y ~ factor(k)", "factor(k)[5] / 3 = factor(k)[10] / 8"),
        ("y ~ scale(x) + I((x - 5)^2)", "y ~ poly(x, 3)", "poly(x, 3)[3]"),
    ],
)
@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_nesting_is_judged_by_column_space(small, big, restriction, kind):
    small, big = (hm.lm(formula, DATA, cov_type=kind) for formula in (small, big))
    close(hm.anova(small, big)["F"].iloc[-1], big.f_test(restriction).fvalue)


def test_equivalent_models_have_no_test():
    table = hm.anova(hm.lm("y ~ g * x", DATA), hm.lm("y ~ 0 + g/x", DATA, reference={"g": "b"}))
    assert table["df"].iloc[-1] == 0 and table["F"].isna().all()


def test_the_large_sample_forms_follow_from_the_two_rss():
    small, big = hm.lm("y ~ x", DATA), hm.lm("y ~ x + g", DATA)
    gain = small.ssr - big.ssr
    want = [72 * gain / big.ssr, 2 * (big.llf - small.llf), 72 * gain / small.ssr]
    close(hm.anova(small, big).loc[2, ["wald", "lr", "lm"]], want)


def test_the_smaller_model_is_refitted_to_the_larger_one_s_rows():
    table = hm.anova(hm.lm("y ~ x", DATA), hm.lm("y ~ x + gap", DATA))
    close(table["rss"].iloc[0], hm.lm("y ~ x", DATA.dropna()).ssr)


def test_the_smaller_model_may_come_from_a_table_with_a_column_of_its_own():
    small, big = hm.lm("y ~ total", DATA), hm.lm("y ~ x + z", DATA[["y", "x", "z"]])
    with refused("different rows or data"):
        hm.anova(small, big)


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (lambda: hm.lm("y ~ u", DATA), "not nested"),
        (lambda: hm.lm("y ~ u + z", DATA), "not nested"),
        (lambda: hm.lm("u ~ x", DATA), "different responses"),
        (lambda: hm.lm("y ~ x", DATA, weights="w"), "different weights"),
        (lambda: hm.lm("y ~ x", DATA, exclude=[1]), "different rows"),
        (lambda: hm.lm("y ~ x", DATA, exclude=[2, 3]), "different rows"),
        (lambda: hm.lm("y ~ x", DATA.assign(y=DATA["u"])), "different rows"),
        (lambda: hm.lm("y ~ x", DATA.assign(y=DATA["u"]), exclude=[2]), "different rows"),
        (lambda: 3, "takes fits"),
    ],
)
def test_models_that_no_test_compares_are_refused(other, words):
    with refused(words):
        hm.anova(hm.lm("y ~ x + z", DATA, exclude=[2]), other())
