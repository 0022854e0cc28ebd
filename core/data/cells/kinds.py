"""Each column of cells to numbers, dates or text."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import unknown_column
from ...progress import Progress
from ...text import later, later_n
from ..grid import NO_TEXT, Cells, Floats, Mask, matches
from ..options import DECIMALS, PERCENTS, TYPES, AmbiguityError, Choice, ReadOptions
from ..quoting import numbered, quote, quoted
from . import dates, markers, numerals, plain, qualified
from .codes import given_gaps, without_codes
from .labels import FEW_LEVELS, TextColumns

EXACT_INTEGERS = 2**53
DATE_NAME = re.compile(r"(?i)(\b|_)(dat[ae]|datum|fecha|day)(\b|_)")
LONG = 2000  # cells of text, from which a look at a sample pays


@dataclass(frozen=True, eq=False)
class Scan:
    """What one column shows, before the others have their say on decimal marks and the order of dates."""

    kind: str
    cells: Cells  # without its missing markers, unless it is text
    markers: pa.Array
    numbers: numerals.Numerals
    dates: dates.Dates


def typed_columns(
    columns: dict[str, Cells],
    separator: str | None,
    options: ReadOptions,
    choices: list[Choice],
    progress: Progress,
) -> tuple[dict[str, Any], dict[str, str]]:
    """The columns' values, and the units found in their cells."""
    forced, scans = dict(options.types), {}
    for name in forced.keys() - columns.keys():
        raise unknown_column(name, columns)
    free = {} if options.missing else {name: cells for name, cells in columns.items() if name not in forced}
    ready, proved = plain.stored(free)
    worded = plain.worded({name: cells for name, cells in free.items() if name not in ready})
    nothing = numerals.Numerals.none(NO_TEXT), dates.Dates({})
    for name, cells in columns.items():
        if name in ready:
            scans[name] = Scan("number", *ready[name], *nothing)
        elif name in worded:
            scans[name] = Scan("text", cells, NO_TEXT, *nothing)
        else:
            scans[name] = _scan(cells, forced.get(name), options)
        progress(len(scans) / len(columns) / 2)
    numeric = {name: scan for name, scan in scans.items() if scan.kind == "number"}
    # "1,3" may be two ticks of a question, and so proves no decimal comma to the other columns.
    ticks = {name: numerals.most_ticks(s.cells.text) for name, s in numeric.items() if s.numbers.marks == {","}}
    ticks = {name: most for name, most in ticks.items() if most and name not in forced and options.rules > 1}
    others = [scan.numbers for name, scan in numeric.items() if name not in ticks]
    marks = proved | {mark for numbers in others for mark in numbers.marks}
    for name, most in ticks.items():
        if most > 2 or _are_ticks(name, scans[name], marks, others, separator, options):
            scans[name] = replace(scans[name], kind="text", cells=columns[name])
    orders = {o for s in scans.values() if s.kind == "date" and s.dates.proves_order for o in s.dates.readings}
    texts = TextColumns({name: s.cells.as_text() for name, s in scans.items() if s.kind == "text"}, options)
    values: dict[str, Any] = {}
    used_marks, units = set(), {}
    for name, scan in scans.items():
        if scan.kind == "text":
            values[name] = _text(name, scan, texts, name in forced, choices)
        elif scan.kind == "date":
            values[name] = _dates(name, scan, orders, options, choices)
        else:
            mark = numerals.decimal_mark(name, scan.numbers, marks, separator, options)
            values[name], units[name] = _numbers(name, scan, mark, options, choices)
            if not scan.numbers.settled and scan.numbers.is_ambiguous:
                used_marks.add(mark)
        progress((1 + len(values) / len(columns)) / 2)
    markers.note_number_gaps({name: s.markers for name, s in scans.items() if s.kind != "text"}, choices)
    marks |= {"," for name in ticks if scans[name].kind == "number"}
    if len(shown := used_marks or marks) == 1:
        mark = next(iter(shown))
        sentence = later("The decimal mark is a point.") if mark == "." else later("The decimal mark is a comma.")
        usual = not used_marks or separator != ";" or mark == ","
        choices.append(Choice(sentence, "decimal", mark, DECIMALS, routine=usual))
    return values, {name: unit for name, unit in units.items() if unit}


