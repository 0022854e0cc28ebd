import pytest

from core.project import course
from pages.shell.navigation import TITLES
from tests.pages.app import App


def keys(app, start):
    return [each.key for each in (*app.test.main.button, *app.test.main.text_input) if each.key.startswith(start)]


def test_the_button_comes_with_an_interest_in_lectures_and_the_page_orders_the_screens():
    app = App("fit", "cheddar")
    assert not keys(app, "lecture.add")
    app.go("lecture").go("fit").click("lecture.add")
    assert app.test.button(key="lecture.add").disabled
    app.go("learn_holding").click("lecture.add").go("lecture")
    app.pick(keys(app, "note.")[1], "<b>Why?</b>").click(keys(app, "up.")[1])
    lectern = app.workspace.lectern
    assert [(s.page, s.note) for s in lectern.lecture.screens] == [("learn_holding", "<b>Why?</b>"), ("fit", "")]
    app.click(keys(app, "remove.")[0])
    assert "1. Model fit The taste of cheddar · taste ~" in app.text
    assert "2. Model fit" in app.click("lecture.undo").text


def test_the_page_names_a_missing_file_and_offers_its_new_version():
    app = App("lecture").upload("rents.csv", "x,y\n1,2\n2,5\n3,5\n4,8\n").go("fit").click("lecture.add")
    app.workspace.close(app.workspace.current.id)
    assert 'The screens on "rents.csv" are skipped' in app.go("lecture").text
    assert "Upload its files" in app.click("lecture.give").text
    app.upload("rents.csv", "x,y\n1,3\n2,7\n3,8\n4,12\n").click("lecture.carry.0")
    assert "skipped" not in app.text


def test_the_class_is_not_told_that_the_lecturers_model_is_a_guess():
    app = App("lecture").upload("rents.csv", "x,y\n1,2\n2,5\n3,5\n4,8\n").go("fit").click("lecture.add")
    assert "is a guess" in app.text
    shown = app.go("lecture").click("lecture.give").go("fit").text
    assert shown.startswith("Model fit") and "is a guess" not in shown


@pytest.mark.parametrize("name", course.TITLES)
def test_every_screen_of_a_ready_lecture_shows_what_it_was_set_to(name):
    app = App("lecture").set("lecture.ready", name).click("lecture.give")
    showing = app.workspace.lectern.showing
    for place, screen in enumerate(showing.lecture.screens):
        showing.go(place)
        assert app.go(screen.page).text.startswith(str(TITLES[screen.page]))
        assert not [each for each in app.test.main.get("html") if 'class="hm-unavailable' in each.proto.body]
        assert showing.workspace.problem is None
        for key, value in screen.project.settings:
            shown = app.test.session_state[key]
            if key.endswith(".tab"):
                assert shown.lower() == value
            elif key in app.test.session_state["wordings"]:
                assert app.test.session_state["wordings"][key][shown] == value
            else:
                assert shown == (list(value) if isinstance(value, tuple) else value)
    assert "Ready to give" in app.pick("presenter", False).tabs
    assert app.workspace.lectern.showing is None
