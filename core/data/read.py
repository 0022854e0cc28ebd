"""A file's bytes to a typed table, with the choices that were made on the way."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from os import PathLike
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd

from ..errors import HatmatrixError
from ..labels import Texts, editable
from ..progress import Progress
from ..text import alternatives, later_n, tr
from .cells.kinds import typed_columns
from .formats.declared import Variable, declared_columns, read_parquet
from .formats.sheet_faults import mended
from .grid import TOP_LINES, CellGrid
from .layout.cut import EMPTY, Layout, cut
from .layout.totals import Evidence, flag_totals, summary_rows
from .options import Choice, ReadOptions, Settled
from .quoting import numbered

TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
STATISTICAL = (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt")
R_FILES = (".rds", ".rda", ".rdata")
SUFFIXES = (*TEXT, *WORKBOOKS, *STATISTICAL, *R_FILES, ".parquet")
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class ReadWarning(UserWarning):
    """The reader dropped or changed a value."""


@dataclass(frozen=True, eq=False)
class Reading:
    table: pd.DataFrame
    choices: tuple[Choice, ...] = ()
    top: tuple[tuple[str, ...], ...] = ()  # the first lines of a text file or sheet, to pick a header from
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (frozen) Those given, with what was worked out as `settled`.

    @property
    def clean(self) -> bool:
        """Whether the file needs no preview."""
        return all(choice.routine for choice in self.choices)


def read(
    content: bytes,
    name: str,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Reading:
    """Reads a file of any kind in SUFFIXES. `progress` gets shares that rise to 1, in the caller's thread."""
    stage = _stages(progress)
    if not options.settled:
        return _read(content, name, options, stage)
    # Working it out again keeps the reasons in the choices. If that now ends otherwise, what was settled holds.
    with suppress(HatmatrixError):
        if (reading := _read(content, name, options, stage)).options == options:
            return reading
    return replace(_read(content, name, replace(options, **vars(options.settled)), stage), options=options)


def _read(content: bytes, name: str, options: ReadOptions, stage: Callable[[float, float], Progress]) -> Reading:
    choices: list[Choice] = []
    source = open_file(content, name, options, choices, stage(0, 0.7))
    top: list[tuple[str, ...]] = []
    if isinstance(source, CellGrid):
        top = source.lines(0, TOP_LINES)
        values, layout = _from_grid(source, options, choices, stage(0.7, 1))
        labels, units = layout.labels, layout.units
        span = {"first_row": int(layout.lines[0]) + 1, "last_row": int(layout.lines[-1]) + 1}
    else:
        (values, labels), units, span = declared_columns(source, options, choices), {}, {}
    # Copying joins the columns into blocks, which only a wide table needs.
    table = pd.DataFrame(values, copy=len(values) > 100)
    table.index = pd.RangeIndex(1, len(table) + 1)
    table.attrs = {key: Texts(found) for key, found in [("labels", labels), ("units", units)] if found}
    stage(0, 1)(1)
    made: dict[Any, Any] = {choice.option: choice.value for choice in choices} | span
    settled = Settled(*(made.get(option.name) for option in fields(Settled)))
    return Reading(table, tuple(choices), tuple(top), replace(options, settled=settled))


def sheet_choice(content: bytes, name: str, options: ReadOptions) -> Choice | None:
    """Which of several sheets is read, also when that one gives no table."""
    choices: list[Choice] = []
    if content.startswith(WORKBOOK_MAGIC) or PurePath(name).suffix.lower() in R_FILES:
        with suppress(HatmatrixError):
            open_file(content, name, options, choices, lambda _: None)
    return next((each for each in choices if each.option == "sheet" and len(each.alternatives) > 1), None)


def _stages(progress: Progress | None) -> Callable[[float, float], Progress]:
    """Gives each stage its stretch of the bar, which moves by whole percents and never back."""
    shown = 0

    def report(share: float) -> None:
        nonlocal shown
        if progress and (percent := round(100 * share)) > shown:
            shown = percent
            progress(shown / 100)

    return lambda start, end: lambda share: report(start + (end - start) * min(share, 1))


