import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import core as hm
from core.analyses.diagnostics.assumptions import judge
from core.analyses.diagnostics.views.verdicts import doubts


def sample(n, seed, error=lambda x, z, e: e):
    x, z, v, e = np.random.default_rng(seed).normal(size=(4, n))
    return hm.lm("y ~ x + z + v", pd.DataFrame({"x": x, "z": z, "v": v, "y": 1 + x + z + error(x, v, e)}))


@pytest.mark.parametrize(("rows", "seeds"), [(30, 200), (100_000, 10)])
def test_a_sound_model_raises_a_false_alarm_at_most_one_time_in_ten(rows, seeds):
    assert sum(bool(doubts(sample(rows, seed), ordered=True)) for seed in range(seeds)) <= seeds / 10


# v has no slope, so the fitted values know nothing of it.
DEPARTURES = [
    ("linearity", lambda x, v, e: e + 0.4 * x**2),
    ("linearity", lambda x, v, e: e + 0.4 * v**2),
    ("variance", lambda x, v, e: e * np.exp(0.4 * x)),
    ("variance", lambda x, v, e: e * np.where(v > 0, 2.5, 1)),
    ("normality", lambda x, v, e: np.exp(e / 2)),
    ("normality", lambda x, v, e: e * np.abs(e)),
    ("independence", lambda x, v, e: lfilter([1], [1, -0.4], e)),
    ("independence", lambda x, v, e: lfilter([1], [1, 0.4], e)),
    ("outliers", lambda x, v, e: np.append(6, e[1:])),
]


@pytest.mark.parametrize(("name", "error"), DEPARTURES)
def test_a_plain_departure_is_caught_nine_times_in_ten(name, error):
    assert sum(judge(sample(200, seed, error), ordered=True)[name].failed for seed in range(30)) >= 27


def test_skewed_predictors_are_no_false_alarm():
    tables = (sample(30, seed).rows.table.eval("y = y - x + exp(x)") for seed in range(100))
    assert sum(bool(doubts(hm.lm("y ~ exp(x) + z", data), ordered=True)) for data in tables) <= 10


def test_a_far_row_that_drags_the_line_is_caught():
    data = sample(200, 0).rows.table.copy()
    data.loc[0, ["x", "z", "y"]] = 20, 0, 13
    assert "outliers" in doubts(hm.lm("y ~ x + z", data))


def test_collinearity_is_caught():
    data = sample(200, 0).rows.table
    assert "collinearity" in doubts(hm.lm("y ~ x + z", data.eval("z = x + z / 5")))


def test_a_trifle_passes_although_its_test_rejects():
    linearity = judge(sample(100_000, 0, lambda x, v, e: e + 0.03 * x**2))["linearity"]
    assert linearity.rejected
    assert not linearity.failed


def test_pairs_of_rows_do_not_pass_for_unequal_variance():
    tables = (sample(120, seed).rows.table.assign(pair=np.arange(120) // 2) for seed in range(20))
    assert sum(judge(hm.lm("y ~ x + z + factor(pair)", data))["variance"].failed for data in tables) <= 2
