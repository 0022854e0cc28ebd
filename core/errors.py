"""The one error type."""

from collections.abc import Iterable
from difflib import get_close_matches

from .text import listing


class HatmatrixError(Exception):
    """Something the user can put right. The message names the cause and the way out, as plain text."""


def unknown(kind: str, name: object, known: Iterable[object]) -> HatmatrixError:
    """The error for a name that does not exist, with the nearest one that does."""
    by_folded = {str(each).casefold(): each for each in known}
    folded = str(name).casefold()
    nearest = get_close_matches(folded, by_folded, n=1) or [each for each in by_folded if each.startswith(folded)]
    if nearest:
        advice = f'Did you mean "{by_folded[nearest[0]]}"?'
    else:
        advice = f"Choose from {listing(by_folded.values(), 12)}." if by_folded else ""
    return HatmatrixError(f'There is no {kind} "{name}". {advice}'.strip())
