"""Blocks on the screen."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from core.analyses.readable import readable
from core.display.blocks import (
    Block,
    Board,
    Columns,
    Defined,
    Figure,
    Finding,
    Latex,
    Note,
    Paragraph,
    Scene,
    Static,
    Table,
    Unavailable,
)
from core.display.charts import PICK, SELECTED, has_selection
from core.display.editing import edited
from core.display.figure_axes import axis_of
from core.display.markup import copyable, markup
from core.display.projector import enlarged_scene
from core.display.screen import columns_on_screen, on_screen
from core.display.table_style import Style
from core.errors import HatmatrixError
from core.model.fit import Fit
from core.model.remembered import remembered
from core.project.dataset import Memo
from core.text import language, numbers, tr

from . import events, figure_editor, internals, presenter, selection, state, table_style
from .elements.board import draw_board

View = Callable[..., Iterable[Block]]
_SHARED = Memo(None)
_MOST_COPIED = 2000  # cells of a grid that are sent again for Copy; the grid itself copies any selection
_MOST_STYLED = 5000  # cells; pandas formats them anew on every run


def show(view: View, *arguments: Hashable) -> None:
    """Draw `view(fit, *arguments)`, which is worked out once for each fit."""
    _show(state.workspace().fit, view, arguments)


def show_data(view: View, *arguments: Hashable) -> None:
    """Draw `view(table, *arguments)`, which does not depend on the model."""
    _show(state.workspace().table, view, arguments)


def show_alone(view: View, *arguments: Hashable) -> None:
    """Draw `view(*arguments)`, which needs none of the visitor's data, so that all visitors share it."""
    _show(_SHARED, _alone, (view, *arguments))


def _alone(_: None, view: View, *arguments: Hashable) -> Iterable[Block]:
    return view(*arguments)


def _show(memo: Memo[Any], view: View, arguments: tuple[Hashable, ...]) -> None:
    draw(memo(listed, view, *arguments))


def listed(subject: Any, view: View, *arguments: Hashable) -> list[Block]:
    blocks: list[Block] = []
    try:
        with st.spinner(tr("Working…"), show_time=True):
            found = view(subject, *arguments)
            blocks.extend(readable(subject, found) if isinstance(subject, Fit) else found)
    except HatmatrixError as error:
        blocks.append(Unavailable(str(error)))
    return blocks


@dataclass
class _Verbatim:
    text: str

    def _repr_html_(self) -> str:
        return self.text


def html(text: str, scripts: bool = False) -> None:
    """Given a string, Streamlit would search each line for an indent to remove, which is slow on a long one."""
    st.html(_Verbatim(text), unsafe_allow_javascript=scripts)


def draw(blocks: Iterable[Block]) -> None:
    for static, run in groupby(blocks, _is_static):
        if static:
            html(f'<div class="hm">{"".join(_markup(each) for each in run if isinstance(each, Static))}</div>')
        else:
            for block in run:
                _draw_live(block)


def _markup(block: Static) -> str:
    if isinstance(block, Table):
        return copyable(_table_markup(block))
    return copyable(markup(block)) if isinstance(block, Paragraph) else markup(block)


def _table_markup(block: Table) -> str:
    kept, key = _markups(block), (table_style.current(), language.current())
    if key not in kept:
        kept[key] = markup(replace(block, style=key[0]))
    return kept[key]


@remembered
def _markups(block: Table) -> dict[tuple[Style, str], str]:
    """Tables and figures, like fits, are known by their identity."""
    return {}


_on_screen = remembered(on_screen)


@remembered
def _arrow(block: Figure) -> dict[str, object]:
    """Streamlit would convert the frames on every run."""
    return {name: internals.chart_data(columns_on_screen(frame)) for name, frame in block.data.items()}


def _is_static(block: Block) -> bool:
    if isinstance(block, Finding) and block.lead:
        return not presenter.holds_back()
    return isinstance(block, Static) and not (isinstance(block, Table) and block.sortable)


