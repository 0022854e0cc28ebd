"""The bundled data sets, as data/catalogue.toml lists them."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pandas as pd

from ..errors import unknown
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
def catalogue() -> dict[str, Example]:
    entries = tomllib.loads((FOLDER / "catalogue.toml").read_text("utf-8"))
    return {name: Example(**{"file": f"{name}.csv"} | entry) for name, entry in entries.items()}


def describe(name: str) -> Example:
    if name not in catalogue():
        raise unknown(tr('There is no example "{name}".', name=name), name, catalogue())
    return catalogue()[name]


def content(name: str) -> bytes:
    return (FOLDER / describe(name).file).read_bytes()


def example(name: str) -> pd.DataFrame:
    """A bundled data set, such as "cheddar". Its rows are labelled 1, 2, ..."""
    entry = describe(name)
    table = read(content(name), entry.file).table
    table.attrs["units"] = table.attrs.get("units", {}) | entry.units
    return table
