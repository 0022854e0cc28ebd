"""What each lesson shows, on its own data and on awkward models."""

import json
import re
from contextlib import nullcontext
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.collinearity.views.ellipse import joint_region
from core.display import glossary
from core.display.blocks import Columns, Metrics, Scene
from core.display.markup import markup
from core.display.projector import enlarged_figure, enlarged_scene
from core.lessons.options import FLAWS, LINES, PLACES, STEPS, ShadowsOptions
from core.lessons.views import covariance as learn_covariance
from core.lessons.views import dummies as learn_dummies
from core.lessons.views import influence as learn_influence
from core.lessons.views import least_squares as learn_least_squares
from core.lessons.views import matrices as learn_matrices
from core.lessons.views import noise as learn_noise
from core.lessons.views import projection as learn_projection
from core.lessons.views import sampling as learn_sampling
from core.lessons.views import shadows as learn_shadows
from core.lessons.views import wobble as learn_wobble
from core.lessons.views.data import YOURS, DataChoice, numeric_predictors, points_of
from core.text import language

BODY = hm.lm("weight ~ . - build", hm.example("body"))


def first_picture(blocks):
    block = next(iter(blocks))
    return json.loads((block.stacks[0][0] if isinstance(block, Columns) else block).content)["pictures"][0]


def numbers(blocks):
    readouts = first_picture(blocks)["readouts"]
    return {each["label"]: float(each["value"].replace("−", "-").replace(",", "").strip("%±()²")) for each in readouts}


def test_the_students_worksheet():
    metrics, table, _ = learn_covariance.worksheet(BODY, DataChoice("students"), 0.0, 1)
    assert [value for _, value in metrics.items] == ["1,071.40", "35.71", "36.94", "0.55716", "−19.4214"]
    assert table.frame["product"].iloc[:30].sum() == pytest.approx(1071.4)


def test_a_parabola_has_no_covariance():
    metrics, *_ = learn_covariance.worksheet(BODY, DataChoice("parabola"), 0.0, 1)
    assert dict(metrics.items)[glossary.term("sum_of_products")] == "0"


def test_total_is_explained_plus_residual_and_r_squared_the_squared_correlation():
    shown = numbers(learn_least_squares.parts(BODY, DataChoice("own"), -0.8, 5))
    # Ten values with an SD of 2 have a sum of squares of 36.
    assert list(shown.values()) == pytest.approx([36, 0.64 * 36, 0.36 * 36, 0.64, -0.8])


@pytest.mark.parametrize("seed", range(5))
def test_only_an_outlier_with_leverage_is_influential(seed):
    flags = {}
    for place in PLACES:
        content = json.loads(next(learn_influence.your_point(BODY, DataChoice("own"), place, seed)).content)
        points = [*content["pictures"][0]["rows"]["points"], content["state"]["point"]]
        row = hm.lm("y ~ x", pd.DataFrame(points, columns=["x", "y"])).augment().iloc[-1]
        flags[place] = (abs(row["studentized"]) > 3, row["leverage"] > 6 / 16, row["cooks_distance"] > 1)
    assert flags == {"ordinary": (0, 0, 0), "outlier": (1, 0, 0), "leverage": (0, 1, 0), "influence": (1, 1, 1)}


def test_samples_that_take_much_of_the_data_are_said_to_vary_less():
    fit = hm.lm("weight_kg ~ height_cm", hm.example("students"))
    notes = [json.loads(next(learn_sampling.from_data(fit, "height_cm", 10, n, 1)).content)["note"] for n in (3, 20)]
    assert not notes[0]
    assert "20 from 30 rows overlap" in notes[1]


def test_as_predictors_overlap_t_fades_while_f_and_predictions_within_the_data_hold():
    apart, close = (numbers(learn_wobble.wobble(r, 1)) for r in (0.0, 0.99))
    assert (apart["VIF"], close["VIF"]) == (1, 50.3)
    assert min(apart["F significant"], close["F significant"], apart["Each t significant"]) > 95
    assert close["Each t significant"] < 15
    assert close["Error at A"] <= apart["Error at A"]
    assert close["Error at B"] > 5 * apart["Error at B"]


@pytest.mark.parametrize("seed", range(6))
def test_a_scatter_plot_hides_a_near_perfect_plane(seed):
    usual = ShadowsOptions(())
    shown = numbers(learn_shadows.shadows(usual.correlation.value, usual.noise.value, "X1", "above", seed))
    assert shown["R², both"] > 0.95
    assert max(shown["R², X1 only"], shown["R², X2 only"]) < 0.1
    assert shown["Residual SD"] > 5 * usual.noise.value


def test_r_squared_of_body_from_the_inverse_correlations():
    assert (
        rf"1 - 1 / \text{{9.689}} = \text{{{BODY.rsquared:.4f}}}"
        in next(learn_matrices.step(BODY, "correlations", "raw")).source
    )


