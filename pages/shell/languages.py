"""The visitor's language: the browser's, unless `?lang=` or the menu overrules it. It is no part of a project."""

import streamlit as st

from core.text import language, tr

from . import controls

PARAMETER = "lang"


def chosen() -> str | None:
    """What overrules the browser's language, if anything does."""
    if "language" not in st.session_state:
        st.session_state.language = st.query_params.get(PARAMETER)
    code: str | None = st.session_state.language
    return code


def choose(code: str) -> None:
    st.session_state.language = code


def wanted() -> str:
    return language.offered(chosen(), st.context.locale)


def menu() -> None:
    if len(language.LANGUAGES) > 1:
        controls.pick(
            "language.menu",
            tr("Language"),
            language.names(),
            language.current(),
            choose,
            any_data=True,
            label_visibility="collapsed",
            width=130,
        )
    if language.current() != language.ENGLISH:
        st.caption(tr("Translated by an AI model. To correct it, see docs/languages.md."))
