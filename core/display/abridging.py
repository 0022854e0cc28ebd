"""Long names, cut to fit."""

from collections import Counter
from collections.abc import Iterable


def abridged(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name in at most `most` characters: its start, and its end or the words that tell it from the others.

    Names that would still look alike stay whole.
    """
    ordered = sorted(set(names))

    def cut(place: int, name: str) -> str:
        if len(name) <= most:
            return name
        neighbours = (other for other in ordered[max(place - 1, 0) : place + 2] if other != name)
        fork = max((_shared_start(name, other) for other in neighbours), default=0)
        head = name[: 2 * most // 5 + 1].rpartition(" ")[0] or name[: 2 * most // 5]
        room = most - len(head) - 1
        start = len(name) - room
        if len(head) <= fork < start:
            start = max(name.rfind(" ", 0, fork) + 1, fork - room // 2)
            return f"{head}…{name[start : start + room - 1]}…"
        word = name.find(" ", start - 1, fork if fork >= start else len(name) - room // 2) + 1
        return f"{head}…{name[word or start :]}"

    cuts = {name: cut(place, name) for place, name in enumerate(ordered)}
    uses = Counter(cuts.values())
    return {name: each if uses[each] == 1 else name for name, each in cuts.items()}


def shortened(name: str, most: int) -> str:
    return abridged([name], most)[name]


def _shared_start(one: str, other: str) -> int:
    return next((k for k, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
