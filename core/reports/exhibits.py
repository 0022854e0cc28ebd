"""A section's tables and figures, to be taken one at a time."""

from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from ..analyses.brief import Brief
from ..analyses.paper import part
from ..display.blocks import Block, Figure, Table
from ..model.fit import Fit
from ..text import language, tr
from .sections import section

Exhibits = Mapping[str, Table | Figure]


def exhibits(key: str, blocks: Iterable[Block]) -> Exhibits:
    """By ids such as "fit.table.2", which are the same in every language."""
    found: dict[str, Table | Figure] = {}
    counts: Counter[str] = Counter()
    for block in part(blocks):
        if isinstance(block, Table | Figure):
            kind = "table" if isinstance(block, Table) else "figure"
            counts[kind] += 1
            found[f"{key}.{kind}.{counts[kind]}"] = block
    return found


def names(items: Exhibits) -> dict[str, str]:
    """A distinct name for each id."""
    found: dict[str, str] = {}
    for place, (key, item) in enumerate(items.items(), 1):
        if isinstance(item, Table):
            name = tr("Table: {title}", title=item.title)
        else:
            name = tr("Figure: {title}", title=item.description)
        found[key] = f"{name} ({place})" if name in found.values() else name
    return found


def from_version_1(fit: Fit, key: str, brief: Brief, stored: str) -> str | None:
    """The id of an item that format version 1 stored by its English name, which may have been reworded since.

    No migration can do this, because the names hold the model's own words and numbers.
    """
    kind, named, _ = stored.partition(": ")
    if not named:
        return None
    with language.speaking(language.ENGLISH):
        today = names(exhibits(key, section(fit, key, brief)))
    ids = {name: each for each, name in today.items() if name.startswith(kind)}
    return next((ids[name] for name in get_close_matches(stored, ids, 1)), None)
