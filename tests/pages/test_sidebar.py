import pytest

from core.model.solver import triangle
from tests.pages.app import App


def test_it_opens_on_a_fitted_example():
    app = App()
    for expected in ("0.8968", "F on 6 and 1,420 df 2,056", "45.08", "1,427 rows"):
        assert expected in app.text
    assert app.charts
    assert "simulated" in app.test.selectbox(key="data").value


def test_clicks_and_text_stay_in_step():
    app = App().pick("predictors", ["height", "build"])
    assert app.test.text_area(key="formula").value == "weight ~ height + build"
    app.pick("formula", "log(chest) ~ hips * head")
    assert app.test.selectbox(key="response").value == "chest"
    assert app.test.multiselect(key="predictors").value == ["hips", "head"]


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("form", "log", "log(body_mass_g) ~"),
        ("interactions", [], "species + sex 333"),
        ("reference.species", "Gentoo", "species: Adelie"),
        ("intercept", False, "Uncentred R²"),
        ("weights", "year", "weighted by year"),
        ("errors", "HC3", "HC3 standard errors"),
        ("errors", "cluster", "clustered by"),
        ("errors", "HAC", "Newey-West standard errors, 5 lags"),
        ("level", 0.9, "90% from"),
        ("excluded", "1-3, 6", "329 of 344 rows; 11 have gaps; 4 excluded"),
    ],
)
def test_each_control_under_more_reaches_the_page_and_is_undone(key, value, expected):
    app = App(example="penguins").open_more()
    assert expected in app.pick(key, value).text
    assert expected not in app.click("undo").text


def test_a_typo_is_explained_and_the_last_good_model_stays():
    app = App().pick("formula", "weight ~ hieght")
    for _ in range(2):
        assert 'Did you mean "height"?' in app.text
        assert "0.8968" in app.text
        assert app.test.text_area(key="formula").value == "weight ~ hieght"
        app.run()
    assert "Did you mean" not in app.pick("formula", "weight ~ height").text


def test_a_formula_can_be_typed_as_the_page_shows_it():
    app = App().upload("pay.csv", "Pay ($),age in years,2\n1,2,5\n4,3,1\n5,5,2\n9,6,7\n8,8,3\n")
    assert app.pick("formula", "Pay ($) ~ age in years").workspace.fit.subject.formula == "`Pay ($)` ~ `age in years`"
    assert app.pick("formula", "`Pay ($)` ~ `age in years`^2").workspace.fit.subject.terms == ["I(age in years^2)"]


def test_changing_page_never_refits(monkeypatch):
    app = App(formula="weight ~ hips + chest + head")
    monkeypatch.setattr(triangle.Triangle, "__init__", lambda *_: pytest.fail("a second factorisation"))
    for page in ("summary", "nested", "collinearity", "stepwise", "fit"):
        assert "weight ~ hips + chest + head" in app.go(page).text


def test_more_stays_open_on_another_page():
    assert App().open_more().go("summary").test.selectbox(key="errors").value == "classical"
