"""The menu. A page's file name is its URL."""

from copy import copy
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

FOLDER = Path(__file__).parents[1]
MENU = {
    "Explore": {"summary": "Data summary", "scatter": "Scatter and 3D", "prepare": "Read and prepare"},
    "Model": {"fit": "Model fit", "diagnostics": "Diagnostics", "predict": "Predict"},
    "Compare": {
        "nested": "Nested tests",
        "collinearity": "Collinearity",
        "stepwise": "Stepwise AIC",
        "robustness": "Robustness",
    },
    "Learn": {
        "learn_covariance": "Covariance",
        "learn_least_squares": "Least squares",
        "learn_sampling": "Another sample",
        "learn_influence": "Outlier, leverage, influence",
        "learn_wobble": "The wobbling plane",
        "learn_shadows": "What a scatter plot hides",
        "learn_matrices": "The matrices",
        "learn_dummies": "Dummies",
        "learn_noise": "Stepwise on noise",
    },
    "Share": {"report": "Report", "share": "Link and project"},
}
TITLES = {stem: title for pages in MENU.values() for stem, title in pages.items()}


def current_page() -> Page:
    # Copies, because Streamlit marks on a page that it is the one to run.
    sections = {section: list(map(copy, pages)) for section, pages in _sections().items()}
    return st.navigation(sections, position="top", expanded=True)


def note_visit(page: Page) -> None:
    """Remembers whether the page has just changed, and the last one that a link might open on."""
    st.session_state.page_is_new = st.session_state.get("page") != page.url_path
    if st.session_state.page_is_new:
        st.session_state.page = None  # until a run of it ends
    if page.url_path not in ("prepare", "report", "share"):
        st.session_state.page_to_share = page.url_path or "fit"


def note_shown(page: Page) -> None:
    """At the end of a run, because the widgets of one that is cut short have yet to be told their values."""
    st.session_state.page = page.url_path


@cache
def _sections() -> dict[str, list[Page]]:
    sections = {
        section: [st.Page(FOLDER / f"{stem}.py", title=title) for stem, title in pages.items()]
        for section, pages in MENU.items()
    }
    # A default page has no URL of its own, so the opening page is listed twice.
    opening = st.Page(FOLDER / "fit.py", title="Model fit", url_path="start", default=True, visibility="hidden")
    sections["Model"].append(opening)
    return sections
