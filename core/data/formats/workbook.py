"""One sheet of an xlsx, xls or ods workbook to a grid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from io import BytesIO
from itertools import islice
from shutil import copyfileobj
from typing import Any
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...errors import HatmatrixError, unknown
from ...progress import Progress
from ...text import later, later_n, tr
from ..grid import BATCH_CELLS, CellGrid, Cells, matches
from ..options import Choice, ReadOptions
from ..quoting import numbered, quote, quoted
from ..size import check_size
from .sheet_faults import UNCALCULATED
from .sheet_marks import Marks, sheet_marks
from .workbook_size import check_archive

DAY = timedelta(days=1)
DAY_ZERO = datetime(1899, 12, 31)


def read_workbook(content: bytes, options: ReadOptions, choices: list[Choice], progress: Progress) -> CellGrid:
    is_zipped = content.startswith(b"PK")
    has_merges = check_archive(content) if is_zipped else True
    try:
        sheet, names = _sheet(content, options, has_merges)
    except CalamineError:
        sheet, names = _sheet(_repacked(content), options, has_merges)
    sentence = later("The sheet {name} is read, of {total}.", name=quote(sheet.name), total=len(names))
    choices.append(Choice(sentence, "sheet", sheet.name, names, routine=len(names) == 1))
    if sheet.start is None:
        raise HatmatrixError(tr("The sheet {name} is empty. Choose another sheet or file.", name=quote(sheet.name)))
    marks = sheet_marks(content, sheet.name) if is_zipped and options.rules > 1 else Marks()
    columns = _columns(sheet, marks, options, progress)
    for j in marks.percentages.keys() & columns.keys():
        columns[j] = _as_shown(columns[j], marks.percentages[j])
    _note_hidden(columns, marks, choices)
    if has_merges:
        _unmerge(columns, sheet.merged_cell_ranges, choices)
    return _grid(columns, sheet.start[1])


def _sheet(content: bytes, options: ReadOptions, has_merges: bool) -> tuple[CalamineSheet, tuple[str, ...]]:
    """The sheet to read, and the names of all."""
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
    except PasswordError:
        raise HatmatrixError(tr("The workbook has a password. Save a copy without one.")) from None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if options.sheet is not None and options.sheet not in names:
        raise unknown(tr('There is no sheet "{name}".', name=options.sheet), options.sheet, names)
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    candidates = []
    for name in [options.sheet] if options.sheet else visible or names:
        candidates.append(book.get_sheet_by_name(name, load_merged_cells=has_merges))
        if _rows_of_data(candidates[-1]) >= 5:
            break
    return max(candidates, key=lambda each: (_rows_of_data(each), each.height)), names


def _repacked(content: bytes) -> bytes:
    """A zip describes each part twice. The library refuses one whose two records differ, and Excel does not."""
    buffer = BytesIO()
    with ZipFile(BytesIO(content)) as loose, ZipFile(buffer, "w") as strict:
        for name in dict.fromkeys(loose.namelist()):
            with loose.open(name) as source, strict.open(name, "w") as target:
                copyfileobj(source, target)
    return buffer.getvalue()


def _rows_of_data(sheet: CalamineSheet) -> int:
    """Tells a table from a cover or a sheet of notes."""
    rows = sheet.to_python(nrows=100)
    return sum(len(row) - row.count("") > 1 and any(str(cell)[-1:].isdigit() for cell in row) for row in rows)


def _columns(sheet: CalamineSheet, marks: Marks, options: ReadOptions, progress: Progress) -> dict[int, Cells]:
    """Those that hold anything, by their place in the sheet. Empty rows and columns cost next to nothing."""
    assert sheet.start is not None and sheet.end is not None
    height, left, width = sheet.end[0] + 1, sheet.start[1], sheet.width
    check_size(height, width)
    numbers: dict[int, Any] = defaultdict(lambda: np.full(height, np.nan))
    texts: dict[int, list[tuple[Any, pa.Array]]] = defaultdict(list)
    # The rows start at the sheet's first line, and at its first column in use.
    every: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    rows = ((i, row) for i, row in enumerate(every) if row.count("") < width)
    while batch := dict(islice(rows, BATCH_CELLS // width + 1)):
        lines = np.array(list(batch))
        for j, column in enumerate(zip(*batch.values(), strict=True), left):
            if column[0] != "" and set(map(type, column)) <= {float, int}:
                numbers[j][lines] = column
            elif column.count("") < len(column):
                cells = [cell if type(cell) in (float, int, str) else _plain(cell, options) for cell in column]
                numbers[j][lines] = [np.nan if type(cell) is str else cell for cell in cells]
                text = [cell if type(cell) is str else None for cell in cells]
                texts[j].append((lines, pa.array(text, pa.large_string())))
        progress((lines[-1] + 1) / height)
    uncalculated = defaultdict(list)
    for i, j in marks.uncalculated:
        if i < height and left <= j < left + width:
            uncalculated[j].append(i)
    for j, at in uncalculated.items():
        numbers[j][at] = np.nan
        texts[j].append((np.array(at), pa.array([UNCALCULATED] * len(at), pa.large_string())))
    return {j: Cells.of(_spread(texts.pop(j, []), height), numbers[j]) for j in sorted(numbers)}


def _plain(cell: Any, options: ReadOptions) -> str | float:
    """A time is a count of days, as the sheet stores it. From 24 hours on, it may come as a date early in 1900."""
    if isinstance(cell, CellError):
        return cell.value
    if options.rules > 1:
        if isinstance(cell, time):
            cell = datetime.combine(DAY_ZERO, cell)
        if isinstance(cell, timedelta):
            return cell / DAY
    if isinstance(cell, date | time):
        text = cell.isoformat()
        is_duration = options.rules > 1 and "1899-12-31" <= text < "1900-02"
        return (datetime.fromisoformat(text) - DAY_ZERO) / DAY if is_duration else text
    return str(cell)


def _spread(parts: list[tuple[Any, pa.Array]], height: int) -> pa.Array:
    """Texts with their lines, as one text a line. A later part overrules an earlier one."""
    if not parts:
        return pa.nulls(height)
    index, done = np.full(height, -1), 0
    for lines, _ in parts:
        index[lines] = np.arange(done, done := done + len(lines))
    return pa.concat_arrays([text for _, text in parts]).take(pa.array(index, mask=index < 0))


def _as_shown(cells: Cells, rows: list[int]) -> Cells:
    """A cell shown as 40% holds 0.4. Beside a typed "55%" or a bare 55 it becomes "40%", to be read as they are."""
    stored = cells.stored()
    shown = stored & np.isin(np.arange(len(cells)), rows)
    if not shown.any():
        return cells
    below = np.arange(len(cells)) > cells.filled().argmax()  # a heading may be a percentage or a number
    typed = cells.text.filter(matches(cells.text, r"[-+]?[\d.,]+\s?%") & below[cells.at])
    bare = np.abs(cells.numbers[stored & ~shown & below])
    most = max(1, 2 * np.abs(cells.numbers[shown]).max())
    if not len(typed) and not ((bare > most) & (bare <= 100)).any():
        return cells
    mark = "," if matches(typed, ".*,.*").any() else "."
    at = np.flatnonzero(shown)
    points = (f"{Decimal(f'{x:.15g}').scaleb(2):f}" for x in cells.numbers[at].tolist())
    # Three decimals could pass for thousands.
    text = [f"{each}{'0' if each[-4:-3] == '.' else ''}%".replace(".", mark) for each in points]
    parts = [(cells.at, cells.text), (at, pa.array(text, pa.large_string()))]
    return Cells.of(_spread(parts, len(cells)), np.where(shown, np.nan, cells.numbers))


def _grid(columns: dict[int, Cells], left: int) -> CellGrid:
    """A run of empty columns becomes one."""
    empty = Cells.of(pa.nulls(len(next(iter(columns.values()), ""))))
    places = sorted({left, *columns, *(j + 1 for j in list(columns)[:-1])})
    return CellGrid([columns.get(j, empty) for j in places], places=[j - left for j in places])


def _note_hidden(columns: dict[int, Cells], marks: Marks, choices: list[Choice]) -> None:
    if marks.hidden_rows and columns:
        filled = np.logical_or.reduce([cells.filled() for cells in columns.values()])
        hidden = np.zeros(len(filled), bool)
        for span in marks.hidden_rows:
            hidden[span.start : span.stop] = True
        if len(lines := np.flatnonzero(hidden & filled)):
            sentence = later_n(
                "A row that the sheet hides or filters out is read too: line {lines}.",
                "Rows that the sheet hides or filters out are read too: lines {lines}.",
                len(lines),
                lines=numbered(lines),
            )
            choices.append(Choice(sentence, lossy=True))
    if places := [j for j in columns if any(j in span for span in marks.hidden_columns)]:
        tops = (next(filter(None, columns[j].strings()), "") for j in places[:20])
        sentence = later("Columns that the sheet hides are read too: {columns}.", columns=quoted(tops))
        choices.append(Choice(sentence, lossy=True))


def _unmerge(columns: dict[int, Cells], ranges: Sequence[Any], choices: list[Choice]) -> None:
    """A cell merged down a column holds its value for each of its rows."""
    sources: dict[int, Any] = {}
    for (top, first), (bottom, last) in ranges:
        if first == last and bottom > top and first in columns and top < len(columns[first]):
            if first not in sources:
                sources[first] = np.arange(len(columns[first]))
            sources[first][top : bottom + 1] = top
    for j, source in sources.items():
        cells = columns[j]
        text = _spread([(cells.at, cells.text)], len(cells))
        columns[j] = Cells.of(text.take(source), cells.numbers[source])
    if sources:
        choices.append(Choice(later("A cell that is merged down a column gives its value to each of its rows.")))
