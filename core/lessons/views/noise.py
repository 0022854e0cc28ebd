"""The lesson "Stepwise on noise"."""

from collections.abc import Iterator

import numpy as np

from ...columns import Array
from ...display import glossary
from ...display.blocks import Block
from ...text import later, numbers, tr
from ..line import line_sums
from ..simulation import search_noise
from .board import Json, axis, board, marks, panel, picture, readout, straight

INSTRUCTION = later("Every column here is pure noise. Draw again, and see what the search finds.")
POINT = later(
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
        axis(tr("Candidate"), 0.3, candidates + 0.7, ticks=candidates > 9),
        axis("|t|", 0, 5),
        marks("boxes", "fit", np.c_[place - 0.4, 0 * t, place + 0.4, t], "solid"),
        marks("lines", "ink", [[0, fit.critical_t(), candidates + 1, fit.critical_t()]], "dashed"),
        title=tr("Kept (dashed: p = {p})", p=0.05),
    )
    panels = [
        kept,
        _against(fit.fittedvalues.to_numpy(), fit.response, "data", tr("On its own data")),
        _against(result.new_predictions, result.new_response, "flagged", tr("On new data")),
    ]
    readouts = [
        readout(tr("Kept"), tr("{part} of {total}", part=len(fit.terms), total=candidates), "fit"),
        readout(tr("With p < {p}", p=0.05), str(int((fit.pvalues.iloc[1:] < 0.05).sum())), "fit"),
        readout(tr("Model's p"), numbers.p_value(fit.f_pvalue), "data"),
        readout(glossary.term("rsquared"), numbers.fixed(fit.rsquared, ".2f"), "data"),
        readout(glossary.term("rsquared_new"), numbers.fixed(result.new_rsquared, ".2f"), "flagged"),
    ]
    yield board(
        tr("The model that stepwise finds in noise, on its own data and on new data"), picture(panels, readouts)
    )


def _against(predicted: Array, observed: Array, tone: str, title: str) -> Json:
    x, trend = axis(tr("Predicted"), -3.2, 3.2), np.empty(0)
    if np.ptp(predicted) > 1e-9:
        m = line_sums(predicted, observed)
        trend = straight(x, m.intercept, m.slope)
    dots = marks("dots", tone, np.c_[predicted, observed][:_NEW_DRAWN], "small")
    return panel(x, axis(tr("Observed"), -3.2, 3.2), dots, marks("lines", "ink", trend, "bold"), title=title)
