import json

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.scatter.smoothing import smooth
from core.analyses.scatter.views import plotted, scatter, scatter_3d, scatter_matrix
from core.display import scenes
from core.display.blocks import Scene
from core.formula.syntax import name, parse_expression
from core.model.lm import fit_model
from core.model.spec import Inference, Model
from core.text import numbers
from tests.reference.models import DATA, FOLDER, close

R = json.loads((FOLDER / "explore.json").read_text("utf-8"))
KINDS = pytest.mark.parametrize("kind", ["classical", "HC3"])


def fitted(kind="classical"):
    return fit_model(Model("y ~ x + log(u) + z + g", "w", (1, 2)), DATA, Inference(kind, level=0.9))


def flat(fit, x, **options):
    return list(scatter.two_variables(fit, parse_expression(x), name("y"), scatter.Layers(**options)))


def solid(fit, first="x", second="u", **options):
    return list(scatter_3d.scene(fit, first, second, scatter_3d.Layers(**options)))


def places(trace):
    return np.array([trace[axis] for axis in "xyz"], dtype=float).T


def words(blocks):
    return " ".join(getattr(block, "text", "") for block in blocks)


@KINDS
@pytest.mark.parametrize(
    ("case", "x", "options"),
    [
        ("line", "log(u)", {}),
        ("parabola", "x", {"degree": 2}),
        ("gap", "gap", {}),
        ("separate", "x", {"group": "g", "separate": True}),
    ],
)
def test_bands_are_r_s_under_the_fit_s_rows_weights_errors_and_level(kind, case, x, options):
    curve = flat(fitted(kind), x, prediction=True, **options)[0].data["curve"]
    ends = curve[curve["group"].isin(["", "b"])].iloc[[0, -1]]
    close(ends[["fit", "lwr", "upr"]], R[case][kind])
    close(ends[["low", "high"]], R[case]["prediction"])


def test_separate_lines_are_put_in_words():
    text = words(flat(fitted(), "x", group="g", separate=True))
    assert "{} for a, {} for b and {} for c".format(*map(numbers.short, R["slopes"])) in text
    assert numbers.p_phrase(R["parallel_p"]) in text


def test_rows_lost_to_another_column_s_gaps_are_told():
    blocks = flat(fitted(), "gap")
    assert "3 of the model's 70 rows" in words(blocks)
    assert set(blocks[0].data["points"]["row"]) == set(DATA.index) - {1, 2, 3, 17, 40}


@pytest.mark.parametrize("shape", R["lowess"])
def test_the_smoother_is_r_s_lowess(shape):
    x, y, curve = (np.array(R["lowess"][shape][part]) for part in ("x", "y", "curve"))
    close(smooth(x, y), np.unique(curve, axis=0).T, 1e-6)


def test_a_window_of_outliers_takes_its_first_row_as_in_r():
    x, y = np.array([0.0, 2, 3, 3, 5, 2, 1]), np.array([-0.38, -6.33, -1.14, -0.28, -1.82, 0.87, 3.12])
    assert smooth(x, y)[1][2] == pytest.approx(-6.33)  # R: lowess(x, y)$y[3]


@pytest.mark.parametrize("seed", range(10))
def test_the_smoother_keeps_a_straight_line_wherever_it_lies(seed):
    rng = np.random.default_rng(seed)
    x = 10.0 ** rng.integers(10) + rng.uniform(size=rng.integers(8, 300))
    along, heights = smooth(x, 1e6 + 3 * (x - x.min()))
    close(heights - 1e6, 3 * (along - x.min()), atol=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_the_smoother_keeps_a_straight_line_through_many_tied_rows(seed):
    rng = np.random.default_rng(seed)
    x = rng.choice(rng.normal(size=rng.integers(4, 12)), rng.integers(5001, 200_000))
    along, heights = smooth(x, 3 * x)
    close(heights, 3 * along, atol=1e-9)
    assert (along[0], along[-1]) == (x.min(), x.max())
    assert len(smooth(np.where(x > x.mean(), 0.1, 0.7), x)[0]) == 0  # two values have no trend, however many rows


def test_many_rows_thin_the_dots_but_not_the_statistics():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(size=(20_000, 2)), columns=["x", "u"])
    table["y"] = 2 * table["x"] + rng.normal(0, 0.1, len(table))
    figure = flat(hm.lm("y ~ x + u", table), "x", smoother=True)[0]
    assert len(figure.data["points"]) <= 3000 and table["y"].idxmax() in set(figure.data["points"]["row"])
    curve, path = figure.data["curve"], figure.data["smooth"]
    close(curve["fit"], np.polyval(np.polyfit(table["x"], table["y"], 1), curve["x"]))
    close(path["y"], 2 * path["x"], atol=0.01)
    assert len(smooth(table["x"].to_numpy(), table["y"].to_numpy())[0]) == 200


