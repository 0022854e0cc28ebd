"""The control for the style of all tables."""

import streamlit as st

from core.display.table_style import Options, Style
from core.text import tr

from . import controls, state


def current() -> Style:
    return Options(state.settings()).style


def popover() -> None:
    options = Options(state.settings())
    with st.popover(tr("Style")):
        controls.switch(options.kind)
        controls.select(options.decimals)
        controls.toggle(options.unfolded)
