"""Dates as people write them, with or without a time of day."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..grid import Floats, groups, matches, quoted
from ..options import DATE_ORDERS, FIRST_YEARS, AmbiguityError, Choice, ReadOptions

Moments = NDArray[np.datetime64]
NO_DATE = np.datetime64("NaT", "us")
FIRST_YEAR = 1969  # as in R. Excel begins at 1930, and the years on which they differ are asked about.

# A word is a month if it begins one of these. Languages stay apart: listopad is October in Croatian
# and November in Polish.
MONTHS = (
    "january february march april may june july august september october november december",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januar februar märz/mrz april mai juni juli august september oktober november dezember",
    "styczeń/stycznia luty/lutego marzec/marca kwiecień/kwietnia maja czerwiec/czerwca lipiec/lipca "
    "sierpień/sierpnia wrzesień/września października listopada grudzień/grudnia",
    "siječanj/siječnja veljača/veljače ožujak/ožujka travanj/travnja svibanj/svibnja lipanj/lipnja "
    "srpanj/srpnja kolovoza rujan/rujna listopada studeni/studenoga prosinac/prosinca",
)
PART = r"\d{1,4}|[A-Za-zÀ-ž]{3,12}"
BETWEEN = r"[-/]|\.? de |[.,] ?| "
DATE = (
    rf"^(?P<a>{PART})(?P<between>{BETWEEN})(?P<b>{PART})(?:(?:{BETWEEN})(?P<c>\d{{1,4}}))?(?:\.| ?r\.)?"
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[AaPp][Mm])? ?(?:Z|UTC|(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)


@dataclass(frozen=True, eq=False)
class Dates:
    """A column's text cells under each order that reads the most of them."""

    readings: dict[str, Moments]
    is_mixed: bool = False  # some cells can only be day first, and others only month first
    proves_order: bool = False
    short_years: bool = False
    zoned: bool = False

    @property
    def count(self) -> int:
        return max((int(np.sum(~np.isnat(moments))) for moments in self.readings.values()), default=0)


