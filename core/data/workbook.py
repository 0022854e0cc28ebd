"""One sheet of an xlsx, xls or ods workbook to a grid."""

from collections.abc import Sequence
from datetime import date, time
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..errors import HatmatrixError, unknown
from .extent import check_archive
from .grid import BATCH_CELLS, Cells, Grid, Progress, quoted
from .options import Choice, ReadOptions
from .size import check_size


def read_workbook(content: bytes, options: ReadOptions, choices: list[Choice], progress: Progress) -> Grid:
    has_merges = check_archive(content) if content.startswith(b"PK") else True
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
    except PasswordError:
        raise HatmatrixError("The workbook has a password. Save a copy without one.") from None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if options.sheet is not None and options.sheet not in names:
        raise unknown("sheet", options.sheet, names)
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    candidates = []
    for name in [options.sheet] if options.sheet else visible or names:
        candidates.append(book.get_sheet_by_name(name, load_merged_cells=has_merges))
        if _rows_of_data(candidates[-1]) >= 5:
            break
    sheet = max(candidates, key=lambda each: (_rows_of_data(each), each.height))
    sentence = f"The sheet {quoted([sheet.name])} is read" + f", of {len(names)}" * (len(names) > 1)
    choices.append(Choice(f"{sentence}.", "sheet", sheet.name, names, routine=len(names) == 1))
    if sheet.start is None:
        raise HatmatrixError(f"The sheet {quoted([sheet.name])} is empty. Choose another sheet or file.")
    grid = _grid(sheet, progress)
    return _unmerged(grid, sheet.merged_cell_ranges, sheet.start[1], choices) if has_merges else grid


def _rows_of_data(sheet: CalamineSheet) -> int:
    """Tells a table from a cover or a sheet of notes."""
    rows = sheet.to_python(nrows=100)
    return sum(len(row) - row.count("") > 1 and any(str(cell)[-1:].isdigit() for cell in row) for row in rows)


def _grid(sheet: CalamineSheet, progress: Progress) -> Grid:
    assert sheet.end is not None
    height = sheet.end[0] + 1
    check_size(height, sheet.width)
    # The rows start at the sheet's first line, and at its first column in use.
    rows = sheet.iter_rows(preserve_errors=True)
    numbers = np.full((sheet.width, height), np.nan)
    texts: list[list[pa.Array]] = [[] for _ in numbers]
    done = 0
    while batch := list(islice(rows, BATCH_CELLS // sheet.width + 1)):
        for j, column in enumerate(zip(*batch, strict=True)):
            stored = [cell if type(cell) in (float, int) else np.nan for cell in column]
            numbers[j, done : done + len(batch)] = stored
            texts[j].append(pa.array([_text(cell) for cell in column], pa.large_string()))
        done += len(batch)
        progress(done / height)
    return Grid([Cells.of(pa.concat_arrays(text), stored) for text, stored in zip(texts, numbers, strict=True)])


def _text(cell: Any) -> str | None:
    if type(cell) in (float, int):
        return None
    if isinstance(cell, CellError):
        return cell.value
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _unmerged(grid: Grid, ranges: Sequence[Any], left: int, choices: list[Choice]) -> Grid:
    """A cell merged down a column holds its value for each of its rows."""
    sources: dict[int, Any] = {}
    for (top, first), (bottom, last) in ranges:
        if first == last and bottom > top and top < len(grid) and 0 <= first - left < len(grid.columns):
            if first - left not in sources:
                sources[first - left] = np.arange(len(grid))
            sources[first - left][top : bottom + 1] = top
    columns = list(grid.columns)
    for j, source in sources.items():
        cells = columns[j]
        index = np.full(len(cells), -1)
        index[cells.at] = np.arange(len(cells.at))
        columns[j] = Cells.of(cells.text.take(pa.array(index[source], mask=index[source] < 0)), cells.numbers[source])
    if sources:
        choices.append(Choice("A cell that is merged down a column gives its value to each of its rows."))
    return Grid(columns)
