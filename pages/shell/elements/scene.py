"""The 3D element: plotly.js, from our own server, draws a `Scene` and reports the row that is clicked."""

import json
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from core.display.blocks import Scene
from core.display.charts import FLAGGED
from core.model.remembered import remembered
from core.reports.writers.mesh import ply
from core.text import tr

from .. import selection, serving

_HERE = Path(__file__).parent


def draw_scene(block: Scene) -> None:
    """A scene is known by its page and its turn there, so its camera outlasts any change to what it shows."""
    st.session_state.figures_drawn[Scene] += 1
    turn = st.session_state.figures_drawn[Scene]
    key = f"scene{hash((st.context.url, turn))}"
    data: dict[str, Any] = {"id": key, "traces": _traces(block), "layout": block.layout}
    data |= {"words": _words(block), "selected": selection.rows(), "flagged": FLAGGED, "library": serving.PLOTLY}
    if st.session_state.get("mesh_wanted") == key:
        del st.session_state.mesh_wanted
        data["mesh"] = b64encode(ply(block)).decode()
    _element()(
        key=key,
        data=data,
        on_row_change=lambda: _picked(key),
        on_mesh_change=lambda: st.session_state.update(mesh_wanted=key),
    )


def _words(block: Scene) -> dict[str, Any]:
    """All that the script shows. A button has a label and a title, and `turns` has one for each axis up and across."""
    names = block.layout["meta"]["names"]
    return {
        "picture": tr("{description}. Drag or use the arrow keys to turn it.", description=block.description),
        "home": (tr("3D"), tr("Back to the first view. Drag to turn; Ctrl and the wheel zoom.")),
        "turns": [[(f"{y} × {x}", tr("{y} against {x}", y=y, x=x)) for x in names] for y in names],
        "png": ("↓ " + tr("Picture"), tr("Download this view as a PNG file")),
        "mesh": ("↓ " + tr("Mesh"), tr("Download a PLY file, with each axis scaled from 0 to 1")),
    }


@remembered
def _traces(block: Scene) -> str:
    """As text, or Streamlit would spell out every number twice on every run."""
    return json.dumps(block.traces, separators=(",", ":"))


def _picked(key: str) -> None:
    row = st.session_state[key].get("row")
    if isinstance(row, int):
        selection.toggle(row)


@cache
def _element() -> Any:
    script, style = ((_HERE / f"scene.{kind}").read_text("utf-8") for kind in ("js", "css"))
    return st.components.v2.component("hatmatrix_scene", js=script, css=style, isolate_styles=False)
