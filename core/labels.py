"""The labels and units of a table's columns, which travel in its `attrs`."""

from collections.abc import Callable
from typing import Any, TypeVar

import pandas as pd

KINDS = ("labels", "units")
Result = TypeVar("Result")


class Texts(dict[str, str]):
    """A text for some columns. All tables made from one share it, so replace it rather than change it.

    pandas deep-copies `attrs` whenever a column is taken, which would make a pass over the columns quadratic.
    """

    def derived(self, function: Callable[["Texts"], Result]) -> Result:
        """Worked out once."""
        known: dict[object, Result] = vars(self).setdefault("_derived", {})
        if function not in known:
            known[function] = function(self)
        return known[function]

    def __deepcopy__(self, memo: dict[int, Any]) -> "Texts":
        return self


def texts(table: pd.DataFrame, kind: str) -> Texts:
    found = table.attrs.get(kind)
    if isinstance(found, Texts):
        return found
    pairs = found.items() if isinstance(found, dict) else ()
    return Texts({str(name): str(text) for name, text in pairs if text})


def shared(table: pd.DataFrame) -> pd.DataFrame:
    """Gives a table of our own `Texts`, in place."""
    table.attrs |= {kind: texts(table, kind) for kind in KINDS if kind in table.attrs}
    return table


def editable(table: pd.DataFrame) -> pd.DataFrame:
    """Gives a table that the library hands out plain dictionaries, in place."""
    table.attrs |= {kind: dict(table.attrs[kind]) for kind in KINDS if kind in table.attrs}
    return table
