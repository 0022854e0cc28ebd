"""In a line with too many or too few fields, values may sit under the wrong name."""

import numpy as np

from ..errors import HatmatrixError
from .grid import Grid, Positions, numbered
from .options import SEPARATORS, AmbiguityError, Choice, ReadOptions


def check_lengths(
    grid: Grid, header: int | None, lines: Positions, options: ReadOptions, choices: list[Choice]
) -> None:
    """`lines` are those of the data. A sheet has no fields to count."""
    if grid.fields is None:
        return
    if header is None:
        alone = lines[0] > 0 and grid.fields[lines[0] - 1] == 1 and grid.separator == ","
        if alone and len(grid.columns) == 2 and options.separator is None and options.header_row is None:
            cause = "The first line has one name and the lines below have a comma."
            advice = "For two columns choose the comma, and for one column with decimal commas the semicolon."
            raise AmbiguityError(cause, advice, "separator", SEPARATORS[:2])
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
        cause = "Spaces do not split the lines into equal numbers of columns."
        advice = "Choose the separator: for a single column, the semicolon."
        raise AmbiguityError(cause, advice, "separator", SEPARATORS)
    if short.any():
        sentence = f"The last fields are lacking, and count as missing, on {numbered('line', lines[short])}."
        choices.append(Choice(sentence, lossy=True))
