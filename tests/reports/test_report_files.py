import csv
import io
import re
import socket
import zipfile
from base64 import b64decode
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH

import core as hm
from core.analyses.brief import Brief
from core.display import charts
from core.display.blocks import Figure, Table
from core.display.layers import Layer
from core.display.typesetting import typeset
from core.display.wording import writable
from core.project.dataset import Memo
from core.reports import files
from core.reports import sections as view
from core.reports.api import report
from core.reports.document import document
from core.reports.writers import latex, pictures, tables, word
from tests.reports import awkward

TITLE = "</title><script>alert(1)</script>"


@cache
def fit():
    return hm.lm(awkward.FORMULA, awkward.table(), "w", [3], "HC3")


@cache
def written():
    return document(
        TITLE, view.written(Memo(fit()), ["findings", "method", "summary", "fit", "effects", "diagnostics"], Brief())
    )


def captions():
    return [f"Table {table.number}. {table.title}" for table in written().tables]


def coefficients():
    return next(table for table in written().tables if table.title == "Coefficients")


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(content.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_html_is_self_contained_and_keeps_names_as_text():
    page = Page(files.WRITERS[".html"](written()))
    assert not page.tags & {"script", "link", "iframe", "object", "svg"}
    assert {TITLE, *awkward.NAMES} <= set(page.texts)
    images = [link.removeprefix("data:image/svg+xml;base64,") for link in page.links if not link.startswith("#")]
    drawn = [ElementTree.fromstring(b64decode(image, validate=True)) for image in images]
    assert len(drawn) == len(written().figures) > 4
    assert {"</script>", "\\input{x}", "=1+1"} <= {each.text for image in drawn for each in image.iter()}
    assert all(image.get("class") == "marks" for image in drawn)  # Vega drew each
    assert not any("currentColor" in each.attrib.values() for image in drawn for each in image.iter())


def test_word_holds_every_table_and_figure_and_keeps_names_as_text():
    file = docx.Document(io.BytesIO(files.WRITERS[".docx"](written())))
    rows = [[cell.text for cell in row.cells] for table in file.tables for row in table.rows]
    assert file.paragraphs[0].text == TITLE
    assert set(map(writable, awkward.NAMES)) <= {row[0] for row in rows}
    assert [column.cells[0].text for column in typeset(coefficients()).columns] in rows
    assert set(map(writable, captions())) <= {each.text for each in file.paragraphs}
    assert len(file.inline_shapes) == len(written().figures)


def test_word_aligns_cells_and_keeps_their_spaces():
    file = word.blank("")
    word.add(file, Table(pd.DataFrame({"count": [1, 22], "name": ["b ", "c"]}, [" a", "d"]), "Sides"))
    (table,), sides = file.tables, [None, WD_ALIGN_PARAGRAPH.RIGHT, None]
    assert [cell.text for cell in table.rows[1].cells] == [" a", "1", "b "]
    assert [cell.paragraphs[0].style.paragraph_format.alignment for cell in table.rows[1].cells] == sides
    spaced = table._tbl.xpath(".//w:t[@xml:space='preserve']")  # Word drops the spaces of any other
    assert [each.text for each in spaced] == [" a", "b "]


def test_word_shows_each_figure_with_its_own_picture():
    figures = [dots([1, 2]), dots([3, 5, 4]), dots([1, 2])]
    content = word.word(document("", [("A", figures)]))
    names, file = zipfile.ZipFile(io.BytesIO(content)).namelist(), docx.Document(io.BytesIO(content))
    first, second, third = (file.part.related_parts[link].blob for link in file.element.xpath("//a:blip/@r:embed"))
    assert first == third != second and len(set(names)) == len(names)


def test_the_figures_with_a_row_for_each_of_many_terms_fit_a_page_unshrunk():
    wide = hm.lm("x0 ~ .", pd.DataFrame(np.random.default_rng(0).normal(size=(90, 61))).add_prefix("x"))
    figures = document("", view.written(Memo(wide), ["fit", "collinearity"], Brief())).figures
    heights = sorted(pictures.millimetres(each)[1] for each in figures)
    assert 150 < heights[-2] <= heights[-1] <= 220  # A4, less its margins and a caption


def test_a_figure_that_leaves_as_text_asks_for_arial_first():
    fonts = re.findall(r'font-family="([^"]*)"', pictures.svg(dots([1, 2])))
    assert {each.split(",")[0] for each in fonts} == {"Arial"}


def cells_of(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink]
    return [list(sheet.values) for sheet in book]


def test_excel_keeps_the_digits_and_has_no_formula():
    sheets = cells_of(files.WRITERS[".xlsx"](written()))
    assert [sheet[0][0] for sheet in sheets] == captions()
    rows = sheets[written().tables.index(coefficients())][3:]
    assert set(awkward.NAMES[:10]) <= {row[0] for row in rows}
    np.testing.assert_allclose([row[1:3] for row in rows], fit().tidy()[["estimate", "std_error"]], rtol=1e-15)


def test_excel_takes_any_text_as_text():
    texts = ["{=1+1}", "=1+1", "http://example.invalid", "<r><t>x</t></r>", "007"]
    (sheet,) = cells_of(tables.excel_data(pd.DataFrame({"=1+1": texts, "x": [np.inf, np.nan, 1, 2, 3]})))
    assert [row[0].strip() for row in sheet] == ["=1+1", *texts]
    assert [row[1] for row in sheet] == ["x", "inf", None, 1, 2, 3]


def test_the_data_as_excel(monkeypatch):
    (sheet,) = cells_of(files.excel_data(fit()))
    data = pd.DataFrame(sheet[1:], columns=sheet[0]).set_index("row_")
    np.testing.assert_allclose(data["cooks_distance"].dropna(), fit().augment()["cooks_distance"])
    assert list(data["day"]) == list(awkward.table()["day"])
    monkeypatch.setattr(tables, "EXCEL_CELLS", data.size)
    assert not files.fits_excel(fit())
    with pytest.raises(hm.HatmatrixError, match="Take the CSV file"):
        files.excel_data(fit())


def test_no_csv_cell_is_a_formula():
    archive = zipfile.ZipFile(io.BytesIO(files.csv_tables(written())))
    assert len(set(archive.namelist())) == len(written().tables)
    assert all(re.fullmatch(r"[\w-]+\.csv", name) for name in archive.namelist())
    for content in [*map(archive.read, archive.namelist()), files.csv_data(fit())]:
        cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
    read = pd.read_csv(io.BytesIO(tables.csv(coefficients())), index_col=0)
    assert read.at["'=1+1", "Estimate"] == fit().params["=1+1"]


def test_latex_has_only_our_own_commands():
    text = files.WRITERS[".tex"](written()).decode().split("\n", 1)[1]
    layout = "begin end caption toprule midrule bottomrule endfirsthead endhead linewidth shortstack"
    layout += " footnotesize setlength tabcolsep endlastfoot hspace multicolumn rlap parbox quad textit addtocounter"
    signs = "textbackslash textasciitilde textasciicircum texttt char le chi times"
    assert set(re.findall(r"\\([a-zA-Z]+)", text)) <= {*layout.split(), *signs.split()}
    assert r"\textbackslash{}input\{x\} & " in text
    assert r"50\% \& \_x\_ \#1 \textasciitilde{}\textasciicircum{} & " in text


def test_latex_spells_greek_letters_and_subscripts():
    text = latex.latex([Table(pd.DataFrame({"a": [1.0]}, ["CO₂ μg λ Λ Ω"]), "Units")]).decode()
    assert r"CO\({}_2\) \(\mu\)g \(\lambda\) \(\Lambda\) \(\Omega\)" in text


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_table_is_split_without_loss(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(3, 40)) * 10.0 ** rng.integers(-3, 9, 40)).add_prefix("column")
    pieces = list(typeset(Table(frame, "Wide")).narrowed())
    values = {each.heading: [cell.value for cell in each.cells] for piece in pieces for each in piece.columns[1:]}
    assert pd.DataFrame(values).equals(frame)
    assert all(sum(each.least for each in piece.columns) <= 120 for piece in pieces)


