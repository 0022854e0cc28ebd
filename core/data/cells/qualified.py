"""Numbers that cannot stand beside their column's others as written: "<0.5", or "40%" beside 0.25."""

import numpy as np

from ...text import later
from ..grid import Cells, Floats, groups, matches
from ..options import LIMITS, SCALES, AmbiguityError, Choice, ReadOptions
from ..quoting import quote
from . import numerals

LIMIT = r"^(?P<side>[<>≤≥])=? ?(?P<number>.*\d.*)$"
FACTORS = {
    "%": 0.01,
    "k|K|thousand|mila|tys": 1e3,
    "M|mn|[Mm]ln|[Mm]io|[Mm]ill?(?:ions?|ion[ei]|ón|ones|ijuna?)": 1e6,
    "bn|[Mm]ld|[Mm]rd|[Bb]illions?": 1e9,
}
SCALED = (
    rf"^(?P<number>.*\d){numerals.GAP}?(?P<scale>{'|'.join(FACTORS)})\.?(?:{numerals.GAP}?(?:{numerals.CURRENCY}))?$"
)


def read_limits(
    name: str, cells: Cells, values: Floats, mark: str, options: ReadOptions, choices: list[Choice]
) -> None:
    """Fills in `values`. As gaps, such cells would take the lowest or the highest rows out of a fit."""
    unread = np.isnan(values[cells.at])
    if not unread.any():
        return
    text = cells.text.filter(unread)
    parts = groups(text, LIMIT)
    limits = numerals.values_of(name, numerals.scan(parts["number"], 0), mark, [])
    if not (found := ~np.isnan(limits)).any():
        return
    column, example = quote(name), quote(text.filter(found)[0])
    if options.limits is None:
        cause = later("In {column}, {example} is a limit, not a measurement.", column=column, example=example)
        raise AmbiguityError(cause, later("Choose what stands for such cells."), "limits", LIMITS)
    sentence = {
        "half": later(
            "In {column}, a cell such as {example} is read as half its limit if below it, and else as the limit.",
            column=column,
            example=example,
        ),
        "limit": later("In {column}, a cell such as {example} is read as its limit.", column=column, example=example),
        "missing": later("In {column}, a cell such as {example} counts as missing.", column=column, example=example),
    }[options.limits]
    choices.append(Choice(sentence, "limits", options.limits, LIMITS, lossy=True))
    if options.limits == "half":
        limits[matches(parts["side"], "[<≤]") & (limits > 0)] /= 2
    if options.limits != "missing":
        values[cells.at[unread]] = limits


def to_one_scale(
    name: str, cells: Cells, values: Floats, mark: str, options: ReadOptions, choices: list[Choice]
) -> str | None:
    """Changes `values` if the column has several scales, and then gives the one that it is left in ("" for units)."""
    if not matches(cells.text, SCALED).any():
        return None
    parts = groups(cells.text, SCALED)
    factors = np.select([matches(parts["scale"], words) for words in FACTORS], list(FACTORS.values()), np.nan)
    numbers = numerals.values_of(name, numerals.scan(parts["number"], 0), mark, [])
    scaled = ~np.isnan(factors * numbers)
    bare = np.isfinite(values) & (values != 0)
    bare[cells.at[scaled]] = False
    factors, rows = factors[scaled], cells.at[scaled]
    if not scaled.any() or (not bare.any() and factors.min() == factors.max()):
        return None
    same, several = options.scales == "same", factors.min() < factors.max()
    target = factors[0] if not several and (same or factors[0] < 1) else 1
    column, example = quote(name), quote(cells.text.filter(scaled)[0])
    if bare.any():
        row = int(bare.argmax())
        other = quote(cells.between(row, row + 1).strings()[0])
        if options.scales is None:
            cause = later(
                "In {column}, {example} and {other} may be on different scales.",
                column=column,
                example=example,
                other=other,
            )
            raise AmbiguityError(cause, later("Choose how to read the plain numbers."), "scales", SCALES)
        sentence = (
            later(
                "In {column}, {other} is taken to be on the scale of {example}.",
                column=column,
                other=other,
                example=example,
            )
            if same
            else later(
                "In {column}, {other} is taken as written, and brought to one scale with {example}.",
                column=column,
                other=other,
                example=example,
            )
        )
        choices.append(Choice(sentence, "scales", options.scales, SCALES, lossy=True))
        values[bare] *= (factors[0] if same else 1) / target
    else:
        choices.append(
            Choice(later("In {column}, cells such as {example} are multiplied out.", column=column, example=example))
        )
    values[rows] = numbers[scaled] * (factors / target)
    return "" if target == 1 else str(parts["scale"].filter(scaled)[0])
