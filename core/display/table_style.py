"""The one setting that styles every table, on the screen and in every file."""

import re
from dataclasses import dataclass

from ..options import OneOf, Option, Record
from ..text import later, numbers, tr
from .italics import symbols

# Translators: styles of tables. "Journal" is that of journals in economics and the sciences.
KINDS = {"plain": later("Plain"), "apa": later("APA 7"), "journal": later("Journal")}
MOST_DECIMALS = 6
STARS = {0.05: "*", 0.01: "**", 0.001: "***"}


@dataclass(frozen=True)
class Style:
    kind: str = "plain"
    decimals: int | None = None  # None leaves them to the style and the size of the numbers
    unfolded: bool = False

    def bounded(self, text: str) -> str:
        """A number that cannot exceed 1, such as r or p, which APA writes without its zero."""
        return re.sub(rf"(?<!\d)0(?={re.escape(numbers.decimal_mark())})", "", text) if self.kind == "apa" else text

    def legend(self) -> str:
        levels = (self.bounded(f"{marks} p < {numbers.short(level)}.") for level, marks in STARS.items())
        return symbols(" ".join(levels).replace("* ", "*").replace(" < ", "\xa0<\xa0"))


def stars(p: float) -> str:
    return max((marks for level, marks in STARS.items() if p < level), default="")


class Options(Record):
    page = "tables"

    @property
    def kind(self) -> OneOf[str]:
        return self.one_of("style", tr("Style of tables"), KINDS)

    @property
    def decimals(self) -> OneOf[int]:
        counts = {count: numbers.whole(count) for count in range(MOST_DECIMALS + 1)}
        return self.one_of("decimals", tr("Decimals"), {-1: tr("Automatic"), **counts})

    @property
    def unfolded(self) -> Option[bool]:
        return self.flag("unfolded", tr("Show every level of a factor"))

    @property
    def style(self) -> Style:
        decimals = self.decimals.value
        return Style(self.kind.value, None if decimals < 0 else decimals, self.unfolded.value)
