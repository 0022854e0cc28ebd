from tests.pages.app import App


def test_every_tab_draws():
    app = App("diagnostics", "prestige")
    for tab, charts in {"verdicts": 6, "residuals": 4, "predictors": 3, "normality": 3, "influence": 2}.items():
        assert len(app.set("diagnostics.tab", tab).charts) == charts
    assert "Curvature: log(income)" in app.set("diagnostics.tab", "tests").text


def test_a_remedy_changes_the_model_and_exclusions_can_be_put_back():
    app = App("diagnostics", "anscombe", "y3 ~ x3")
    assert "Row 3 is an outlier" in app.text
    app.click("diagnostics.remedy0")
    assert "With row 3 Without" in app.text
    assert not app.click("diagnostics.restore").workspace.project.model.exclude


def test_exclusions_that_leave_a_perfect_fit_can_be_put_back():
    app = App("diagnostics", "anscombe")
    app.workspace.change_model(exclude=tuple(range(3, 12)))
    assert "fits every row exactly" in app.run().text
    assert "Linearity:" in app.click("diagnostics.restore").text
