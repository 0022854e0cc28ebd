"""A file as it was read, with the reader's choices."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from ...columns import kind
from ...data import options as known
from ...data.layout.totals import named
from ...data.options import Choice, ReadOptions, Value
from ...data.read import R_FILES, STATISTICAL, WORKBOOK_MAGIC, Reading
from ...display import wording
from ...display.blocks import Block, Finding, Note, Table
from ...display.glossary import apart
from ...model.fit import Fit

_HEAD, _TAIL, _MOST_COLUMNS = 8, 4, 60
_BY_NAME = "There may be others. Under Filter rows, leave out by name any row that is not an observation."
TYPE_OF_KIND = {"number": "number", "date": "date", "category": "text"}
LABELS = {
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "date_order": "Order in dates",
    "percent": "Percentages",
    "sheet": "Sheet",
    "header_row": "Header on line",
    "first_row": "First line of data",
    "last_row": "Last line of data",
    "types": "Type",
    "missing": "Meaning",
    "merge_labels": "Similar labels",
    "declared_missing": "Declared missing values",
    "swap_dates": "Day and month",
    "missing_codes": "Codes such as -999",
    "limits": "Cells such as <0.5",
    "scales": "Plain numbers",
    "first_year": "Years of two digits",
}
_WORDS: dict[str, dict[Value, str]] = {
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": "Western",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
    },
    "separator": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", known.ONE_COLUMN: "None"},
    "decimal": {".": "Point: 1,234.5", ",": "Comma: 1.234,5"},
    "date_order": {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "percent": {"points": "12.5% is 12.5", "fraction": "12.5% is 0.125"},
    "types": {"number": "Numbers", "text": "Text", "date": "Dates"},
    "missing": {True: "A gap", False: "A value"},
    "merge_labels": {True: "Merge them", False: "Keep them apart"},
    "missing_codes": {True: "Gaps", False: "Values"},
    "swap_dates": {True: "Swap them back", False: "Leave them"},
    "limits": {"half": "Half the limit", "limit": "The limit", "missing": "Gaps"},
    "scales": {"convert": "As written", "same": "Same scale"},
    "first_year": {year: f"{year} to {year + 99}" for year in known.FIRST_YEARS},
    "declared_missing": {True: "Gaps", False: "Values"},
}


def word(option: str, value: Value) -> str:
    return _WORDS.get(option, {}).get(value, str(value))


def outcome(reading: Reading, name: str) -> Finding:
    notable = sum(not choice.routine for choice in reading.choices)
    text = f"{name} is read as {wording.shape(*reading.table.shape)}."
    advice = f" Check {'the choice' if notable == 1 else f'the {notable} choices'} under Reading." if notable else ""
    doubtful = any(choice.lossy or choice.totals for choice in reading.choices)
    return Finding(text + advice, "caution" if doubtful else "good")


def notable_choices(reading: Reading | None, question: Choice | None) -> list[Choice]:
    """What the user should look at. Of several choices that one option decides, the last gets its control."""
    if question:
        return [question]
    notable = [
        replace(each, sentence=f"{each.sentence} {_BY_NAME}") if each.totals else each
        for each in (reading.choices if reading else ())
        if not each.routine
    ]
    last = {(each.option, each.key): each for each in notable}
    return [each if last[each.option, each.key] is each else replace(each, option=None) for each in notable]


def fitted_totals(reading: Reading, fit: Fit) -> tuple[int, ...]:
    """The rows in the fit that look like totals of others."""
    suspects = [row for choice in reading.choices for row, _ in choice.totals]
    return tuple(fit.rows.index.intersection(suspects).tolist()) if suspects else ()


def totals_warning(reading: Reading, rows: tuple[int, ...]) -> Finding:
    labels = dict(total for choice in reading.choices for total in choice.totals)
    what = "looks like a total or average" if len(rows) == 1 else "look like totals or averages"
    return Finding(
        f"The fit includes {named([(row, labels[row]) for row in rows])}, which {what} of others.", "caution"
    )


def general_choices(name: str, content: bytes, options: ReadOptions, reading: Reading | None) -> list[Choice]:
    """The controls that this kind of file always has, with the values in force."""
    offered: dict[str, tuple[Value, ...]] = {}
    if PurePath(name).suffix.lower() not in (*STATISTICAL, *R_FILES, ".parquet"):
        if not content.startswith(WORKBOOK_MAGIC):
            offered = {"encoding": known.ENCODINGS, "separator": (*known.SEPARATORS, known.ONE_COLUMN)}
        offered |= {"decimal": known.DECIMALS, "header_row": (), "first_row": (), "last_row": ()}
    made = {choice.option: choice.value for choice in (reading.choices if reading else ()) if choice.key is None}
    # A control for whatever else is set, so that a wrong answer can be taken back.
    offered |= {"sheet": (options.sheet,)} if options.sheet and reading is None else {}
    answered = "date_order", "missing_codes", "limits", "scales", "first_year", "swap_dates"
    offered |= {option: tuple(_WORDS[option]) for option in answered if getattr(options, option) is not None}
    return [
        Choice("", option, made.get(option, getattr(options, option)), values) for option, values in offered.items()
    ]


def preview(table: pd.DataFrame) -> Iterator[Block]:
    """Both ends of the table, since notes and totals hide at its foot, under each column's type."""
    shown = table.iloc[:, :_MOST_COLUMNS]
    ends = shown if len(shown) <= _HEAD + _TAIL else pd.concat([shown.iloc[:_HEAD], shown.iloc[-_TAIL:]])
    cells = {
        apart(name): [word("types", TYPE_OF_KIND[kind(shown[name])]), *(_cell(value) for value in column)]
        for name, column in ends.items()
    }
    yield Table(pd.DataFrame(cells, ["", *map(str, ends.index)]).rename_axis("Row"), marked=(0,))
    parts = [f"The first {_HEAD} and last {_TAIL} rows."] * (len(ends) < len(shown))
    parts += [f"The first {_MOST_COLUMNS} columns."] * (table.shape[1] > _MOST_COLUMNS)
    if parts:
        yield Note(" ".join(parts))


def lines(reading: Reading) -> Table:
    """The top of the file as it stands, to pick a header from."""
    cells = pd.DataFrame([[_cell(cell) for cell in line[:12]] for line in reading.top], dtype=object)
    cells.index, cells.columns = pd.RangeIndex(1, len(cells) + 1, name="Line"), range(1, cells.shape[1] + 1)
    return Table(cells)


def _cell(value: object) -> str:
    text = "" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float) else str(value)
    text = " ".join(text.removesuffix(" 00:00:00").split())
    # Unbreakable spaces keep a row on one line.
    return (text if len(text) <= 28 else text[:27] + "…").replace(" ", "\u00a0")
