"""The lesson "Stepwise on noise"."""

from collections.abc import Iterator

import numpy as np

from ...columns import Array
from ...display.blocks import Block
from ...text import numbers
from ..line import moments
from ..simulation import search_noise
from .board import Part, axis, board, marks, panel, picture, readout, straight

ROWS, CANDIDATES = 50, 30
CRITERIA = {"aic": "AIC", "bic": "BIC"}
INSTRUCTION = "Every column here is pure noise. Draw again, and see what the search finds."
POINT = (
    "Among many candidates some fit by luck, and the search keeps just those, so its R² and p-values flatter. "
    "On new data the luck is gone, and the model does no better than the mean."
)
_NEW_DRAWN = 200


def search(rows: int, candidates: int, criterion: str, seed: int) -> Iterator[Block]:
    result = search_noise(rows, candidates, criterion, seed)
    fit = result.selection.fit
    t = fit.tvalues.reindex([f"x{k + 1}" for k in range(candidates)], fill_value=0.0).abs().to_numpy()
    place = np.arange(1, candidates + 1)
    kept = panel(
        axis("Candidate", 0.3, candidates + 0.7, ticks=candidates > 9),
        axis("|t|", 0, 5),
        marks("boxes", "fit", np.c_[place - 0.4, 0 * t, place + 0.4, t], "solid"),
        marks("lines", "ink", [[0, fit.critical_t(), candidates + 1, fit.critical_t()]], "dashed"),
        title="Kept (dashed: p = 0.05)",
    )
    panels = [
        kept,
        _against(fit.fittedvalues.to_numpy(), fit.response, "data", "On its own data"),
        _against(result.new_predictions, result.new_response, "flagged", "On new data"),
    ]
    readouts = [
        readout("Kept", f"{len(fit.terms)} of {candidates}", "fit"),
        readout("With p < 0.05", str(int((fit.pvalues.iloc[1:] < 0.05).sum())), "fit"),
        readout("Model's p", numbers.p_value(fit.f_pvalue), "data"),
        readout("R²", numbers.fixed(fit.rsquared, ".2f"), "data"),
        readout("R² on new data", numbers.fixed(result.new_rsquared, ".2f"), "flagged"),
    ]
    yield board("The model that stepwise finds in noise, on its own data and on new data", picture(panels, readouts))


def _against(predicted: Array, observed: Array, tone: str, title: str) -> Part:
    x, trend = axis("Predicted", -3.2, 3.2), np.empty(0)
    if np.ptp(predicted) > 1e-9:
        m = moments(predicted, observed)
        trend = straight(x, m.intercept, m.slope)
    dots = marks("dots", tone, np.c_[predicted, observed][:_NEW_DRAWN], "small")
    return panel(x, axis("Observed", -3.2, 3.2), dots, marks("lines", "ink", trend, "bold"), title=title)