def scan(text: pa.Array, options: ReadOptions) -> Dates:
    sample = text[:: len(text) // 200 + 1]
    if not matches(sample, DATE).any():
        return Dates({})
    if matches(text[:1], r"\d{4}-\d\d-\d\d.*").all():
        with suppress(pa.ArrowInvalid):  # a column that is all ISO 8601 needs none of the rest
            return Dates({"ymd": text.cast(pa.timestamp("us")).to_numpy()})
    encoded = text.dictionary_encode()
    parts = groups(encoded.dictionary, DATE)
    a, b, c = (_numbers(parts[name]) for name in "abc")
    a_width, b_width, c_width = (pc.utf8_length(parts[name]).to_numpy() for name in "abc")
    a_month, b_month = _months(parts["a"], parts["b"])
    dotted = matches(parts["between"], r"\. ?")
    short = (c_width == 2) & ~(dotted & (b_width == 1))  # 1.2.10 is a version
    year = np.where(c_width == 4, c, np.where(short, _full_year(c, options), np.nan))
    year_first, no_day = (a_width == 4) & ~np.isnan(a), c_width == 0
    # 2020-03 is a month, but 2020.03 is a number and 2011-12 may be a season.
    month_only = no_day & (b_width == 2) & matches(parts["between"], "-")
    month_only &= not (b == (a + 1) % 100)[month_only].all()
    fixed = _first_valid(
        _days(np.where(year_first, a, np.nan), np.fmax(b, b_month), np.where(month_only, 1, c)),
        _days(year, b_month, a),
        _days(year, a_month, b),
        _days(np.where(no_day & (b_width == 4), b, np.nan), a_month, np.ones(len(a))),
    )
    loose = {"dmy": _days(year, b, a), "mdy": _days(year, a, b)}
    loose["ymd"] = _days(np.where(short & (a_width == 2), _full_year(a, options), np.nan), b, c)
    day_first, month_first = ~np.isnat(loose["dmy"]), ~np.isnat(loose["mdy"])
    if options.date_order != "ymd" and np.sum(day_first | month_first) >= np.sum(~np.isnat(loose["ymd"])):
        del loose["ymd"]
    if dotted[month_first].all() and not (month_first & ~day_first).any() and options.date_order != "mdy":
        del loose["mdy"]  # dots go with the day first
    counts = {order: np.sum(~np.isnat(days)) for order, days in loose.items()}
    is_mixed = bool((day_first & ~month_first).any() and (month_first & ~day_first).any())
    best = [order for order in loose if is_mixed or counts[order] == max(counts.values())]
    time, rows = _time_of_day(parts), encoded.indices.to_numpy()
    return Dates(
        {order: (_first_valid(fixed, loose[order]) + time)[rows] for order in best},
        is_mixed,
        proves_order=len(best) == 1 and max(counts.values()) > 0,
        short_years=bool((short & ~year_first).any()),
        zoned=bool(matches(parts["zone"], ".+").any()),
    )


def _numbers(text: pa.Array) -> Floats:
    numbers: Floats = pc.if_else(matches(text, r"[-+]?[\d.]+"), text, "nan").cast(pa.float64()).to_numpy()
    return numbers


def _full_year(year: Floats, options: ReadOptions) -> Floats:
    first = options.first_year or FIRST_YEAR
    return first + (year - first) % 100


def _months(*parts: pa.Array) -> list[Floats]:
    """Month numbers for the words, in the language that knows the most of them."""
    encoded = [pc.utf8_lower(part).dictionary_encode() for part in parts]
    words = {word for part in encoded for word in part.dictionary.to_pylist() if word.isalpha()}
    tables = []
    for language in MONTHS:
        forms = [(form, n) for n, month in enumerate(language.split(), 1) for form in month.split("/")]
        tables.append({word: n for word in words for form, n in forms if form.startswith(word)})
    best = max(tables, key=len)
    if any(len(table) == len(best) and table != best for table in tables):
        best = {}
    return [
        np.array([best.get(word, np.nan) for word in part.dictionary.to_pylist()], float)[part.indices]
        for part in encoded
    ]


def _days(year: Floats, month: Floats, day: Floats) -> Moments:
    """NaT where the three make no day of the calendar."""
    valid = (year >= 1000) & (year < 3000) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("M8[M]")
    days = months + np.where(valid, day - 1, 0).astype(np.int64).astype("m8[D]")
    return np.where(valid & (days < months + np.timedelta64(1, "M")), days, NO_DATE)


def _first_valid(first: Moments, *others: Moments) -> Moments:
    for other in others:
        first = np.where(np.isnat(first), other, first)
    return first


def _time_of_day(parts: dict[str, pa.Array]) -> NDArray[np.timedelta64]:
    names = ("hour", "minute", "second", "zone", "zone_minute")
    hour, minute, second, zone, zone_minute = (np.nan_to_num(_numbers(parts[name])) for name in names)
    hour = np.where(matches(parts["half"], ".+"), hour % 12 + 12 * matches(parts["half"], "[Pp]."), hour)
    minutes = (hour - zone) * 60 + minute - np.copysign(zone_minute, zone)
    time = np.round((minutes * 60 + second) * 1e6).astype("m8[us]")
    return np.where(hour <= 24, time, np.timedelta64("NaT", "us"))


def moments_of(
    name: str, text: pa.Array, own: Dates, proved: set[str], options: ReadOptions, choices: list[Choice]
) -> Moments:
    """The order comes from the column itself, the option, or the file's other columns of dates."""
    first, *others = own.readings.values()
    differ = np.logical_or.reduce([first.view(np.int64) != other.view(np.int64) for other in others])
    order = next(iter(own.readings))
    if differ.any():
        example = text[int(np.argmax(differ))]
        order = options.date_order or (next(iter(proved)) if len(proved) == 1 and not own.is_mixed else "")
        if order not in own.readings:
            mixed = "some dates have the day first and others the month"
            trouble = mixed if own.is_mixed else f'"{example}" could have the day or the month first'
            cause = f"In {quoted([name])}, {trouble}."
            raise AmbiguityError(cause, "Choose the order.", "date_order", tuple(own.readings))
        sentence = f'In {quoted([name])}, "{example}" is read in the order {order}.'
        choices.append(Choice(sentence, "date_order", order, DATE_ORDERS if own.short_years else tuple(own.readings)))
    if own.short_years:
        late = own.readings[order] >= np.datetime64("2030")
        if options.first_year is None and options.rules > 1 and late.any():
            cause = f'In {quoted([name])}, "{text[int(late.argmax())]}" could be in this century or the last.'
            raise AmbiguityError(cause, "Choose the years that two digits mean.", "first_year", FIRST_YEARS)
        year = options.first_year or FIRST_YEAR
        sentence = f"In {quoted([name])}, years of two digits are read as {year} to {year + 99}."
        choices.append(Choice(sentence, "first_year", year, tuple(sorted({*FIRST_YEARS, year}))))
        sentence = f"The dates in {quoted([name])} are read in the order {order}."
        choices.append(Choice(sentence, "date_order", order, DATE_ORDERS, lossy=options.date_order is None))
    if own.zoned:
        choices.append(Choice(f"The times in {quoted([name])} are converted to UTC.", lossy=True))
    return own.readings[order]


def from_numbers(numbers: Floats) -> Moments:
    """20240131 by its digits, and a smaller number as a spreadsheet's count of days."""
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    serial = np.where((numbers > 60) & (numbers < 400_000), np.round(numbers * 86_400), np.nan)
    by_digits = _days(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    return _first_valid(by_digits, np.datetime64("1899-12-30", "us") + serial.astype("m8[s]"))
