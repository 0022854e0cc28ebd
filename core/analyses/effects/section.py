"""The report's section on effects, from the views and the options of the page."""

from collections.abc import Iterator
from dataclasses import replace

from ...display import selectable
from ...display.blocks import Block, Figure, Table, Text
from ...model.fit import Fit
from ...text import later, sentences, tr
from ..brief import Brief, Section
from ..paper import in_pairs
from .options import Options
from .views import effect

_MOST_EFFECTS, _MOST_PAIRED_LEVELS, _HEIGHT = 6, 8, 240


def effect_plots(fit: Fit, brief: Brief) -> Iterator[Block]:
    predictors = fit.design.formula.predictors
    if not predictors:
        yield Text(tr("The model has no predictor whose effect could be drawn."))
        return
    options = Options(brief.settings, fit)
    columns = list(dict.fromkeys([options.predictor.value, *predictors]))[:_MOST_EFFECTS]
    shown = tr("{shown} of the {total} predictors are shown.", shown=len(columns), total=len(predictors))
    plots = tr(
        "Each plot follows the fitted {response} along one predictor.", response=fit.design.formula.response.label
    )
    yield Text(sentences(plots, shown if len(columns) < len(predictors) else None))
    levels = {name: len(each) for name, each in selectable.factor_levels(fit).items()}

    def plot(column: str) -> Iterator[Block]:
        for block in effect(fit, column, options.by(column).value):
            # The pairs of many levels would fill pages.
            if isinstance(block, Table) and levels.get(column, 0) > _MOST_PAIRED_LEVELS:
                return
            yield _lower(block)

    yield from in_pairs(map(plot, columns))


def _lower(block: Block) -> Block:
    return replace(block, spec={**block.spec, "height": _HEIGHT}) if isinstance(block, Figure) else block


SECTION = Section("effects", later("Effects"), effect_plots)
