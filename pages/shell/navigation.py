"""The menu. A page's file name is its URL."""

from copy import copy
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

import streamlit as st

from core.text import language, later

FOLDER = Path(__file__).parents[1]
_MODEL = later("Model")
MENU = {
    later("Explore"): {
        "prepare": later("Data sheet"),
        "summary": later("Data summary"),
        "scatter": later("Scatter and 3D"),
    },
    _MODEL: {
        "fit": later("Model fit"),
        "effects": later("Effects"),
        "diagnostics": later("Diagnostics"),
        "predict": later("Predict"),
    },
    later("Compare"): {
        "nested": later("Nested tests"),
        "collinearity": later("Collinearity"),
        "stepwise": later("Stepwise AIC"),
        "validation": later("Validation"),
        "robustness": later("Robustness"),
        "models": later("Table of models"),
    },
    later("Learn"): {
        "learn_covariance": later("Covariance"),
        "learn_least_squares": later("Least squares"),
        "learn_sampling": later("Another sample"),
        "learn_influence": later("Outlier, leverage, influence"),
        "learn_holding": later("Holding the others fixed"),
        "learn_wobble": later("The wobbling plane"),
        "learn_shadows": later("What a scatter plot hides"),
        "learn_matrices": later("The matrices"),
        "learn_dummies": later("Dummies"),
        "learn_noise": later("Stepwise on noise"),
        "lecture": later("Lecture"),
        "practice": later("Practice"),
    },
    later("Share"): {"report": later("Report"), "share": later("Link and project")},
}
TITLES = {stem: title for pages in MENU.values() for stem, title in pages.items()}
LESSONS = [stem for stem in TITLES if stem.startswith("learn_")]


def current_page() -> st.Page:
    # Copies, because Streamlit marks on a page that it is the one to run.
    sections = {section: list(map(copy, pages)) for section, pages in _sections(language.current()).items()}
    return st.navigation(sections, position="top", expanded=True)


def address(page: str, query: str) -> str:
    """A link to a page, on the host by which this visitor came."""
    return urljoin(st.context.url or "http://localhost:8501/", f"{page}?{query}")


def note_visit(page: st.Page) -> None:
    """Remembers whether the page has just changed, and the last one that a link might open on."""
    st.session_state.page_is_new = st.session_state.get("page") != page.url_path
    if st.session_state.page_is_new:
        st.session_state.page = None  # until a run of it ends
    if page.url_path not in ("prepare", "report", "share", "lecture"):
        st.session_state.page_to_share = page.url_path or "fit"


def note_shown(page: st.Page) -> None:
    """At the end of a run, because the widgets of one that is cut short have yet to be told their values."""
    st.session_state.page = page.url_path


@cache
def _sections(in_language: str) -> dict[str, list[st.Page]]:
    sections = {
        str(section): [st.Page(FOLDER / f"{stem}.py", title=str(title)) for stem, title in pages.items()]
        for section, pages in MENU.items()
    }
    # A default page has no URL of its own, so the opening page is listed twice.
    opening = st.Page(FOLDER / "fit.py", title=str(TITLES["fit"]), url_path="start", default=True, visibility="hidden")
    sections[str(_MODEL)].append(opening)
    return sections
