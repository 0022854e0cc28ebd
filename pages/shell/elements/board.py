"""The element that draws a lesson's `Board`. It sends nothing back, so a drag causes no rerun."""

from pathlib import Path

import streamlit as st

from core.display import charts
from core.display.blocks import Board

_HERE = Path(__file__).parent
_TONES = {"data": charts.DATA, "fit": charts.FIT, "residual": charts.RESIDUAL, "flagged": charts.FLAGGED}
_TONES |= {"ink": charts.INK} | {f"group{k}": colour for k, colour in enumerate(charts.GROUPS)}
_COLOURS = "".join(f"--{tone}: {colour};" for tone, colour in _TONES.items())
_STYLE = f".hm-board {{ {_COLOURS} }}\n" + (_HERE / "board.css").read_text("utf-8")
_SCRIPT = "\n".join((_HERE / f"board{part}.js").read_text("utf-8") for part in ("_panel", "_toys", ""))


def draw_board(board: Board) -> None:
    element = st.components.v2.component("hatmatrix_board", css=_STYLE, js=_SCRIPT, isolate_styles=False)
    data = {"content": board.content, "description": board.description, "resets": st.session_state.get("resets", 0)}
    element(key="board", data=data)


def reset() -> None:
    """Puts back whatever was dragged."""
    st.session_state.resets = st.session_state.get("resets", 0) + 1
