"""The joint confidence ellipse of two coefficients."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....display import charts, wording
from ....display.blocks import Block, Columns, Finding, Note
from ....display.layers import Layer
from ....display.names import label_of, labels_of
from ....model.fit import Fit
from ....text import numbers, tr
from ...fit.views.model_fit import estimates
from .. import collinearity


def joint_region(fit: Fit, first: str, second: str) -> Iterator[Block]:
    outline, tidy = collinearity.confidence_ellipse(fit, first, second), fit.tidy().loc[[first, second]]
    x, y = (
        charts.x(tr("Coefficient of {name}", name=label_of(fit, first))),
        charts.y(tr("Coefficient of {name}", name=label_of(fit, second))),
    )
    (left, bottom), (right, top) = tidy["lower"], tidy["upper"]
    data = {
        "outline": pd.DataFrame({"x": outline[:, 0], "y": outline[:, 1], "order": range(len(outline))}),
        "box": pd.DataFrame({"x": [left], "y": [bottom], "right": [right], "top": [top]}),
        "centre": pd.DataFrame([tidy["estimate"].to_numpy()], columns=["x", "y"]),
    }
    layers = [
        Layer("box")
        .mark("rect", filled=False, color=charts.RESIDUAL, strokeDash=[4, 3])
        .encode(x, y, x2="right", y2="top"),
        Layer("outline")
        .mark("line", color=charts.FIT, fill=charts.FIT, fillOpacity=0.15)
        .encode(x, y, order="order:Q"),
        Layer("centre").mark("point", color=charts.FIT, filled=True, size=90, opacity=1).encode(x, y),
    ]
    for axis, values in zip("xy", outline.T, strict=True):
        if values.min() - np.ptp(values) < 0 < values.max() + np.ptp(values):
            layers.append(Layer("centre").mark("rule", color=charts.INK, opacity=0.5).encode(**{axis: {"datum": 0}}))
    correlation = fit.cov_params().at[first, second] / tidy["std_error"].prod()
    figure = charts.figure(
        layers,
        tr("Joint confidence ellipse of {names}", names=labels_of(fit, [first, second])),
        300,
        subject=["ellipse", first, second],
        **data,
    )
    side: list[Block] = [
        Finding(tr("The two estimates have a correlation of {r}.", r=numbers.fixed(correlation, ".2f"))),
        estimates(fit, tidy[["estimate", "lower", "upper"]]),
        Note(
            tr(
                "The ellipse is the joint {level} region, and the dashed box the two separate intervals. "
                "A thin, slanted ellipse means that the data fixes a combination of the two far better than either.",
                level=wording.level(fit),
            )
        ),
    ]
    yield Columns([[figure], side], (3, 2))
