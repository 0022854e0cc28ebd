"""The digits of a table's numbers: the view's own, unless a style or the user says otherwise."""

import math
import re
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..model.hypothesis import FTest
from ..text import numbers
from .blocks import Statistic, Table
from .italics import symbols
from .table_style import MOST_DECIMALS, Style, stars

_USUAL_DECIMALS = {"apa": 2, "journal": 3}
_BOUNDED = {"rsquared", "rsquared_adj", "rsquared_change", "standardized", "tolerance"}
_BOUNDED |= {"partial", "semipartial", "unique", "share", "partial_eta_sq"}
_IN_ONE_UNIT = ["estimate", "std_error", "lower", "upper"]
_WHOLE_PART = re.compile(r"[(<>+− ]*(\d+([^\d]\d{3}(?!\d))*)?")


class Cell(NamedTuple):
    text: str = ""
    value: object = None  # with every digit, for a spreadsheet; a tuple of counts is a histogram
    point: int | None = None  # where the whole part of a number ends


def cells(table: Table, key: Hashable, column: pd.Series) -> list[Cell]:
    if column.dtype.kind not in "fiu":
        return [cell(value, table.style) for value in column]
    style, spec = table.style, _format(table, key, column)
    if spec is None:
        texts = numbers.column(column)
    else:
        texts = [numbers.p_value(value) if spec == "p" else numbers.fixed(value, spec) for value in column]
    if spec == "p" or (key in _BOUNDED and not str(spec).endswith("%")):
        texts = list(map(style.bounded, texts))
    if key == "estimate" and is_starred(table):
        texts = [text + stars(p) for text, p in zip(texts, table.frame["p_value"], strict=True)]
    pairs = zip(texts, column.tolist(), strict=True)
    return [Cell(table.missing) if math.isnan(value) else _number(text, value) for text, value in pairs]


def is_starred(table: Table) -> bool:
    return table.style.kind == "journal" and {"estimate", "p_value"} <= set(table.frame.columns)


def cell(value: object, style: Style) -> Cell:
    if isinstance(value, tuple):
        return Cell("", value)
    if not isinstance(value, Statistic):
        return Cell() if pd.isna(value) else Cell(str(value), value)
    if math.isnan(value.value):
        return Cell(numbers.BLANK)
    spec = value.format if value.format in ("p", ",d") else _decimals(style, value.scale, value.value) or value.format
    text = numbers.p_value(value.value) if spec == "p" else numbers.fixed(value.value, spec)
    if value.upper is not None:
        return Cell(interval(text, numbers.fixed(value.upper, spec)))
    text = (style.bounded(text) if value.bounded or spec == "p" else text) + stars(value.p)
    return _number(value.within.format(text), value.value, len(value.within.partition("{")[0]))


def interval(lower: str, upper: str) -> str:
    return f"[{lower}{comma().strip()}\xa0{upper}]"


def f_statement(test: FTest, style: Style) -> str:
    value, p = cell(Statistic(test.fvalue, ",.2f"), style).text, style.bounded(numbers.p_phrase(test.pvalue))
    return symbols(f"F({test.df_num}, {test.df_denom}) = {value}{comma()}{p}")


def comma() -> str:
    """What parts statistics in a list."""
    return ", " if numbers.decimal_mark() == "." else "; "


def _number(text: str, value: float, start: int = 0) -> Cell:
    whole = _WHOLE_PART.match(text.partition(numbers.decimal_mark())[0], start)
    return Cell(text, value, whole.end() if whole else None)


def _format(table: Table, key: Hashable, column: pd.Series) -> str | None:
    own, values = table.formats.get(key), np.abs(column.to_numpy(float, na_value=np.nan))
    values = values[np.isfinite(values)]
    counts = not (values % 1).any() and (own is None or own.endswith((".0f", "d")))
    if counts or own == "p" or not len(values) or (own or "").endswith("%"):
        return own
    scale = 1.0 if key in _BOUNDED or key in ("t", "F") else values.max() / 10
    if key in _IN_ONE_UNIT and "std_error" in table.frame:
        scale = table.frame["std_error"].where(table.frame["std_error"] > 0).min()
    spec = _decimals(table.style, scale, values.max())
    return own if spec is None else ("+" if (own or "").startswith("+") else "") + spec


def _decimals(style: Style, scale: float, largest: float) -> str | None:
    """A style's usual decimals grow until `scale` shows. None leaves the format to the view."""
    decimals = style.decimals
    if decimals is None and style.kind in _USUAL_DECIMALS and 0 < scale < math.inf:
        decimals = max(_USUAL_DECIMALS[style.kind], -math.floor(math.log10(scale)))
    return None if decimals is None or decimals > MOST_DECIMALS or abs(largest) >= 1e12 else f",.{decimals}f"
