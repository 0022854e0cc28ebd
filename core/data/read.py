"""A file's bytes to a typed table."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path

import pandas as pd

from .options import Choice, ReadOptions

SUFFIXES = (".csv",)


@dataclass(frozen=True, eq=False)
class Reading:
    table: pd.DataFrame
    choices: tuple[Choice, ...] = ()

    @property
    def clean(self) -> bool:
        return not self.choices


def read(
    content: bytes,
    name: str,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    progress: Callable[[float], None] | None = None,
) -> Reading:
    table = pd.read_csv(BytesIO(content), float_precision="round_trip")
    table.index = pd.RangeIndex(1, len(table) + 1)
    return Reading(table.astype(dict.fromkeys(table.select_dtypes("str"), "category")))


def read_table(path: str | PathLike[str]) -> pd.DataFrame:
    return read(Path(path).read_bytes(), Path(path).name).table
