"""The bundled data sets, as data/catalogue.toml lists them."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import pandas as pd

from ..errors import unknown
from ..labels import editable
from ..text import tr
from .read import read

FOLDER = Path(__file__).parents[2] / "data"


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    formula: str
    story: str = ""
    credit: str = ""
    simulated: bool = False
    units: dict[str, str] = field(default_factory=dict)


@cache
def _entries() -> dict[str, Example]:
    entries = tomllib.loads((FOLDER / "catalogue.toml").read_text("utf-8"))
    return {name: Example(**{"file": f"{name}.csv"} | entry) for name, entry in entries.items()}


def catalogue() -> dict[str, Example]:
    return {name: describe(name) for name in _entries()}


def describe(name: str) -> Example:
    """Its title, story and credit are in the language of the moment."""
    if name not in _entries():
        raise unknown(tr('There is no example "{name}".', name=name), name, _entries())
    entry = _entries()[name]
    title, story, credit = (tr(text) if text else "" for text in (entry.title, entry.story, entry.credit))
    return replace(entry, title=title, story=story, credit=credit)


def content(name: str) -> bytes:
    return (FOLDER / describe(name).file).read_bytes()


def example(name: str) -> pd.DataFrame:
    """A bundled data set, such as "cheddar". Its rows are labelled 1, 2, ...

    >>> example("cheddar").shape
    (30, 4)
    """
    entry = describe(name)
    table = read(content(name), entry.file).table
    table.attrs["units"] = table.attrs.get("units", {}) | entry.units
    return editable(table)
