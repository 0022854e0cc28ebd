from tests.pages.app import App


def test_dropping_two_terms_gives_rs_f():
    app = App("nested").pick("nested.drop", ["height", "chest"]).pick("nested.full", True)
    assert "F = 1,047 on 2 and 1,420 df" in app.text
    assert "so H₀ is rejected" in app.text
    assert app.charts


def test_for_one_coefficient_t_squared_is_f():
    app = App("nested").pick("nested.drop", ["chest"]).pick("nested.full", True)
    assert "45.08" in app.test.latex[1].value


def test_restrictions_blocks_and_tables():
    app = App("nested").set("nested.tab", "restrictions")
    assert "F = 1,047" in app.pick("nested.restriction", "height = 0, chest = 0").text
    assert 'Did you mean "chest"' in app.pick("nested.restriction", "chets = 0").text
    app.set("nested.tab", "blocks").pick("nested.block0", ["head", "shoulders", "hips", "arm_span"])
    assert " 1,047 " in app.text
    assert "Type III tests" in app.set("nested.tab", "anova").pick("nested.type", 3).text


def test_models_that_are_not_nested_are_told_so():
    app = App("nested", formula="weight ~ height + hips").set("nested.tab", "other")
    assert "not nested" in app.pick("nested.other", "weight ~ chest").text
    assert "on 1 and 1,424 df" in app.pick("nested.other", "weight ~ I(height + hips)").text


def test_the_vifs_sum_to_the_reciprocals_of_the_eigenvalues():
    assert App("collinearity").set("collinearity.tab", "eigenvalues").text.count("22.73") == 2


def test_cement_has_a_significant_f_no_significant_t_and_a_sign_that_flips():
    app = App("collinearity", "cement").set("collinearity.tab", "alone")
    for expected in ("overlap strongly", "while no t is", "The sign of x3 flips"):
        assert expected in app.text
