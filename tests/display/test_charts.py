"""What Vega draws from our specs."""

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.collinearity.views import collinearity
from core.analyses.diagnostics.views import verdicts
from core.analyses.effects.views import plot
from core.analyses.fit.views import model_fit
from core.analyses.paper import part
from core.analyses.predict.views import cases, predict
from core.analyses.scatter.views import scatter_matrix
from core.analyses.scatter.views.plotted import variables
from core.display import charts, scenes
from core.display.blocks import Figure, Note
from core.display.layers import Layer, channel
from core.display.screen import on_screen
from core.reports.writers import pictures
from core.text import language

LONG = "Number of whole years that have elapsed since "
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(800, 3)), columns=["pay", f"{LONG}doctorate", f"{LONG}first hired"])
TABLE = TABLE.assign(pay=5000 + 1000 * TABLE["pay"], year=RNG.integers(1980, 2021, 800))
FIT = hm.lm("pay ~ .", TABLE)


def figure(blocks):
    return next(block for block in part(blocks) if isinstance(block, Figure))


def test_an_axis_of_years_has_no_comma_and_others_keep_theirs():
    drawn = pictures.svg(figure(plot.effect(FIT, "year", None)))
    assert ">2000<" in drawn and ">4,000<" in drawn


def test_long_names_on_an_axis_keep_their_ends():
    drawn = pictures.svg(figure(model_fit.coefficients(FIT)))
    assert "since doctorate<" in drawn and "since first hired<" in drawn and LONG not in drawn


@pytest.mark.parametrize("presenting", [False, True])
@pytest.mark.parametrize(("rows", "renderer"), [(50, "svg"), (800, "canvas")])
def test_a_chart_for_a_canvas_has_no_colour_that_a_canvas_paints_black(rows, renderer, presenting):
    fit = hm.lm("pay ~ .", TABLE[:rows])
    spec = on_screen(figure(scatter_matrix.matrix(fit, list(variables(fit).values()), None)), presenting).spec
    assert spec["usermeta"]["embedOptions"]["renderer"] == renderer
    assert (charts.INK in str(spec)) == (renderer == "svg")


def test_a_case_starts_at_a_whole_year_and_its_ends_share_their_decimals():
    assert cases.inputs(FIT)["year"].default == round(TABLE["year"].mean())
    assert set(list(predict.intervals(FIT))[1].formats.values()) == {",.0f"}


def test_model_fit_points_to_a_typing_error():
    wrong = TABLE.assign(pay=TABLE["pay"].mask(TABLE.index == 7, 500_000))
    assert next(verdicts.alarm(hm.lm("pay ~ .", wrong))).text.startswith("Row 7 is far out")
    assert not list(verdicts.alarm(FIT))


def dots(x, y, across=None):
    chart = Layer("dots").mark("point").encode(across or charts.x("x"), charts.y("y"))
    return pictures.svg(charts.figure(chart, "", dots=pd.DataFrame({"x": x, "y": y})))


@pytest.mark.parametrize(
    ("code", "thousands", "half", "month", "day"),
    [
        ("en", "20,000", "0.5", "April", "9 Jan"),
        ("it", "20.000", "0,5", "aprile", "9 gen"),
        ("es", "20.000", "0,5", "abril", "9 ene"),
        ("pl", "20\xa0000", "0,5", "kwiecień", "9 sty"),
        ("hr", "20.000", "0,5", "travanj", "9. sij"),
    ],
)
def test_axes_follow_the_language(code, thousands, half, month, day):
    dates = channel("x", "x:T", scale={"type": "utc"})
    with language.speaking(code):
        years = dots([1980, 2020], [10_000, 30_000])
        months = dots(pd.to_datetime(["2021-01-01", "2021-12-01"]), [0, 2], dates)
        days = dots(pd.to_datetime(["2021-01-07", "2021-01-12"]), [0, 1], dates)
        scene = scenes.scene([scenes.points(np.eye(3))], "xyz", "")
    assert ">2000<" in years and f">{thousands}<" in years
    assert f">{half}<" in months and f">{month}<" in months and f">{day}<" in days
    assert scene.layout["separators"] == half[1] + thousands[2]


def test_tooltip_lines_with_one_title_all_show():
    frame = pd.DataFrame({"row": [1], "x": [1.0], "y": [2.0]})
    lines = charts.figure(charts.points(frame, "Row", "Row"), "", points=frame).spec["encoding"]["tooltip"]
    assert len({line["title"] for line in lines}) == 3


@pytest.mark.parametrize("seed", range(4))
def test_thinning_keeps_the_extremes_whatever_the_gaps_and_ties(seed):
    rng = np.random.default_rng(seed)
    spread, tied, gappy = rng.standard_cauchy(9000), rng.poisson(0.1, 9000), np.full(9000, np.nan)
    gappy[rng.choice(9000, 60, replace=False)] = rng.normal(size=60)
    shown = charts.thin(spread, tied, gappy, most=600)
    assert len(shown) <= 600
    for values in spread, tied, gappy:
        whole, kept = (pd.Series(each).dropna().sort_values().tolist() for each in (values, values[shown]))
        assert (kept[:10], kept[-10:]) == (whole[:10], whole[-10:])


def test_a_small_figure_has_a_scale_on_both_axes():
    frame = pd.DataFrame({"row": [1, 2], "x": [-4.9, 4.9], "y": [-4.9, 4.9]})
    ends = {"nice": False}
    dots = charts.points(frame, "x", "y", x=charts.x("x", scale=ends), y=charts.y("y", scale=ends))
    assert pictures.svg(charts.figure([dots], "", 240, points=frame), pictures.HALF).count(">−2<") == 2


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([0.123456789, np.nan], "0.12346"),
        ([12_345_678.4, 3], "12,345,678"),
        ([-9_876_543_210, np.inf], "−9,876,543,210"),
        ([2021.25, 1980], "2021.25"),
    ],
)
def test_a_tooltip_rounds_no_whole_digit_away(values, shown):
    column, tipped = pd.Series(values), Layer("all").mark("point").encode(tooltip=[charts.tip("x", "x")])
    (line,) = charts.figure(tipped, "", all=pd.DataFrame({"x": column})).spec["encoding"]["tooltip"]
    label = channel("text", "x:Q", format=line["format"])
    chart = Layer("one").mark("text").encode(charts.x("x"), label)
    assert f">{shown}<" in pictures.svg(charts.figure(chart, "", one=pd.DataFrame({"x": column[:1]})))


@pytest.mark.parametrize("terms", [40, 41])
def test_a_chart_that_leaves_terms_out_says_so(terms):
    wide = hm.lm("x0 ~ .", pd.DataFrame(np.random.default_rng(0).normal(size=(90, terms + 1))).add_prefix("x"))
    for view in model_fit.coefficients, collinearity.inflation:
        notes = [block.text for block in part(view(wide)) if isinstance(block, Note)]
        assert any(note.startswith("The chart shows") and note.endswith("of 41.") for note in notes) == (terms > 40)
