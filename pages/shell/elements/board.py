"""The element that draws a lesson's `Board`. A drag causes no rerun; a page that asks hears of it when it ends."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
    drags = _drags()
    data = {"content": board.content, "description": board.description, "resets": drags.resets}
    listening = {"reports": True, "dragged": drags.state} if drags.listening else {}
    element(key="board", data=data | listening, on_dropped_change=_hear)


@dataclass
class _Drags:
    resets: int = 0
    listening: bool = False
    about: object = None
    state: dict[str, Any] | None = None


def _drags() -> _Drags:
    found: _Drags = st.session_state.setdefault("drags", _Drags())
    return found


def start_run() -> None:
    _drags().listening = False


def dragged(*about: object) -> dict[str, Any] | None:
    """The board's state after its last drag, if there has been one since `about` changed. Call it before drawing."""
    drags = _drags()
    if drags.about != about:
        reset()
    drags.about, drags.listening = about, True
    return drags.state


def _hear() -> None:
    drags, dropped = _drags(), st.session_state.get("board", {}).get("dropped")
    if dropped and dropped["resets"] == drags.resets:
        drags.state = dropped["state"]


def reset() -> None:
    """Puts back whatever was dragged."""
    drags = _drags()
    drags.resets, drags.state = drags.resets + 1, None
