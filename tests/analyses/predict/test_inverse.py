import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.analyses.brief import Brief
from core.analyses.predict.detection import detection_limits
from core.analyses.predict.forecast import forecast
from core.analyses.predict.inverse import inverse_predict
from core.analyses.predict.section import prediction
from core.analyses.predict.views import inverse
from core.display.blocks import Table
from core.errors import HatmatrixError
from core.model.lm import lm

R = json.loads((Path(__file__).parents[2] / "reference/curves.json").read_text())
LAB = pd.DataFrame(R["lab"])
X = np.arange(1.0, 13)
NOISE = np.tile([0.3, -0.3, -0.3, 0.3], 3)  # orthogonal to a line


@pytest.mark.parametrize(
    ("case", "formula", "weights", "y", "options"),
    [
        ("line", "area ~ conc", None, 1500, {}),
        ("weighted", "area ~ conc", "w", 300, {}),
        ("readings", "area ~ conc", None, 1500, {"readings": 3}),
        ("square", "area ~ poly(conc, 2) + batch", None, 1500, {"at": {"batch": "b"}}),
        ("logs", "log(area) ~ log(conc)", None, 3, {}),
        ("spline", "area ~ ns(conc, df = 3)", None, 1500, {}),
    ],
)
def test_it_is_where_r_s_band_meets_the_response(case, formula, weights, y, options):
    found = inverse_predict(lm(formula, LAB, weights), y, **options)
    assert found.loc["conc"].tolist() == pytest.approx(R["inverse"][case], rel=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_a_line_has_fieller_s_interval(seed):
    rng = np.random.default_rng(seed)
    x = X * 10.0 ** rng.integers(-6, 7)
    fit = lm("y ~ x", pd.DataFrame({"x": x, "y": rng.choice([-2, 2]) * X + rng.normal(size=12)}))
    (a, b), cov, t2, y = fit.params, fit.cov_params().to_numpy(), fit.critical_t() ** 2, rng.uniform(-60, 60)
    ends = np.roots(
        [b**2 - t2 * cov[1, 1], 2 * (b * (a - y) - t2 * cov[0, 1]), (a - y) ** 2 - t2 * (cov[0, 0] + fit.sigma**2)]
    )
    assert inverse_predict(fit, y).iloc[0].tolist() == pytest.approx([(y - a) / b, *sorted(ends)], rel=1e-8)


@pytest.mark.parametrize("y", [0, 3])
def test_a_line_that_may_be_flat_bounds_nothing(y):
    fit = lm("y ~ x", pd.DataFrame({"x": X, "y": 0.01 * X + NOISE}))
    assert inverse_predict(fit, y).iloc[0].tolist() == pytest.approx([100 * y, -np.inf, np.inf], abs=1e-6)
    assert "too flat" in next(inverse.answer(fit, "x", [y])).text


def test_the_interval_stops_where_the_weight_does():
    fit = lm("area ~ conc", LAB.assign(w=1 / LAB["conc"]), "w")
    estimate, lower, upper = inverse_predict(fit, fit.params.iloc[0] + 1).iloc[0]
    assert lower == 0 < estimate < upper < 2
    assert inverse_predict(fit, -100).iloc[0].isna().tolist() == [False, True, True]


def test_a_pole_is_no_solution():
    fit = lm("y ~ I(1/x)", pd.DataFrame({"x": X - 6.3, "y": 10 / (X - 6.3) + NOISE}))
    assert inverse_predict(fit, 5).iloc[0, 0] == pytest.approx(fit.params.iloc[1] / (5 - fit.params.iloc[0]))


def test_an_exact_line_has_no_width():
    fit = lm("y ~ x", pd.DataFrame({"x": X, "y": 2 * X}))
    for y in (2, 13, 24):
        assert inverse_predict(fit, y).iloc[0].tolist() == pytest.approx([y / 2] * 3)


@pytest.mark.parametrize(
    ("formula", "y", "options", "reason"),
    [
        ("hump ~ poly(x, 2)", -9, {}, "several values of x: 3.5; 9.5"),
        ("hump ~ poly(x, 2)", 5, {}, "never reaches"),
        ("flat ~ x", 0, {}, "is flat"),
        ("hump ~ g", 0, {}, "no numeric predictor"),
        ("g ~ x", 0.5, {}, "yes/no"),
        ("hump ~ x + flat", 0, {}, "among x and flat"),
        ("hump ~ x", np.nan, {}, "finite number"),
        ("hump ~ x", "1", {}, "finite number"),
        ("hump ~ x", 1, {"readings": 0}, "from 1 up"),
        ("hump ~ x", 1, {"at": {"z": 1}}, 'no predictor "z"'),
        ("hump ~ x + g", 1, {"at": {"g": "c"}}, 'level "c"'),
    ],
)
def test_what_has_no_answer_says_why(formula, y, options, reason):
    data = pd.DataFrame({"x": X, "hump": -((X - 6.5) ** 2), "flat": NOISE, "g": list("ab") * 6})
    with pytest.raises(HatmatrixError, match=reason):
        inverse_predict(lm(formula, data), y, **options)


def test_the_page_takes_the_response_in_its_own_units():
    text = next(inverse.answer(lm("log(area) ~ log(conc)", LAB), "conc", [np.exp(3)])).text
    assert f"the estimated conc is {R['inverse']['logs'][0]:.3f}" in text and "outside the data" in text


def test_the_report_gives_the_reading_that_was_asked():
    settings = ("predict.inverse.reading.area", 1500.0), ("predict.inverse.readings", 3)
    blocks = list(prediction(lm("area ~ conc", LAB), Brief(settings=settings)))
    (table,) = (block for block in blocks if isinstance(block, Table))
    assert table.frame.iloc[0].tolist() == pytest.approx(R["inverse"]["readings"])


def test_each_of_several_readings_gets_its_answer_or_its_reason():
    settings = (("predict.inverse.reading.area", (-1.0, np.exp(3), np.exp(3))),)
    blocks = prediction(lm("log(area) ~ log(conc)", LAB), Brief(settings=settings))
    (table,) = (block.frame for block in blocks if isinstance(block, Table))
    assert table.iloc[2].tolist() == pytest.approx([*R["inverse"]["logs"], "Outside the data."])
    assert np.isnan(table["estimate"].iloc[0]) and "log(area) is undefined" in table["note"].iloc[0]


def test_a_new_row_takes_the_weight_that_its_predictor_implies():
    fit, new = lm("area ~ conc", LAB, "w"), pd.DataFrame({"conc": [3.0, 80.0]})
    given = fit.predict(new.assign(w=1 / new["conc"] ** 2), "prediction", weights="w")
    assert forecast(fit, new)["new_upr"].tolist() == pytest.approx(given["upr"].tolist())


def test_a_list_of_readings_says_which_intervals_have_no_end():
    fit = lm("y ~ x", pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [1, 3, 1, 2, 4]}))  # the slope has p = 0.28
    finding, table, *_ = inverse.answer(fit, "x", (2.0, 2.5))
    assert finding.verdict == "caution" and "outside" not in finding.text
    assert table.frame["note"].str.contains("too uncertain to bound x").all()


