"""Numbers as people write them: either decimal mark, thousands marks, signs, currencies and units."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...lazy import cached_property
from ...text import later
from ..grid import Floats, Mask, groups, matches, trimmed
from ..options import DECIMALS, AmbiguityError, Choice, ReadOptions
from ..quoting import quote

CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₽₩₺]|EUR|USD|GBP|CHF|PLN|HRK|CZK|HUF|zł|kn|Kč|kr|Ft"
# Any word counts as a unit after a space. Without one only these do, since "3a" or "2nd" is a label.
UNIT = r"[%‰]|[mcdk]?m[²³]?|[mk]?g|[mcd]?l|°[CF]?|k?Wh?|min|ms|lbs?|ha"
# Eurostat's: a break in the series, estimated, provisional and so on. "bn" is a billion.
FLAG = r"b|b[cdefprsuz][cdefnprsuz]?|[cdefnprsuz][bcdefnprsuz]{0,2}"
SIGN = r"[-+−–]"
GAP = "[ \xa0\u2009\u202f]"
GROUPING = "[ \xa0\u2009\u202f'’]"
EXPONENT = r"(?:[eE][-+]?\d+)?"
DRESSED = (
    rf"^(?P<open>\(?)(?P<sign>{SIGN}?){GAP}?(?P<before>{CURRENCY}|%|){GAP}*(?P<inner>{SIGN}?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,]|{GROUPING}\d)*{EXPONENT})"
    rf"(?P<after>{GAP}*(?:{CURRENCY}|{UNIT})|{GAP}+\pL[\pL/²³]*|)(?P<trail>-?)(?P<close>\)?)$"
)
# A quick test that spares columns of words, codes and dates the others.
CANDIDATE = rf"\W*(?:{CURRENCY})?\W*[\d０-９][^-/:]*(?:[eE]-\d+.*|-|/\D+)?"
# 1,234 or 1.234: a thousand and more, or one and a bit.
AMBIGUOUS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
PARSED_GAPS = ("", "NA", "NaN", "nan")  # so usual that they get no note
TICKS = r"(?:[1-9]|1\d)(?:,(?:[1-9]|1\d))*"


def _plain(mark: str) -> str:
    return rf"[-+]?(?:\d+[{mark}]?\d*|[{mark}]\d+){EXPONENT}"


def _valid(mark: str) -> str:
    other = "," if mark == "." else "."
    marked = rf"(?:[{other}]\d{{3}})+|(?:{GROUPING}\d{{3}})+|(?:[{other}]\d\d)+[{other}]\d{{3}}"  # last: lakhs
    return rf"{_plain(mark)}|[-+]?[1-9]\d{{0,2}}(?:{marked})(?:[{mark}]\d*)?"


@dataclass(frozen=True, eq=False)
class Numerals:
    """The text cells of a column, as far as they can be read before the decimal mark is known."""

    digits: pa.Array  # with their sign and marks, and nothing else
    point: Mask  # valid with a decimal point
    comma: Mask
    ambiguous: Mask
    unit: str = ""
    dressed: bool = False  # whether more than digits, marks and a leading sign were read

    @classmethod
    def none(cls, text: pa.Array) -> "Numerals":
        nowhere = np.zeros(len(text), bool)
        return cls(text, nowhere, nowhere, nowhere)

    @cached_property
    def is_ambiguous(self) -> bool:
        return bool(self.ambiguous.any())

    @cached_property
    def valid(self) -> Mask:
        return self.point | self.comma

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        proofs = {".": self.point & ~self.comma, ",": self.comma & ~self.point}
        return {mark for mark, proof in proofs.items() if proof.any()}

    @cached_property
    def settled(self) -> str | None:
        """The mark that the column proves alone. One "4,5" does not turn many a "4.543" into thousands."""
        if len(self.marks) != 1:
            return None
        (mark,) = self.marks
        grouped = ~matches(self.digits.filter(self.ambiguous), _plain(mark))
        return mark if grouped.sum() <= 4 * np.sum(self.point ^ self.comma) else None


def scan(text: pa.Array, stored: int, rules: int = 2) -> Numerals:
    """`stored` counts the column's other cells, which the file holds as numbers."""
    candidates = matches(text, CANDIDATE)
    if not candidates.any():
        return Numerals.none(text)
    point, comma = matches(text, _valid(".")), matches(text, _valid(","))
    rest, unit, dressed = candidates & ~(point | comma), "", False
    if rest.any():
        digits, unit = _undressed(text.filter(rest), bare=stored + int(np.sum(point | comma)), rules=rules)
        text = pc.replace_with_mask(text, rest, digits)
        point, comma = matches(text, _valid(".")), matches(text, _valid(","))
        dressed = bool((point | comma)[rest].any())
    return Numerals(text, point, comma, matches(text, AMBIGUOUS), unit if dressed else "", dressed)


