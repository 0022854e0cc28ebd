import random
import re

import numpy as np
import pandas as pd
import pytest

import core as hm
from core import limits
from core.formula.syntax import quote
from tests.reference.models import DATA, R, close, refused

pytestmark = pytest.mark.filterwarnings("error")


def plain(names):
    return [re.sub(r"[`\[\]]", "", name).replace("TRUE", "True").replace("FALSE", "False") for name in names]


@pytest.mark.parametrize("case", R["formulas"], ids=lambda case: case["formula"])
def test_the_model_matrix_is_r_s(case):
    fit = hm.lm(case["formula"], DATA)
    assert plain(fit.terms) == plain(case["terms"])
    assert plain(fit.params.index) == plain(case["names"])
    close(np.sin(DATA.index.to_numpy()) @ fit.design.matrix(), case["sums"], atol=1e-10)
    again = hm.lm(fit.formula, DATA)
    assert (again.design.formula, again.rank) == (fit.design.formula, fit.rank)
    close(again.ssr, fit.ssr)


def test_coefficients_are_named_with_levels_in_brackets():
    names = ["(Intercept)", "log(u)", "h[q]", "poly(x, 2)[1]", "poly(x, 2)[2]", "odd name", "log(u):h[q]"]
    assert list(hm.lm("y ~ log( u )*h + poly(x,2) + `odd name`", DATA).params.index) == names


def test_a_bare_power_of_one_variable_is_arithmetic():
    assert hm.lm("y ~ k + k^2 + log(u)**3", DATA).terms == ["k", "I(k^2)", "I(log(u)^3)"]
    close(hm.lm("y ~ 0 + k^2", DATA).design.matrix()[:, 0], DATA["k"] * DATA["k"])


def test_a_dot_is_every_column_outside_the_response():
    assert hm.lm("log(u) ~ . - z", DATA[["x", "u", "z", "g"]]).terms == ["x", "g"]
    assert hm.lm("y ~ .^2", DATA[["x", "y", "g"]]).terms == ["x", "g", "x:g"]


@pytest.mark.parametrize(
    "name", ["dan.sleep", "a:b", "$x$", "![x](y)", 'a"b\\c', "a`b", "{0}", ".", "1", "I", "log", "lambda", "é 2", "a~b"]
)
def test_any_name_can_be_a_column(name):
    fit = hm.lm("y ~ .", DATA[["y", "x", "z"]].rename(columns={"x": name}))
    plainly = hm.lm("y ~ x + z", DATA)
    assert fit.terms == list(fit.params.index[1:]) == [name, "z"]
    close(fit.update(fit.formula).params, plainly.params)
    close(fit.f_test(f"{quote(name)} = 2 * z").fvalue, plainly.f_test("x = 2 * z").fvalue)
    assert hm.step(fit, "forward", keep=name).fit.terms[0] == name


def test_a_column_with_no_name_can_be_written():
    assert hm.lm("y ~ ``", DATA.rename(columns={"x": ""})).ssr == hm.lm("y ~ x", DATA).ssr


def test_names_that_would_look_the_same_keep_their_backticks():
    data = DATA.assign(**{"x:z": DATA["u"], "(Intercept)": DATA["w"]})
    assert hm.lm("y ~ `x:z` + x:z", data).terms == ["`x:z`", "x:z"]
    assert hm.lm("y ~ `(Intercept)`", data).params.index.is_unique


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ totl", 'no column "totl". Did you mean "total"'),
        ("y ~ lg(x)", 'no function "lg". Did you mean "log"'),
        ("y x", "needs a ~"),
        ("~ x", "no response"),
        ("y ~", "Nothing follows"),
        ("y ~ x +", "ends too soon"),
        ("y ~ (x", "closing bracket"),
        ("y ~ odd name", "backticks"),
        ("y ~ x + y", "is the response"),
        ("y ~ 0", "nothing to estimate"),
        ("y ~ 2 * x", "inside I"),
        ("y ~ log(g)", "holds text"),
        ("y ~ poly(k, 3)", "distinct values"),
        ("y ~ poly(x, z, 2)", "degree = 2"),
        ("y ~ poly(x, 2, degree = 3)", "degree = 2"),
        ("y ~ poly(x, k, degree = 3)", "distinct values"),
        ("y ~ poly(x, z, u, degree = 25)", "over 1,000"),
        ("y ~ log(poly(x, 2))", "several columns"),
        ("y ~ __import__(x)", "no function"),
    ],
)
def test_a_faulty_formula_is_explained(formula, words):
    with refused(words):
        hm.lm(formula, DATA)