def _are_ticks(
    name: str, scan: Scan, marks: set[str], others: list[numerals.Numerals], separator: str | None, options: ReadOptions
) -> bool:
    """Whether cells such as "1,3" are pairs of ticks, in a file that seems not to use decimal commas."""
    if options.decimal or "," in marks:
        return options.decimal == "."
    has_points = "." in marks or (separator == "," and any(matches(each.digits, r".*\..*").any() for each in others))
    if has_points != (separator == ","):
        example = scan.cells.text.filter(~scan.numbers.point)[0]
        cause = later(
            "{example} in {column} could be a decimal or a list of answers.", example=quote(example), column=quote(name)
        )
        raise AmbiguityError(cause, later("Choose the decimal mark."), "decimal", DECIMALS)
    return has_points


def _scan(whole: Cells, forced: str | None, options: ReadOptions) -> Scan:
    if options.missing:
        whole = replace(whole, numbers=np.where(given_gaps(whole.numbers, options), np.nan, whole.numbers))
    gaps = markers.number_gaps(whole, options)
    cells = whole.without_text(gaps)
    stored = int(np.count_nonzero(cells.stored()))
    gone, found = whole.text.filter(gaps), None
    # No date is a number too, so a column of dates need not be scanned for them.
    if forced is None and len(cells.at) > LONG and not numerals.scan(cells.text[:20], 0).valid.any():
        found = dates.scan(cells.text, options)
        if _few(stored + len(cells.at) - found.count, found.count):
            return Scan("date", cells, gone, numerals.Numerals.none(cells.text), found)
    numbers = numerals.scan(cells.text, stored, options.rules)
    count, words = stored + int(numbers.valid.sum()), int((~numbers.valid).sum())
    kind = forced
    if kind is None and (_is_numeric(cells, numbers, count, words) if words else count or _all_gaps(whole, options)):
        kind = "number"
    if kind in (None, "date"):
        found = found or dates.scan(cells.text, options)
        kind = kind or ("date" if _few(count + words - found.count, found.count) else "text")
    return Scan(kind, whole if kind == "text" else cells, gone, numbers, found or dates.Dates({}))


def _all_gaps(cells: Cells, options: ReadOptions) -> bool:
    return bool(markers.gaps(cells.text, markers.ANYWHERE, options).all())


def _few(strays: int, others: int) -> bool:
    return strays < others and strays <= max(2, others / 4)


def _is_numeric(cells: Cells, numbers: numerals.Numerals, count: int, words: int) -> bool:
    if words >= count:
        return False
    strays = cells.text.filter(~numbers.valid)
    distinct = len(numbers.digits.filter(numbers.valid).unique()) + len(np.unique(cells.numbers)) - 1
    if distinct <= FEW_LEVELS:  # 0, 1, 2, 3+ is a scale whose top must not go missing
        graded = strays.filter(matches(strays, r".*\d.*"))
        return _few(words, count) and len(graded.unique()) == len(graded)
    return _few(words, count) or len(strays.unique()) <= 3


def _text(name: str, scan: Scan, texts: TextColumns, forced: bool, choices: list[Choice]) -> Any:
    gaps = texts.gaps(name, choices)
    figures = max(int(np.count_nonzero(scan.cells.stored()) + np.count_nonzero(scan.numbers.valid)), scan.dates.count)
    if figures and not forced and 3 * figures >= np.sum(~gaps[texts.columns[name].encoded.indices]) > 0:
        sentence = later(
            "{column} is read as text, since too many of its cells are not numbers or dates.", column=quote(name)
        )
        choices.append(Choice(sentence, "types", "text", TYPES, name))
    return texts.values(name, gaps, choices)


def _dates(name: str, scan: Scan, orders: set[str], options: ReadOptions, choices: list[Choice]) -> Any:
    cells, values = scan.cells, np.full(len(scan.cells), dates.NO_DATE)
    if scan.dates.readings:
        values[cells.at] = dates.datetimes_of(name, cells.text, scan.dates, orders, options, choices)
    if (name, "date") in options.types:
        numbers = cells.numbers.copy()
        numbers[cells.at] = numerals.values_of(name, scan.numbers, ".", [])
        values = np.where(np.isnat(values), dates.from_numbers(numbers), values)
    _note_strays(name, "date", cells, cells.filled() & np.isnat(values), choices)
    return values