def dots(x, title="x"):
    frame = pd.DataFrame({"x": x, "y": range(len(x))})
    return charts.figure(Layer("d").mark("point").encode(charts.x(title), charts.y("y")), "Dots", d=frame)


def test_a_printed_dot_is_translucent_without_a_layer_of_its_own():
    frame = pd.DataFrame({"row": range(200), "x": range(200), "y": range(200)})
    figure = charts.figure(charts.points(frame, "x", "y"), "Dots", points=frame)
    (marks,) = (
        each for each in ElementTree.fromstring(pictures.svg(figure)).iter() if "mark-sym" in each.get("class", "")
    )
    assert [(dot.get("opacity"), dot.get("fill-opacity")) for dot in marks] == [(None, "0.65")] * 200
    assert "tooltip" in figure.spec["encoding"]


def test_figures_keep_tiny_numbers_and_skip_gaps():
    drawn = ElementTree.fromstring(pictures.svg(dots([1e-18, 2e-18, 3e-18, np.nan, np.inf])))
    (marks,) = (each for each in drawn.iter() if "mark-symbol" in each.get("class", ""))
    left, middle, right = (float(re.search(r"[\d.]+", dot.get("transform"))[0]) for dot in marks)
    assert middle - left == pytest.approx(right - middle) and right - left > 300
    assert pictures.png(dots([1, 2])).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("a\0\b\f\x1f\ufffe\ud800", "a" + "\ufffd" * 6),
        ("\\b\\u0007", "\\b\\u0007"),
        ("😀", "😀"),
        ("constructor", "constructor"),
        ("a😀" * 99, "a\ufffda"),
    ],
    ids=["control", "backslash", "emoji", "reserved", "long"],
)
def test_any_name_can_be_drawn(name, shown):
    assert any(
        (each.text or "").startswith(shown) for each in ElementTree.fromstring(pictures.svg(dots([1, 2], name))).iter()
    )