def open_file(
    content: bytes, name: str, options: ReadOptions, choices: list[Choice], progress: Progress
) -> CellGrid | list[Variable]:
    """Each format's library is imported on first use. Text is often named .xls, and a workbook .csv."""
    if not content or content.isspace():
        raise HatmatrixError(str(EMPTY))
    suffix = PurePath(name).suffix.lower()
    with _damage_reported(PurePath(name).name):
        if content.startswith(WORKBOOK_MAGIC):
            from .formats.workbook import read_workbook

            return read_workbook(content, options, choices, progress)
        if suffix in STATISTICAL:
            from .formats.readstat import read_statistical

            return read_statistical(content, suffix, options)
        if suffix in R_FILES:
            from .formats.rfiles import read_r

            return read_r(content, options, choices)
        if suffix == ".parquet":
            return read_parquet(content, options)
    if suffix in (".json", ".pdf", ".xml", ".gz", ".png", ".jpg"):
        raise HatmatrixError(
            tr(
                "{suffix} files cannot be read. Save the table as {formats}.",
                suffix=suffix,
                formats=alternatives(SUFFIXES),
            )
        )
    from .formats.delimited import read_delimited

    return read_delimited(content, suffix, options, choices, progress)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    """The libraries fail on a damaged file with errors of every type, a panic in Rust among them."""
    try:
        yield
    except BaseException as error:
        failed = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if not failed or isinstance(error, HatmatrixError | ImportError):
            raise
        raise HatmatrixError(
            tr('"{name}" is damaged, or is not what its name says. Download it again, or save it as CSV.', name=name)
        ) from error


def _from_grid(
    grid: CellGrid, options: ReadOptions, choices: list[Choice], progress: Progress
) -> tuple[dict[str, Any], Layout]:
    layout, notes = cut(grid, options, choices), list[Choice]()
    if grid.places:
        layout = replace(layout, columns=mended(layout.columns, options, choices))
    values, units = typed_columns(layout.columns, grid.separator, options, notes, progress)
    evidence = Evidence.of(layout, values)
    if options.last_row is None and (count := summary_rows(layout, evidence, options)):
        rows = len(layout.lines) - count
        sentence = later_n(
            "A total or average is left out, on line {lines}.",
            "Totals or averages are left out, on lines {lines}.",
            count,
            lines=numbered(layout.lines[rows:]),
        )
        choices.append(Choice(sentence, "last_row", int(layout.lines[rows - 1]) + 1, lossy=True))
        columns = {name: cells.between(0, rows) for name, cells in layout.columns.items()}
        # The total's label may have decided a column's type.
        layout, notes = replace(layout, columns=columns, lines=layout.lines[:rows]), []
        values, units = typed_columns(layout.columns, grid.separator, options, notes, progress)
        evidence = Evidence.of(layout, values)
    choices += notes
    flag_totals(layout, evidence, choices)
    return values, replace(layout, units=layout.units | units)


def file_bytes(path: str | PathLike[str]) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise HatmatrixError(tr('"{path}" cannot be opened: {reason}.', path=path, reason=error.strerror)) from None


def _marker(given: object) -> str | float:
    if isinstance(given, str):
        return given.strip()
    if isinstance(given, int | float | Decimal | np.integer | np.floating) and not isinstance(given, bool):
        return float(str(given))  # as it is written: a 4-byte -77.7 would widen to -77.69999694824219
    raise HatmatrixError(f"missing takes texts and numbers, not {given!r}.")  # not translated


def read_table(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    percent: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    first_row: int | None = None,
    last_row: int | None = None,
    types: Mapping[str, str] | None = None,
    missing: Mapping[Any, bool] | Iterable[str | float] | float = (),
    merge_labels: bool | None = None,
    declared_missing: bool | None = None,
    swap_dates: bool | None = None,
    missing_codes: bool | None = None,
    limits: str | None = None,
    scales: str | None = None,
    first_year: int | None = None,
    language: str | None = None,
) -> pd.DataFrame:
    """Reads text, a workbook, or an SPSS, Stata, SAS, R or Parquet file. Rows are labelled from 1.

    What is not given is worked out. A choice that drops or changes a value is a `ReadWarning`, and what
    the file does not settle is a `HatmatrixError` that names the option. docs/files.md describes each.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "plots.csv")
    ...     _ = path.write_text("dose;growth\\n1;2,5\\n2;4,25\\n")
    ...     read_table(path)["growth"].tolist()
    [2.5, 4.25]
    """
    if not isinstance(missing, Mapping):
        markers = missing if isinstance(missing, Iterable) and not isinstance(missing, str | bytes) else [missing]
        missing = dict.fromkeys(map(_marker, markers), True)
    options = ReadOptions(
        *(encoding, separator, decimal, date_order, percent, sheet, header_row, first_row, last_row),
        types=tuple(dict(types or {}).items()),
        missing=tuple((_marker(each), is_gap) for each, is_gap in missing.items()),
        merge_labels=merge_labels,
        declared_missing=declared_missing,
        swap_dates=swap_dates,
        missing_codes=missing_codes,
        limits=limits,
        scales=scales,
        first_year=first_year,
        language=language,
    )
    reading = read(file_bytes(path), Path(path).name, options)
    for choice in reading.choices:
        if choice.lossy:
            advice = f" The option {choice.option} changes this." if choice.option else ""  # not translated
            warnings.warn(choice.sentence + advice, ReadWarning, stacklevel=2)
    return editable(reading.table)
