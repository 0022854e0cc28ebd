"""A report has a language of its own, which its scripts never take."""

import io
from datetime import date

import docx
import pytest
from babel.dates import format_date

import core as hm
from core.analyses.brief import Brief
from core.reports import exhibits, files, sections
from core.text import language

FIT = hm.lm("taste ~ H2S + Lactic", hm.example("cheddar"), cov_type="HC3")


@pytest.fixture
def german(monkeypatch):
    """Its numbers and dates need no catalogue."""
    monkeypatch.setattr("core.reports.api.LANGUAGES", ("en", "de"))


@pytest.mark.parametrize(("code", "tag", "slope"), [("en", "en-GB", "3.95"), ("de", "de", "3,95")])
def test_a_document_says_its_language_and_writes_numbers_and_the_date_in_it(german, tmp_path, code, tag, slope):
    # In R, coef(lm(taste ~ H2S + Lactic))[2] is 3.946.
    page = hm.report(FIT, tmp_path / "a.html", [], language=code).read_text("utf-8")
    assert f'<html lang="{tag}">' in page and slope in page
    assert format_date(date.today(), "long", tag.replace("-", "_")) in page
    file = docx.Document(io.BytesIO(hm.report(FIT, tmp_path / "a.docx", [], language=code).read_bytes()))
    assert file.styles.element.xpath("w:docDefaults//w:lang/@w:val") == [file.core_properties.language] == [tag]
    assert language.current() == "en"


def test_a_language_without_a_catalogue_is_refused(tmp_path):
    with pytest.raises(hm.HatmatrixError, match="klingon"):
        hm.report(FIT, tmp_path / "a.html", language="klingon")
    assert not list(tmp_path.iterdir())


def test_scripts_and_their_data_are_the_same_in_every_language():
    fit = hm.lm("weight ~ height", hm.example("body"), exclude=[1, 2])
    with language.speaking("de"):
        abroad = files.scripts(fit, Brief(), ("fit", "diagnostics")), files.csv_data(fit)
    assert abroad == (files.scripts(fit, Brief(), ("fit", "diagnostics")), files.csv_data(fit))
    assert "1,425" in abroad[0]["analysis.R"]


def test_latex_numbers_its_own_tables(tmp_path):
    assert r"\caption{Coefficients}" in hm.report(FIT, tmp_path / "a.tex", ["fit"]).read_text("utf-8")


def test_an_item_that_was_stored_by_its_title_is_found_in_any_language_and_after_a_rewording():
    items = exhibits.exhibits("diagnostics", sections.section(FIT, "diagnostics", Brief()))
    assert len(items) > 5
    with language.speaking("de"):
        assert list(exhibits.exhibits("diagnostics", sections.section(FIT, "diagnostics", Brief()))) == list(items)
    for key, name in list(exhibits.names(items).items())[::2]:
        with language.speaking("de"):
            assert exhibits.from_version_1(FIT, "diagnostics", Brief(), name) == key
            assert exhibits.from_version_1(FIT, "diagnostics", Brief(), f"{name}, too") == key
    assert exhibits.from_version_1(FIT, "diagnostics", Brief(), "Table: zzzzzzzzzzzz") is None
