"""A matrix as a picture."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..text import tr
from .blocks import Figure
from .charts import DATA, FIT, INK, down, figure, tip
from .layers import Layer, channel


def heat_map(
    matrix: pd.DataFrame,
    description: str,
    labels: Sequence[str],
    limit: float | None = 1.0,
    subject: Sequence[str] = (),
) -> Figure:
    """A matrix with its cells' `labels`, row by row, in blue above zero and orange below."""
    rows, columns = [str(name) for name in matrix.index], [str(name) for name in matrix.columns]
    values = matrix.to_numpy().ravel()
    limit = limit or float(np.nanmax(np.abs(values), initial=0)) or 1.0
    cells = pd.DataFrame(
        {
            "y": np.repeat(rows, len(columns)),
            "x": np.tile(columns, len(rows)),
            "value": np.nan_to_num(values) / limit,
            "label": list(labels),
        }
    )
    slant = -40 if sum(map(len, columns)) > 44 else 0
    grid = Layer("cells").encode(
        channel(
            "x", "x:N", title=None, sort=columns, axis={"orient": "top", "labelAngle": slant, "labelOverlap": False}
        ),
        down(rows, "y"),
        tooltip=[tip("y", tr("Row"), None), tip("x", tr("Column"), None), tip("label", tr("Value"), None)],
    )
    # Opacity rather than a ramp to white, so that zero is the background in either theme.
    shades = grid.mark("rect").encode(
        color={"value": DATA, "condition": {"test": "datum.value < 0", "value": FIT}},
        fillOpacity=channel("fillOpacity", "strength:Q", scale={"domain": [0, 1], "range": [0.03, 0.8]}, legend=None),
    )
    text = grid.mark("text", color=INK, fontSize=13 if len(columns) < 9 else 10).encode(text="label:N")
    chart = [shades, text] if len(columns) <= 14 else [shades]
    height = min(50 + 42 * len(rows), max(310, 50 + 20 * len(rows))) + (90 if slant else 0)
    return figure(chart, description, height, subject=subject, cells=cells.assign(strength=cells["value"].abs()))