def test_the_projection_leaves_a_residual_at_right_angles():
    readouts = first_picture(learn_projection.projection((1.0, -1.0, 3.0)))["readouts"]
    assert [each["value"] for each in readouts] == ["(1, −1, 3)", "(0, 1, 2)", "(1, −2, 1)", "(0, 0)"]


@pytest.mark.parametrize(("lines", "count"), [("parallel", "4"), ("separate", "6")])
def test_a_new_reference_changes_the_coefficients_and_not_the_lines(lines, count):
    one, other = (
        list(learn_dummies.groups(BODY, DataChoice("penguins"), "species", lines, level))
        for level in ("Adelie", "Gentoo")
    )
    before, after = first_picture(one), first_picture(other)
    assert before["readouts"] == after["readouts"]
    assert before["readouts"][0]["value"] == count
    for a, b in zip(before["panels"][0]["marks"], after["panels"][0]["marks"], strict=True):
        assert np.allclose(a["points"], b["points"])
    (_, first), (coding, second) = one[0].stacks[1], other[0].stacks[1]
    assert list(coding.frame) == ["Adelie", "Chinstrap"]
    assert first.frame.at["Gentoo", "intercept"][1:] == second.frame.at["Adelie", "intercept"][1:]
    assert first.frame.at["Gentoo", "intercept"][0] != second.frame.at["Adelie", "intercept"][0]


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        (lambda: learn_wobble.wobble(1.0, 1), "same column"),
        (lambda: learn_shadows.shadows(1.0, 0.2, "X1", "edge", 1), "same column"),
        (lambda: learn_noise.search(10, 40, "aic", 1), "at least 42 rows"),
        (lambda: learn_sampling.from_data(hm.lm("y1 ~ x1", hm.example("anscombe")), "x1", 6, 12, 1), "than the 11"),
        (lambda: [points_of(hm.lm("y4 ~ x4", hm.example("anscombe"), exclude=[8]), "x4")], "the same x4"),
        (lambda: numeric_predictors(BODY.update(". ~ build")), "needs a numeric predictor"),
        (lambda: learn_dummies.groups(BODY, DataChoice(YOURS, "height"), "", "one", ""), "needs a factor"),
        (lambda: learn_matrices.step(BODY.update(". ~ . - 1"), "xx", "centred"), "intercept"),
    ],
)
def test_what_cannot_be_drawn_says_why(blocks, reason):
    with pytest.raises(hm.HatmatrixError, match=reason):
        list(blocks())


@pytest.mark.filterwarnings("error")
def test_the_ends_of_every_control_give_a_picture():
    own = DataChoice("own")
    views = [
        *(learn_sampling.from_model(*each, 0) for each in product((1, 1000), (2, 3, 200), FLAWS, (0, 1))),
        *(learn_covariance.rectangles(BODY, DataChoice("cloud"), r, 0) for r in (-1.0, 0.0, 1.0)),
        *(learn_least_squares.parts(BODY, own, r, 0) for r in (-1.0, 0.0, 1.0)),
        *(learn_least_squares.your_line(BODY, own, r, 0, True) for r in (-1.0, 0.0, 1.0)),
        *(learn_shadows.shadows(r, noise, "X1 + X2", "X2", 0) for r, noise in product((0.0, 0.99), (0.0, 1.0))),
        *(learn_noise.search(*each, "bic", 0) for each in ((10, 1), (10, 8), (200, 1), (45, 40))),
        *(learn_projection.projection(y) for y in ((0.0, 0.0, 0.0), (2.0, 2.0, 2.0), (2.0, -2.0, 2.0))),
    ]
    for blocks in views:
        assert first_picture(blocks)["panels"]


def awkward_fits():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(1, 2, (24, 3)), columns=["y", "b", "</script>"])
    data = data.assign(g=list("abc") * 8, day=pd.date_range("2024-01-01", periods=24), flat=1.0, twice=2 * data["b"])
    data = data.assign(lump=[1.0] + [0.0] * 23, gappy=data["b"].mask(data.index < 3), lone=["u"] + ["v"] * 23)
    formulas = "1|g|0 + b + g|day + g|poly(b, 2) * g|b + twice|flat + g|lump + lone|gappy + `</script>`"
    yield from (hm.lm(f"y ~ {each}", data) for each in formulas.split("|"))
    yield hm.lm("twice ~ b + g", data)
    yield hm.lm("log(y) ~ b + g", data, "twice", [0], "HC3")
    yield from (hm.lm("y ~ b", data.head(n)) for n in (2, 3))


