"""Events from a browser that has not yet drawn the answer to the last one."""

import pytest
from streamlit.runtime.scriptrunner import StopException
from streamlit.testing.v1 import AppTest

from tests.pages.app import App


def formula(app):
    return app.workspace.project.model.formula


def with_saved(*names):
    app = App("models", "prestige")
    for name in names:
        app.pick("formula", f"prestige ~ {name}").pick("models.name", name).click("models.save")
    return app


def test_an_old_formula_that_still_shows_is_not_typed_again():
    app = App(formula="weight ~ height + hips + chest + head")
    screen = app.screen()
    for left in (["height", "hips", "chest"], ["height", "hips"], ["height"]):
        assert formula(app.send(screen, "predictors", left)) == "weight ~ " + " + ".join(left)
    assert app.run().test.text_area(key="formula").value == formula(app) == "weight ~ height"


def test_an_edit_to_old_chips_keeps_what_was_typed_meanwhile():
    app = App(formula="weight ~ height + hips")
    screen = app.screen()
    app.send(screen, "formula", "weight ~ height + hips + chest").send(screen, "predictors", ["hips"])
    assert formula(app) == "weight ~ hips + chest"


def test_an_old_value_counts_again_once_the_screen_is_up_to_date():
    app = App(formula="weight ~ height + hips").pick("predictors", ["hips"])
    assert formula(app.pick("formula", "weight ~ height + hips")) == "weight ~ height + hips"


def test_the_screen_of_another_data_set_changes_nothing():
    app = App()
    screen = app.screen()
    app.workspace.open_example("prestige")
    before = app.workspace.project
    app.run().send(screen, "predictors", ["height"]).send(screen, "formula", "weight ~ 1")
    assert app.workspace.project == before
    assert "Nothing was changed" not in app.text


def test_two_clicks_on_one_screen_remove_one_model():
    app = with_saved("income", "women", "education")
    screen = app.screen()
    app.send(screen, "models.remove").send(screen, "models.remove")
    assert len(app.workspace.project.saved) == 2
    assert len(app.click("models.remove").workspace.project.saved) == 1


def test_every_click_on_undo_counts_even_on_one_screen():
    app = App(formula="weight ~ height")
    for name in ("hips", "chest", "head"):
        app.pick("formula", f"weight ~ {name}")
    screen = app.screen()
    assert formula(app.send(screen, "undo").send(screen, "undo").send(screen, "undo")) == "weight ~ height"


@pytest.mark.parametrize("name", ["income", "women"])
def test_a_click_knows_of_the_pick_that_came_with_it(name):
    app = with_saved("income", "women", "education")
    app.test.selectbox(key="models.saved").set_value(name)
    left = {each.name for each in app.click("models.remove").workspace.project.saved}
    assert left == {"income", "women", "education"} - {name}


def test_a_change_that_a_newer_run_stops_is_made_by_that_run(monkeypatch):
    def stopped(_):
        monkeypatch.undo()
        raise StopException

    app = App()
    screen = app.screen()
    monkeypatch.setattr(app.workspace, "type_formula", stopped)
    assert formula(app.send(screen, "formula", "weight ~ hips")) != "weight ~ hips"
    assert formula(app.send(screen, "formula", "weight ~ hips")) == "weight ~ hips"


def test_a_control_keeps_its_value_when_its_limits_change():
    def script():
        import streamlit as st

        from core.options import Bounded
        from pages.shell import controls, events

        st.session_state.page_is_new = False
        events.handle()
        controls.slider(Bounded("size", "Size", 5, False, 0, st.session_state.get("most", 10)))
        events.finish()

    test = AppTest.from_function(script, default_timeout=120).run().run()
    test.session_state["most"] = 20
    assert test.run().slider(key="size").value == test.run().slider(key="size").value == 5


def test_a_late_request_from_the_page_before_does_not_lead_back_to_it():
    app = App("lecture")
    before = app.screen()
    app.click("lecture.give").test.switch_page("pages/lecture.py")._run(before)
    assert app.workspace.lectern.showing
    assert not app.go("lecture").workspace.lectern.showing  # from the new screen, the user may leave
