import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core as hm
from core.analyses.predict.new_rows import read_new_rows
from core.analyses.validation import plan, splits
from core.analyses.validation.dependence import Dependence, usual_dependence
from core.analyses.validation.methods import METHODS
from core.analyses.validation.options import Options
from core.analyses.validation.plan import run
from core.analyses.validation.validation import MEAN, Candidate, contest
from core.analyses.validation.views.contest import comparison
from core.model.spec import Model, SavedModel
from tests.reference.selection import noise, random_table

R = json.loads((Path(__file__).parents[2] / "reference/validation.json").read_text())


def test_weights_knots_and_a_logged_response_give_the_scores_of_r():
    data = hm.example("prestige").dropna()
    formula, held = "log(income) ~ ns(education, df = 3) + type", data.index[2::3]
    inside = hm.validate(hm.lm(formula, data, "prestige"), holdout=held)
    outside = hm.validate(hm.lm(formula, data.drop(held), "prestige"), new=data.loc[held])
    for found in inside, outside:
        assert {name: getattr(found, name) for name in R["held_out"]} == pytest.approx(R["held_out"], 1e-9)
        assert found.units == "income"


@pytest.mark.parametrize("formula", ["y ~ a * g + b", "y ~ 0 + g + a", "y ~ poly(a, 2) + b + g"])
def test_each_fold_is_a_refit_to_its_training_rows(formula):
    data = random_table(3)
    fit = hm.lm(formula, data, "weight", exclude=[5])
    folds, used = splits.in_folds(fit, Dependence(), 3), data.drop(5)
    refits = {"least_squares": lambda fit: fit, "stepwise": lambda fit: hm.step(fit).fit}
    if "0 +" not in formula:
        refits["best_subset"] = lambda fit: fit.update(
            "y ~ " + " + ".join(hm.best_subsets(fit).sort_values("aic")["terms"].iloc[0])
        )
    for method, refit in refits.items():
        masks = (tests[folds.part] for tests in folds.tests)
        want = pd.concat(refit(hm.lm(formula, used[~held], "weight")).predict(used[held])["fit"] for held in masks)
        assert_allclose(hm.validate(fit, folds=3, method=method).predictions["predicted"], want.sort_index(), 1e-8)


def test_as_many_folds_as_rows_is_leave_one_out():
    fit = hm.lm("y ~ .", noise(0, 14, 2))
    errors = fit.resid / (1 - fit.augment()["leverage"])
    assert hm.validate(fit, folds=20).rmse == pytest.approx(np.sqrt(np.mean(errors**2)))


@pytest.mark.parametrize("method", METHODS)
def test_no_prediction_depends_on_another_held_out_row(method):
    data, formula = noise(2, 60, 4).eval("y = y + x1"), "y ~ ns(x1, df = 3) + scale(x2) + x3 + x4"
    other = data.copy()
    other.iloc[41:] = other.iloc[41:] * 9 + 4
    other.loc[data.index[40], "y"] = 99.0
    first, second = (hm.validate(hm.lm(formula, each), data.index[40:], method=method) for each in (data, other))
    assert first.predictions["predicted"].iloc[0] == pytest.approx(second.predictions["predicted"].iloc[0], 1e-8)


def test_no_method_beats_the_mean_on_noise_although_a_leak_would():
    honest, leaky = [], []
    for seed in range(8):
        fit = hm.lm("y ~ .", noise(seed, 60, 14))
        candidates = {method: Candidate(fit, method) for method in METHODS} | {"leak": Candidate(hm.step(fit).fit)}
        found = contest(fit, candidates, splits.in_folds(fit, Dependence(), 4), Dependence())
        honest.append([found.scores(method)["rsquared"] for method in METHODS])
        leaky.append(found.scores("leak")["rsquared"])
    assert np.mean(honest, axis=0).max() < 0.01 < 0.03 < np.mean(leaky)


