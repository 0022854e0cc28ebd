from dataclasses import replace

import pytest

from pages.shell.navigation import LESSONS, TITLES
from tests.pages.app import App


def boards(app):
    return [each for each in app.test.main.get("bidi_component") if each.key == "board"]


@pytest.mark.parametrize("page", LESSONS)
def test_a_lesson_has_a_picture_a_reset_and_a_way_back(page):
    app = App(page)
    assert str(TITLES[page]) in app.text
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


def test_a_correlation_moves_in_fine_steps_near_one_and_keeps_any_stored_value():
    app = App("learn_wobble").pick("wobble.r", 0.98)
    assert "25.3" in boards(app)[0].proto.json  # 1 / (1 - 0.98²)
    assert app.set("wobble.r", 0.37).test.select_slider(key="wobble.r").value == 0.37


def test_lessons_go_on_while_a_link_waits_for_its_file():
    app = App("learn_wobble")
    project = app.workspace.project
    app.workspace.follow(replace(project, source=replace(project.source, name="crime.csv", digest="0" * 64)))
    assert "crime.csv" not in app.run().text
    assert boards(app)
    for page in ("learn_matrices", "fit", "prepare"):
        assert "appear here once the file is open" in app.go(page).text


def test_a_presenter_changes_the_model_without_the_sidebar():
    app = App("collinearity").pick("presenter", True)
    app.test.session_state["model"] = True
    assert "weight ~ height 1,427 rows" in app.run().pick("predictors", ["height"]).text


def test_another_sample_opens_on_half_of_a_small_table():
    app = App("learn_sampling", "cement").pick("sampling.data", "yours")
    assert "Samples of 6 from 13 rows" in boards(app)[0].proto.json
    assert (
        "assumes independent"
        in boards(app.pick("sampling.data", "model").set("sampling.flaw", "variance"))[0].proto.json
    )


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
    assert "The predictors overlap" in app.click("reveal.1").set("collinearity.tab", "matrices").text
    assert "An outlier lies" not in app.go("learn_influence").text
    assert "The predictors overlap" not in app.go("collinearity").text
    assert "The predictors overlap" in app.pick("presenter", False).text
    assert app.test.sidebar.selectbox
