"""The one error type."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from .text import listing, sentences, tr


class HatmatrixError(Exception):
    """Something the user can put right. The message names the cause and the way out, as plain text."""


def unknown(complaint: str, name: object, known: Iterable[object]) -> HatmatrixError:
    """The error for a name that does not exist: a whole sentence that says so, then the nearest name that does."""
    by_folded = {str(each).casefold(): str(each) for each in known}
    folded = str(name).casefold()
    nearest = get_close_matches(folded, by_folded, n=1) or [each for each in by_folded if each.startswith(folded)]
    if nearest:
        advice = tr('Did you mean "{name}"?', name=by_folded[nearest[0]])
    else:
        advice = tr("Choose from {names}.", names=listing(by_folded.values(), 12)) if by_folded else ""
    return HatmatrixError(sentences(complaint, advice))


def point_to(labels: Collection[object]) -> str:
    """'See rows 3 and 7.'"""
    rows = listing(labels, total=len(labels))
    return tr("See row {row}.", row=rows) if len(labels) == 1 else tr("See rows {rows}.", rows=rows)


def unknown_column(name: object, columns: Iterable[object]) -> HatmatrixError:
    return unknown(tr('There is no column "{name}".', name=str(name)), name, columns)


def unknown_choice(argument: str, value: object, choices: Iterable[object]) -> HatmatrixError:
    """For an argument of the library, named as it is in code, that takes one of a few values."""
    # Translators: the argument is a name in code, such as direction, and stays in English.
    return unknown(tr('There is no {argument} "{name}".', argument=argument, name=str(value)), value, choices)