def test_the_interval_of_a_difference_holds_the_truth_as_often_as_it_says():
    """For y = x + e, the true errors of a fixed line and of a fixed mean follow from their coefficients."""
    train = noise(0, 30, 1).eval("y = y + x1")
    fit, hits = hm.lm("y ~ x1", train), []
    truth = np.sqrt(1 + fit.params.iloc[0] ** 2 + (1 - fit.params["x1"]) ** 2) - np.sqrt(2 + train["y"].mean() ** 2)
    folds = splits.holding_out(fit, Dependence(), np.zeros(30, dtype=bool))
    for seed in range(1, 81):
        found = contest(fit, {0: Candidate(fit)}, folds, Dependence(), noise(seed, 200, 1).eval("y = y + x1"))
        _, lower, upper = found.difference(0, MEAN, 0.7)
        hits.append(lower < truth < upper)
    assert 0.58 < np.mean(hits) < 0.82


@pytest.mark.parametrize("level", ["a first", "z last"])
@pytest.mark.parametrize("method", METHODS)
def test_a_level_that_only_held_out_rows_have_is_left_out(method, level):
    data = random_table(1).astype({"g": "str"})
    data.loc[[60, 61], "g"] = level
    found = hm.validate(hm.lm("y ~ a + g", data), range(50, 70), method=method)
    assert (found.left_out, len(found.predictions)) == ([60, 61], 18)
    if method not in ("ridge", "lasso"):  # these depend on the reference level
        without = hm.validate(hm.lm("y ~ a + g", data[:50]), new=data[50:], method=method)
        assert (found.rmse, found.coverage) == pytest.approx((without.rmse, without.coverage))


def inner_and_outer(folds):
    for each in folds, *map(folds.within, range(len(folds))):
        yield from zip(each.trains[:, each.part], each.tests[:, each.part], strict=True)


def test_clusters_stay_whole_and_no_fold_trains_on_the_future():
    data = noise(0, 120, 2).assign(firm=np.arange(120) % 15)
    fit = hm.lm("y ~ x1", data, cov_type="cluster", cluster="firm")
    usual = usual_dependence(fit)
    for folds in splits.in_folds(fit, usual, 4), splits.at_random(fit, usual, 0.3):
        assert not any({*data.firm[train]} & {*data.firm[test]} for train, test in inner_and_outer(folds))
    data["day"] = pd.date_range("2020-01-01", periods=40).repeat(3)[::-1]
    fit = hm.lm("y ~ x1", data)
    assert hm.validate(fit).dependence == Dependence(time="day")
    for folds in splits.in_folds(fit, Dependence(time="day")), splits.from_cut(fit, "day", 18290):
        assert all(data.day[train].max() < data.day[test].min() for train, test in inner_and_outer(folds))
    assert hm.validate(hm.lm("y ~ x1", data[["y", "x1"]], cov_type="HAC")).predictions.index[0] == data.index[60]