@KINDS
@pytest.mark.parametrize("case", ["alone", "full"])
def test_surfaces_are_r_s(kind, case):
    scene = solid(fitted(kind), full=case == "full", confidence=True)[0]
    sheets = [places(trace) for trace in scene.traces if trace["type"] == "mesh3d"]
    for sheet, want in zip(sheets, np.transpose(R[case][kind]), strict=True):
        corners = sheet[np.lexsort(sheet.T[1::-1])].reshape(25, 25, 3)[::24, ::24]
        close(corners[..., 2].ravel(), want)


def test_in_the_full_model_a_point_stands_its_residual_above_the_surface():
    fit = fitted()
    blocks = solid(fit, full=True, residuals=True)
    dots, segments = blocks[0].traces[:2]
    close(dots["z"], R["adjusted"])
    close(places(segments)[::3, 2] - places(segments)[1::3, 2], fit.resid)
    assert dots["customdata"] == list(range(3, 73))
    assert "full model at z = " in words(blocks)
    assert "these two alone, y ~ x + log(u)" in words(solid(fit))


def test_the_ellipsoid_lies_at_one_mahalanobis_distance():
    away = places(solid(fitted(), ellipsoid=0.8)[0].traces[-1]) - R["cloud"]["centre"]
    close(np.sum(away @ np.linalg.inv(R["cloud"]["covariance"]) * away, axis=1), R["cloud"]["radius2"], 1e-5)


def test_a_gap_in_the_group_keeps_its_row():
    table = DATA.assign(g=DATA["g"].mask(DATA.index < 5))
    traces = solid(hm.lm("y ~ x + u", table), group="g")[0].traces
    assert {t["name"]: t["customdata"] for t in traces if "customdata" in t}["(missing)"] == [1, 2, 3, 4]


def test_the_matrix_puts_each_row_in_each_panel():
    table = pd.DataFrame({"y": [0, 1, 3], "a": [5, 6, 4], "b": [9, 7, 8]})
    figure = next(scatter_matrix.matrix(hm.lm("y ~ a", table), [name(each) for each in table], None))
    first = figure.data["points"].query("row == 0")
    close(first[["x", "y"]], [[0.08, 1.5], [0.08, 0.92], [1.5, 0.92]])
    assert "r = −0.50" in set(figure.data["words"]["text"])


def test_plotly_is_given_no_markup_from_users():
    text = "<b>a</b> &amp; %{x} $x$"
    assert scenes.literal(text).replace("\u2060", "") == text
    table = DATA.assign(**{text: DATA["x"], "g": DATA["g"] + text, "who": [f"{k}{text}" for k in range(72)]})
    scene = solid(hm.lm(f"y ~ `{text}` + u", table), text, group="g")[0]
    sent = json.dumps([scene.traces, scene.layout])
    assert not [each for each in ("<b>", "&amp;", "%{", "$x$") if each in sent]


ODD = DATA.assign(when=pd.date_range("2020-01-01", periods=72), one=1.0, exact=2 * DATA["x"], twice=2 * DATA["x"])


@pytest.mark.parametrize(
    ("formula", "rows"),
    [
        *((f"y ~ {side}", 72) for side in ("1", "g * h", "0 + x + u", "0 + g + x", "when + x + flag", "one + x + z")),
        *((f"y ~ {side}", 72) for side in ("x + twice + u", "poly(x, 2) * u + factor(k)", "gap + x:u + g * cell")),
        ("exact ~ x + u", 72),
        ("I(y / u) ~ scale(x) + z", 72),
        ("when ~ x + z", 72),
        ("y ~ x + u", 3),
    ],
)
def test_awkward_models_are_drawn(formula, rows):
    fit = hm.lm(formula, ODD.iloc[:rows])
    y, first, second, *_ = plotted.variables(fit).values()
    everything = {"residuals": True, "confidence": True, "group": plotted.groupings(fit)[1]}
    blocks = [
        *plotted.lead(fit),
        *scatter.two_variables(fit, first, y, scatter.Layers(separate=True, smoother=True, **everything)),
        *scatter_matrix.matrix(fit, [y, first, second], everything["group"]),
    ]
    for full in (False, True):
        blocks += solid(fit, first.columns[0], second.columns[0], full=full, ellipsoid=0.5, **everything)
    assert "nan" not in words(blocks) and numbers.BLANK not in words(blocks)
    for scene in (block for block in blocks if isinstance(block, Scene)):
        json.dumps([scene.traces, scene.layout], allow_nan=False)
        assert sum(len(trace.get("customdata", ())) for trace in scene.traces) == fit.nobs


@pytest.mark.parametrize(("weights", "median"), [("rule", False), ("counts", True)])
def test_the_prediction_band_claims_the_median_weight_only_if_it_uses_it(weights, median):
    data = hm.example("calibration").assign(rule=lambda rows: rows["conc"] ** -2.0, counts=[1, 2, 4] * 7)
    fit = hm.lm("area ~ conc", data, weights)
    (x,), y = fit.design.formula.variables, fit.design.formula.response
    blocks = scatter.two_variables(fit, x, y, scatter.Layers(prediction=True))
    assert any("median weight" in getattr(block, "text", "") for block in blocks) == median
