"""A browser that is set to another language is shown no English.

EVERY_PAGE=1 in the environment visits every page and tab. SHOTS=folder keeps the picture and text of each.
"""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.text import extract, language
from pages.shell.navigation import MENU

EVERY_PAGE, SHOTS = os.environ.get("EVERY_PAGE"), os.environ.get("SHOTS")
PAGES = [(section, stem, title) for section, pages in MENU.items() for stem, title in pages.items()]
# Streamlit's own words, and those that give away a sentence which is in no catalogue.
ENGLISH = re.compile(
    r"\b(the|and|of|with|your|this|from|Skip|Upload|Browse|Drag|Choose|Select|Press|Deploy|Running|Loading|per file"
    r"|No results|No options|more|less|empty)\b"
)
# Code stays English. Streamlit's words are replaced by giving them no size, and an icon is a word in a special font.
VISIBLE_TEXTS = """() => {
    const shows = each => each.checkVisibility({ visibilityProperty: true })
        && parseFloat(getComputedStyle(each).fontSize) && !getComputedStyle(each).fontFamily.includes("Material")
    const prose = ":not(style, script, code, pre, :is(code, pre, .katex) *, textarea)"
    const within = root => [...root.querySelectorAll(prose)]
        .flatMap(each => each.shadowRoot ? within(each.shadowRoot) : !shows(each) ? [] : [
            ...[...each.childNodes].filter(node => node.nodeType === Node.TEXT_NODE).map(node => node.data),
            each.matches(":placeholder-shown") && each.placeholder, each.role === "combobox" && each.value,
        ])
    return within(document.body).filter(Boolean).map(text => text.trim()).filter(Boolean)
}"""


def pieces(texts):
    """What stands between the places of some messages."""
    forms = (form for text in texts for form in ([text] if isinstance(text, str) else text))
    return {piece.strip() for form in forms for piece in re.split(r"\{\w*\}|[`*]", form)}


def english_finder(code):
    messages = [each for each in extract.read(code) if each.id]
    translated = pieces(each.string for each in messages)
    english = {piece for piece in pieces(each.id for each in messages) - translated if re.search("[a-z]{3}", piece)}
    labels = {piece for piece in english if piece[0].isupper()}  # a word in lower case may be a column's name
    phrases = {piece for piece in english if piece.count(" ") > 1}
    cited = [piece for piece in translated if ENGLISH.search(piece)]  # titles of books and papers

    def is_english(text):
        for piece in cited:
            text = text.replace(piece, "")
        return text in labels or ENGLISH.search(text) or any(phrase in text for phrase in phrases)

    return lambda texts: set(filter(is_english, texts))


def set_locale(visitor, code):
    agent = {"userAgent": visitor.page.evaluate("navigator.userAgent"), "acceptLanguage": code}
    visitor.context.new_cdp_session(visitor.page).send("Emulation.setUserAgentOverride", agent)
    return visitor


def screens(visitor, pages):
    """Shows each in turn, and gives its name."""
    page = visitor.page
    yield "start"
    if EVERY_PAGE:
        more = visitor.sidebar.get_by_test_id("stExpander").last.locator("summary")
        more.click()
        visitor.settle()
        yield "more"
        more.click()
    for section, stem, title in pages:
        page.get_by_test_id("stTopNavSection").get_by_text(str(section), exact=True).first.click()
        page.get_by_test_id("stTopNavDropdownLink").get_by_text(str(title), exact=True).click()
        expect(page.locator(".hm-title h1").first).to_have_text(str(title))
        visitor.settle()
        yield stem
        for number, tab in enumerate(visitor.main.get_by_role("tab").all_inner_texts()[1:] if EVERY_PAGE else [], 2):
            visitor.tab(tab)
            yield f"{stem}-{number}"


@pytest.mark.parametrize("code", language.LANGUAGES[1:])
def test_no_page_shows_english(visitor, code):
    english_in, found = english_finder(code), {}
    assert english_in(["Model fit", "Browse files", "R² = 0,5"]) == {"Model fit", "Browse files"}
    pages = PAGES if EVERY_PAGE else PAGES[language.LANGUAGES.index(code) :: 13]
    with language.speaking(code):
        for name in screens(set_locale(visitor, code).open(), pages):
            texts = visitor.page.evaluate(VISIBLE_TEXTS)
            assert visitor.page.locator(".hm-title h1").first.text_content().strip() in texts
            found |= dict.fromkeys(english_in(texts) - found.keys(), name)
            if SHOTS:
                visitor.page.screenshot(path=Path(SHOTS, code, f"{name}.png"))
                Path(SHOTS, code, f"{name}.txt").write_text("\n".join(texts), "utf-8")
    assert not found, "\n".join(f"{name}: {text}" for text, name in found.items())
