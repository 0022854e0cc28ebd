"""A file that is to be handed back with more columns: its cells as they are, and values for only some columns."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .grid import Cells, Grid
from .kinds import typed_columns
from .layout import cut
from .names import unique_names
from .options import Choice, ReadOptions
from .read import Reading, _open, read


@dataclass(frozen=True, eq=False)
class Untyped:
    cells: pd.DataFrame  # a row for each line below the header, empty ones too
    names: list[str]  # of the columns that have values, as `read` gives them
    typed: Callable[[ReadOptions], Reading]  # the columns named in `types`, on the same rows


def read_untyped(content: bytes, name: str, options: ReadOptions) -> Untyped:
    choices: list[Choice] = []
    # Asking for a column as text keeps a long file's numbers from being parsed as it is split.
    grid = _open(content or b"\n", name, replace(options, types=(("", "text"),)), choices, lambda _: None)
    if not isinstance(grid, Grid):
        table = read(content, name, options).table
        return Untyped(table, list(table), lambda wanted: read(content, name, wanted))
    layout = cut(grid, options, choices)
    start = next(int(choice.value or 0) for choice in choices if choice.option == "header_row")
    rows = pd.RangeIndex(1, layout.lines[-1] + 2 - start)
    header = grid.lines(start - 1, start)[0] if start else [""] * len(grid.columns)
    body = [cells.between(start, start + len(rows)) for cells in grid.columns]
    names = unique_names({j: text for j, text in enumerate(header) if text or body[j].filled().any()}, [])

    def typed(wanted: ReadOptions) -> Reading:
        columns, made = {each: layout.columns[each] for each, _ in wanted.types}, list(choices)
        values = typed_columns(columns, grid.separator, wanted, made, lambda _: None)[0]
        return Reading(pd.DataFrame(values, layout.lines + 1 - start).reindex(rows), tuple(made))

    return Untyped(pd.DataFrame({each: _text(body[j]) for j, each in names.items()}, rows), list(layout.columns), typed)


def _text(cells: Cells) -> pd.Series:
    cells = cells.as_text()
    return pd.Series(pd.array(cells.text, dtype="str"), np.asarray(cells.at) + 1)
