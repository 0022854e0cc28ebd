import json

import numpy as np
import pandas as pd
import pytest

from core.analyses.summary import describe, two_way
from tests.reference.models import DATA, FOLDER, close, refused

R = json.loads((FOLDER / "explore.json").read_text("utf-8"))


def test_a_variable_is_described_as_in_r():
    found = describe.distribution(DATA["gap"])
    for name, want in R["spread"].items():
        close(getattr(found, name), want)
    assert (sum(found.histogram), found.distinct) == (DATA["gap"].count(), DATA["gap"].nunique())
    assert np.isnan(found.cv)
    close(describe.distribution(pd.Series([1, 2, 3])).cv, 0.5)


def test_infinities_are_counted_and_left_out():
    found = describe.distribution(pd.Series([1, 3, np.inf, -np.inf, np.nan]))
    assert (found.mean, found.quartiles[-1], found.infinite) == (2, 3, 2)
    assert describe.distribution(pd.Series([np.nan, np.inf])).distinct == 0
    assert describe.distribution(pd.Series([0.1] * 7)).sd == 0


def test_whole_numbers_get_bars_of_one_width():
    assert set(describe.distribution(pd.Series(np.repeat(np.arange(20), 50))).histogram) == {100}


def test_covariances_use_each_pair_s_rows_as_in_r():
    covariance, correlation, n = describe.covariances([DATA[name].to_numpy() for name in ("y", "x", "gap", "u")])
    close(covariance, R["covariance"])
    close(correlation, R["correlation"])
    assert n[0].tolist() == [72, 72, 69, 72]


def test_covariances_keep_their_digits_far_from_zero_and_across_blocks():
    values = np.random.default_rng(0).normal(size=(3, 20_000))
    values[0, -50:] = np.nan
    close(describe.covariances(list(values + 1e7))[0], pd.DataFrame(values.T).cov(), 1e-6)


def test_a_constant_has_no_correlation():
    assert np.isnan(describe.covariances([np.full(7, 0.1), np.arange(7)])[1][0]).all()


@pytest.mark.parametrize("seed", range(10))
def test_duplicates_and_gaps_match_a_plain_count(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.choice([0, 1, np.nan], (300, 1 + seed)))
    assert describe.duplicate_rows(table) == table.duplicated().sum()
    assert describe.gaps(table) == (table.isna().sum().sum(), table.isna().any(axis=1).sum())


def test_a_two_way_table_counts_as_r_does():
    counts = two_way.cross_tabulate(DATA["u"], DATA["g"], 4)
    assert counts.to_numpy().tolist() == R["two_way"]
    assert counts.index[0] == "0 to < 2"


def test_a_value_on_a_break_opens_its_class():
    column = pd.Series([0.0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.6])
    codes, names = two_way.classify(column, 6)
    assert [names[code] for code in codes[[3, 7]]] == ["0.3 to < 0.4", "0.6 to < 0.7"]


def test_round_breaks_just_cover_any_range():
    rng = np.random.default_rng(0)
    for _ in range(300):
        low, high = np.sort(rng.normal(rng.normal() * 50, size=2) * 10.0 ** rng.integers(-12, 12))
        breaks = two_way.round_breaks(low, high, 5)
        assert breaks[0] <= low < breaks[1] and breaks[-2] <= high < breaks[-1] and 4 <= len(breaks) <= 11


def test_rare_levels_share_a_class():
    counts = two_way.cross_tabulate(pd.Series([f"level {k}" for k in range(200)] + ["z"] * 9), pd.Series([1] * 209), 5)
    assert counts.iloc[-2:, 0].to_dict() == {"z": 9, "(172 others)": 172}


def test_two_variables_that_never_meet_are_refused():
    with refused("No row has a value for both"):
        two_way.cross_tabulate(pd.Series([1, np.nan]), pd.Series([np.nan, 1]), 5)