def _undressed(text: pa.Array, bare: int, rules: int) -> tuple[pa.Array, str]:
    """Signed digits, and the column's unit. A cell in another unit is no number, and becomes ""."""
    wide = matches(text, ".*[０-９].*")
    text = pc.replace_with_mask(text, wide, pc.utf8_normalize(text.filter(wide), "NFKC")) if wide.any() else text
    parts = groups(text, DRESSED)
    signs = _joined(*(parts[name] for name in ("open", "sign", "inner", "trail", "close")))
    units = pc.utf8_trim_whitespace(_joined(parts["before"], parts["after"]))
    counts = [(each["counts"], each["values"]) for each in pc.value_counts(units).to_pylist() if each["values"]]
    count, unit = max(counts, default=(0, ""))
    if rules > 1 and counts:
        flagged = matches(pa.array([each for _, each in counts]), FLAG).all()
        several, whole = len(counts) > 1, matches(parts["digits"], r"\d*").all()
        if flagged and (bare or (several and not whole)):
            units, unit = pa.repeat("", len(text)), ""
        elif several and whole and re.fullmatch(r"[^\W\d]", unit) and not re.fullmatch(UNIT, unit):
            unit = ""  # 1 A, 2 A and 1 B are labels
    # On a few cells, anything but a currency is a footnote mark or another scale: 5 k, 50%.
    if count <= bare and not matches(pa.array([unit]), CURRENCY)[0]:
        unit = ""
    readable = pc.and_(pc.is_in(units, pa.array(["", unit, *_other_number(unit)])), matches(signs, rf"{SIGN}?|\(\)"))
    digits = pc.if_else(matches(signs, r"\+?"), parts["digits"], _joined("-", parts["digits"]))
    return pc.if_else(readable, digits, ""), unit


def _other_number(unit: str) -> list[str]:
    """1 year is in the unit of 2 years."""
    return [unit.removesuffix("s"), f"{unit}s"] if len(unit) > 2 else []


def _joined(*parts: Any) -> pa.Array:
    typed = [pa.scalar(part, pa.large_string()) if isinstance(part, str) else part for part in (*parts, "")]
    return pc.binary_join_element_wise(*typed)


def most_ticks(text: pa.Array) -> int:
    """The length of the longest, if each cell could be a tick-all answer such as "1,3" or "2,4,5", and else 0."""
    if not (matches(text[:20], TICKS).all() and matches(text, TICKS).all()):
        return 0
    answers = [[int(tick) for tick in cell.split(",")] for cell in text.unique().to_pylist()]
    return max(map(len, answers), default=0) if all(a < b for ticks in answers for a, b in pairwise(ticks)) else 0


def decimal_mark(name: str, own: Numerals, proved: set[str], separator: str | None, options: ReadOptions) -> str:
    """The mark for a column's ambiguous cells: by the column, the option, the file or the separator."""
    if mark := own.settled:
        return mark
    if options.decimal or not own.is_ambiguous:
        return options.decimal or "."
    if len(proved) == 1 and not _looks_grouped(own, proved):
        return next(iter(proved))
    unsure = own.digits.filter(own.ambiguous)
    is_pointed = not matches(unsure, ".*,.*").any()
    if not proved and separator in (",", " ") and is_pointed and not _looks_grouped(own, {"."}):
        return "."
    cause = later(
        "{example} in {column} could be a decimal or a number in the thousands.",
        example=quote(unsure[0]),
        column=quote(name),
    )
    raise AmbiguityError(cause, later("Choose the decimal mark."), "decimal", DECIMALS)


