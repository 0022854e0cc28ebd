"""Reading a clean CSV file, opening an example, and writing a report."""

import io
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

import core as hm
from core.data.read import read

from .harness import Python, R, Task
from .peers import ours
from .tables import SIZES, Data, plain

_FOLDER = TemporaryDirectory()
# pyarrow does our parsing, so the target is to stay near pandas in spite of the checks around it.
_NEAR_PANDAS = {"pandas": 1 / 1.5}


def _written(table: pd.DataFrame) -> Path:
    path = Path(_FOLDER.name, f"{len(table)}.csv")
    if not path.exists():
        pyarrow.csv.write_csv(pa.Table.from_pandas(table.round(4)), path)
    return path


def _bytes(table: pd.DataFrame) -> bytes:
    return _written(table).read_bytes()


def _last(table: Any) -> Any:
    return table["x20"].to_numpy()


def from_path(data: Data) -> Task:
    write = "library(data.table); fwrite(round(d, 4), 'd.csv'); setDTthreads(0)"
    peers = {
        "pandas": Python(lambda path: _last(pd.read_csv(path)), _written),
        "pyarrow": Python(lambda path: _last(pyarrow.csv.read_csv(path)), _written),
        "polars": Python(
            lambda given: _last(given[0].read_csv(given[1])), lambda table: (import_module("polars"), _written(table))
        ),
        "R data.table": R("fread('d.csv')$x20", write),
    }
    own = Python(lambda path: _last(hm.read_table(path)), _written)
    return Task("read_table", data, own, peers, _NEAR_PANDAS if data.rows == SIZES[-1] else {})


def from_upload(data: Data) -> Task:
    own = Python(lambda content: _last(read(content, "upload.csv").table), _bytes)
    peers = {"pandas": Python(lambda content: _last(pd.read_csv(io.BytesIO(content))), _bytes)}
    return Task("reading an upload", data, own, peers, _NEAR_PANDAS)


def report(data: Data, name: str = "report, as HTML", file: str = "fit.html") -> Task:
    return Task(name, data, ours(data, lambda fit: hm.report(fit, Path(_FOLDER.name, file))), {})


TASKS = [
    *(from_path(plain(rows)) for rows in sorted([*SIZES, 100_000])),
    from_upload(plain(SIZES[-1])),
    Task("example", Data("cheddar", 30, "", pd.DataFrame), Python(lambda _: hm.example("cheddar")), {}),
    *(report(plain(rows)) for rows in SIZES),
    report(plain(2000, 200), "report, as Word", "fit.docx"),
]
