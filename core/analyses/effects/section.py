"""The report's section on effects, from the views and the options of the page."""

from collections.abc import Iterator
from dataclasses import replace

from ...display import selectable as choices
from ...display.blocks import Block, Figure, Table, Text
from ...model.fit import Fit
from ...text import later
from ..brief import Brief, Section
from ..paper import in_pairs
from . import views as effects

_MOST_EFFECTS, _MOST_PAIRED_LEVELS, _HEIGHT = 6, 8, 240


def effect_plots(fit: Fit, brief: Brief) -> Iterator[Block]:
    predictors = fit.design.formula.predictors
    if not predictors:
        yield Text("The model has no predictor whose effect could be drawn.")
        return
    chosen = brief.one_of("fit.effect", predictors)
    columns = list(dict.fromkeys([chosen, *predictors]))[:_MOST_EFFECTS]
    count = f" {len(columns)} of the {len(predictors):,} predictors are shown." * (len(columns) < len(predictors))
    yield Text(f"Each plot follows the fitted {fit.design.formula.response.label} along one predictor.{count}")
    levels = {name: len(each) for name, each in choices.factor_levels(fit).items()}

    def plot(column: str) -> Iterator[Block]:
        by = brief.one_of(
            f"fit.by.{column}", [None, *effects.partners(fit, column)], effects.usual_partner(fit, column)
        )
        for block in effects.effect(fit, column, by):
            # The pairs of many levels would fill pages.
            if isinstance(block, Table) and levels.get(column, 0) > _MOST_PAIRED_LEVELS:
                return
            yield _lower(block)

    yield from in_pairs(map(plot, columns))


def _lower(block: Block) -> Block:
    return replace(block, spec={**block.spec, "height": _HEIGHT}) if isinstance(block, Figure) else block


SECTION = Section(
    "effects",
    later("Effects"),
    effect_plots,
)
