"""R's rds and rda files.

The parsed objects are read here, since the library's own conversion drops labels, dates and repeated names.
"""

import bz2
import gzip
import lzma
from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from rdata import parser
from rdata.parser import CharFlags, RObject, RObjectType

from ..errors import HatmatrixError, unknown
from .grid import quoted
from .options import ENCODINGS, AmbiguityError, Choice, ReadOptions
from .size import check_size, check_unpacked
from .stored import Variable

PACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
NUMERIC = (RObjectType.INT, RObjectType.REAL, RObjectType.LGL)


def read_r(content: bytes, options: ReadOptions, choices: list[Choice]) -> list[Variable]:
    data = _unpacked(content)
    is_workspace = data.startswith(b"RD")
    parsed = parser.parse_data(data, extension=".rda" if is_workspace else ".rds", altrep_constructor_dict=_expanders())
    objects = _pairs(parsed.object) if is_workspace else {"": parsed.object}
    encoding = options.encoding or parsed.extra.encoding or "utf-8"
    try:
        frames = {name: each for name, each in objects.items() if "data.frame" in _attribute(each, "class", encoding)}
        if not frames:
            raise HatmatrixError("The file holds no data frame. In R, save as.data.frame() of the data.")
        if options.sheet is not None and options.sheet not in frames:
            raise unknown("data frame", options.sheet, frames)
        name = options.sheet or next(iter(frames))
        if len(frames) > 1:
            sentence = f"The data frame {quoted([name])} is read, of {len(frames)}."
            choices.append(Choice(sentence, "sheet", name, tuple(frames)))
        return _variables(frames[name], encoding, choices)
    except (UnicodeError, LookupError):
        cause = f"The text in the file is not {encoding}."
        raise AmbiguityError(cause, "Choose its encoding.", "encoding", ENCODINGS) from None


def _unpacked(content: bytes) -> bytes:
    """Unpacks once only to count, so that a file too large is refused without being held."""
    opener = next((opener for magic, opener in PACKERS.items() if content.startswith(magic)), None)
    if opener is None:
        return content
    with opener(BytesIO(content)) as stream:
        while stream.read(2**22):
            check_unpacked(stream.tell())
        stream.seek(0)
        return _unpacked(stream.read())


def _expanders() -> dict[bytes, Any]:
    """R stores 1:1e9 in a few bytes."""
    total = 0

    def counted(expand: Any) -> Any:
        def checked(state: RObject) -> Any:
            nonlocal total
            total += int(state.value[0])
            check_size(total, 1)
            return expand(state)

        return checked

    known = parser.DEFAULT_ALTREP_MAP
    return {name: counted(expand) if name.startswith(b"compact") else expand for name, expand in known.items()}


def _pairs(node: RObject | None) -> dict[str, RObject]:
    pairs = {}
    while node is not None and node.info.type == RObjectType.LIST and node.tag is not None:
        symbol = node.tag.referenced_object or node.tag
        pairs[symbol.value.value.decode(errors="replace")] = node.value[0]
        node = node.value[1]
    return pairs


def _attribute(vector: RObject, name: str, encoding: str) -> Any:
    found = _pairs(vector.attributes).get(name)
    return [] if found is None else _plain(found, encoding)


def _plain(vector: RObject, encoding: str) -> Any:
    if vector.info.type in NUMERIC:
        numbers: Any = np.ma.filled(np.ma.asarray(vector.value, dtype=float), np.nan)
        if "integer64" in _attribute(vector, "class", encoding):  # the bits of an integer, kept in a double
            whole = numbers.view(np.int64)
            return np.where(whole == np.iinfo(np.int64).min, np.nan, whole)
        return np.where(np.isnan(numbers), np.nan, numbers)  # R's NA is a NaN that signals
    return [_string(each, encoding) for each in vector.value] if vector.info.type == RObjectType.STR else []


def _string(char: RObject, encoding: str) -> str | None:
    flags = char.info.gp
    declared = "utf-8" if flags & CharFlags.UTF8 else "cp1252" if flags & CharFlags.LATIN1 else encoding
    return None if char.value is None else str(char.value.decode(declared))


def _variables(frame: RObject, encoding: str, choices: list[Choice]) -> list[Variable]:
    rows = _attribute(frame, "row.names", encoding)
    is_named = isinstance(rows, list)
    count = abs(int(rows[1])) if not is_named and len(rows) == 2 and np.isnan(rows[0]) else len(rows)
    check_size(count, len(frame.value))
    variables, skipped = [], []
    if is_named and not all(row.isdigit() for row in rows):
        variables.append(Variable("row_name", pd.Series(rows, dtype="str")))
    for name, vector in zip(_attribute(frame, "names", encoding), frame.value, strict=True):
        values = _plain(vector, encoding)
        if len(values) == count:
            variables.append(_variable(name or "", vector, pd.Series(values), encoding))
        else:
            skipped.append(name)
    if skipped:
        choices.append(Choice(f"Columns that hold lists or matrices are left out: {quoted(skipped)}.", lossy=True))
    return variables


def _variable(name: str, vector: RObject, values: pd.Series, encoding: str) -> Variable:
    attributes = _pairs(vector.attributes)
    classes, label, codes, single, span = (
        _attribute(vector, key, encoding) for key in ("class", "label", "labels", "na_values", "na_range")
    )
    if "factor" in classes:
        levels = [level or "" for level in _attribute(vector, "levels", encoding)]
        values = pd.Series(pd.Categorical.from_codes(values.fillna(0).astype(int) - 1, levels))
    elif "Date" in classes or "POSIXct" in classes:
        microseconds = values.to_numpy() * (86_400e6 if "Date" in classes else 1e6)
        values = pd.Series(np.datetime64(0, "us") + microseconds.round().astype("m8[us]"))
    elif vector.info.type == RObjectType.LGL:
        values = values.map({0: "FALSE", 1: "TRUE"})
    # The haven package keeps what SPSS and Stata declared.
    texts = _attribute(attributes["labels"], "names", encoding) if len(codes) else []
    missing = (*((code, code) for code in single), *([tuple(span)] if len(span) == 2 else []))
    return Variable(name, values, str(label[0]) if len(label) else "", dict(zip(codes, texts, strict=False)), missing)
