import numpy as np
import pandas as pd
import pytest

import core as hm
from core.model.resampling import counts
from tests.reference.models import DATA, ERRORS, close, refused

pytestmark = pytest.mark.filterwarnings("error")
ENDS = ["estimate", "lower", "upper"]


def products(data, weights):
    b = hm.lm("y ~ x + z + log(u) + g", data, weights).params
    return [hm.lm(f"{m} ~ x + g", data, weights).params["x"] * b[m] for m in ("z", "log(u)")]


@pytest.mark.parametrize(("weights", "kind"), [(None, "classical"), ("w", "HC3"), ("w", "cluster")])
def test_it_is_that_of_separate_regressions_on_the_same_resamples(weights, kind):
    fit = hm.lm("y ~ z + g + x + log(u)", DATA, weights, **ERRORS[kind])
    table = hm.mediation(fit, "x", ["z", "u"], resamples=12, seed=3)
    close(table.loc["total", ENDS], fit.update(". ~ x + g").tidy().loc["x", ENDS])
    close(table.loc["direct", ENDS], fit.tidy().loc["x", ENDS])
    close(table["estimate"].iloc[2:4], products(DATA, weights))
    close(table["estimate"]["total"], table["estimate"][["direct", "indirect"]].sum())
    (drawn,) = counts.draw(np.random.default_rng(3), 12, counts.units(fit))
    draws = np.array([products(DATA.loc[DATA.index.repeat(each)].reset_index(), weights) for each in drawn])
    close(table.iloc[2:][["lower", "upper"]].T, np.quantile(np.c_[draws, draws.sum(axis=1)], [0.025, 0.975], axis=0))


def test_the_interval_covers_the_true_indirect_effect():
    rng, covered = np.random.default_rng(0), []
    for seed in range(300):
        x, e, f = rng.normal(size=(3, 200))
        data = pd.DataFrame({"x": x, "m": 0.5 * x + e, "y": 0.2 * x + 0.4 * (0.5 * x + e) + f})
        low, high = hm.mediation(hm.lm("y ~ x + m", data), "x", "m", 400, seed).iloc[-1][["lower", "upper"]]
        covered.append(low < 0.2 < high)
    assert 0.912 < np.mean(covered) < 0.988  # three standard errors


def test_a_resample_may_miss_a_rare_covariate_but_not_the_predictor():
    data = DATA.assign(rare=np.where(DATA.index == 5, "a", "b"))
    assert hm.mediation(hm.lm("y ~ x + z + rare", data), "x", "z", 300).attrs["lost"] == 0
    assert 80 < hm.mediation(hm.lm("y ~ rare + z", data), "rare", "z", 300).attrs["lost"] < 140  # 300 / e


def test_serial_errors_get_no_resampled_interval():
    table = hm.mediation(hm.lm("y ~ x + z", DATA, **ERRORS["HAC"]), "x", "z")
    assert table["lower"].isna().tolist() == [False, False, True] and "Newey-West" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("terms", "mediators", "words"),
    [
        ("x + h", ["h"], "h is a factor"),
        ("x + z * u", ["z"], "one coefficient for z"),
        ("x + x^2 + z", ["z"], "one coefficient for x"),
        ("x + z + total", ["z"], "aliased"),
        ("x + z", ["x"], "other than the predictor"),
        ("x + z", [], "one or more"),
        ("x + z", ["u"], 'no term "u"'),
    ],
)
def test_what_cannot_mediate_says_why(terms, mediators, words):
    with refused(words):
        hm.mediation(hm.lm(f"y ~ {terms}", DATA), "x", mediators)