def test_drawing_fetches_nothing():
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{own.getsockname()[1]}/x"
        fetching = {"data": {"url": address}, "mark": "point", "config": dots([1]).spec["config"]}
        refused = pictures.svg(Figure(fetching, {}, ""))
    assert "not allowed" in refused and "could not be drawn" in refused
    named = ElementTree.fromstring(pictures.svg(dots([1, 2], f'</text><image href="{address}"/>')))
    assert not [each for each in named.iter() if each.tag.endswith("image")]


def test_figures_leave_under_their_numbers():
    small = document("", [("A", [dots([1, 2]), dots([3, 4])])])
    for writer, suffix in (files.png_figures, "png"), (files.svg_figures, "svg"):
        names = zipfile.ZipFile(io.BytesIO(writer(small))).namelist()
        assert names == [f"figure-1-dots.{suffix}", f"figure-2-dots.{suffix}"]


def test_a_report_can_be_written_for_a_multi_index(tmp_path):
    data = hm.example("cheddar").set_axis(pd.MultiIndex.from_product([list("abc"), range(10)]))
    path = report(hm.lm("taste ~ H2S + Lactic", data), tmp_path / "out.tex", ["diagnostics"])
    assert "('b', 4) &" in path.read_text("utf-8")  # the fifteenth cheese is the most influential


def test_the_library_writes_a_report_for_any_index(tmp_path):
    data = hm.example("cheddar").rename(index="cheese {}".format)
    path = report(hm.lm("taste ~ H2S + Lactic", data, exclude=["cheese 15"]), str(tmp_path / "out.HTML"))
    text = " ".join(Page(path.read_bytes()).texts)
    assert "Regression of taste on H2S and Lactic" in text and "Excluded by the analyst: row cheese 15." in text


@pytest.mark.parametrize(
    ("name", "sections", "message"),
    [
        ("out.pdf", None, "End the name in .html, .docx, .xlsx or .tex"),
        ("absent/out.html", None, "There is no folder"),
        ("out.html", ["diagnostic"], 'Did you mean "diagnostics"'),
        ("folder.tex", [], "cannot be written"),
    ],
)
def test_a_report_that_cannot_be_written_says_why(tmp_path, name, sections, message):
    (tmp_path / "folder.tex").mkdir()
    with pytest.raises(hm.HatmatrixError, match=message):
        report(fit(), tmp_path / name, sections)
