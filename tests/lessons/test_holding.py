import json

import numpy as np
import pytest

from core.lessons import simulation
from core.lessons.views import holding


@pytest.mark.parametrize("correlation", [-0.9, 0.0, 0.3, 0.8, 0.9])
def test_the_points_move_to_the_added_variable_plot(correlation):
    for seed in range(20):
        x, z, y = simulation.lurking(correlation, seed)
        assert np.corrcoef(x, z)[0, 1] == pytest.approx(correlation)
        _, held, of_z = np.linalg.lstsq(np.c_[np.ones_like(x), x, z], y)[0]
        alone = held + correlation * of_z  # the omitted-variable formula, for z-scores
        assert held < 0
        assert (alone > 0) == (correlation > 0.5)
        for step, slope in ("alone", alone), ("groups", alone), ("removed", held):
            (picture,) = json.loads(next(holding.lurking(step, correlation, seed)).content)["pictures"]
            panel = picture["panels"][0]
            dots = np.vstack([each["points"] for each in panel["marks"] if each["kind"] == "dots"])
            assert np.polyfit(*dots.T, 1)[0] == pytest.approx(slope)
            assert (np.abs(dots) < [panel["x"]["high"], panel["y"]["high"]]).all()
            shown = [float(each["value"].replace("−", "-")) for each in picture["readouts"]]
            assert shown == pytest.approx([alone] if step == "alone" else [alone, held], abs=0.005)
