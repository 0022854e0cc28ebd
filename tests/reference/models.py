"""R's answers from models.R, and the table that they are for."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core as hm

FOLDER = Path(__file__).parent
R = json.loads((FOLDER / "models.json").read_text("utf-8"))
DATA = pd.read_csv(FOLDER / "models.csv").rename(index=lambda row: row + 1)
ERRORS = {kind: {"cov_type": kind} for kind in ("classical", "HC0", "HC1", "HC2", "HC3")}
ERRORS |= {"cluster": {"cov_type": "cluster", "cluster": "team"}, "HAC": {"cov_type": "HAC", "lags": 3}}


def fit_of(case, kind="classical", formula=None):
    options = {name: case[name] for name in ("weights", "exclude", "reference") if name in case}
    return hm.lm(formula or case["formula"], DATA, **options, **ERRORS[kind])


def each_inference(answer):
    """Runs a test for each fit and kind of standard error for which R gave this answer."""
    cases = [
        pytest.param(case, kind, want, id=f"{case['formula']}, {kind}")
        for case in R["fits"]
        for kind, want in case["inference"].items()
        if answer in want
    ]
    return pytest.mark.parametrize(("case", "kind", "want"), cases)


def close(got, want, rtol=1e-8, atol=0.0):
    """Equal to this relative error, with blanks in the same places."""
    got, want = np.asarray(got, dtype=float), np.asarray(want, dtype=float)
    assert want.shape in ((), got.shape)
    np.testing.assert_allclose(got, want, rtol=rtol, atol=atol)


def refused(words):
    return pytest.raises(hm.HatmatrixError, match=words)
