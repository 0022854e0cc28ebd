"""Blocks as HTML, for pages and reports alike. This is where users' text is escaped."""

from html import escape
from pathlib import Path

import pandas as pd

from ..text import later, numbers, tr
from .blocks import Code, Defined, Equation, Finding, Heading, Metrics, Note, Static, Table, Text, Unavailable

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
            return _table(block)


def cells(column: pd.Series, spec: str | None) -> list[str]:
    """A table's column as plain text."""
    if column.dtype.kind not in "fiu":
        return ["" if isinstance(value, tuple) or pd.isna(value) else str(value) for value in column]
    if spec is None:
        return numbers.column(column)
    return [numbers.p_value(value) if spec == "p" else numbers.fixed(value, spec) for value in column]


def _term(label: str | Defined) -> str:
    if isinstance(label, Defined):
        return f'<abbr title="{escape(label.meaning)}" tabindex="0">{escape(label.name)}</abbr>'
    return escape(label)


def _equation(block: Equation) -> str:
    pieces: list[str] = []
    for value, name in block.terms:
        minus, plus = ("− ", "+ ") if pieces else ("−", "")
        sign = minus if value < 0 else plus
        variable = f" <i>{escape(name)}</i>" if name else ""
        pieces.append(f"<span>{sign}{numbers.number(abs(value))}{variable}</span>")
    return f'<p class="hm-equation"><i class="hm-hat">{escape(block.response)}</i> = {" ".join(pieces)}</p>'


def _table(block: Table) -> str:
    frame = block.frame
    heads = [f'<th scope="col">{escape(str(frame.index.name or ""))}</th>']
    body = [[f'<th scope="row">{escape(str(label))}</th>' for label in frame.index]]
    for name, column in frame.items():
        align = ' class="hm-number"' if column.dtype.kind in "fiu" else ""
        heads.append(f'<th scope="col"{align}>{_term(block.heading(name))}</th>')
        texts = cells(column, block.formats.get(name))
        if align and name not in block.formats:
            texts = _on_the_point(texts)
        body.append(
            [
                f"<td{align}>{_histogram(value) if isinstance(value, tuple) else escape(text)}</td>"
                for value, text in zip(column, texts, strict=True)
            ]
        )
    rows = (
        ('<tr class="hm-marked">' if place in block.marked else "<tr>") + "".join(row) + "</tr>"
        for place, row in enumerate(zip(*body, strict=True))
    )
    caption = f"<caption>{escape(block.title)}</caption>" if block.title else ""
    return (
        f'<div class="hm-table" tabindex="0"><table>{caption}<thead><tr>{"".join(heads)}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table></div>"
    )


def _on_the_point(texts: list[str]) -> list[str]:
    """Figure spaces after the shorter decimals, so that the points line up."""
    tails = [len(text.partition(numbers.decimal_mark())[2]) for text in texts]
    longest = max(tails, default=0)
    return [text + "\u2007" * (longest - tail) for text, tail in zip(texts, tails, strict=True)]


def _histogram(counts: tuple[float, ...]) -> str:
    top = max(counts, default=0) or 1
    bars = (f'<i style="height:{max(100 * count / top, 4 * (count > 0)):.0f}%"></i>' for count in counts)
    return f'<span class="hm-histogram" role="img" aria-label="{escape(tr("Histogram"))}">{"".join(bars)}</span>'
