"""Means, slopes and Johnson-Neyman points."""

import json

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.effects.combinations import all_equal
from core.analyses.effects.means import pairwise, raw_means, rows_at
from core.analyses.effects.predictors import by_strength, chosen
from core.analyses.effects.slopes import regions
from tests.reference.models import DATA, ERRORS, FOLDER, close, refused

pytestmark = pytest.mark.filterwarnings("error")
CASES = json.loads((FOLDER / "effects.json").read_text("utf-8"))
ENDS = ["estimate", "std_error", "lower", "upper"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: "{call}, {formula}, {weights}, {kind}".format(**case))
def test_they_agree_with_emmeans(case):
    fit = hm.lm(case["formula"], DATA.assign(dose=DATA.flag * 1.0), case["weights"], **ERRORS[case["kind"]])
    table = getattr(hm, case["call"])(fit, case["column"], case["by"], case["at"])
    close(table[ENDS], case["table"], 1e-5, 1e-6)  # emtrends takes a one-sided difference


def test_the_slope_of_a_factor_of_two_levels_is_their_difference():
    fit = hm.lm("y ~ h * x", DATA, reference={"h": "q"})
    close(hm.slopes(fit, "h", "x", {"x": 0})[ENDS], fit.tidy().loc[["h[p]"], ENDS])
    close(pairwise(fit, "h", {"x": 0})[ENDS], fit.tidy().loc[["h[p]"], ENDS])


@pytest.mark.parametrize("terms", ["x * z", "poly(x, 2) * z"])
def test_slopes_keep_their_digits_far_from_zero(terms):
    near, far = (hm.slopes(hm.lm(f"y ~ {terms}", DATA.assign(x=DATA.x + shift)), "x", "z") for shift in (0, 1e5))
    close(far, near, 1e-5)


def test_dates_are_given_as_dates():
    data = DATA.assign(day=pd.to_datetime(DATA.team, unit="D"))
    by_date = hm.slopes(hm.lm("y ~ x * day", data), "x", "day", {"day": "1970-01-06"})
    close(by_date, hm.slopes(hm.lm("y ~ x * team", data), "x", "team", {"team": 5}))


@pytest.mark.parametrize("kind", ["classical", "HC3", "cluster"])
@pytest.mark.parametrize("terms", ["x * z", "x * scale(z) * h", "x * poly(z, 2)", "x * exp(z / 3)"])
def test_johnson_neyman_finds_where_p_crosses_the_level(terms, kind):
    fit = hm.lm(f"y ~ {terms}", DATA.eval("y = y + x * (z - 4) / 3"), "w", **ERRORS[kind])
    points = hm.johnson_neyman(fit, "x", "z")
    assert points and points == sorted(points)
    close(hm.slopes(fit, "x", "z", {"z": points})["p_value"], 0.05, 1e-5)
    found, each = regions(fit, "x", "z"), hm.slopes(fit, "x", "z", {"z": DATA.z}).loc[DATA.z]
    close(found["share"] @ (found["sign"] > 0), (each["lower"] > 0).mean())
    close(found["share"] @ (found["sign"] < 0), (each["upper"] < 0).mean())


def test_without_a_region_of_significance_there_are_no_points():
    noise = hm.lm("y ~ x * z", DATA).resid
    fit = hm.lm("y ~ x * z", DATA.assign(y=noise))
    assert hm.johnson_neyman(fit, "x", "z") == []
    close(regions(fit, "x", "z")[["share", "sign"]], [[1, 0]])


@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_the_test_of_equal_means_is_that_of_type_three(kind):
    fit = hm.lm("y ~ g * h + x", DATA, **ERRORS[kind])
    close(all_equal(fit, rows_at(fit, chosen(fit, ["g"], None))).pvalue, hm.anova(fit, type=3).loc["g", "p_value"])


def test_in_a_model_of_the_cells_the_raw_means_are_the_adjusted_ones():
    fit = hm.lm("y ~ g * h", DATA, "w0", reference={"g": "c"})
    close(raw_means(fit, ["h", "g"])["mean"], hm.means(fit, "g", "h")["estimate"])


def test_the_strongest_predictor_is_the_one_most_missed():
    terms = {"x": "z + g + u", "z": "x * g + u", "g": "x + z + u", "u": "x * g + z"}
    fit = hm.lm("y ~ u + z + x * g", DATA)
    assert by_strength(fit) == sorted(terms, key=lambda name: -hm.lm(f"y ~ {terms[name]}", DATA).ssr)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda fit: hm.slopes(fit, "x", "u"), "same at every value of u. Add their interaction"),
        (lambda fit: hm.johnson_neyman(fit, "x", "u"), "same at every value of u"),
        (lambda fit: hm.johnson_neyman(fit, "x", "g"), "g is a factor"),
        (lambda fit: hm.slopes(fit, "g", "x"), "Compare its means"),
        (lambda fit: hm.slopes(fit, "X"), 'Did you mean "x"'),
        (lambda fit: hm.means(fit, "g", "g"), "split by itself"),
        (lambda fit: hm.means(fit, "g", at={"g": "e"}), 'no level "e"'),
        (lambda fit: hm.means(fit, "g", at={"x": "high"}), "not a value that x can take"),
        (lambda fit: hm.means(fit, "g", at={"x": [1, 2]}), "Give it one"),
    ],
)
def test_what_cannot_be_answered_says_why(ask, words):
    with refused(words):
        ask(hm.lm("y ~ x * g + u", DATA))


def test_an_aliased_slope_is_blank():
    fit = hm.lm("y ~ x * u + z + total", DATA)
    assert np.isnan(hm.slopes(fit, "x", "u").to_numpy()).all()
    with refused("aliased"):
        hm.johnson_neyman(fit, "x", "u")
