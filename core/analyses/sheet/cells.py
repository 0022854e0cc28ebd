"""Cells as the reader sees and types them."""

import re
from datetime import datetime

import pandas as pd

from ...columns import Kind, as_numbers, kind, level_name
from ...data.steps import Cell
from ...errors import HatmatrixError
from ...text import numbers, sentences, tr, typed

_LONGEST = 1000


def written(values: pd.Series, digits: int = 15) -> list[str]:
    """Text that `read_cell` takes back. A gap is empty."""
    if kind(values) == "number" and values.dtype != "float32":
        mark = numbers.decimal_mark()
        return [f"{each:.{digits}g}".replace(".", mark) if each == each else "" for each in as_numbers(values).tolist()]
    mark = numbers.decimal_mark() if kind(values) == "number" else "."
    return ["" if pd.isna(each) else level_name(each).replace(".", mark) for each in values.array]


def read_cell(text: str | None, held: Kind, name: str) -> Cell:
    """What was typed into a column of this kind."""
    text = (text or "").strip()
    if len(text) > _LONGEST:
        raise HatmatrixError(tr("A cell takes up to {n} characters.", n=_LONGEST))
    if not text or held == "category":
        return text or None
    if held == "number":
        try:
            return typed.read_number(text)
        except HatmatrixError as error:
            raise HatmatrixError(sentences(tr("{name} holds numbers.", name=name), str(error))) from None
    try:
        return level_name(pd.Timestamp(datetime.fromisoformat(text)))
    except ValueError:
        raise HatmatrixError(tr("{name} holds dates. Write them like 2024-12-31.", name=name)) from None


def read_cells(text: str | None, held: Kind, name: str) -> tuple[float | str, ...]:
    """A list with semicolons. Spaces also separate numbers, where there is no semicolon."""
    text = text or ""
    parts = re.split(r",?\s+", text) if held == "number" and ";" not in text else text.split(";")
    cells = (read_cell(part, held, name) for part in parts)
    return tuple(dict.fromkeys(cell for cell in cells if cell is not None))


def listed(cells: tuple[float | str, ...]) -> str:
    """Text that `read_cells` takes back."""
    return "; ".join(cell if isinstance(cell, str) else typed.editable(cell) for cell in cells)