def test_saved_models_are_scored_on_the_same_rows_in_the_same_units():
    data = random_table(2).eval("y = exp(y / 5)")
    data.loc[[3, 4], "b"] = np.nan
    models = Model("log(y) ~ a"), Model("y ~ b", exclude=(7,)), Model("a ~ b"), Model("y ~ gone")
    logged, gaps, other, broken = saved = tuple(SavedModel(str(place), each) for place, each in enumerate(models))
    fit = hm.lm("y ~ a", data)
    found = run(fit, Options((), fit).plan, saved)
    assert (found.refused.keys(), found.left_out.tolist()) == ({other, broken}, [3, 4])
    assert len(found.predicted[gaps]) == 68
    assert_allclose(found.predicted[logged], hm.validate(hm.lm("log(y) ~ a", data)).predictions.predicted.drop([3, 4]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holdout": range(68)}, "Too few rows are left to train on: 2"),
        ({"holdout": range(70)}, "Too few rows are left to train on: 0"),
        ({"holdout": range(65)}, "more rows than coefficients"),
        ({"holdout": [1, 700]}, "no such row: 700"),
        ({"holdout": []}, "No row is held out"),
        ({"holdout": [1], "folds": 5}, "only one"),
        ({"holdout": [1], "time": True}, "later than held-out"),
        ({"holdout": [1], "group": "g"}, "split a group of g"),
        ({"folds": 1}, "from 2 to"),
        ({"folds": 2.5}, "whole number"),
        ({"group": "g"}, "a level of g that the training rows lack"),
        ({"group": "nope"}, "no column"),
        ({"time": "g"}, "holds text"),
        ({"new": random_table(1).drop(columns="y")}, "true values of y"),
        ({"new": random_table(1).drop(columns="a")}, "lack a"),
        ({"new": random_table(1).drop(columns="g")}, "lack g"),
        ({"new": random_table(1)[:0]}, "No held-out row"),
        ({"new": random_table(1).assign(y=np.nan)}, "No held-out row"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(hm.HatmatrixError, match=message):
        hm.validate(hm.lm("y ~ a * b + g", random_table(0)), **options)


@pytest.mark.parametrize("outcomes", [(False, True), ("no", "yes")])
def test_a_file_with_a_yes_no_response_is_scored_without_coverage(outcomes):
    data = noise(0, 30, 1)
    data["y"] = np.where(data["y"] > 0, *outcomes[::-1])
    fit = hm.lm("y ~ x1", data)
    found = hm.validate(fit, new=read_new_rows(fit, data.to_csv(index=False).encode(), "new.csv").matched)
    assert (found.rmse**2, found.coverage) == pytest.approx((fit.ssr / 30, np.nan), nan_ok=True)


PANEL = hm.example("panel")


@pytest.mark.parametrize(
    ("terms", "cluster", "order", "dependence"),
    [
        ("sector + factor(year)", "firm", "firm", Dependence(group="firm")),
        ("firm", "firm", "firm", Dependence(time="year")),
        ("firm", "sector", "firm", Dependence(time="year")),
        ("firm + factor(year)", "firm", "firm", Dependence()),
        ("factor(year)", None, "year", Dependence(group="firm")),
        ("firm", None, "firm", Dependence(time="year")),
        ("sector", None, "staff", Dependence(time="year")),
    ],
)
def test_the_default_split_of_a_panel_is_one_that_its_effects_allow(terms, cluster, order, dependence):
    data = PANEL.drop(columns="filed").sort_values(order)
    fit = hm.lm(f"sales ~ staff + {terms}", data, cov_type="cluster" if cluster else "classical", cluster=cluster)
    found = hm.validate(fit)
    assert (found.dependence, found.left_out) == (dependence, [])
    assert Options((), fit).plan.dependence == dependence


AGE = PANEL.year - 2015 - PANEL.firm.str[1:].astype(int) % 6
UNTIDY = {
    "a year is absent": PANEL.query("year != 2018 and year < 2021"),
    "three years": PANEL.query("year > 2019"),
    "a row has no year": PANEL.assign(year=PANEL.year.mask(PANEL.index.isin([4, 90]))),
    "firms come and go": PANEL[AGE.between(0, 2)].sample(frac=1, random_state=0),
    "a year is restated": pd.concat([PANEL, PANEL.iloc[[5, 70]]], ignore_index=True).sample(frac=1, random_state=0),
    "quarters": PANEL.loc[PANEL.index.repeat(4)].query("year > 2018").reset_index(drop=True),
    "waves": PANEL.eval("year = year - 2014"),
}


@pytest.mark.parametrize("errors", [{}, {"cov_type": "cluster", "cluster": "firm"}])
@pytest.mark.parametrize("case", UNTIDY)
def test_an_untidy_panel_with_firm_effects_is_predicted_from_earlier_years(case, errors):
    data = UNTIDY[case].drop(columns="filed").astype({"firm": str})
    fit, years, want = hm.lm("sales ~ staff + firm", data, **errors), sorted(data.year.dropna().unique()), []
    for year in years[max(2, len(years) // 2) :]:
        before = data[data.year < year]
        new = data[(data.year == year) & data.firm.isin(before.firm)]
        columns = pd.get_dummies(pd.concat([before, new])[["staff", "firm"]], dtype=float)
        want.append(columns.loc[new.index] @ np.linalg.lstsq(columns.loc[before.index], before.sales)[0])
    found = hm.validate(fit)
    assert found.dependence == Options((), fit).plan.dependence == Dependence(time="year")
    assert_allclose(found.predictions["predicted"].sort_index(), pd.concat(want).sort_index(), 1e-7)
    assert {*data.index[data.year.isna()]} <= {*found.left_out}


def test_rows_without_a_time_reach_no_prediction():
    data = UNTIDY["a row has no year"].drop(columns="filed")
    fits = [hm.lm("sales ~ staff + firm", each) for each in (data, data.dropna(subset="year"))]
    for options in {}, {"holdout": data.index[data.year > 2020]}:
        with_them, without = (hm.validate(fit, method="ridge", **options) for fit in fits)
        assert (with_them.rmse, with_them.left_out) == (pytest.approx(without.rmse), [4, 90])
    assert Options((("validation.way", "cut"),), fits[0]).plan.cut == 2021


@pytest.mark.parametrize(("terms", "warned"), [("firm + factor(year)", True), ("firm", False)])
def test_random_folds_of_a_panel_say_that_they_flatter(terms, warned):
    fit = hm.lm(f"sales ~ {terms}", PANEL.drop(columns="filed"))
    usual = Options((("validation.folds", 2),), fit).plan
    texts = [getattr(block, "text", "") for block in comparison(fit, usual, run(fit, usual))]
    assert any("Expect larger errors" in text for text in texts) == warned


def test_a_pooled_survey_and_houses_with_a_year_of_building_are_no_panel():
    assert usual_dependence(hm.lm("body_mass_g ~ species", hm.example("penguins"))) == Dependence()
    rng = np.random.default_rng(0)
    for rows in 40, 200, 3000:
        data = noise(0, rows, 1).assign(town=rng.choice([*"abcdefghijkl"], rows), year=rng.integers(1920, 2020, rows))
        assert usual_dependence(hm.lm("y ~ x1 + town", data)) == Dependence()


def test_a_later_year_under_year_effects_is_led_to_a_trend():
    with pytest.raises(hm.HatmatrixError, match=r"level of year .* enter the time as a number"):
        hm.validate(hm.lm("sales ~ factor(year)", PANEL), PANEL.index[PANEL.year == 2022], time="year")


@pytest.mark.parametrize("method", METHODS)
def test_a_lag_in_the_formula_is_validated_as_its_column_is(method):
    data = noise(0, 40, 2).assign(g=np.tile([*"abb", "a", "a"], 8))
    columns = data.assign(change=data.y.diff(), before=data.x1.shift(), last=data.g.shift())
    typed = hm.validate(hm.lm("diff(y) ~ lag(x1) + lag(g) + scale(x2)", data), folds=3, method=method)
    made = hm.validate(hm.lm("change ~ before + last + scale(x2)", columns), folds=3, method=method)
    assert_allclose(typed.predictions, made.predictions)


def test_progress_rises_within_a_fold_and_a_lasso_of_many_columns_is_left_out(monkeypatch):
    fit, shares = hm.lm("y ~ .", noise(0, 40, 3)), []
    monkeypatch.setattr(plan, "_MOST_FOR_LASSO", 3)
    found = run(fit, Options((("validation.way", "random"),), fit).plan, (), shares.append)
    assert [*found.refused] == ["lasso"] and "ridge" in found.predicted
    assert shares == sorted(shares) and len(shares) > 10 and shares[0] == 0 and shares[-1] < 1