def _numbers(name: str, scan: Scan, mark: str, options: ReadOptions, choices: list[Choice]) -> tuple[Any, str]:
    cells, unit = scan.cells, scan.numbers.unit
    # A long column is completed in place: copies would double the memory that reading takes.
    values = cells.numbers if cells.numbers.flags.writeable else cells.numbers.copy()
    if len(cells.at):
        values[cells.at] = numerals.values_of(name, scan.numbers, mark, choices)
    if len(cells.at) and options.rules > 1 and (scan.numbers.dressed or not scan.numbers.valid.all()):
        values = values.copy()  # a column may be read twice, and its stored numbers must be scaled once
        scale = qualified.to_one_scale(name, cells, values, mark, options, choices)
        unit = unit if scale is None else scale
        qualified.read_limits(name, cells, values, mark, options, choices)
    strays = np.isinf(values)
    strays[cells.at] = ~np.isfinite(values[cells.at])
    if strays.any():
        _note_strays(name, "number", cells, strays, choices)
        values = np.where(strays, np.nan, values)
    if options.missing:
        values[given_gaps(values, options, mark)] = np.nan
    values = without_codes(name, values, options, choices, mark)
    if unit == "%":
        percent = options.percent or "points"
        sentence = later(
            "In {column}, 12.5% is read as {number}.", column=quote(name), number=12.5 if percent == "points" else 0.125
        )
        choices.append(Choice(sentence, "percent", percent, PERCENTS))
        if percent == "fraction":
            values[cells.at if options.rules == 1 else slice(None)] /= 100
            unit = ""
    elif scan.numbers.dressed:
        sentence = (
            later("{column} is read as numbers in {unit}.", column=quote(name), unit=quote(unit))
            if unit
            else later("{column} is read as numbers with unusual signs, digits or flags.", column=quote(name))
        )
        choices.append(Choice(sentence, "types", "number", TYPES, name))
    _note_doubts(name, cells, values, options, choices)
    return narrowed(values), unit


def narrowed(values: Floats) -> Any:
    """Integers, if every value is one."""
    whole = all((np.rint(part) == part).all() for part in (values[:100], values))
    return values.astype(np.int64) if whole and (np.abs(values) <= EXACT_INTEGERS).all() else values


def _note_strays(name: str, kind: str, cells: Cells, strays: Mask, choices: list[Choice]) -> None:
    rows = np.flatnonzero(strays)
    if len(rows):
        examples = quoted(dict.fromkeys(cells.rows(strays).between(0, 100).strings()))
        places = {"column": quote(name), "rows": numbered(rows), "texts": examples}
        if kind == "number":
            sentence = later_n(
                "{n} cell in {column} is not a number, and counts as missing: row {rows} ({texts}).",
                "{n} cells in {column} are not numbers, and count as missing: rows {rows} ({texts}).",
                len(rows),
                **places,
            )
        else:
            sentence = later_n(
                "{n} cell in {column} is not a date, and counts as missing: row {rows} ({texts}).",
                "{n} cells in {column} are not dates, and count as missing: rows {rows} ({texts}).",
                len(rows),
                **places,
            )
        choices.append(Choice(sentence, "types", kind, TYPES, name, lossy=True))


def _note_doubts(name: str, cells: Cells, values: Floats, options: ReadOptions, choices: list[Choice]) -> None:
    """Numbers that may be something else: codes or dates."""
    column = quote(name)
    if (name, "number") in options.types:
        return
    if len(cells.at) and np.fmax.reduce(values) > EXACT_INTEGERS and matches(cells.text, r"\d{16,}").all():
        sentence = later("{column} is rounded to about 16 digits. If it holds codes, read it as text.", column=column)
        choices.append(Choice(sentence, "types", "number", TYPES, name, lossy=True))
    elif matches(cells.text, r"0\d{2,}").any():
        sentence = later("{column} is read as numbers, without its leading zeros.", column=column)
        choices.append(Choice(sentence, "types", "number", TYPES, name))
    elif DATE_NAME.search(name) and np.fmin.reduce(values) > 10_000:
        sentence = later("{column} is read as numbers, but may hold dates.", column=column)
        choices.append(Choice(sentence, "types", "number", TYPES, name))
