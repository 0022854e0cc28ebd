"""The report's section on prediction, from the views and the options of the page."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ...display.blocks import Block, Table
from ...model.fit import Fit
from ...text import later, numbers
from ..brief import Brief, Section, on_request
from ..paper import part
from .views import cases, predict


def prediction(fit: Fit, brief: Brief) -> Iterator[Block]:
    inputs, predictors = cases.inputs(fit), fit.design.formula.predictors
    asked = tuple(inputs)
    if len(asked) > cases.MOST_ASKED:
        asked = brief.several("predict.chosen", asked, asked[: cases.FIRST_ASKED])

    def value(name: str) -> str | float:
        key, wanted = f"predict.value.{name}", inputs[name]
        if wanted.levels:
            return brief.one_of(key, wanted.levels, str(wanted.default))
        return brief.text(key, wanted.default) if isinstance(wanted.default, str) else brief.number(key, wanted.default)

    case = tuple((name, value(name)) for name in asked)
    if case:
        values = {inputs[name].label: v if isinstance(v, str) else numbers.short(v, 8) for name, v in case}
        others = ", with the other predictors at typical values" * (len(case) < len(inputs))
        yield Table(pd.Series(values).to_frame("Value").rename_axis("Predictor"), f"The case to predict{others}")
    yield from part(predict.answer(fit, case))
    for block in part(predict.intervals(fit, case)):
        yield replace(block, title=f"Predicted {block.title}") if isinstance(block, Table) else block
    if predictors:
        yield from part(predict.chart(fit, case, brief.one_of("predict.along", predictors)))


SECTION = Section(
    "predict",
    later("Prediction"),
    prediction,
    usual=on_request,
    used=lambda fit, brief: brief.touched("predict.value."),
)
