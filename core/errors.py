"""The one error type."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class HatmatrixError(Exception):
    """Something the user can put right. The message names the cause and the way out, as plain text."""


def listing(items: Iterable[object], most: int = 5, total: int | None = None) -> str:
    """'a, b and c', or 'a, b and 12 more'. Give `total` to keep a long iterable from being read."""
    words = [str(item) for item in (items if total is None else islice(items, most))]
    hidden = (len(words) if total is None else total) - most
    if hidden > 0:
        words = [*words[:most], f"{hidden:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def alternatives(items: Iterable[str]) -> str:
    """'a, b or c'."""
    *others, last = items
    return f"{', '.join(others)} or {last}" if others else last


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
