import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core as hm
from core.analyses.diagnostics.response_scale import original_units
from core.analyses.predict.forecast import forecast, in_original_units
from core.analyses.predict.new_rows import read_new_rows
from core.analyses.predict.views.predict_file import predictions
from core.data.options import Choice
from core.data.prepare import Preparation, prepare
from core.data.steps import Merge, Rename
from core.model import prediction

R = json.loads((Path(__file__).parents[2] / "reference/diagnostics.json").read_text())["predictions"]
WIRE, FORMULA = hm.example("wire_bond"), "pull_strength ~ wire_length + die_height"
NEW, SINGLE = pd.DataFrame({"wire_length": [8], "die_height": [275]}), ["fit", "new_lwr", "new_upr"]


def mixed():
    rng = np.random.default_rng(0)
    columns = {"y": rng.normal(size=48), "Body mass": rng.uniform(1, 9, 48), "day": pd.date_range("2020", periods=48)}
    levels = {"blood": ["A+", "A-", "New type"], "code": ["01", "02", "x", "x", "x"], "paid": [True, False]}
    levels |= {"land": ["NA", "DE", "DE", "DE", "FR", "FR", "DE"], "gears": [3, 4, 4, 5]}
    return pd.DataFrame(columns | {name: np.resize(values, 48) for name, values in levels.items()})


@pytest.mark.parametrize("interval", ["confidence", "prediction"])
def test_intervals_agree_with_r(interval):
    assert_allclose(hm.lm(FORMULA, WIRE).predict(NEW, interval).iloc[0], R[interval], 1e-10)


def test_weights_follow_r():
    fit = hm.lm("pull_strength ~ wire_length", WIRE, "die_height")
    unit = fit.predict(NEW, "prediction")
    assert_allclose(unit.iloc[0], R["unit_weight"], 1e-10)
    assert unit.attrs["notes"] == [str(prediction.UNIT_WEIGHT)]
    assert_allclose(fit.predict(None, "prediction").iloc[0], R["fitted_weight"], 1e-10)
    assert_allclose(forecast(fit, NEW)[SINGLE].iloc[0], R["own_weight"], 1e-10)
    assert "weight" in forecast(fit, NEW.assign(die_height=-1))["reason"][0]


def test_robust_errors_reach_the_mean_but_not_a_new_observation():
    fit, row = hm.lm(FORMULA, WIRE, cov_type="HC3"), np.array([1, 8, 275])
    table = forecast(fit, NEW)
    assert_allclose(table["upr"] - table["fit"], fit.critical_t() * np.sqrt(row @ fit.cov_params() @ row))
    assert_allclose(table[SINGLE].iloc[0], R["prediction"], 1e-10)
    assert table.attrs["notes"] == [str(prediction.NOT_ROBUST)]


def test_each_blank_row_has_its_reason(monkeypatch):
    monkeypatch.setattr(prediction, "CHUNK_ROWS", 2)
    fit = hm.lm("y ~ log(x) + blood + twin", mixed().assign(x=lambda d: d["Body mass"], twin=lambda d: np.log(d["x"])))
    new = pd.DataFrame({"x": [1, None, 0, 1, 1], "blood": ["A+", "A+", "A+", "B", "A+"], "twin": [0, 0, 0, 0, 5]})
    table = fit.predict(new.set_axis([7] * 5))
    assert table["fit"].notna().tolist() == [True, False, False, False, False]
    assert table["reason"].tolist()[1:] == [
        "x has a gap.",
        "log(x) is undefined or infinite.",
        'No fitted row has the level "B" of blood.',
        "The fitted rows do not determine the model at these values.",
    ]
    assert fit.predict(new.assign(x=None))["reason"].eq("x has a gap.").all()
    assert fit.predict(new.iloc[:0]).empty


def test_hidden_extrapolation_is_found_and_no_fitted_row_is_outside():
    data = hm.example("cheddar")
    fit = hm.lm("taste ~ H2S + Lactic", data, "Acetic")
    table = forecast(fit, pd.DataFrame({"H2S": [6, 10, 30], "Lactic": [1.4, 0.9, 1.4]}))
    assert table["hidden"].tolist() == [False, True, False]
    assert table["outside"].fillna("").tolist() == ["", "", "H2S"]
    assert not forecast(fit, data)["hidden"].any()