def _draw_live(block: Block) -> None:
    match block:
        case Columns(stacks, widths):
            for place, stack in zip(st.columns(widths or len(stacks), gap="medium"), stacks, strict=True):
                with place:
                    draw(stack)
        case Finding():
            presenter.reveal_button()
        case Board():
            draw_board(block)
        case Figure():
            _figure(block)
        case Latex(source):
            st.latex(source)
        case Table():
            _sortable(block)
        case Scene():
            from .elements.scene import draw_scene  # it loads plotly.js

            draw_scene(enlarged_scene(block) if presenter.is_on() else block)


def _sortable(block: Table) -> None:
    frame = shown = block.frame
    specs = {name: ".3f" if spec == "p" else spec for name, spec in block.formats.items() if name in frame}
    formats: dict[Any, str | None] = {name: f"%{spec}" for name, spec in specs.items()}
    if numbers.decimal_mark() != ".":
        # The grid knows only English notation and the browser's. Ours has to be sent as text, cell by cell.
        writers = {
            name: partial(numbers.fixed, spec=specs.get(name, ".6g"))
            for name in frame
            if name in specs or frame[name].dtype.kind == "f"
        }
        small = frame.size <= _MOST_STYLED and frame.index.is_unique
        shown = frame.style.format(writers, na_rep=numbers.BLANK) if small else frame
        formats = dict.fromkeys(writers, None if small else "localized")
    columns = {}
    for name in frame:
        heading = block.heading(name)
        column = (
            partial(st.column_config.NumberColumn, format=formats[name]) if name in formats else st.column_config.Column
        )
        columns[name] = column(str(heading), help=heading.meaning if isinstance(heading, Defined) else None)
    st.dataframe(shown, column_config=columns, placeholder=numbers.BLANK, alt=block.title or None)
    if frame.size <= _MOST_COPIED:
        html(f'<div class="hm">{copyable(f"<div hidden>{_table_markup(block)}</div>")}</div>')


def start_run() -> None:
    st.session_state.figures_drawn = Counter()


def _figure(block: Figure) -> None:
    options = figure_editor.options_of(block)
    found = edited(block, options.edits)
    st.session_state.figures_drawn[options.id] += 1
    name = f"{options.id}-{st.session_state.figures_drawn[options.id]}"
    shape = None if presenter.is_on() else _shape(block)
    with st.container(key=f"chart-{shape or 'fixed'}-{name}", gap=None):
        _chart(found.figure, name, shape is not None)
        figure_editor.button(block, options, f"edit-figure-{name}")
    draw(map(Note, (*found.objections, *found.remarks)))


@remembered
def _shape(block: Figure) -> str | None:
    """Which of the shapes in shell.css a plot takes as the window grows. A list of names keeps its own height."""
    axis, height = axis_of(block.spec, block.data, "y"), block.spec.get("height", 0)
    if axis is None or not axis.has_limits or height < 240:
        return None
    return "low" if height < 290 else "middling" if height < 350 else "tall"


def _chart(block: Figure, name: str, stretched: bool) -> None:
    spec = {**(on_screen(block, presenting=True) if presenter.is_on() else _on_screen(block)).spec}
    spec["datasets"] = _arrow(block)
    options: dict[str, Any] = {"height": "stretch"} if stretched else {}
    if has_selection(spec):
        rows = selection.rows()
        spec["params"] = [{**p, "value": list(rows)} if p["name"] == SELECTED else p for p in spec["params"]]
        # A new key for each selection resets the chart's own, so that every click is heard.
        key = f"figure{hash((block.description, name, rows))}"
        options |= {"key": key, "selection_mode": PICK, "on_select": events.on_click(key, "", partial(_picked, key))}
    st.vega_lite_chart(spec=spec, alt=block.description, **options)


def _picked(key: str) -> None:
    for point in st.session_state.get(key, {}).get("selection", {}).get(PICK) or ():
        selection.toggle(point["row"])
