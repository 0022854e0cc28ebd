import json

from core.project.stored import project_json
from tests.pages.app import App


def opened(app):
    """AppTest does not keep a popover open from run to run."""
    for key in list(app.test.session_state):
        if key.startswith("edit-figure-"):
            app.test.session_state[key] = True
    return app


def test_a_column_keeps_a_name_that_streamlit_takes_for_its_own():
    app = App().upload("own.csv", "param_b,view_7\n1,2\n2,3\n4,4\n3,7\n6,8\n").go("scatter")
    spec = app.pick("formula", "param_b ~ view_7").charts[0].proto.spec
    assert "param_b" in spec and "view_7" in spec and "param_1" not in spec and "view_1" not in spec


def test_an_edit_shows_is_stored_and_can_be_reset():
    app = App("scatter", "cheddar")
    assert not [each for each in app.test.text_input if each.label == "Title"]
    box = next(each for each in opened(app).run().test.text_input if each.label == "Title")
    opened(app).pick(box.key, "Sharper cheese")
    assert json.loads(app.charts[0].proto.spec)["title"] == "Sharper cheese"
    assert project_json.decode(project_json.encode(app.workspace.project), "file").setting(box.key) == "Sharper cheese"
    opened(app).pick(box.key.replace("title", "xlow"), 1000.0)
    assert "would hide all the data" in app.text
    opened(app).click("figure.reset")
    assert "title" not in json.loads(app.charts[0].proto.spec) and "would hide" not in app.text