WIDE = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 1200))).add_prefix("v")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("v0 ~ v1" + " + v1" * limits.FORMULA_CHARACTERS, "20,000 characters"),
        ("v0 ~ " + "(" * 5000 + "v1" + ")" * 5000, "50 levels"),
        ("v0 ~ " + "-" * 5000 + "v1", "50 levels"),
        ("v0 ~ .", "over 1,000"),
        ("v0 ~ .^9", "over 1,000"),
        ("v0 ~ " + "*".join(WIDE.columns[1:200]), "over 1,000"),
        ("v0 ~ " + ":".join(["(v1 * v2 * v3 * v4 * v5 * v6 * v7 * v8)"] * 400), "over 1,000"),
    ],
    ids=range(7),
)
def test_a_formula_past_a_limit_is_refused(formula, words):
    with refused(words):
        hm.lm(formula, WIDE)


def random_text(rng, atoms, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(atoms)
    shapes = ["{} + {}", "{} + {}", "{} - {}", "{}*{}", "{}:{}", "{}/{}", "{}^{}", "({})", "-{}", "{}, {}", "{} = {}"]
    shapes += [f"{name}({{}})" for name in ("I", "log", "sqrt", "exp", "scale", "center", "factor", "poly")]
    text = rng.choice([*shapes, "poly({}, 2)"]).format(*(random_text(rng, atoms, depth - 1) for _ in range(2)))
    at = rng.randrange(len(text))
    return text if rng.random() < 0.97 else text[:at] + rng.choice("()`~\\{[\0²٣'") + text[at + 1 :]


ROUNDS = 1500


def test_random_formulas_fit_or_are_refused():
    rng, fitted = random.Random(0), 0
    atoms = ["x", "x", "u", "z", "k", "g", "h", "flag", "gap", "`odd name`", ".", "0", "1", "2", "1e999", "1e-200"]
    data = DATA[["y", "x", "u", "z", "k", "g", "h", "flag", "gap", "odd name"]]
    for _ in range(ROUNDS):
        formula = f"{'y' if rng.random() < 0.8 else random_text(rng, atoms, 1)} ~ {random_text(rng, atoms, 3)}"
        try:
            fit = hm.lm(formula, data)
        except hm.HatmatrixError:
            continue
        fitted += 1
        assert fit.tidy()["estimate"].count() == fit.rank, formula
        assert 0 <= fit.rsquared <= 1, formula
    assert fitted > ROUNDS / 10


def test_random_restrictions_are_tested_or_refused():
    rng, fit, tested = random.Random(1), hm.lm("y ~ x * h + log(u) + z + total", DATA), 0
    atoms = [*fit.params.index, "h", "0", "1", "2.5", "1e999", "1e200", "1e-200", "."]
    for _ in range(ROUNDS):
        text = random_text(rng, atoms, 2)
        try:
            assert 0 <= fit.f_test(text).pvalue <= 1, text
        except hm.HatmatrixError:
            continue
        tested += 1
    assert tested > ROUNDS / 20


@pytest.mark.parametrize("base", ["x - 1", "x + 1", "1 - x", "x - 5", "x/2", "x - z", "-x"])
def test_a_power_with_one_term_to_cross_is_arithmetic(base):
    assert hm.lm(f"y ~ ({base})^2", DATA).formula == f"y ~ I(({base})^2)"


def test_a_power_of_several_terms_can_still_drop_the_intercept():
    assert hm.lm("y ~ (x + z - 1)^2", DATA).formula == "y ~ 0 + x + z + x:z"


@pytest.mark.parametrize("raw", ["TRUE", "FALSE"])
def test_a_polynomial_in_two_variables_is_a_surface(raw):
    fit = hm.lm(f"y ~ poly(x, z, degree = 2, raw = {raw})", DATA)
    assert [name[-4:-1] for name in fit.params.index[1:]] == ["1.0", "2.0", "0.1", "1.1", "0.2"]  # R's order
    new = pd.DataFrame({"x": [1.5], "z": [-2]})
    close(fit.predict(new), hm.lm("y ~ x * z + x^2 + z^2", DATA).predict(new))


def test_a_decimal_comma_does_not_split_a_restriction():
    fit = hm.lm("y ~ x + z", DATA)
    with refused('"0,05" is ambiguous'):
        fit.f_test("x = 0,05*z")
    assert fit.f_test("x=0,z=0").df_num == fit.f_test("x = 0, 2 * z = 1").df_num == 2
