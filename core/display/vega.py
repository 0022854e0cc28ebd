"""Users' text and numbers, made safe and legible in a Vega-Lite spec."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ..text.numbers import YEARS
from .abridging import abridged
from .wording import writable

_LONGEST_LABEL = 40
_BREAKS = re.compile("[\r\n\u2028\u2029]")
# Vega looks titles and labels up in plain objects, which already have these keys.
_RESERVED = re.compile(
    r"if|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
)


def harmless(value: Any) -> Any:
    """Without the text that Vega fails on. In an export, what XML forbids would abort the whole process."""
    match value:
        case str():
            return writable(_BREAKS.sub(" ", value)) + "\u200a" * bool(_RESERVED.fullmatch(value))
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


def years_without_comma(scale: str) -> dict[str, str]:
    # An axis runs a little past its data.
    years = f"domain('{scale}')[0] >= {YEARS[0] - 100} && domain('{scale}')[1] <= {YEARS[1] + 100}"
    return {"labelExpr": f"{years} ? replace(datum.label, ',', '') : datum.label"}


def abridge_labels(spec: dict[str, Any], frames: Iterable[pd.DataFrame]) -> None:
    """Vega would cut a name's end, which is often all that tells it from the next. Tooltips keep it whole."""
    columns = (frame[field] for frame in frames for field in ("term", "x", "y") if field in frame)
    names = (name for column in columns if column.dtype.kind == "O" for name in column.dropna().unique())
    if cut := {name: short for name, short in abridged(map(str, names), _LONGEST_LABEL).items() if short != name}:
        # As parameters, the names are data to the expression.
        lists = {"whole_names": list(cut), "short_names": list(cut.values())}
        spec["params"] = [*spec.get("params", ()), *({"name": name, "value": each} for name, each in lists.items())]
        spec["config"]["axisDiscrete"] = {"labelExpr": "short_names[indexof(whole_names, datum.value)] || datum.label"}
