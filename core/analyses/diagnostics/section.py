"""The report's section on diagnostics, from the views and the options of the page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...display.blocks import Block, Heading, Note, Table
from ...model.fit import Fit
from ...text import later
from ..brief import Brief, Section
from ..paper import captioned, in_pairs, part
from .views import diagnostics, verdicts
from .views import residual_plots as plots
from .views.evidence import judged

_HEIGHT = 240


def checks(fit: Fit, brief: Brief) -> Iterator[Block]:
    fit.require_residuals()
    ordered = brief.flag("diagnostics.ordered")
    for name, verdict in verdicts.ranked(fit, ordered).items():
        yield verdict if name == "collinearity" else judged(fit, name, ordered)  # that has a section of its own
    yield Note("A verdict rests on the departure's size and on its test, allowing for the number of tests (Holm).")
    views = {
        "Residuals against fitted values": plots.against_fitted,
        "Spread against fitted values": plots.scale_location,
        "Q-Q plot of the residuals": plots.qq,
        "Residuals against leverage": plots.against_leverage,
    } | ({"Residuals in the order of the rows": plots.against_order} if ordered else {})
    drawn: list[Iterable[Block]] = [captioned(view(fit, _HEIGHT), caption) for caption, view in views.items()]
    if fit.df_model and brief.has("diagnostics.predictor", "diagnostics.added"):
        column = brief.one_of("diagnostics.predictor", fit.design.formula.predictors)
        drawn += [plots.against_predictor(fit, column, _HEIGHT), plots.component_residual(fit, column, _HEIGHT)]
        if names := plots.coefficients_of(fit, column):
            drawn.append(plots.added_variable(fit, brief.one_of("diagnostics.added", names), _HEIGHT))
    yield from in_pairs(drawn)
    yield from part(plots.thinning(fit))
    yield from part(diagnostics.tests(fit), "Tests of the assumptions")
    if influence := [each for each in part(diagnostics.rows(fit)) if isinstance(each, Table)]:
        frame = influence[0].frame
        frame = frame.loc[:, ~frame.columns.str.startswith("DFBETAS ")]
        yield replace(influence[0], frame=frame, title="The rows with the largest Cook's distance")
    if fit.model.exclude:
        yield Heading("The rows that were excluded")
        yield from part(diagnostics.with_and_without(fit), "Coefficients with and without them")


SECTION = Section(
    "diagnostics",
    later("Diagnostics"),
    checks,
)
