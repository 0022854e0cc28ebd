"""Italic symbols within literal text. A noncharacter, which Unicode keeps for such use, starts and ends each."""

import re
from collections.abc import Iterator

_MARK = "\ufdd0"
_SYMBOLS = re.compile(r"(?<![A-Za-zÀ-ž])(?:[bpFMNRnrt]|df|SE|SD|SS|MS)(?![A-Za-zÀ-ž0-9])")


def symbols(ours: str) -> str:
    """Our own text, with its Latin statistical symbols in italics. Never give it a user's name."""
    return _SYMBOLS.sub(rf"{_MARK}\g<0>{_MARK}", ours)


def italic(text: str) -> str:
    return f"{_MARK}{plain(text)}{_MARK}"


def plain(text: str) -> str:
    return text.replace(_MARK, "")


def runs(text: str) -> Iterator[tuple[str, bool]]:
    """Each stretch, and whether it is italic."""
    return ((each, bool(place % 2)) for place, each in enumerate(text.split(_MARK)) if each)
