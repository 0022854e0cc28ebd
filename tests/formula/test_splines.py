import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.model.prediction import new_matrix

R = json.loads((Path(__file__).parents[1] / "reference/splines.json").read_text())
DATA = pd.DataFrame({"x": R["x"], "y": np.sin(R["x"]), "few": [1, 2, 3] * 4, "tied": [0] * 7 + [1, 2, 3, 4, 5]})


@pytest.mark.parametrize("df", range(1, 6))
def test_the_basis_is_rs_within_the_data_and_beyond(df):
    fit = hm.lm(f"y ~ ns(x, df = {df})", DATA)
    np.testing.assert_allclose(new_matrix(fit, pd.DataFrame({"x": R["new"]}))[:, 1:], R["bases"][df - 1], atol=1e-12)
    assert fit.params.index[-1] == f"ns(x, df = {df})[{df}]"


def test_a_gap_has_no_prediction():
    assert hm.lm("y ~ ns(x, 3)", DATA).predict(pd.DataFrame({"x": [2, None]}))["reason"][1] == "x has a gap."


@pytest.mark.parametrize(
    ("term", "says"),
    [
        ("ns(few, 3)", "too few distinct"),
        ("ns(tied, 3)", "too few distinct"),
        ("ns(x)", "as in ns"),
        ("ns(x, knots = 3)", "as in ns"),
        ("ns(x, 2.5)", "as in ns"),
        ("log(ns(x, 2))", "several columns"),
        ("ns(log(tied), 2)", "zero or negative"),
    ],
)
def test_refusals(term, says):
    with pytest.raises(hm.HatmatrixError, match=says):
        hm.lm(f"y ~ {term}", DATA)
