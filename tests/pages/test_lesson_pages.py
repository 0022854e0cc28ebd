import pytest

from pages.shell.navigation import MENU
from tests.pages.app import App


def boards(app):
    return [each for each in app.test.main.get("bidi_component") if each.key == "board"]


@pytest.mark.parametrize("page", MENU["Learn"])
def test_a_lesson_has_a_picture_a_reset_and_a_way_back(page):
    app = App(page)
    assert MENU["Learn"][page] in app.text
    assert len(boards(app)) + len(app.charts) == 1
    assert app.test.main.get("page_link")[0].proto.label.startswith("Your model")
    app.click("lesson.reset")


def test_draw_again_moves_the_seed_and_reset_clears_this_lesson_alone():
    app = App("learn_sampling").set("noise.rows", 80)
    first = boards(app)[0].proto.json
    app.click("lesson.again").pick("sampling.n", 50)
    assert app.workspace.project.setting("sampling.seed") == 2
    assert boards(app)[0].proto.json != first
    assert app.click("lesson.reset").workspace.project.settings == (("noise.rows", 80),)


@pytest.mark.parametrize("lesson", ["covariance", "least_squares", "sampling", "influence", "dummies"])
def test_without_a_numeric_predictor_a_lesson_says_so(lesson):
    app = App(f"learn_{lesson}", "penguins", "body_mass_g ~ species").pick(f"{lesson}.data", "yours")
    assert "needs a numeric predictor" in app.text
    assert not boards(app)


def test_every_step_of_the_matrices():
    app = App("learn_matrices", "cheddar")
    for step in ("xx", "inverse", "covariance", "hat", "correlations"):
        assert app.pick("matrices.step", step).charts
    assert boards(app.pick("matrices.step", "projection"))


def test_presenter_mode_hides_the_sidebar_and_holds_back_each_conclusion():
    app = App("collinearity")
    assert "The predictors overlap" in app.text
    app.pick("presenter", True)
    assert not app.test.sidebar.selectbox
    assert "The predictors overlap" not in app.text
    assert "The predictors overlap" in app.click("reveal.1").set("collinearity.tab", "Matrices").text
    assert "An outlier lies" not in app.go("learn_influence").text
    assert "The predictors overlap" not in app.go("collinearity").text
    assert "The predictors overlap" in app.pick("presenter", False).text
    assert app.test.sidebar.selectbox
