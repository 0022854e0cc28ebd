"""Rounding must not pass for a result: in a stored sum, in a variance that is zero, or in a level's name."""

import json

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.data.prepare import Preparation, prepare
from core.data.steps import Merge, Reorder, RowFilter
from core.project.stored.project_json import decode
from tests.reference.models import close

pytestmark = pytest.mark.filterwarnings("error")
STORED = {
    "4 bytes": lambda v: v.astype(np.float32),
    "4 bytes, widened": lambda v: v.astype(np.float32).astype(float),
    "4 bytes, as text": lambda v: v.astype(np.float32).astype(str).astype(float),
    "4 bytes, to 9 digits": lambda v: np.char.mod("%.9g", v.astype(np.float32)).astype(float),
    "4 bytes, in other units": lambda v: v.astype(np.float32).astype(float) / 7,
    "4 bytes, to 6 decimals": lambda v: (v * 1e3).astype(np.float32).astype(float).round(6),
    "9 decimals": lambda v: v.round(9),
    "10 digits, tiny": lambda v: np.char.mod("%.10g", v * 1e-20).astype(float),
    "whole": lambda v: (v * 1e7).round(),
}


def pay(stored, n=60):
    rng = np.random.default_rng(n)
    wage, bonus, z = rng.uniform(20, 60, n), rng.uniform(3, 15, n), rng.normal(size=n)
    rounded = {"wage": stored(wage), "bonus": stored(bonus), "total": stored(wage + bonus)}
    return pd.DataFrame({"y": wage / 3 + z + rng.normal(size=n), "z": z, "g": np.resize([*"abc"], n), **rounded})


@pytest.mark.parametrize("n", [12, 5000])
@pytest.mark.parametrize("stored", STORED)
def test_a_rounded_sum_is_aliased(stored, n):
    data = pay(STORED[stored], n)
    fit, without = hm.lm("y ~ z + wage + bonus + total", data), hm.lm("y ~ z + wage + bonus", data)
    assert fit.aliased == {"total": ["wage", "bonus"]}
    close(fit.tidy().iloc[:-1, :6], without.tidy().iloc[:, :6])
    close(fit.predict(data), without.predict(data))
    assert fit.predict(data.assign(total=data["total"] * 1.001))["fit"].isna().all()
    close(hm.anova(fit).loc["z"], hm.anova(without).loc["z"])


@pytest.mark.parametrize(
    ("formula", "aliased"),
    [
        ("y ~ (wage + bonus + total) * g", ["total", "total:g[b]", "total:g[c]"]),
        ("y ~ (wage + bonus + total) * z", ["total", "total:z"]),
        ("y ~ 0 + wage + bonus + total + I(2 * total)", ["total", "I(2 * total)"]),
        ("y ~ wage + wage^2 + bonus + total", ["total"]),
        ("y ~ I(wage + bonus) + total", ["total"]),
    ],
)
def test_a_rounded_sum_is_aliased_within_any_formula(formula, aliased):
    assert list(hm.lm(formula, pay(STORED["4 bytes"]), weights="wage").aliased) == aliased


@pytest.mark.parametrize("intercept", [0, 1])
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("stored", [np.float32, lambda values: values.round(9)], ids=["4 bytes", "9 decimals"])
def test_every_fitted_row_of_a_rounded_sum_is_predicted(stored, weights, intercept):
    aliased = 0
    for seed in range(15):
        rng, n = np.random.default_rng(seed), [8, 200, 3000][seed % 3]
        parts = rng.lognormal(0, 2, (n, 3)) * 10.0 ** rng.integers(-1, 4, 3)
        data = pd.DataFrame(stored(np.column_stack([parts, parts.sum(axis=1)])), columns=[*"abc", "total"])
        data = data.assign(y=rng.normal(size=n), w=rng.lognormal(0, 3, n))
        fit = hm.lm(f"y ~ {intercept} + a + b + c + total", data, weights=weights)
        if fit.aliased:
            aliased += 1
            np.testing.assert_allclose(fit.predict()["fit"], fit.fittedvalues, atol=1e-9)
            assert fit.predict(data.assign(total=data["total"] + data["total"].mean() / 100))["fit"].isna().all()
    assert aliased >= 10


def test_rounded_shares_depend_on_the_intercept():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.dirichlet([2, 3, 4], 40).round(9), columns=[*"abc"]).assign(y=rng.normal(size=40))
    assert hm.lm("y ~ a + b + c", data).aliased == {"c": ["(Intercept)", "a", "b"]}


@pytest.mark.parametrize("formula", ["y ~ due + came", "y ~ year + year^2 + year^3 + year^4", "y ~ z * burst"])
def test_timestamps_and_powers_stay(formula):
    rng, n = np.random.default_rng(0), 100
    due = 1_700_002_800 + 3600 * rng.integers(0, 9000, n)
    times = {"due": due, "came": due + rng.integers(0, 20, n), "burst": due[0] + rng.integers(0, 60, n)}
    data = pay(np.asarray, n).assign(**times, year=rng.integers(1990, 2025, n))
    assert not hm.lm(formula, data).aliased


@pytest.mark.parametrize("seed", range(10))
def test_a_clustered_variance_of_zero_gives_no_test(seed):
    """Residuals sum to zero within each cell, and so within each cluster along every column."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"town": np.arange(400) % (2 + 3 * seed), "after": np.arange(400) // 200})
    data = data.assign(y=rng.normal(10.0**seed, 1, 400), x=rng.normal(size=400))
    fit = hm.lm("y ~ factor(town) * after", data, cov_type="cluster", cluster="town")
    assert fit.bse.isna().all() and np.isnan([fit.fvalue, fit.f_test("after = 0").fvalue]).all()
    assert "cancel" in fit.predict()["reason"].iloc[0]
    # With fixed effects alone, only their own variances vanish.
    data["x"] -= data.groupby("town")["x"].transform("mean")
    assert list(hm.lm("y ~ factor(town) + x", data, cov_type="cluster", cluster="town").bse.dropna().index) == ["x"]


def test_levels_that_print_alike_are_one():
    data = pd.DataFrame({"dose": [0.0, -0.0, float(np.float32(0.2)), 0.2, 0.3, 0.1 + 0.2], "y": [0, 2, 3, 5, 7, 9]})
    fit = hm.lm("y ~ factor(dose)", data)
    assert fit.params.to_dict() == pytest.approx({"(Intercept)": 1, "factor(dose)[0.2]": 3, "factor(dose)[0.3]": 7})
    assert len(prepare(data, Preparation((RowFilter("dose", ("0.3",)),)))) == 2


def test_a_stored_project_finds_its_levels_under_their_short_names():
    long = ["0.20000000298023224", "0.30000000000000004", "4.0", "a"]
    steps = {"filters": [{"column": "d", "levels": long}], "merges": [["d", "m", long]], "orders": [["d", long]]}
    model = {"formula": "y ~ factor(d)", "reference": [["d", long[0]]]}
    stored = {"version": 1, "source": {"name": "a.dta", "digest": "0" * 64, "preparation": steps}, "model": model}
    project, short = decode(json.dumps(stored).encode(), "link"), ("0.2", "0.3", "4.0", "a")
    assert project.model.reference == (("d", "0.2"),)
    assert project.source.preparation == Preparation(
        (Merge("d", "m", short), Reorder("d", short), RowFilter("d", short))
    )
