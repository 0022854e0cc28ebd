"""In a line with too many or too few fields, values may sit under the wrong name."""

import numpy as np

from ...errors import HatmatrixError
from ...text import later, later_n, trn
from ..grid import CellGrid, Positions
from ..options import ONE_COLUMN, SEPARATORS, AmbiguityError, Choice, ReadOptions
from ..quoting import numbered


def check_lengths(
    grid: CellGrid, header: int | None, lines: Positions, options: ReadOptions, choices: list[Choice]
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
                trn(
                    "The header on line {line} has {fields} fields, but there are more on line {lines}. "
                    "Quote values that hold the separator, or choose another separator, header or last line.",
                    "The header on line {line} has {fields} fields, but there are more on lines {lines}. "
                    "Quote values that hold the separator, or choose another separator, header or last line.",
                    long.sum(),
                    line=str(header + 1),
                    fields=width,
                    lines=numbered(lines[long]),
                )
            )
    named = max((j + 1 for j, name in enumerate(grid.lines(header, header + 1)[0]) if name), default=0)
    short = fields < named
    if short.any() and grid.separator == " " and options.separator is None:
        raise _one_column()
    if short.any():
        sentence = later_n(
            "The last fields are lacking, and count as missing, on line {lines}.",
            "The last fields are lacking, and count as missing, on lines {lines}.",
            int(short.sum()),
            lines=numbered(lines[short]),
        )
        choices.append(Choice(sentence, lossy=True))


def _one_column() -> AmbiguityError:
    """The detector splits a single column at its decimal commas, or between its words."""
    cause = later("The lines do not split into equal numbers of columns.")
    advice = later("Choose the separator, or none for one column.")
    return AmbiguityError(cause, advice, "separator", (*SEPARATORS, ONE_COLUMN))
