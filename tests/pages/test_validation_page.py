import pytest

import core as hm
from core.analyses.validation.options import WAYS
from core.reports import sections
from tests.pages.app import App

FORMULA = "body_mass_g ~ flipper_length_mm + sex"


@pytest.fixture
def app():
    return App("validation", "penguins", FORMULA)


def test_it_opens_on_the_error_that_the_library_gives_and_every_way_works(app):
    assert f"misses body_mass_g by {hm.validate(app.workspace.fit.subject).rmse:.0f}" in app.text
    assert all(name in app.text for name in ("Stepwise", "Best subset", "Ridge", "Lasso", "Mean alone"))
    for way in list(WAYS)[1:-1]:
        assert "rows are scored" in app.set("validation.way", way).text
    assert "No other model does clearly better" in app.set("validation.cut_column", "year").text
    assert "Lower the cut" in app.set("validation.cut.year", 2050).text


def test_a_second_file_is_scored_here_and_on_predict(app):
    new = hm.example("penguins").dropna()[::5]
    misses = new["body_mass_g"] - app.workspace.fit.subject.predict(new)["fit"]
    app.workspace.change(app.workspace.project.save_model("Small"))
    app.workspace.change_model(formula="log(body_mass_g) ~ species")
    app.workspace.current.new_rows = "new.csv", new.to_csv(index=False).encode()
    assert f"Saved: Small {(misses**2).mean() ** 0.5:.1f}" in app.set("validation.way", "file").text
    assert "turned back from log(body_mass_g)" in app.text
    app.workspace.undo()
    text = app.set("predict.tab", "file").go("predict").text
    assert f"RMSE is {(misses**2).mean() ** 0.5:.0f} and the MAE {misses.abs().mean():.0f}" in text
    assert "95% prediction intervals hold" in text


def test_the_slider_moves_the_penalty_and_the_report_follows(app):
    app.set("validation.tab", "shrinkage").set("validation.method", "lasso")
    assert "gives the least cross-validated error" in app.text
    largest = hm.shrink(app.workspace.fit.subject, "lasso").path.index[0]
    assert "keeps: 0 of 2" in app.pick("validation.penalty.lasso", largest).text
    brief = sections.brief_of(app.workspace.dataset, app.workspace.project)
    assert "keeps: 0 of 2" in sections.section(app.workspace.fit.subject, "shrinkage", brief)[1].text
    assert "gives the least" in app.click("validation.least").text


def test_more_coefficients_than_rows_lead_to_ridge_and_lasso():
    app = App("fit", "cement", "y ~ (x1 + x2 + x3 + x4)^3")
    assert "Ridge and lasso can fit it" in app.text
    assert "gives the least cross-validated error" in app.click("to_shrinkage").text
    assert "the mean alone misses y" in app.go("validation").set("validation.tab", "compare").text
