"""What a view returns: plain frozen values that pages and reports both draw.

All text in a block is literal. It is never Markdown or HTML, so users' names need no care here.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from ..model.hypothesis import FTest
from .figure_edits import UNEDITED, Edits
from .table_style import Style

Verdict = Literal["info", "good", "caution", "bad"]


@dataclass(frozen=True)
class Finding:
    """A sentence computed from the result. The `lead` one is the page's answer."""

    text: str
    verdict: Verdict = "info"
    lead: bool = False


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Paragraph(Text):
    """Text for the user to paste into their own work. It may hold `italics`."""


@dataclass(frozen=True)
class Note:
    """Small print: what good looks like, or what a result does not show."""

    text: str


@dataclass(frozen=True)
class Hint(Note):
    """Small print on what to do on the page. Reports leave it out."""


@dataclass(frozen=True)
class Unavailable:
    """Stands in for what cannot be shown, and gives the reason and the way out."""

    reason: str


@dataclass(frozen=True)
class Defined:
    """A heading or label that shows its meaning on hover or focus. Make one with `glossary.term`."""

    name: str
    meaning: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Metrics:
    items: tuple[tuple[str | Defined, str], ...]  # (label, value)


@dataclass(frozen=True)
class Equation:
    """A fitted equation. Unlike `Latex`, it may hold users' names, and it wraps."""

    response: str
    terms: tuple[tuple[float, str], ...]  # (coefficient, name); the intercept's name is empty


@dataclass(frozen=True)
class Latex:
    """Mathematics written by us. Never put users' text in it."""

    source: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Statistic:
    """A number in a column that holds several kinds, as in a table of models. The table's style writes it."""

    value: float
    format: str  # "p", or such as ",.2f"; a count is ",d"
    scale: float = 1.0  # the least difference that a style's decimals must show
    p: float = math.nan  # for its stars
    within: str = "{}"  # such as "({})"
    upper: float | None = None  # which makes it an interval
    bounded: bool = False  # it cannot exceed 1


@dataclass(frozen=True)
class Fold:
    """One row that stands for many, until it is opened. It has a `summary` and `test` across it, or `cells`."""

    rows: range
    label: str
    summary: str = ""
    test: FTest | None = None
    cells: tuple[str | Statistic, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """A result. The frame keeps full precision, and its index heads the rows.

    Its columns are ids, which `headings` words; one that has no heading is a user's name, and heads itself.
    `formats` maps a column to "p" or a format such as ".2f"; other numbers get `numbers.column`. A cell
    that is a tuple of counts is drawn as a small histogram. A `sortable` table scrolls, and may be long.
    """

    frame: pd.DataFrame
    title: str = ""
    formats: Mapping[Any, str] = field(default_factory=dict)
    marked: tuple[int, ...] = ()  # places of the rows to stress
    sortable: bool = False
    headings: Mapping[Any, str | Defined] = field(default_factory=dict)
    labels: Mapping[Any, str] = field(default_factory=dict)  # the wording of rows whose index holds ids
    folds: tuple[Fold, ...] = ()
    ruled: tuple[int, ...] = ()  # places of the rows that start a part
    indented: tuple[int, ...] = ()
    missing: str = "–"
    note: str = ""
    starred: bool = False  # its note needs the legend of the stars
    level: float = 0  # of the confidence interval from "lower" to "upper"
    basis: str = ""  # what a table of coefficients rests on, which a page says in its heading
    # A page or a report sets these.
    style: Style = field(default_factory=Style)
    number: int = 0

    def label(self, row: Hashable) -> str:
        return self.labels.get(row, str(row))

    def heading(self, column: Hashable) -> str | Defined:
        return self.headings.get(column, str(column))


@dataclass(frozen=True, eq=False)
class Figure:
    """A Vega-Lite chart, with its data apart. Make one with `charts.figure`."""

    spec: Mapping[str, Any]
    data: Mapping[str, pd.DataFrame]
    description: str  # for screen readers and captions
    subject: tuple[str, ...] = ()  # its kind and variables, alike in every language and release; edits are kept by it
    edits: Edits = UNEDITED  # a page or a report sets these


@dataclass(frozen=True, eq=False)
class Scene:
    """A 3D picture, as plotly.js traces and a layout."""

    traces: Sequence[Mapping[str, Any]]
    layout: Mapping[str, Any]
    description: str


@dataclass(frozen=True)
class Board:
    """A lesson's picture, which moves in the browser. Make one with `lessons.views.board.board`; one to a page."""

    content: str  # JSON
    description: str


@dataclass(frozen=True, eq=False)
class Columns:
    """Stacks of blocks side by side, where there is room."""

    stacks: Sequence[Sequence["Block"]]
    widths: Sequence[float] | None = None


Static = Finding | Heading | Text | Note | Unavailable | Metrics | Equation | Code | Table
Block = Static | Latex | Figure | Scene | Board | Columns