def _looks_grouped(own: Numerals, marks: set[str]) -> bool:
    """Whatever writes 8.680 for a decimal would write 803.000 too, so a bare 803 beside it raises doubt."""
    padded = rf".*[{''.join(marks)}]\d\d0"
    return bool(matches(own.digits.filter(own.ambiguous), padded).any() and matches(own.digits, r"-?\d{3}").any())


def values_of(name: str, own: Numerals, mark: str, choices: list[Choice]) -> Floats:
    """A number for each text cell, correctly rounded; NaN for a cell that is none."""
    values = np.full(len(own.digits), np.nan)
    as_point = own.point if mark == "." else own.point & ~own.comma
    for each, rows in (".", as_point), (",", own.comma & ~as_point):
        if not rows.any():
            continue
        digits = own.digits if rows.all() else own.digits.filter(rows)
        if (grouped := ~matches(digits, _plain(each))).any():
            example = digits.filter(grouped)[0].as_py()
            digits = pc.replace_substring_regex(digits, rf"[^-+\deE{each}]", "")
            number = digits.filter(grouped)[0].as_py()
            sentence = later(
                "{column} has thousands marks: {example} is {number}.",
                column=quote(name),
                example=quote(example),
                number=number,
            )
            settable = ("decimal", mark, DECIMALS) if own.is_ambiguous and not own.settled else ()
            choices.append(Choice(sentence, *settable))
        values[rows] = (digits if each == "." else pc.replace_substring(digits, ",", ".")).cast(pa.float64())
    if len(own.marks) > 1:
        sentence = later("{column} mixes decimal points and commas; both are read as decimals.", column=quote(name))
        choices.append(Choice(sentence))
    return values


def plain_values(text: pa.Array) -> Floats:
    """The number in each cell that has only a sign, digits, either decimal mark and an exponent. NaN in any other."""
    digits = pc.if_else(matches(text, _plain(".,")), pc.replace_substring(text, ",", "."), None)
    return np.asarray(digits.cast(pa.float64()).to_numpy(zero_copy_only=False))


def value_of(text: str, mark: str) -> float:
    """What one cell would be in a column with this decimal mark. NaN if it is no bare number.

    It is asked for each column, and Python's patterns stay compiled, where pyarrow's do not.
    """
    for each in mark, "," if mark == "." else ".":
        if re.fullmatch(_valid(each), text, re.ASCII):
            return float(re.sub(rf"[^-+\deE{each}]", "", text).replace(",", "."))
    return np.nan


def plain_columns(samples: pa.Array, width: int, options: ReadOptions) -> tuple[dict[int, Any], str]:
    """The columns that pyarrow may parse as numbers: each one's type, and the decimal mark.

    They are judged by `samples`, which has as many cells of each, end to end.
    """
    if options.missing or any(kind != "number" for _, kind in options.types):
        return {}, "."
    text = trimmed(samples)

    def only(pattern: str) -> Mask:
        return np.asarray(matches(text, "|".join([*PARSED_GAPS, pattern])).reshape(width, -1).all(axis=1))

    # A column must prove its own mark: 1.234 may yet turn out to be in the thousands.
    proves = ~only(rf"{AMBIGUOUS}|[-+]?\d+{EXPONENT}")
    mark, decimals = ".", proves & only(_plain("."))
    if not decimals.any() and (comma := proves & only(_plain(","))).any():
        mark, decimals = ",", comma
    whole = only(r"-?\d{1,15}") & ~only("")
    return {j: pa.int64() if whole[j] else pa.float64() for j in np.flatnonzero(whole | decimals).tolist()}, mark
