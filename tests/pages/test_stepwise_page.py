from tests.pages.app import App


def test_backward_selection_on_sleep_follows_r():
    app = App("stepwise", "sleep")
    assert "keeps parent_sleep alone. AIC goes from 299.1 to 295.2 in 2 steps" in app.text
    assert "No change" in app.text
    assert "297.1" in app.pick("stepwise.stage", 1).text
    app.click("stepwise.use")
    assert len(app.workspace.fit.subject.terms) == 2  # the model after one step
    app.click("stepwise.use")
    assert app.workspace.project.model.formula == "grumpiness ~ parent_sleep"


def test_a_term_that_must_stay_stays():
    assert "keeps parent_sleep and day." in App("stepwise", "sleep").pick("stepwise.keep", ["day"]).text


def test_thresholds_in_the_wrong_order_are_explained():
    app = App("stepwise", "cement").pick("stepwise.criterion", "t").pick("stepwise.direction", "both")
    assert "threshold to leave" in app.pick("stepwise.leave", 3.0).text
