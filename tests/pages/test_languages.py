"""The app in a pseudo-language: German notation, and every message of the catalogue in brackets."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from gettext import NullTranslations
from threading import Barrier

import pyarrow as pa
import pytest

from core.display.blocks import Static
from core.display.markup import markup
from core.project.dataset import example_dataset
from core.project.workspace import Workspace
from core.reports import sections
from core.text import language, messages
from pages.shell.navigation import TITLES
from tests.pages.app import App

EXAMPLE, FORMULA = "prestige", "prestige ~ education + log(income) + type"
SYMBOLS = """AIC AICc BIC ANOVA CSV DFBETAS DFFITS GVIF HC LaTeX PNG PRESS RMSE SVG VIF Excel Python Intercept
log sqrt exp poly factor center scale Deutsch English"""
JOINERS = "und oder"  # Babel's
# Where a chart, scene or board keeps what it shows.
SHOWN = re.compile("title|text|label|description|caption|hovertemplate|words|messages", re.I)
LOOKED_UP = set()


class Bracketed(NullTranslations):
    def gettext(self, message):
        LOOKED_UP.add(message)
        return f"⟦{message}⟧"

    def ngettext(self, singular, plural, n):
        return self.gettext(singular if n == 1 else plural)

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.fixture(autouse=True)
def pseudo_language(monkeypatch):
    monkeypatch.setattr(language, "LANGUAGES", ("en", "de"))
    monkeypatch.setattr(messages, "catalogue", lambda code: Bracketed() if code == "de" else NullTranslations())


def in_html(body):
    body = re.sub(r"<(style|script|pre|code)\b.*?</\1>", "", body, flags=re.S)
    parts = [*re.findall(r'(?:title|alt|aria-label)="([^"]*)"', body), re.sub("<[^>]+>", "\n", body)]
    return map(html.unescape, parts)


def in_json(value, shown=False):
    if isinstance(value, dict):
        for key, each in value.items():
            if key == "tooltip" and isinstance(each, list):
                each = [{"title": line.get("title", line.get("field"))} for line in each]
            yield from in_json(each, bool(SHOWN.fullmatch(key) or (shown and key == "value")) or key == "ticktext")
    elif isinstance(value, list):
        for each in value:
            yield from in_json(each, shown)
    elif isinstance(value, str):
        if value.startswith('{"'):
            yield from in_json(json.loads(value))
        elif shown or re.search("⟦|^[A-Z][a-z]+ [a-z]+", value):
            yield re.sub(r"%\{.*?\}|<[^>]+>", " ", value)


def in_cells(columns):
    """A cell of one lower-case word may be an id that the chart does not show."""
    cells = {cell for column in columns for cell in column if isinstance(cell, str)}
    return [cell for cell in cells if not re.fullmatch("[a-z_]+|#[0-9a-fA-F]+", cell)]


def in_arrow(content):
    return in_cells(pa.ipc.open_stream(content).read_all().to_pydict().values())


def on_screen(app):
    for node in (*app.test.main, *app.test.sidebar):
        proto = getattr(node, "proto", None)
        if node.type == "html":
            yield from in_html(proto.body)
        elif node.type == "vega_lite_chart":
            yield from in_json(json.loads(proto.spec))
            for each in proto.datasets:
                yield from in_arrow(each.data.data)
        elif node.type == "dataframe":
            yield from in_json(json.loads(proto.columns))
            yield from in_arrow(proto.arrow_data.data)
        elif node.type == "bidi_component":
            if proto.json and not re.search("keeper|plotly", proto.component_name):
                yield from in_json(json.loads(proto.json))
        elif proto is not None and getattr(proto, "label", "") != "receipt":
            proto = getattr(proto, "popover", proto) if node.type == "popover" else proto
            options = [getattr(each, "content", each) for each in getattr(proto, "options", ())]
            for text in (*(getattr(proto, name, "") for name in ("label", "help", "placeholder")), *options):
                yield re.sub("[\\\\\u2060]", "", text)


def faults(texts):
    tables = [example_dataset(name).reading.table for name in (EXAMPLE, "penguins")]  # a lesson has its own
    own = [[*table, *set(table.select_dtypes(exclude="number").to_numpy().flat), table.attrs] for table in tables]
    allowed = set(re.findall(r"[^\W\d_]+", f"{own} {SYMBOLS} {JOINERS}"))
    found = set()
    for text in texts:
        outside = text
        while (shorter := re.sub("⟦[^⟦⟧]*⟧", " ", outside)) != outside:
            outside = shorter
        for line in outside.splitlines():
            if set(re.findall("[A-Za-z]{3,}", line)) - allowed:
                found.add(f"outside the catalogue: {line.strip()[:100]}")
        # A point before three digits is German's thousands mark, unless a lone zero leads.
        for number in re.findall(r"(?<![\w.])(?:0\.\d+|\d+\.(?:\d{1,2}|\d{4,}))(?![\d.])", text):
            if number in outside or not in_source(number):
                found.add(f"decimal point: {number} in {' '.join(text[max(0, text.find(number) - 40) :][:80].split())}")
    return sorted(found)


def in_source(number):
    """A number that is part of a message is the translator's to write."""
    return any(number in message for message in LOOKED_UP)


