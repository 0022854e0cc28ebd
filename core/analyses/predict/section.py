"""The report's section on prediction, from the views and the options of the page."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ...display.blocks import Block, Table
from ...model.fit import Fit
from ...text import later, numbers, tr
from ..brief import Brief, Section, on_request
from ..paper import part
from .options import Options
from .views import cases, predict


def prediction(fit: Fit, brief: Brief) -> Iterator[Block]:
    options = Options(brief.settings, fit)
    if case := options.case:
        values = {cases.label(fit, name): v if isinstance(v, str) else numbers.short(v, 8) for name, v in case}
        title = (
            tr("The case to predict, with the other predictors at typical values")
            if len(case) < len(cases.inputs(fit))
            else tr("The case to predict")
        )
        frame = pd.Series(values).to_frame("value").rename_axis(tr("Predictor"))
        yield Table(frame, title, headings={"value": tr("Value")})
    yield from part(predict.answer(fit, case))
    for block in part(predict.intervals(fit, case)):
        yield replace(block, title=tr("Predicted {name}", name=block.title)) if isinstance(block, Table) else block
    if fit.design.formula.predictors:
        yield from part(predict.chart(fit, case, options.along.value))


SECTION = Section(
    "predict",
    later("Prediction"),
    prediction,
    usual=on_request,
    used=lambda fit, brief: Options(brief.settings, fit).touched("value."),
)
