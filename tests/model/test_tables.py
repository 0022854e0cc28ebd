"""Any table that pandas can hold, and bad input."""

import copy
import datetime
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import core as hm
from core.model.rows import account
from tests.reference.models import DATA, close, refused

pytestmark = pytest.mark.filterwarnings("error")
FORMULA = "y ~ x + k + g + flag + gap"
PLAIN = hm.lm(FORMULA, DATA, weights="w")
DAYS = pd.Timestamp("1970-01-01") + pd.to_timedelta(DATA["k"], unit="D")

TABLES = {
    "nullable": DATA.convert_dtypes(),
    "arrow": DATA.convert_dtypes(dtype_backend="pyarrow"),
    "arrow with NaN": DATA.assign(gap=pd.arrays.ArrowExtensionArray(pa.array(DATA["gap"].to_numpy()))),
    "object": DATA.astype(object),
    "none for gaps": DATA.astype(object).where(DATA.notna(), None),
    "NA for gaps": DATA.astype(object).where(DATA.notna(), pd.NA),
    "decimal": DATA.assign(x=DATA["x"].map(Decimal), gap=DATA["gap"].map(Decimal, na_action="ignore")),
    "small integers": DATA.astype({"k": "uint8"}),
    "half floats": DATA.astype({"k": "float16"}),
    "long floats": DATA.astype({"w": np.longdouble, "x": np.longdouble, "y": np.longdouble}),
    "sparse": DATA.astype({"k": pd.SparseDtype(int), "gap": pd.SparseDtype(float), "flag": pd.SparseDtype(bool)}),
    "categorical": DATA.assign(g=pd.Categorical(DATA["g"], ["unused", "a", "b", "c"], ordered=True)),
    "dates": DATA.assign(k=DAYS),
    "zoned dates": DATA.assign(k=DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
    "date objects": DATA.assign(k=DAYS.dt.date),
    "arrow dates": DATA.assign(k=DAYS.astype("date32[pyarrow]")),
    "arrow times": DATA.assign(k=DAYS.astype("timestamp[s][pyarrow]")),
    "durations": DATA.assign(k=pd.to_timedelta(DATA["k"], unit="D")),
    "duration objects": DATA.assign(k=pd.Series([datetime.timedelta(k) for k in DATA["k"]], DATA.index, object)),
    "arrow durations": DATA.assign(k=pd.to_timedelta(DATA["k"], unit="D").astype("duration[s][pyarrow]")),
    "text index": DATA.rename(index=lambda row: f"row {row}"),
    "repeated index": DATA.set_index("h"),
    "two-level index": DATA.set_index(["h", "team"]),
    "other names": DATA.rename(columns={"u": 3, "z": ("a", 1), "f": None}),
    "unused twins": pd.concat([DATA, DATA[["u"]]], axis="columns"),
}


@pytest.mark.parametrize("name", TABLES)
def test_storage_changes_no_result(name):
    fit = hm.lm(FORMULA, TABLES[name], weights="w")
    assert list(fit.params.index) == list(PLAIN.params.index)
    close(fit.tidy(), PLAIN.tidy())
    close(fit.resid, PLAIN.resid)
    close(fit.predict(TABLES[name])["lwr"], PLAIN.predict(DATA)["lwr"])
    assert fit.resid.index.equals(TABLES[name].index[DATA["gap"].notna()])
    assert hm.anova(hm.lm("y ~ x", TABLES[name], weights="w"), fit)["df"].iloc[-1] == 5
    assert fit.summary() == PLAIN.summary()


def test_dates_of_any_century_are_days_and_a_missing_one_is_a_gap():
    days = DATA["gap"] * 100_000
    data = DATA.assign(days=days.round(), date=days.round().to_numpy().astype("datetime64[D]"))
    close(hm.lm("y ~ date", data).params, hm.lm("y ~ days", data).params)


def test_single_precision_levels_are_named_as_typed():
    fit = hm.lm("y ~ factor(k)", DATA.assign(k=(DATA["k"] / 10).astype("float32")), reference={"k": 0.5})
    assert list(fit.params.index[1:]) == ["factor(k)[0.2]", "factor(k)[1]"]


def test_transforms_learn_from_the_fitted_rows_alone():
    formula, rows = "y ~ center(x) * scale(gap) + poly(u, 2)", DATA.dropna()
    fit = hm.lm(formula, DATA)
    close(fit.params, hm.lm(formula, rows).params)
    close(fit.design.matrix()[:, 1], rows["x"] - rows["x"].mean())
    close(fit.predict(rows[:2])["fit"], fit.fittedvalues[:2])


def test_columns_may_be_numbered():
    data = pd.DataFrame(DATA[["y", "x", "w", "g", "team"]].to_numpy())
    fit = hm.lm("`0` ~ `1` + `3`", data, weights=2, reference={3: "b"}, cov_type="cluster", cluster=4)
    want = hm.lm("y ~ x + g", DATA, weights="w", reference={"g": "b"}, cov_type="cluster", cluster="team")
    close(fit.tidy(), want.tidy())


def test_later_edits_to_the_table_do_not_reach_the_fit():
    data = DATA.copy()
    fit = hm.lm(FORMULA, data, weights="w")
    data.loc[1, ["y", "x", "w"]] = 99.0
    data["g"] = "a"
    data.index = data.index + 5
    assert fit.resid.equals(PLAIN.resid)
    close(fit.update(". ~ . + x:g").params, PLAIN.update(". ~ . + x:g").params)


def test_edits_to_results_do_not_reach_the_fit():
    fit = hm.lm(FORMULA, DATA, weights="w")
    for result in (fit.params, fit.bse, fit.resid, fit.fittedvalues, fit.tidy(), fit.cov_params()):
        result.iloc[:] = 0.0
        result.index.name = "edited"
    assert fit.tidy().equals(PLAIN.tidy()) and fit.resid.equals(PLAIN.resid)
    assert fit.params.index.name is fit.resid.index.name is DATA.index.name is None


def test_a_fit_can_be_copied_and_pickled():
    for twin in (copy.deepcopy(PLAIN), pickle.loads(pickle.dumps(PLAIN))):
        close(twin.update(". ~ . - x").tidy(), PLAIN.update(". ~ . - x").tidy())


def test_levels_go_by_code_point_or_by_a_categorical_s_order():
    text = DATA["g"].map({"a": "a", "b": "Z", "c": "é"})
    for column, names in (
        (text, ["g[a]", "g[é]"]),
        (text.astype(object), ["g[a]", "g[é]"]),
        (pd.Categorical(text, ["é", "a", "Z"]), ["g[a]", "g[Z]"]),
        (DATA["g"].map({"a": 1, "b": "two", "c": 3.0}), ["g[3]", "g[two]"]),
    ):
        assert list(hm.lm("y ~ g", DATA.assign(g=column)).params.index[1:]) == names
    assert list(hm.lm("y ~ factor(k)", DATA, reference={"k": 5.0}).params.index[1:]) == [
        "factor(k)[2]",
        "factor(k)[10]",
    ]


def test_a_level_with_no_fitted_row_vanishes():
    for options in ({"exclude": DATA.index[DATA["g"] == "a"]}, {"weights": "kept"}):
        fit = hm.lm("y ~ g", DATA.assign(kept=DATA["g"] != "a"), reference={"g": "a"}, **options)
        assert list(fit.params.index) == ["(Intercept)", "g[c]"]


def test_true_and_false_can_be_the_response():
    close(hm.lm("flag ~ x", DATA).params, hm.lm("flag ~ x", DATA.astype({"flag": int})).params)


def test_every_row_is_accounted_for():
    fit = hm.lm("y ~ gap", DATA, weights="w0", exclude=[3, 5, 9])
    assert account(fit.rows) == "65 of 72 rows; 2 have gaps; 2 have zero weight; 3 excluded"
    assert set(DATA.index) - set(fit.resid.index) == {3, 5, 9, 17, 40, 6, 50}


@pytest.mark.parametrize(
    ("table", "exclude", "left"),
    [
        ("text index", "row 1", 71),
        ("text index", {"row 1", "row 2"}, 70),
        ("repeated index", ["p"], (DATA["h"] == "q").sum()),
        ("two-level index", [TABLES["two-level index"].index[0]], 72 - sum(DATA["h"][::18] == DATA["h"][1])),
        ("object", 1, 71),
        ("object", None, 72),
        ("object", np.array([1, 1, 2]), 70),
    ],
)
def test_rows_are_excluded_by_label(table, exclude, left):
    assert hm.lm("y ~ x", TABLES[table], exclude=exclude).nobs == left


def test_a_fault_in_a_row_that_is_left_out_does_no_harm():
    data = DATA.assign(u=DATA["u"].mask(DATA.index == 3, -np.inf))
    close(hm.lm("y ~ poly(log(u), 2) + gap", data).params, hm.lm("y ~ poly(log(u), 2) + gap", DATA).params)


def test_no_predictors_give_the_mean():
    fit = hm.lm("y ~ 1", DATA)
    close([*fit.params, *fit.bse, fit.rsquared, fit.fvalue], [DATA["y"].mean(), DATA["y"].sem(), 0, np.nan])


@pytest.mark.parametrize("kind", ["classical", "HC1", "HC3", "HAC"])
def test_as_many_rows_as_coefficients_fit_perfectly(kind):
    fit = hm.lm("y ~ x + z", DATA[:3], cov_type=kind)
    assert fit.df_resid == 0 and fit.bse.isna().all() and "perfect" in repr(fit)
    for question in (hm.anova, hm.step, lambda fit: fit.f_test("x")):
        with refused("fits every row exactly"):
            question(fit)


def changed(column, value, rows=(4, 7)):
    return DATA.assign(**{column: DATA[column].mask(DATA.index.isin(rows), value)})


@pytest.mark.parametrize(
    ("formula", "data", "options", "words"),
    [
        ("g ~ x", DATA, {}, "Choose a numeric response"),
        ("y ~ x", DATA.assign(y=0.1), {}, "same value in every row"),
        ("y ~ x", DATA.assign(y=0), {}, "same value in every row"),
        ("y ~ g", DATA.assign(g="a"), {}, 'only one level, "a"'),
        ("y ~ scale(x)", DATA.assign(x=0.1), {}, "x is constant"),
        ("y ~ 0 + x", DATA.assign(x=0), {}, "Every predictor is zero"),
        ("y ~ x + z + u", DATA[:3], {}, "4 coefficients, and too few rows"),
        ("y ~ x", DATA[:0], {}, "Too few rows"),
        ("y ~ x", DATA.assign(x=np.nan), {}, "column that has gaps: x"),
        ("y ~ x", DATA, {"exclude": DATA.index}, "Exclude fewer"),
        ("y ~ x", DATA, {"exclude": [0]}, "no such row to exclude: 0"),
        ("y ~ x", DATA, {"exclude": DATA["flag"]}, "labels"),
        ("y ~ x", DATA.reset_index(), {"exclude": [True, False]}, "labels"),
        ("y ~ x", changed("x", np.inf), {}, "x is infinite. See rows 4 and 7"),
        ("y ~ x", changed("y", -np.inf), {}, "y is infinite. See rows 4 and 7"),
        ("y ~ poly(x, 2)", changed("x", np.inf), {}, "x is infinite. See rows 4 and 7"),
        ("y ~ log(u)", changed("u", 0), {}, r"zero or negative. See rows 4 and 7.*log\(u \+ 1\)"),
        ("y ~ center(sqrt(u))", changed("u", -1), {}, "sqrt.u. is undefined or infinite. See rows 4 and 7"),
        ("y ~ x", changed("x", 1e200), {}, "too large"),
        ("y ~ x", changed("w", -1), {"weights": "w"}, "negative or infinite. See rows 4 and 7"),
        ("y ~ x", DATA.assign(w=0), {"weights": "w"}, "72 have zero weight"),
        ("y ~ x", DATA, {"weights": "g"}, "holds text"),
        ("y ~ x", DATA, {"weights": DATA["w"]}, "column's name"),
        ("y ~ g", DATA, {"reference": {"g": "bb"}}, 'Did you mean "b"'),
        ("y ~ g", DATA, {"reference": {"gg": "b"}}, 'no column "gg"'),
        ("y ~ g", DATA, {"reference": "b"}, "reference"),
        ("y ~ u", TABLES["unused twins"], {}, "Several columns"),
        ("y ~ x", DATA.to_dict(), {}, "pandas DataFrame"),
        (DATA, "y ~ x", {}, "formula comes first"),
        ("y ~ x", DATA, {"cov_type": "hc3"}, 'Did you mean "HC3"'),
        ("y ~ x", DATA, {"cov_type": "cluster"}, "cluster column"),
        ("y ~ x", DATA.assign(team=1), {"cov_type": "cluster", "cluster": "team"}, "two clusters"),
        ("y ~ x", DATA, {"cov_type": "HAC", "lags": -1}, "whole number"),
        ("y ~ x", DATA, {"cov_type": "HAC", "lags": "3"}, "whole number"),
        ("y ~ x", DATA, {"cov_type": "HAC", "lags": 72}, "Choose fewer"),
        ("y ~ id", pd.DataFrame({"y": range(10_000), "id": map(str, range(10_000))}), {}, "each level of id .10,000."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_explained(formula, data, options, words):
    with refused(words):
        hm.lm(formula, data, **options)


def test_a_number_does_not_pass_for_a_date_nor_a_date_for_a_number():
    data = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=4), "x": [1, 3, 2, 5], "y": [0, 2, 4, 6]})
    fit = hm.lm("y ~ day + x", data)
    with refused("day holds dates in the model"):
        fit.predict(data.assign(day=20250101))
    with refused("x holds numbers in the model"):
        fit.predict(data.assign(x=data["day"]))
    close(fit.predict(data.assign(day=data["day"].dt.date))["fit"], data["y"], atol=1e-9)
    assert list(fit.predict(data.assign(day=np.nan))["reason"].unique()) == ["day has a gap."]
