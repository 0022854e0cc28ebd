import numpy as np
import pandas as pd
import pytest

import core as hm
from core.display.contours import contours
from tests.reference.models import close, refused

RNG = np.random.default_rng(0)
DATA = pd.DataFrame({"a": RNG.uniform(0, 10, 80), "b": RNG.uniform(1000, 1010, 80), "e": RNG.normal(size=80)})
DATA["e"] = hm.lm("e ~ poly(a, b, degree = 2)", DATA).resid


def point_of(surface, terms="poly(a, b, degree = 2)", data=DATA):
    return hm.stationary_point(hm.lm(f"y ~ {terms}", data.eval(f"y = {surface} + e")))


@pytest.mark.parametrize("terms", ["poly(a, b, degree = 2)", "a * b + a^2 + b^2"])
@pytest.mark.parametrize(("first", "second", "kind"), [(-2, -1, "top"), (2, 1, "bottom"), (2, -1, "saddle")])
def test_it_finds_a_known_point(terms, first, second, kind):
    point = point_of(f"7 + {first} * (a - 4)**2 + {second} * (b - 1006)**2 + (a - 4) * (b - 1006)", terms)
    close(point[["estimate", "fitted"]], [[4, 7], [1006, 7]], 1e-6)
    assert point.loc["a", ["kind", "inside", "ridge"]].tolist() == [kind, True, False]


def test_a_point_within_both_ranges_may_be_outside_the_data():
    band = DATA[(DATA.a - DATA.b + 1000).abs() < 4]
    assert not point_of("-(a - 8)**2 - (b - 1001)**2", data=band)["inside"].any()


def test_a_ridge_is_named():
    assert point_of("-(a - b + 1000)**2 - a**2 / 1000")["ridge"].all()
    with refused("ridge"):
        point_of("-a**2 + b", "a * b + a^2")


@pytest.mark.parametrize("terms", ["a + b", "poly(a, b, degree = 3)", "log(a) * b"])
def test_other_shapes_are_refused(terms):
    with refused("second degree"):
        point_of("a", terms)


def test_contours_lie_at_their_heights_in_any_units_and_avoid_holes():
    u, v = np.meshgrid(np.linspace(-1, 1, 41), np.linspace(-1, 2, 31), indexing="ij")
    paths = contours(np.stack([1e9 + u, 1e-6 * v, np.where(u > 0.5, np.nan, u**2 + v**2)], axis=-1))
    x, y, z = np.vstack(paths).T
    close((x - 1e9) ** 2 + (1e6 * y) ** 2, z, atol=0.005)
    assert set(z) == {0.5 * k for k in range(1, 10)} and x.max() < 1e9 + 0.51
