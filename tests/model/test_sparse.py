"""Wide factors skip their zeros. Every answer must be the one that the dense columns give."""

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.model.leave_one_out import loo_error, loo_errors

ROWS = 420
KINDS = [
    {"cov_type": "HC0"},
    {"cov_type": "HC3"},
    {"cov_type": "HAC", "lags": 0},
    {"cov_type": "HAC", "lags": 5},
    {"cov_type": "HAC", "lags": 300},
    {"cov_type": "cluster", "cluster": "h"},
    {"cov_type": "cluster", "cluster": "g"},
    {"cov_type": "cluster", "cluster": "pair"},
]
# Each with whether its sums of squares can skip the zeros.
MODELS = {
    "y ~ x + g": True,
    "y ~ 0 + g": True,
    "y ~ 0 + x + g:z": True,
    "y ~ g*x + h": True,
    "y ~ x + lone": True,  # rows with leverage one, the reference level's among them
    "y ~ region + g + x + I(2*x)": True,  # aliased dense and sparse columns
    "y ~ g + tenth + x": True,  # a number that is constant within each level
    "y ~ region*h": True,  # empty cells
    "y ~ year + I(year^2) + I(year^3) + g": True,  # ill conditioned among the dense columns alone
    "y ~ near + g": False,  # all but constant within each level
}


@pytest.fixture
def data(monkeypatch):
    monkeypatch.setattr("core.model.solver.chunks.CHUNK_ROWS", 100)
    rng = np.random.default_rng(3)
    g, h, x = rng.integers(20, size=ROWS), rng.integers(18, size=ROWS), rng.normal(size=ROWS)
    h[(g < 5) & (h == 7)] = 8
    numbers = {"x": x, "z": rng.normal(5, size=ROWS), "year": rng.integers(1990, 2025, ROWS) * 1.0}
    numbers |= {
        "near": g + 1e-4 * x,
        "tenth": g / 10,
        "w": rng.uniform(0.2, 5, ROWS),
        "y": x + g / 9 + rng.normal(size=ROWS) * (1 + h),
    }
    levels = {"g": g, "h": h, "region": g // 5, "pair": np.arange(ROWS) // 2, "lone": np.r_[-1, 99, g[2:]]}
    table = pd.DataFrame(numbers | {name: pd.Categorical(codes) for name, codes in levels.items()})
    return table.assign(y=table["y"].mask(table.index % 50 == 9))


def answers(fit):
    found = [fit.params, fit.resid, fit.augment(), hm.dfbetas(fit), hm.check_model(fit), [loo_error(fit)]]
    for kind in KINDS:
        other = fit.with_inference(hm.lm("y ~ x", fit.rows.table, **kind).inference)
        found += [other.bse, [other.fvalue]]
    return [np.asarray(each, dtype=float) for each in found]


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("formula", MODELS)
def test_sparse_and_dense_routes_agree(data, monkeypatch, formula, weights):
    sparse = hm.lm(formula, data, weights)
    assert sparse.solution.basis.is_sparse == MODELS[formula]
    found = answers(sparse)
    monkeypatch.setattr("core.model.solver.dummies._FEWEST_COLUMNS", 10**6)
    dense = hm.lm(formula, data, weights)
    assert not dense.solution.basis.is_sparse and sparse.aliased == dense.aliased
    tolerance = 1e-6 if "year" in formula or "near" in formula else 1e-9
    for ours, expected in zip(found, answers(dense), strict=True):
        np.testing.assert_allclose(ours, expected, rtol=tolerance, atol=tolerance / 10)


@pytest.mark.parametrize("lags", [0, 3, 120, 400])
def test_newey_west_follows_its_definition_across_chunks(data, lags):
    fit = hm.lm("y ~ x + g + h", data, cov_type="HAC", lags=lags)
    scores, rows = np.linalg.pinv(fit.design.matrix()) * fit.residuals, np.arange(fit.nobs)
    bartlett = np.maximum(0, 1 - np.abs(rows - rows[:, None]) / (lags + 1))
    np.testing.assert_allclose(fit.cov_params(), scores @ bartlett @ scores.T, atol=1e-10)


def test_smaller_models_match_their_own_fits(data):
    fit = hm.lm("y ~ x + g + z + h", data, "w")
    terms = fit.design.formula.terms
    smaller = [fit.submodel([terms[k] for k in chosen]) for chosen in ([1, 3], [0, 2], [0, 1, 2], [3], [2])]
    expected = [loo_error(hm.lm(each.formula, data, "w")) for each in smaller]
    upper = np.linalg.inv(fit.solution.r_inverse)
    bases = [np.linalg.qr(upper[:, each.places])[0] for each in smaller]
    np.testing.assert_allclose([loo_error(each) for each in smaller], expected, rtol=1e-11)
    np.testing.assert_allclose(loo_errors(fit, bases), expected, rtol=1e-11)


def test_long_levels_keep_a_constant_aliased():
    g = np.repeat(np.arange(17), 5000)
    table = pd.DataFrame({"g": pd.Categorical(g), "c": np.sqrt(g + 0.1), "y": np.sin(np.arange(len(g)))})
    assert list(hm.lm("y ~ g + c", table).aliased) == ["c"]


@pytest.mark.parametrize(("scale", "message"), [(1e-170, "too small"), (1e170, "too large"), (np.inf, "infinite")])
def test_values_that_cannot_be_squared_are_refused(data, scale, message):
    with pytest.raises(hm.HatmatrixError, match=message):
        hm.lm("y ~ g:z", data.assign(z=data["z"] * scale))
