"""The R code at the foot of a page."""

from tests.pages.app import App


def code(app):
    return "".join(each.value for each in app.test.main.code if each.language == "r")


def test_it_is_written_once_opened_and_follows_the_page_and_its_tab():
    app = App("fit", "prestige", "prestige ~ income * type")
    assert not code(app)
    app.test.session_state["open_sections"]["r_code"] = True
    assert "lm(prestige ~ income + type + income:type, data = d)" in code(app.run())
    assert "car::Anova(fit, type = 2)" in code(app.go("nested"))
    app.go("effects").set("effects.tab", "slopes")
    assert "emtrends" in code(app.run())
    app.workspace.change_model(formula="prestige ~ income")  # which has no such tab
    assert "effect_1" in code(app.run())
    assert not code(app.go("share"))
