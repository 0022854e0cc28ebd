"""In a line with too many or too few fields, values may sit under the wrong name."""

import numpy as np

from ...errors import HatmatrixError
from ..grid import Grid, Positions, numbered
from ..options import ONE_COLUMN, SEPARATORS, AmbiguityError, Choice, ReadOptions


def check_lengths(
    grid: Grid, header: int | None, lines: Positions, options: ReadOptions, choices: list[Choice]
) -> None:
    """`lines` are those of the data. A sheet has no fields to count."""
    if grid.fields is None:
        return
    if header is None:
        alone = lines[0] > 0 and grid.fields[lines[0] - 1] == 1 and grid.separator == ","
        if alone and len(grid.columns) == 2 and options.separator is None and options.header_row is None:
            raise _one_column()
        return
    width, fields = int(grid.fields[header]), grid.fields[lines]
    if fields.max() > width:
        long = np.logical_or.reduce([cells.filled()[lines] for cells in grid.columns[width:]])
        if long.any():
            raise HatmatrixError(
                f"The header on line {header + 1} has {width} fields, but there are more on "
                f"{numbered('line', lines[long])}. Put quotes around values that hold the separator, "
                "or choose another separator, header row or last row."
            )
    named = max((j + 1 for j, name in enumerate(grid.lines(header, header + 1)[0]) if name), default=0)
    short = fields < named
    if short.any() and grid.separator == " " and options.separator is None:
        raise _one_column()
    if short.any():
        sentence = f"The last fields are lacking, and count as missing, on {numbered('line', lines[short])}."
        choices.append(Choice(sentence, lossy=True))


def _one_column() -> AmbiguityError:
    """The detector splits a single column at its decimal commas, or between its words."""
    cause = "The lines do not split into equal numbers of columns."
    return AmbiguityError(
        cause, "Choose the separator, or none for one column.", "separator", (*SEPARATORS, ONE_COLUMN)
    )
