import io
import re
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import core as hm
from core.analyses.fit.views.model_fit import estimates
from core.analyses.readable import readable
from core.display import names
from core.display.blocks import Table
from core.display.italics import italic, plain
from core.display.markup import markup
from core.display.table_style import Style
from core.display.typesetting import typeset
from core.reports.writers import tables
from core.reports.writers.latex import latex
from core.text import language
from tests.analyses.models.test_saved_models import DATA, R


def coefficients(formula, *style, data=DATA):
    fit = hm.lm(formula, data)
    (table,) = readable(fit, [estimates(fit, fit.tidy(), "Coefficients")])
    return replace(table, style=Style(*style))


def test_names_are_readable_and_stay_distinct():
    shown = names.coefficients(hm.lm("y ~ center(a) * sex + b^2 + log(w)", DATA))
    assert set(shown.values()) == {"Intercept", "a (centred)", "sex: m", "b²", "log(w)", "a (centred) × sex: m"}
    twins = names.coefficients(hm.lm("y ~ b^2 + `b²`", DATA.assign(**{"b²": DATA["a"]})))
    assert len(set(twins.values())) == 3


def test_an_apa_table_has_italic_symbols_no_zero_on_p_and_a_note():
    found = typeset(replace(coefficients("y ~ a + b + sex", "apa"), number=2))
    assert [str(each.heading) for each in found.columns[1:]] == [*map(italic, ["b", "SE", "t", "p"]), "95% CI", "β"]
    estimate, error, t, p = R["last"][3]
    expected = [f"{value:.2f}".replace("-", "−") for value in (estimate, error, t)]
    assert [each.cells[3].text for each in found.columns[1:5]] == [*expected, f"{p:.3f}"[1:]]
    assert found.caption == [("Table 2", True), (italic("Coefficients"), False)]
    assert plain(found.note).startswith("Note. N = 120. The response is y. Reference levels: sex = f.")


def test_a_style_rounds_no_small_estimate_to_nothing_unless_asked():
    data = DATA.assign(a=DATA["a"] * 1000)
    usual, asked = (typeset(coefficients("y ~ a + b + sex", "apa", each, data=data)) for each in (None, 1))
    assert usual.columns[1].cells[1].text == f"{R['last'][1][0] / 1000:.5f}" and asked.columns[1].cells[1].text == "0.0"


@pytest.mark.parametrize("code", ["en", "de"])
@pytest.mark.parametrize("kind", ["plain", "apa", "journal"])
def test_decimal_marks_line_up(kind, code, monkeypatch):
    monkeypatch.setattr(language, "LANGUAGES", ("en", "de"))
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"estimate": rng.normal(size=30) * 10.0 ** rng.integers(-4, 6, 30)})
    with language.speaking(code):
        column = typeset(Table(frame.assign(p_value=rng.random(30) ** 6), style=Style(kind))).columns[1]
    tails = [len(cell.text.partition(".,"[code == "de"])[2]) for cell in column.cells]
    assert len({tail + after for tail, (_, after) in zip(tails, column.gaps({}), strict=True) if tail}) == 1


def test_a_factor_of_many_levels_folds_in_every_format_and_opens(tmp_path):
    table, test = coefficients("y ~ school + a"), f"(11, 107) = {R['school']:.2f}"
    assert test in markup(table) and markup(table).count("hm-folded") == 11 and "<details>" in markup(table)
    assert test in latex([table]).decode() and b"s02" not in latex([table])
    assert b"s02" in latex([replace(table, style=Style(unfolded=True))]) and b"school[s02]" in tables.csv(table)
    sheet = openpyxl.load_workbook(io.BytesIO(tables.excel([table]))).active
    assert [row[0].value for row in sheet if not sheet.row_dimensions[row[0].row].hidden][3:] == [
        "Intercept",
        "school",
        "a",
    ]
    path = hm.report(hm.lm("y ~ school + a", DATA), tmp_path / "report.docx", ["bootstrap"], style="apa")
    rows = [[cell.text for cell in row.cells] for row in docx.Document(path).tables[0].rows]
    assert [row[0] for row in rows[1:]] == ["Intercept", "school", "a"] and rows[2][1].endswith(f"{test}, p < .001")


def test_excel_shows_the_style_and_keeps_the_number():
    sheet = openpyxl.load_workbook(io.BytesIO(tables.excel([coefficients("y ~ a + b + sex", "journal")]))).active
    assert sheet["B5"].value == pytest.approx(R["last"][1][0]) and sheet["B5"].number_format == r"0.000\*\*\*"


def test_labels_titles_and_notes_stay_text():
    text = r"<b>\input{x}&"
    table = Table(pd.DataFrame({text: [1.5]}, ["row"]), text, labels={"row": text}, note=text, style=Style("apa"))
    assert markup(table).count("&lt;b&gt;") == 4 and not re.search(rb"\\input", latex([table]))


def test_an_unknown_style_is_refused(tmp_path):
    with pytest.raises(hm.HatmatrixError, match='no style "mla"'):
        hm.report(hm.lm("y ~ a", DATA), tmp_path / "report.tex", style="mla")