@pytest.mark.parametrize(
    "response",
    ["log(y + 1)", "log10(y)", "sqrt(y)", "I(-1/sqrt(y))", "I(-1/y^2)", "scale(log(y))", "I(3 - y / 2)", "I(2^y)"],
)
def test_a_transform_of_the_response_is_undone(response):
    data = mixed().assign(y=lambda d: d["Body mass"])
    fit = hm.lm(f"{response} ~ day", data)
    assert_allclose(original_units(fit, fit.response), data["y"], 1e-10)


def test_the_way_back_follows_r_and_stops_at_the_edge():
    fit = hm.lm(FORMULA.replace("pull_strength", "log(pull_strength)"), WIRE)
    assert_allclose(in_original_units(fit, forecast(fit, NEW))[SINGLE].iloc[0], R["logged"], 1e-10)
    assert original_units(fit.update("sqrt(pull_strength) ~ ."), np.array([-1.0])) == 0
    assert original_units(fit.update("I(-1/pull_strength) ~ ."), np.array([0.1])) == np.inf
    assert original_units(hm.lm("I(y^2) ~ day", mixed()), np.array([1.0])) is None


def test_a_file_is_matched_as_people_type_it():
    fit = hm.lm("y ~ `Body mass` + blood + code + paid + land + factor(gears) + day", mixed())
    content = (
        b"id;BODY_MASS;Blood;code;paid;land;gears;day\n"
        b"007;2,5; new  TYPE;1;yes;NA;4,0;01/02/2020\n008;3;a-;2;FALSE;NA;3;02/02/2020\n"
    )
    earlier = [Choice("", "date_order", "dmy"), Choice("", "missing", False, key="NA")]
    new = read_new_rows(fit, content, "new.csv", earlier=earlier)
    meant = {"Body mass": [2.5, 3], "blood": ["New type", "A-"], "code": ["01", "02"], "paid": [True, False]}
    meant |= {"land": "NA", "gears": [4, 3], "day": pd.to_datetime(["2020-02-01", "2020-02-02"])}
    table, _ = predictions(fit, new)
    assert_allclose(table["predicted y"], fit.predict(pd.DataFrame(meant))["fit"], equal_nan=False)
    assert table["id"].tolist() == ["007", "008"]
    assert 'The column "BODY_MASS" is taken for Body mass.' in new.notes


@pytest.mark.parametrize(
    ("formula", "content", "made"),
    [
        ("y ~ blood", b"blood\nA+\n", [True]),
        ("y ~ blood", b"blood\nA+\nA\n", [True, False]),
        ("y ~ gears", b"gears\n4\n", [True]),
        ("y ~ gears + blood", b"gears,blood\nfour,A+\n", [False]),
        ("y ~ gears + blood", b"gears,blood\n4,\n5,a+\n", [False, True]),
        ("y ~ factor(gears)", b"gears,id\n4,a\n7,b\n,c\n", [True, False, False]),
        ("y ~ 1", b"gears\n4\n5\n", [True, True]),
    ],
)
def test_a_short_or_faulty_file_gets_a_partial_result(formula, content, made):
    fit = hm.lm(formula, mixed())
    table, _ = predictions(fit, read_new_rows(fit, content, "new.csv"))
    assert table["predicted y"].notna().tolist() == table["note"].isna().tolist() == made


def test_levels_that_differ_only_in_case_stay_apart():
    fit = hm.lm("y ~ gene", mixed().assign(gene=np.resize(["AA", "Aa", "aa"], 48)))
    new = read_new_rows(fit, b"id,gene\n1,Aa\n2,aa\n3,aa\n4,aA\n", "new.csv")
    assert new.matched["gene"].tolist() == ["Aa", "aa", "aa", "aA"]


def test_a_file_may_use_the_names_from_before_preparation():
    preparation = Preparation((Rename("blood", "group"), Merge("blood", "A", ("A+", "A-"))))
    fit = hm.lm("y ~ group", prepare(mixed(), preparation))
    assert read_new_rows(fit, b"id,blood\n1,A-\n", "new.csv", preparation).matched["group"].tolist() == ["A"]


def test_a_missing_column_or_an_ambiguous_date_is_explained():
    fit = hm.lm("y ~ gears + day", mixed())
    with pytest.raises(hm.HatmatrixError, match=r"no values of day, only of gears and z"):
        read_new_rows(fit, b"gears,z\n1,2\n", "new.csv")
    with pytest.raises(hm.HatmatrixError, match="Write dates as"):
        read_new_rows(fit, b"gears,day\n1,01/02/2020\n", "new.csv")