def on_your_data(fit):
    yield from (learn_matrices.step(fit, step, "raw") for step in STEPS if step != "projection")
    yield learn_matrices.step(fit, "covariance", "standardised")
    for predictor in numeric_predictors(fit):
        source = DataChoice(YOURS, predictor)
        yield from (view(fit, source, 0, 1) for view in (learn_covariance.rectangles, learn_covariance.worksheet))
        yield from (
            learn_least_squares.your_line(fit, source, 0, 1, True),
            learn_least_squares.parts(fit, source, 0, 1),
        )
        yield learn_influence.your_point(fit, source, "influence", 1)
        yield from (learn_sampling.from_data(fit, predictor, count, n, 1) for count in (1, 10) for n in (2, fit.nobs))
        for (factor, levels), lines in product(learn_dummies.factors(fit, source).items(), LINES):
            yield learn_dummies.groups(fit, source, factor, lines, levels[-1])


# By formula and rows: what refuses, and why. All else must draw.
ON_A_LINE = ("rectangles", "worksheet", "your_line", "parts", "your_point", "from_data", "groups")
REFUSED = {
    ("y ~ 0 + b + g", 24): {"step": "same model only if"},
    ("y ~ flat + g", 24): dict.fromkeys(ON_A_LINE, "has the same flat"),
    ("y ~ lump + lone", 24): {"from_data": "lump took one value"},
    ("twice ~ b + g", 24): {"step": "fits every row exactly"},
    ("y ~ b", 2): {"step": "fits every row exactly|as many coefficients as rows"},
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fit", list(awkward_fits()), ids=lambda fit: fit.formula)
def test_an_awkward_model_is_refused_only_the_pictures_that_it_cannot_give(fit):
    causes, refused = REFUSED.get((fit.formula, fit.nobs), {}), []
    numeric = fit.formula not in ("y ~ 1", "y ~ g")
    with nullcontext() if numeric else pytest.raises(hm.HatmatrixError, match="numeric predictor"):
        for blocks in on_your_data(fit):
            try:
                assert list(blocks)
            except hm.HatmatrixError as error:
                assert blocks.__name__ in causes and re.search(causes[blocks.__name__], str(error))
                assert ". " in str(error), "a reason, then the way out"
                refused.append(blocks.__name__)
    assert set(refused) == causes.keys()
    assert refused.count("step") <= 3, "only the two of Cov(b), and the correlations, need more than X"


def test_many_rows_thin_the_dots_and_not_the_statistics():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(50_000, 2)), columns=["x", "y"])
    (board,) = learn_covariance.rectangles(hm.lm("y ~ x", data), DataChoice(YOURS, "x"), 0, 1)
    picture = first_picture([board])
    assert len(picture["rows"]["points"]) <= 400
    assert picture["moments"]["sxy"] / 49_999 == pytest.approx(data["x"].cov(data["y"]))
    assert "of 50,000 rows are drawn" in board.content


def test_a_projector_enlarges_copies_of_figures_and_scenes():
    figure = next(joint_region(BODY, "height", "chest")).stacks[0][0]
    large = enlarged_figure(figure)
    assert large.spec["layer"][2]["mark"]["size"] == 2 * figure.spec["layer"][2]["mark"]["size"]
    assert large.spec["config"]["axis"].keys() > figure.spec["config"]["axis"].keys()
    scene = enlarged_scene(Scene([{"marker": {"size": 5}, "x": [1]}], {}, ""))
    assert scene.traces == [{"marker": {"size": 7}, "x": [1]}]


def test_terms_explain_themselves_on_hover_and_focus():
    html = markup(Metrics(((glossary.term("leverage"), "1"), ("Leverage", "2"))))
    assert html.count("<abbr title=") == html.count('tabindex="0"') == 1
    assert "<dt>Leverage</dt>" in html  # a user's name
    vif, power, *_ = first_picture(learn_wobble.wobble(0.5, 1))["readouts"]
    assert vif["meaning"].startswith("Variance inflation") and "meaning" not in power


@pytest.mark.parametrize(
    ("toy", "blocks"),
    [
        ("covariance", lambda: learn_covariance.rectangles(BODY, DataChoice("cloud"), 0.5, 1)),
        ("leastSquares", lambda: learn_least_squares.your_line(BODY, DataChoice("own"), 0.5, 1, True)),
        ("influence", lambda: learn_influence.your_point(BODY, DataChoice("own"), "outlier", 1)),
    ],
)
def test_a_toy_is_sent_every_word_that_it_looks_up_and_has_none_of_its_own(toy, blocks):
    script = (Path(__file__).parents[2] / "pages/shell/elements/board_toys.js").read_text("utf-8")
    code = script.partition(f"function {toy}(")[2].partition("\n}\n")[0]
    content, wanted = json.loads(next(blocks()).content), re.findall(r"\b(words|terms)\.(\w+)", code)
    assert wanted and all(entry in content[kind] for kind, entry in wanted)
    assert not re.search(r'"[A-Z]', code)


def test_a_board_writes_numbers_in_the_readers_marks():
    with language.speaking("de"):
        content = json.loads(next(learn_projection.projection((0.5, -1.0, 2.0))).content)
    assert (content["notation"]["."], content["notation"][","]) == (",", ".")
    assert content["pictures"][0]["readouts"][0]["value"] == "(0,5; −1; 2)"
