"""Digits and rank. Where NIST has no set, the truth is least squares in exact fractions."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.model.solver.algebra import independent
from tests.reference.models import DATA, FOLDER, close

pytestmark = pytest.mark.filterwarnings("error")
NIST = json.loads((FOLDER / "nist/certified.json").read_text("utf-8"))


@pytest.mark.parametrize("name", NIST)
def test_nist_s_certified_values(name):
    want, error = NIST[name], 1e-7 if name == "Filip" else 1e-13
    fit = hm.lm(want["formula"], pd.read_csv(FOLDER / "nist" / want["file"], dtype=str).astype(float))
    close(fit.params, want["coefficients"], error)
    close(fit.bse, want["standard_errors"], error)
    close([fit.sigma, fit.rsquared], [want["residual_sd"], want["r_squared"]], error)
    if fit.ssr:
        close(fit.fvalue, want["f"], 10 * error)


def exact_params(fit):
    fractions = np.frompyfunc(Fraction, 1, 1)
    both = fractions(np.column_stack([fit.design.matrix(), fit.response]))
    weights = 1 if fit.rows.weights is None else fractions(fit.rows.weights.astype(float))
    system = (both.T * weights)[:-1] @ both
    for k in range(len(system)):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    return system[:, -1].astype(float)


@pytest.mark.parametrize("dtype", ["float64", "float32", "int32"])
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("intercept", [0, 1])
def test_a_badly_conditioned_fit_has_13_digits(dtype, weights, intercept, monkeypatch):
    monkeypatch.setattr("core.model.solver.chunks.CHUNK_ROWS", 16)
    rng = np.random.default_rng(0)
    x = rng.uniform(900, 1000, 100)
    # Powers of 4 have exact roots. Other weights round each row once, as they do in R.
    data = pd.DataFrame({"x": x, "y": x**2 + rng.normal(0, 300, 100), "w": 4 ** rng.integers(0, 4, 100)})
    fit = hm.lm(f"y ~ {intercept} + x + x^2 + x^3 + x^4", data.astype(dtype), weights=weights)
    close(fit.params, exact_params(fit), 1e-13)
    close(np.sum((1 if weights is None else data["w"]) * fit.resid**2), fit.ssr)


@pytest.mark.parametrize("noise", [1, 1e-3])
@pytest.mark.parametrize("common", [0, 4, 30])
@pytest.mark.parametrize("late", [False, True])
def test_many_chunks_need_no_second_pass_for_their_digits(noise, common, late, monkeypatch):
    """Either side of the condition up to which the Gram matrix serves, even if the first block hides it."""
    monkeypatch.setattr("core.model.solver.chunks.CHUNK_ROWS", 32)
    monkeypatch.setattr("core.model.solver.solution._WELL_CONDITIONED", np.inf)
    rng = np.random.default_rng(1)
    shared = common * rng.normal(size=(200, 1)) * (np.arange(200)[:, None] >= 32 * late)
    x = rng.normal(size=(200, 3)) + shared
    data = pd.DataFrame(x, columns=["a", "b", "c"]).assign(y=5 + x @ [1, -2, 3] + noise * rng.normal(size=200))
    fit = hm.lm("y ~ .", data)
    want = exact_params(fit)
    close(fit.params, want, 1e-13)
    close(fit.ssr, np.sum((data["y"] - fit.design.matrix() @ want) ** 2), 1e-14 * (1 + common) / noise)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    "formula", ["y ~ x + g", "y ~ 0 + g:x", "y ~ g * x", "y ~ g + x + h", "y ~ k:g:x + h", "y ~ g * k"]
)
def test_many_dummies_are_summed_without_their_zeros(formula, weights, monkeypatch):
    monkeypatch.setattr("core.model.solver.reduction._MOST_INFLATION", 1e5)
    monkeypatch.setattr("core.model.solver.reduction._dense_gram", None)
    monkeypatch.setattr("core.model.solver.reduction._by_reflections", None)
    rng, n = np.random.default_rng(0), 5000
    factors = {name: rng.integers(count, size=n).astype(str) for name, count in {"g": 20, "h": 17, "k": 2}.items()}
    data = pd.DataFrame({"x": rng.normal(1, 1, n), "y": rng.normal(9, 1, n), "w": rng.uniform(1, 3, n), **factors})
    data = data.sort_values("g").assign(x=data["x"].mask(rng.random(n) < 0.05))
    fit = hm.lm(formula, data, weights=weights)
    roots = fit.rows.weighted(np.ones(fit.nobs))
    matrix = fit.design.matrix() * roots[:, None]
    params, rss, *_ = np.linalg.lstsq(matrix, fit.response * roots)
    np.testing.assert_allclose(fit.params, params, 0, 1e-11)
    close(fit.bse, np.sqrt(np.diag(np.linalg.inv(matrix.T @ matrix)) * rss / fit.df_resid), 1e-11)


def test_many_chunks_still_show_a_perfect_fit_an_alias_and_an_infinity():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 3)), columns=["y", "a", "b"])
    assert hm.lm("I(a - 3 * b) ~ a + b", data).ssr == 0
    assert list(hm.lm("y ~ a + b + I(a + b)", data).aliased) == ["I(a + b)"]
    data.loc[4000, "a"] = np.inf
    with pytest.raises(hm.HatmatrixError, match=r"a is infinite\. See row 4000"):
        hm.lm("y ~ a + b", data)


def test_full_blocks_keep_the_digits():
    # Fifth differences are orthogonal to every quartic, so the true coefficients are all 1.
    x = np.tile(np.arange(100.0, 106), 2000)
    noise = np.tile([1, -5, 10, -10, 5, -1], 2000) * np.repeat(np.random.default_rng(0).integers(1, 9999, 2000), 6)
    data = pd.DataFrame({"x": x, "y": 1 + x + x**2 + x**3 + x**4 + noise})
    fit = hm.lm("y ~ poly(x, 4, raw = TRUE)", data)
    close(fit.params, 1, 1e-13)
    close(fit.ssr, np.sum(noise**2), 1e-13)


@pytest.mark.parametrize(("origin", "unit"), [(1.7e9, 1), (1.7e12, 1), (0, 1e-30), (0, 1e30)])
def test_origin_and_units_change_no_test(origin, unit):
    data = DATA.assign(x=(DATA["x"] * 100).round())
    plain, moved = (hm.lm("y ~ x * g + z", table) for table in (data, data.assign(x=data["x"] * unit + origin)))
    assert not moved.aliased
    close(moved.tvalues[["x", "z", "x:g[b]"]], plain.tvalues[["x", "z", "x:g[b]"]], 1e-6)
    close(hm.anova(moved), hm.anova(plain), 1e-5)


def test_a_response_far_from_zero_keeps_its_digits():
    data = DATA.assign(y=(DATA["y"] * 100).round())
    plain, moved = (hm.lm("y ~ x + g", table) for table in (data, data.assign(y=data["y"] + 1.7e12)))
    close([moved.fvalue, moved.sigma, *moved.tvalues[1:]], [plain.fvalue, plain.sigma, *plain.tvalues[1:]], 1e-10)
    close(hm.anova(moved), hm.anova(plain), 1e-10)


@pytest.mark.parametrize("rows", [30, 1_000_000])
def test_aliasing_is_found_at_any_size(rows):
    rng = np.random.default_rng(0)
    a, b = rng.normal(50, 10, rows).round(2), rng.normal(0, 0.1, rows).round(4)
    level = np.arange(rows) * 3 // rows
    start = 1.7e9 + np.arange(rows)
    columns = {"a": a, "b": b, "rounded": (a + b).round(4), "tiny": rng.normal(size=rows) * 1e-20, "tenth": 0.1}
    columns |= {"zero": 0, "start": start, "end": start + 1e7, "d0": level == 0, "d1": level == 1, "d2": level == 2}
    fit = hm.lm("y ~ .", pd.DataFrame({"y": a + rng.normal(size=rows), **columns}))
    assert fit.aliased == {
        "rounded": ["a", "b"],
        "tenth": ["(Intercept)"],
        "zero": [],
        "end": ["(Intercept)", "start"],
        "d2[True]": ["(Intercept)", "d0[True]", "d1[True]"],
    }
    assert list(fit.params.index[fit.params.isna()]) == list(fit.aliased)


@pytest.mark.parametrize("origin", [0, 1.7e9, 1.7e12])
def test_only_rows_that_obey_a_dependency_are_estimable(origin):
    start = origin + DATA["x"] * 1e4
    fit = hm.lm("y ~ start + end + took", DATA.assign(start=start, end=start + 100 * DATA["u"], took=100 * DATA["u"]))
    rows = fit.design.matrix()
    assert fit.estimable(rows).all() and not fit.estimable(rows + np.array([0, 0, 0, 10])).any()


def test_fitted_rows_are_estimable_in_a_badly_conditioned_model():
    fit = hm.lm("y ~ ((scale(z) + factor(k)):I(x^2) + poly(u, 2) + log(u) + z)^3", DATA, weights="w0")
    assert fit.aliased and fit.estimable(fit.design.matrix()).all()


@pytest.mark.parametrize("seed", range(20))
def test_a_column_is_aliased_when_it_adds_no_rank(seed):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(-3, 4, (rng.integers(3, 15), 6)) @ (rng.random((6, 12)) < 0.25)
    ranks = [0, *(np.linalg.matrix_rank(matrix[:, :width]) for width in range(1, 13))]
    assert independent(matrix * 10.0 ** rng.integers(-9, 9, 12)) == np.flatnonzero(np.diff(ranks)).tolist()


def test_a_difference_of_timestamps_is_aliased():
    start = 1.7e9 + DATA["x"] * 1000
    data = DATA.assign(start=start, end=start + DATA["u"], took=DATA["u"])
    assert hm.lm("y ~ start + end + took", data).aliased == {"took": ["start", "end"]}


@pytest.mark.parametrize("formula", ["total ~ x + z", "total ~ 0 + x + z + g", "I(1e9 + total) ~ x + z + u"])
def test_a_perfect_fit_has_no_error(formula):
    fit = hm.lm(formula, DATA)
    assert (fit.ssr, fit.rsquared) == (0, 1) and not fit.resid.any()
    assert fit.pvalues.isna().all() and "perfect" in fit.summary()


def test_a_nearly_perfect_fit_is_not_perfect():
    fit = hm.lm("I(total + 1e-9 * y) ~ x + z", DATA)
    close(fit.sigma, 1e-9 * hm.lm("y ~ x + z", DATA).sigma, 1e-5)
