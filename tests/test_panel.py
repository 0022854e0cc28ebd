"""A panel is recognised, so that lags, clusters and first guesses follow its units and times."""

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.sheet.recipes import Lag
from core.display.selectable import likely_cluster
from core.model.suggest import suggest
from core.panel import panel_of


def firms():
    """Unbalanced, with the latest year first. `x` grows by 1 a year within a firm."""
    data = pd.MultiIndex.from_product([range(2019, 2011, -1), range(101, 141)], names=["year", "firm"]).to_frame(False)
    rng = np.random.default_rng(0)
    data = data.assign(x=data["year"] + data["firm"] * 10.5, staff=rng.integers(1, 900, 320), y=rng.normal(size=320))
    return data.drop([3, 50, 200]).reset_index(drop=True)


def test_a_panel_is_found_in_any_order_of_rows():
    for data in firms(), firms().sample(frac=1, random_state=0), firms().astype({"firm": str}):
        assert panel_of(data) == ("firm", "year")


def test_firms_may_come_and_go_and_a_few_may_repeat_a_year():
    data = firms()
    assert panel_of(data[(data["year"] - 2012 - data["firm"] % 6).between(0, 2)]) == ("firm", "year")
    assert panel_of(pd.concat([data, data[:3]])) == ("firm", "year")


@pytest.mark.parametrize(("rows", "years", "sd"), [(20, 5, 4), (20, 3, 8), (40, 8, 5), (60, 5, 12)])
def test_a_measure_in_whole_numbers_seldom_passes_for_units(rows, years, sd):
    rng = np.random.default_rng(0)
    tables = ({"hired": rng.integers(years, size=rows) + 2018, "age": rng.normal(40, sd, rows)} for _ in range(100))
    assert sum(panel_of(pd.DataFrame(each).round()) is not None for each in tables) <= 1


def test_a_series_is_no_panel():
    assert panel_of(firms().query("firm == 101")) is None
    assert panel_of(firms().drop(columns="firm")) is None
    assert panel_of(firms().query("firm < 113").rename(columns={"firm": "Month"})) is None


@pytest.mark.parametrize("call", ["lag(x)", "diff(x, by = firm)"])
def test_a_lag_never_takes_another_firm_or_a_later_year(call):
    with pytest.raises(hm.HatmatrixError, match="by = firm, time = year"):
        hm.lm(f"y ~ {call}", firms())
    assert set(hm.compute(firms(), "diff(x, by = firm, time = year)").dropna()) == {1}


def test_the_recipe_starts_with_the_panel():
    assert Lag((), firms()).expression() == "lag(x, by = firm, time = year)"


def test_rows_in_order_need_no_time():
    assert hm.compute(firms().sort_values("year"), "diff(x, by = firm)").min() == 1


def test_the_unit_clusters_the_errors_and_is_no_predictor():
    assert likely_cluster(hm.lm("y ~ x", firms())) == "firm"
    assert "firm" not in suggest(firms())


def test_validation_names_the_factor_that_stops_it():
    with pytest.raises(hm.HatmatrixError, match="a level of firm that"):
        hm.validate(hm.lm("y ~ staff + factor(firm)", firms()), group="firm")


@pytest.mark.parametrize("time", ["t", "wave", "year", "Month"])
def test_a_lag_is_guarded_where_times_are_numbered(time):
    data = firms().eval("year = year - 2011").rename(columns={"year": time})
    with pytest.raises(hm.HatmatrixError, match=f"by = firm, time = {time}"):
        hm.compute(data, "lag(x)")
    assert Lag((), data).expression() == f"lag(x, by = firm, time = {time})"


def test_months_by_year_are_one_series_with_plain_lags():
    data = pd.DataFrame({"year": np.repeat(range(2001, 2009), 12), "month": np.tile(range(1, 13), 8)})
    assert set(hm.compute(data.assign(x=np.arange(96) / 2), "diff(x)").dropna()) == {0.5}


@pytest.mark.filterwarnings("error")
def test_a_column_with_an_infinite_value_names_no_units():
    data = firms()
    data.insert(0, "ratio", data["firm"].replace(101, np.inf))
    assert panel_of(data) == ("firm", "year")
