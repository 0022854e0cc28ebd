from gettext import NullTranslations

from core.reports import files
from core.reports.writers import latex, pictures
from core.text import language
from tests.pages.app import App


def test_the_preview_follows_the_switches_and_the_other_pages():
    app = App("report", "cheddar")
    assert "This is a linear regression of taste" in app.text
    assert "10. Stepwise selection" not in app.test.selectbox(key="report.from.findings").options
    app.set("stepwise.criterion", "bic")
    app.pick("report.from.findings", "10. Stepwise selection")
    assert "one at a time, by BIC" in app.text and app.charts
    app.pick("report.with.stepwise", False)
    assert "This is a linear regression of taste" in app.text


def test_the_report_takes_in_what_was_set_up():
    app = App("robustness", "cheddar").pick("robustness.coefficient", "H2S")
    app.set("nested.drop", ("Acetic",)).set("nested.full", True).go("report")
    assert "10. Robustness" in app.test.selectbox(key="report.from.findings").options
    text = app.pick("report.from.findings", "7. Tests of terms").text
    assert "H₀: The coefficient of Acetic is 0" in text and "H₀ is not rejected" in text


def test_no_download_is_built_before_it_is_asked_for(monkeypatch):
    built = []
    for module, name in (pictures, "svg"), (files, "csv_bytes"), (files.tables, "_workbook"), (latex, "_latex"):
        monkeypatch.setattr(module, name, lambda *arguments: built.append(arguments))
    app = App("report", "penguins")
    assert "Coefficients" in app.set("report.tab", "exhibits").text
    assert "fit <- lm(body_mass_g ~" in app.set("report.tab", "scripts").text
    assert "sm.OLS(y, X" in app.pick("report.script", "analysis.py").text
    assert not built


def test_the_report_can_be_in_another_language_than_the_screen(monkeypatch):
    monkeypatch.setattr(language, "LANGUAGES", ("en",))
    app = App("report", "cheddar")
    assert "65.2%" in app.text and "report.language" not in [each.key for each in app.test.selectbox]
    monkeypatch.setattr(language, "LANGUAGES", ("en", "de"))
    monkeypatch.setattr("core.text.messages.catalogue", lambda code: NullTranslations())
    app.run().pick("report.language", "Deutsch")
    assert "65,2" in app.text and app.test.selectbox(key="report.from.findings").label == "Preview"


def test_a_table_or_figure_is_stored_by_its_id():
    app = App("report", "cheddar").set("report.tab", "exhibits")
    second = [name for name in app.test.selectbox(key="report.item").options if name.startswith("Table")][1]
    assert app.pick("report.item", second).workspace.project.setting("report.item") == "fit.table.2"
