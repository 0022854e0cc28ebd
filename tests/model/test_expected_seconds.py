import numpy as np
import pandas as pd
import pytest

import core as hm
from core.model.resampling import counts


def test_a_slower_computer_and_a_rare_level_lengthen_the_estimate(monkeypatch):
    levels, y = np.arange(400) % 20, np.sin(np.arange(400))
    even = hm.lm("y ~ factor(g)", pd.DataFrame({"y": y, "g": levels}))
    rare = hm.lm("y ~ factor(g)", pd.DataFrame({"y": y, "g": np.r_[0, np.maximum(levels[1:], 1)]}))
    monkeypatch.setattr(counts, "slowness", lambda: 1)
    seconds = counts.expected_seconds(even, 2000)
    assert rare.rank == even.rank and counts.expected_seconds(rare, 2000) > seconds
    monkeypatch.setattr(counts, "slowness", lambda: 3)
    assert counts.expected_seconds(even, 2000) == pytest.approx(3 * seconds)
