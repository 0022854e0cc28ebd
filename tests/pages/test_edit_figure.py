import json

from core.project.stored import project_json
from tests.pages.app import App


def opened(app):
    """AppTest does not keep a popover open from run to run."""
    for key in list(app.test.session_state):
        if key.startswith("edit-figure-"):
            app.test.session_state[key] = True
    return app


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
