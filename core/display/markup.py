"""Blocks as HTML, for pages and reports alike. This is where users' text is escaped."""

from html import escape
from pathlib import Path

from ..text import later, numbers, tr
from .blocks import (
    Code,
    Defined,
    Equation,
    Finding,
    Heading,
    Metrics,
    Note,
    Paragraph,
    Static,
    Table,
    Text,
    Unavailable,
)
from .italics import runs
from .table_numbers import Cell
from .typesetting import Row, Typeset, typeset

STYLE = (Path(__file__).parent / "blocks.css").read_text("utf-8")
# A verdict is also a sign, for those who cannot tell its colour.
SIGNS = {"good": "✓", "caution": "!", "bad": "✕"}
# Translators: what a screen reader says for the signs ✓, ! and ✕.
_SPOKEN = {"good": later("good"), "caution": later("caution"), "bad": later("bad")}


def markup(block: Static) -> str:
    match block:
        case Finding(text, verdict, lead):
            sign = (
                f'<b role="img" aria-label="{escape(str(_SPOKEN[verdict]))}">{SIGNS[verdict]}</b>'
                if verdict in SIGNS
                else ""
            )
            classes = f"hm-{verdict} hm-lead" if lead else f"hm-{verdict}"
            return f'<p class="hm-finding {classes}">{sign}<span>{escape(text)}</span></p>'
        case Heading(text):
            return f'<h3 class="hm-heading">{escape(text)}</h3>'
        case Paragraph(text):
            return f'<p class="hm-text hm-paragraph">{_rich(text)}</p>'
        case Text(text):
            return f'<p class="hm-text">{escape(text)}</p>'
        case Note(text):
            return f'<p class="hm-note">{escape(text)}</p>'
        case Unavailable(reason):
            return f'<p class="hm-unavailable">{escape(reason)}</p>'
        case Code(text):
            return f'<pre class="hm-code" tabindex="0">{escape(text)}</pre>'
        case Metrics(items):
            pairs = (f"<div><dt>{_term(label)}</dt><dd>{escape(value)}</dd></div>" for label, value in items)
            return f'<dl class="hm-metrics">{"".join(pairs)}</dl>'
        case Equation():
            return _equation(block)
        case Table():
            return table_markup(typeset(block))


def copyable(html: str) -> str:
    """A table or a paragraph with its Copy button, which pages/shell/elements/copy.js works."""
    words = {
        "aria-label": tr("Copy"),
        "data-done": tr("Copied"),
        # Translators: the browser has refused to copy, so the table has been selected instead.
        "data-refused": tr("Now press Ctrl+C or ⌘C."),
    }
    attributes = " ".join(f'{name}="{escape(text)}"' for name, text in words.items())
    return f'<div class="hm-copyable"><button type="button" class="hm-copy" {attributes}></button>{html}</div>'


def _rich(text: str) -> str:
    return "".join(f"<i>{escape(each)}</i>" if italic else escape(each) for each, italic in runs(text))


def _term(label: str | Defined) -> str:
    if isinstance(label, Defined):
        return f'<abbr title="{escape(label.meaning)}" tabindex="0">{_rich(label.name)}</abbr>'
    return _rich(label)


def _equation(block: Equation) -> str:
    pieces: list[str] = []
    for value, name in block.terms:
        minus, plus = ("− ", "+ ") if pieces else ("−", "")
        sign = minus if value < 0 else plus
        variable = f" <i>{escape(name)}</i>" if name else ""
        pieces.append(f"<span>{sign}{numbers.number(abs(value))}{variable}</span>")
    return f'<p class="hm-equation"><i class="hm-hat">{escape(block.response)}</i> = {" ".join(pieces)}</p>'


def table_markup(table: Typeset) -> str:
    stub, *columns = table.columns
    classes = [{"left": "", "right": ' class="hm-number"', "center": ' class="hm-centred"'}[c.align] for c in columns]
    heads = [f'<th scope="col">{_term(stub.heading)}</th>']
    body = []
    for column, kind in zip(columns, classes, strict=True):
        heads.append(f'<th scope="col"{kind}>{_term(column.heading)}</th>')
        body.append([f"<td{kind}>{_cell(*each)}</td>" for each in zip(column.cells, column.gaps(), strict=True)])
    lines, within = [], False
    for row, label, *texts in zip(table.rows, stub.cells, *body, strict=True):
        if row.folds or (within and not row.folded):
            lines.append("</tbody><tbody>")  # a fold opens its own group of rows, with no script
        within = row.folds or row.folded
        across = f'<td colspan="{len(columns)}">{_rich(row.across)}</td>' if row.across else "".join(texts)
        lines.append(f"<tr{_row_classes(row)}>{_row_heading(row, label, table.style.unfolded)}{across}</tr>")
    caption = "<br>".join(f"<b>{_rich(text)}</b>" if bold else _rich(text) for text, bold in table.caption)
    caption = caption and f"<caption>{caption}</caption>"
    note = table.note and f'<p class="hm-table-note">{_rich(table.note)}</p>'
    return (
        f'<div class="hm-table hm-{table.style.kind}" tabindex="0"><table>{caption}'
        f"<thead><tr>{''.join(heads)}</tr></thead><tbody>{''.join(lines)}</tbody></table></div>{note}"
    )


def _row_classes(row: Row) -> str:
    names = " ".join(f"hm-{name}" for name in ("marked", "ruled", "indented", "folded") if getattr(row, name))
    return names and f' class="{names}"'


def _row_heading(row: Row, label: Cell, unfolded: bool) -> str:
    text = _rich(label.text)
    if row.folds:
        text = f"<details{' open' if unfolded else ''}><summary>{text}</summary></details>"
    return f'<th scope="row">{text}</th>'


def _cell(cell: Cell, gaps: tuple[float, float]) -> str:
    if isinstance(cell.value, tuple):
        return _histogram(cell.value)
    if not any(gaps):
        return _rich(cell.text)
    return f'<span style="padding:0 {gaps[1]:.3g}ch 0 {gaps[0]:.3g}ch">{_rich(cell.text)}</span>'


def _histogram(counts: tuple[float, ...]) -> str:
    top = max(counts, default=0) or 1
    bars = (f'<i style="height:{max(100 * count / top, 4 * (count > 0)):.0f}%"></i>' for count in counts)
    return f'<span class="hm-histogram" role="img" aria-label="{escape(tr("Histogram"))}">{"".join(bars)}</span>'