def check(texts):
    if found := faults(texts):
        pytest.fail("\n".join(found[:40]), pytrace=False)


def german(page="fit"):
    app = App("share", EXAMPLE, FORMULA)
    return app.pick("language.menu", "Deutsch").go(page)


@pytest.mark.parametrize("page", TITLES)
def test_a_page_has_no_text_outside_the_catalogue(page):
    app = german(page)
    texts = list(on_screen(app.open_more() if page == "share" else app))
    assert f"⟦{TITLES[page]}⟧" in app.text
    for place in range(1, len(app.tabs)):
        texts += on_screen(app.open_tab(place))
    check(texts)


def in_blocks(blocks):
    for block in blocks:
        if isinstance(block, Static):
            yield from in_html(markup(block))
        for stack in getattr(block, "stacks", ()):
            yield from in_blocks(stack)
        if hasattr(block, "spec"):
            yield block.description
            yield from in_json(dict(block.spec))
            yield from in_cells(frame[name] for frame in block.data.values() for name in frame)


@pytest.fixture(scope="module")
def workspace():
    opened = Workspace(example_dataset(EXAMPLE))
    opened.change_model(formula=FORMULA)
    return opened


@pytest.mark.parametrize("section", sections.SECTIONS)
def test_a_report_section_has_no_text_outside_the_catalogue(section, workspace):
    with language.speaking("de"):
        brief = sections.brief_of(workspace.dataset, workspace.project)
        ((title, blocks),) = sections.written(workspace.fit, [section], brief)
        check([title, *in_blocks(blocks)])


def test_the_check_finds_what_it_is_for():
    assert not faults(["⟦Rows: ⟦all⟧ 1.234,5⟧ income"])
    assert len(faults(["⟦Fine⟧ but glued", "⟦R² is 0.8137⟧"])) == 2


def test_two_visitors_on_one_example_each_get_their_own_language():
    first, second = german(), App("fit", EXAMPLE, FORMULA)
    assert first.workspace.fit is second.workspace.fit
    assert "⟦" in first.run().text
    assert "⟦" not in second.run().text
    both = Barrier(2)

    def view(fit):
        both.wait(30)
        return messages.tr("{n}", n=1234.5)

    with ThreadPoolExecutor(2) as pool:
        seen = pool.map(lambda code: language.speaking(code)(first.workspace.fit)(view), ["de", "en"])
        assert list(seen) == ["⟦1.234,5⟧", "1,234.5"]


def test_a_change_of_language_changes_no_setting_even_from_the_old_screen():
    app = App("stepwise", EXAMPLE, FORMULA).open_more().open_tab(1)
    before, screen = app.workspace.project, app.screen()
    app.send(screen, "language.menu", "Deutsch").send(screen, "language.menu", "Deutsch").run()
    assert "⟦" in app.text
    assert "⟦" not in app.pick("language.menu", "English").run().text
    assert app.workspace.project == before


def test_the_address_overrules_the_browser():
    assert "⟦" in App("share", query={"lang": "de-CH"}).text


def test_a_number_box_takes_a_comma_and_a_point():
    app = german("predict")
    key = next(box.key for box in app.test.main.text_input if "education" in box.key)
    for text, value in ("12,5", 12.5), ("11.25", 11.25), ("1.250", 11.25):
        assert app.pick(key, text).workspace.project.setting(key.removesuffix(".typed")) == value
    assert "Write 1250 or 1,250." in app.text
    assert app.test.text_input(key=key).value == "11,25"