ERRORS = np.array([0.1, -0.5, 0.3, 0.6, -0.2, -0.3])
STANDARDS = pd.DataFrame({"x": X, "y": 5 + 2 * X + np.append(ERRORS, ERRORS[::-1]), "w": 1 / X})  # orthogonal to a line


@pytest.mark.parametrize("sign", [1, -1])
def test_the_limits_are_so_many_residual_sds_over_the_slope(sign):
    fit, sd = lm("y ~ x", STANDARDS.eval(f"y = {sign} * y")), np.sqrt(2 * np.sum(ERRORS**2) / 10)
    assert detection_limits(fit) == pytest.approx((3.3 * sd / 2, 10 * sd / 2))
    assert f"detection is {3.3 * sd / 2:.3f} and" in list(inverse.answer(fit, "x", [sign * 10, sign * 20]))[-1].text


@pytest.mark.parametrize(
    ("formula", "change", "weights"),
    [
        ("y ~ x", "y = y", "w"),
        ("y ~ 0 + x", "y = y - 5", None),
        ("y ~ x + w", "y = y", None),
        ("y ~ sqrt(x)", "x = x**2", None),
        ("log(y) ~ x", "y = exp(y)", None),
        ("y ~ x", "y = y + x**2 / 4", None),
        ("y ~ x", "x = x + 50", None),
        ("y ~ x", "x = x - 6", None),
        ("y ~ x", "y = y - 1.9 * x", None),
    ],
)
def test_there_are_no_limits_unless_the_residual_sd_is_a_blank_s(formula, change, weights):
    assert detection_limits(lm(formula, STANDARDS.eval(change), weights)) is None
