from core.project.stored import link
from tests.pages.app import App


def test_a_link_to_the_tab_of_saved_models_opens_this_page():
    project = App("models", "cheddar").click("models.save").workspace.project
    app = App("robustness", query={"p": link.token(project.with_setting("robustness.tab", "saved"))})
    assert "Table of models" in app.text and "Model 1" in app.text
    assert "Robustness" in app.go("robustness").text


def test_a_model_is_renamed_and_one_setting_styles_every_page():
    app = App("models", "cheddar").click("models.save")
    assert "Type the new name" in app.click("models.rename").text
    assert "Term Full" in app.pick("models.name", "Full").click("models.rename").text
    assert "Term Full Constant" in app.pick("models.label.(Intercept)", "Constant").text
    assert "Term b SE t p 95% CI β" in app.pick("tables.style", "apa").go("fit").text
