"""Robustness checks a slope at typical values."""

import numpy as np
import pytest

import core as hm
from core.analyses.robustness import views as robustness
from core.analyses.robustness.robustness import checks, refits
from tests.reference.models import close
from tests.reference.selection import random_table

PRESTIGE = hm.example("prestige")
ENDS = ["estimate", "lower", "upper"]


# From emmeans: emtrends at the means, with type = "bc", and a pairwise contrast.
@pytest.mark.parametrize(
    ("terms", "name", "want", "where"),
    [
        ("income * education", "income", [0.00183903949, 0.00127601956, 0.00240205942], ["education"]),
        ("women + women^2 + education", "women", [-0.152160665, -0.237633725, -0.0666876046], ["women"]),
        ("poly(women, 2) + education", "poly(women, 2)[1]", [-0.152160665, -0.237633725, -0.0666876046], ["women"]),
        ("women * type", "women", [-0.122642825, -0.230120018, -0.0151656333], ["type"]),
        ("women * type", "type[prof]", [33.2292651, 28.7562, 37.7023303], ["women"]),
        ("type + type:women", "type[prof]", [33.2292651, 28.7562, 37.7023303], ["women"]),
    ],
)
def test_the_slope_is_that_of_emmeans(terms, name, want, where):
    fit = hm.lm(f"prestige ~ {terms}", PRESTIGE)
    table = checks(fit, refits(fit, slow=False), name)
    close(table.iloc[0][ENDS], want, 1e-5)
    assert list(table.attrs["where"]) == where


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("raw", "centred"), [("a * b + c", "A * B + c"), ("a + a^2 + a^3 + c", "A + A^2 + A^3 + c")])
def test_every_check_is_that_of_the_coefficient_after_centring(seed, raw, centred):
    data = random_table(seed).eval("a = a + 7").eval("b = b - 40")
    data = data.assign(A=data.a - data.a.mean(), B=data.b - data.b.mean())
    got, want = hm.robustness(hm.lm(f"y ~ {raw}", data), "a"), hm.lm(f"y ~ {centred}", data)
    assert list(got.index[got.kind == "term"]) == ["c"]
    close(got.iloc[0][ENDS], want.tidy().loc["A", ENDS], 1e-5, 1e-6)
    resampled = hm.bootstrap(want).table.loc["A", ["estimate", "bca_lower", "bca_upper"]]
    close(got.loc["bootstrap", ENDS], resampled, 1e-5, 1e-6)
    close(got.loc["c", ENDS], want.update(". ~ . - c").tidy().loc["A", ENDS], 1e-5, 1e-6)
    close(got[ENDS], hm.robustness(want, "A")[ENDS], 1e-3, 1e-4)


def test_the_verdict_has_the_sign_at_the_mean_and_says_where_that_is():
    data = random_table(0).assign(b=np.resize([9.0, 11.0], len(random_table(0))))
    fit = hm.lm("y ~ a * b", data.assign(y=5 * data.a - data.a * data.b + data.c / 100))
    verdict = next(robustness.survival(fit, refits(fit, slow=False), "a"))
    assert fit.params["a"] > 0 and verdict.text.startswith(
        "This checks the slope of a at b = 10. The estimate is negative. That holds in 2 of 2 checks."
    )


@pytest.mark.parametrize(("place", "name"), [("1.0", "A"), ("0.1", "B")])
def test_a_surface_is_checked_by_its_slope_along_each_predictor(place, name):
    data = random_table(1).eval("a = a + 7")
    data = data.assign(A=data.a - data.a.mean(), B=data.b - data.b.mean())
    fit, coefficient = hm.lm("y ~ poly(a, b, degree = 2)", data), f"poly(a, b, degree = 2)[{place}]"
    found = refits(fit, slow=False)
    close(
        checks(fit, found, coefficient).iloc[0][ENDS], hm.lm("y ~ A * B + A^2 + B^2", data).tidy().loc[name, ENDS], 1e-6
    )
    assert f"the slope of {name.lower()} at a = " in next(robustness.survival(fit, found, coefficient)).text
