"""Dots that are placed outside Vega, against Vega's own drawing of the same figure."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from core.display import charts
from core.display.figure_edits import AxisEdits, Edits
from core.display.layers import Layer
from core.reports.writers import clouds, pictures

_DOT = re.compile(r'<path transform="translate\(([^,]+),([^)]+)\)"')


def scatter(x, y, **encodings):
    frame = pd.DataFrame({"row": range(len(x)), "x": x, "y": y, "group": np.resize(["a", "b"], len(x))})
    line = Layer("points").mark("line", color=charts.FIT).encode(charts.x("x"), charts.y("y", "x"))
    return charts.figure([charts.points(frame, "x", "y", **encodings), line], "Dots", points=frame)


X, Y = np.random.default_rng(0).lognormal(0, 0.5, (2, 700))
FIGURES = {
    "plain": scatter(X, Y),
    "tiny": scatter(X * 1e-18, -Y * 1e-18),
    "gaps": scatter(np.where(X > 2, np.nan, X), np.where(Y > 2, np.inf, Y)),
    "constant": scatter(np.ones(700), Y),
    "limits": replace(scatter(X, Y), edits=Edits(x=AxisEdits(low=1, high=2), grey=True)),
    "log": replace(scatter(X, Y), edits=Edits(y=AxisEdits(log=True))),
    "groups": scatter(X, Y, **charts.by_group("g", ["a", "b"], shapes=True)),
}


@pytest.mark.parametrize("name", FIGURES)
def test_each_dot_is_where_vega_would_put_it(name, monkeypatch):
    ours = pictures.svg(FIGURES[name])
    assert ("cloud0_marks" in ours) == (name not in ("log", "groups"))
    monkeypatch.setattr(clouds, "_FEWEST", np.inf)
    vega = pictures.svg(FIGURES[name])
    places = [np.array(_DOT.findall(each), float) for each in (ours, vega)]
    assert len(places[1]) > 500
    np.testing.assert_allclose(*places, atol=0.001)
    rest = [re.sub(r"\w+_marks|clip\d+", "", _DOT.sub("", each)) for each in (ours, vega)]
    assert rest[0] == rest[1]


def test_joined_dots_deepen_where_they_overlap_as_single_ones_do(monkeypatch):
    def pixels():
        return np.asarray(Image.open(io.BytesIO(pictures.png(FIGURES["plain"], pictures.HALF))), float)

    ours = pixels()
    monkeypatch.setattr(clouds, "_FEWEST", np.inf)
    # Of 255. A lost overlap would differ by 49; an edge may be smoothed a little otherwise.
    assert np.abs(ours - pixels()).max() < 30


def test_unsmoothed_dots_lay_down_the_same_ink():
    smooth, plain = (
        np.asarray(Image.open(io.BytesIO(pictures.png(FIGURES["plain"], pictures.HALF, smooth=each))).reduce(8), float)
        for each in (True, False)
    )
    assert 0 < np.abs(smooth - plain).max() < 15  # of 255, in squares of the size of a dot
