"""A page's answer under its title, although the controls that decide it come later."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import streamlit as st

from core.display.blocks import Block, Finding, Unavailable

from . import draw, state


class Answer:
    """Make it before the controls. Its `place` keeps a steady height, so that they stay still."""

    def __init__(self) -> None:
        self.place = st.container(key="answer", gap="xsmall")

    def show(self, view: draw.View, *arguments: Hashable) -> None:
        """As `draw.show`, but the view's first finding, or else its refusal, goes to the top."""
        self.draw(state.workspace().fit(draw.listed, view, *arguments))

    def draw(self, blocks: Sequence[Block]) -> None:
        first = next((each for kind in (Finding, Unavailable) for each in blocks if isinstance(each, kind)), None)
        if first:
            with self.place:
                draw.draw([replace(first, lead=True) if isinstance(first, Finding) else first])
        draw.draw(each for each in blocks if each is not first)
