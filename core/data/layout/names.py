"""A name for every column, each different."""

from collections import Counter

from ...text import later
from ..cells.labels import tidy
from ..options import Choice
from ..quoting import quoted


def joined_header(header: tuple[str, ...], above: tuple[str, ...], below: tuple[str, ...]) -> list[str]:
    """The header's names. A hole is filled from the next line, and repeated names take their group's name."""
    groups = list(above)
    for j in range(1, len(groups)):
        groups[j] = groups[j] or groups[j - 1]
    counts = Counter(header)
    grouped = len(set(groups) - {""}) > 1
    return [
        f"{group} {name}" if name and counts[name] > 1 and grouped else name or under or (over if grouped else "")
        for name, group, over, under in zip(header, groups, above, below, strict=True)
    ]


def unique_names(names: dict[int, str], choices: list[Choice]) -> dict[int, str]:
    """By column position: `column_3` for an empty name, and `x_2` for a second `x`."""
    tidied = {j: tidy(name) for j, name in names.items()}
    taken, seen, last = set(tidied.values()), {""}, dict[str, int]()
    final, empty, repeated = {}, list[str](), list[str]()
    for j, name in tidied.items():
        stem = new = name or f"column_{j + 1}"
        if name in seen:
            while new in taken:
                last[stem] = last.get(stem, 1) + 1
                new = f"{stem}_{last[stem]}"
            (repeated if name else empty).append(new)
        seen.add(name)
        taken.add(new)
        final[j] = new
    if empty:
        sentence = later("Columns without a name are called {columns}.", columns=quoted(empty))
        choices.append(Choice(sentence, routine=empty == ["column_1"]))
    if repeated:
        choices.append(Choice(later("Repeated column names are numbered: {columns}.", columns=quoted(repeated))))
    return final
