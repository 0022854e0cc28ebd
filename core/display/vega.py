"""Users' text and numbers, made safe and legible in a Vega-Lite spec."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import pandas as pd
from babel import Locale

from ..text import language, numbers
from .abridging import abridged
from .wording import writable

HAIR_SPACE = "\u200a"  # Vega uses titles as keys; this changes the key, and not what is read
_LONGEST_LABEL = 40
_BREAKS = re.compile("[\r\n\u2028\u2029]")
_RESERVED = re.compile(
    # Vega looks titles and labels up in plain objects, which already have these keys.
    r"if|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
    # Streamlit takes these for names that Altair made up, and renumbers them wherever they stand in a spec.
    r'|(.*")?(param|view)_[0-9a-f]+(_[0-9]+)?'
)
_D3_FIELDS = {
    "y": "%Y",
    "M": "%-m",
    "MM": "%m",
    "MMM": "%b",
    "d": "%-d",
    "dd": "%d",
    "H": "%-H",
    "HH": "%H",
    "mm": "%M",
    "ss": "%S",
}


def harmless(value: Any) -> Any:
    """Without text that Vega fails on or Streamlit changes. In an export, what XML forbids would abort the process."""
    match value:
        case str():
            return value + HAIR_SPACE if _RESERVED.fullmatch(value) else writable(_BREAKS.sub(" ", value))
        case dict():
            return {key: harmless(each) for key, each in value.items()}
        case list():
            return list(map(harmless, value))
        case tuple():  # a row's label in a MultiIndex
            return harmless(str(value))
    return value


def harmless_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Its text changes as the spec's does, so that labels still match their sort order and colours."""
    frame = frame.reset_index(drop=True)
    return frame.assign(**{name: each.map(harmless) for name, each in frame.items() if each.dtype.kind == "O"})


def recoloured(value: Any, old: str, new: str) -> Any:
    if isinstance(value, list):
        return [recoloured(each, old, new) for each in value]
    if isinstance(value, dict):
        return {k: new if k in ("color", "value") and v == old else recoloured(v, old, new) for k, v in value.items()}
    return value


def keep_every_tip(spec: dict[str, Any]) -> None:
    """Of a tooltip's lines with the same title, Vega would show only one."""
    for inner in spec.get("layer", ()):
        keep_every_tip(inner)
    lines, titles = spec.get("encoding", {}).get("tooltip"), set()
    for line in lines if isinstance(lines, list) else ():
        while line["title"] in titles:
            line["title"] += HAIR_SPACE
        titles.add(line["title"])


def notation() -> dict[str, Any]:
    """The part of a chart's config that writes numbers and dates as the reader's language does."""
    locale = language.locale()
    marks = {"decimal": numbers.decimal_mark(), "thousands": numbers.thousands_mark()}
    percent = numbers.fixed(0, ".0%").removeprefix("0")
    number = marks | {"grouping": [3], "currency": ["", ""], "percent": percent}
    day, clock = _time_format(locale, "MMMd"), _time_format(locale, "Hm")
    return {
        "locale": {"number": number, "time": _calendar(locale)},
        "axisXQuantitative": _ungrouped_years("x"),
        "axisYQuantitative": _ungrouped_years("y"),
        "axisTemporal": {"format": {"week": day, "date": day, "hours": clock, "minutes": clock}},
    }


def _ungrouped_years(scale: str) -> dict[str, str]:
    first, last = numbers.YEARS[0] - 100, numbers.YEARS[1] + 100  # an axis runs a little past its data
    years = f"domain('{scale}')[0] >= {first} && domain('{scale}')[1] <= {last}"
    return {"labelExpr": f"{years} ? replace(datum.label, {json.dumps(numbers.thousands_mark())}, '') : datum.label"}


@cache
def _calendar(locale: Locale) -> dict[str, Any]:
    """A locale of d3-time-format. Its week starts on Sunday, and Babel's on Monday."""
    week, year = (6, 0, 1, 2, 3, 4, 5), range(1, 13)
    return {
        "dateTime": "%x %X",
        "date": _time_format(locale, "yMd"),
        "time": _time_format(locale, "Hms"),  # not translated
        "periods": [locale.day_periods["format"]["abbreviated"][half] for half in ("am", "pm")],
        "days": [locale.days["format"]["wide"][day] for day in week],
        "shortDays": [locale.days["format"]["abbreviated"][day] for day in week],
        "months": [locale.months["stand-alone"]["wide"][month] for month in year],
        "shortMonths": [locale.months["format"]["abbreviated"][month] for month in year],
    }


@cache
def _time_format(locale: Locale, skeleton: str) -> str:
    """The language's pattern for these fields, as d3 spells it."""
    return str(locale.datetime_skeletons[skeleton].format % _D3_FIELDS)


def abridge_labels(spec: dict[str, Any], frames: Iterable[pd.DataFrame], longest: int = _LONGEST_LABEL) -> None:
    """Vega would cut a name's end, which is often all that tells it from the next. Tooltips keep it whole."""
    columns = (frame[field] for frame in frames for field in ("term", "x", "y") if field in frame)
    names = (name for column in columns if column.dtype.kind == "O" for name in column.dropna().unique())
    if cut := {name: short for name, short in abridged(map(str, names), longest).items() if short != name}:
        # As parameters, the names are data to the expression.
        lists = {"whole_names": list(cut), "short_names": list(cut.values())}
        others = (each for each in spec.get("params", ()) if each["name"] not in lists)
        spec["params"] = [*others, *({"name": name, "value": each} for name, each in lists.items())]
        spec["config"]["axisDiscrete"] = {"labelExpr": "short_names[indexof(whole_names, datum.value)] || datum.label"}
