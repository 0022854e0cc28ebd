"""The report's section on diagnostics, from the views and the options of the page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...display.blocks import Block, Heading, Note, Table
from ...model.fit import Fit
from ...model.yes_no import outcome
from ...text import later, tr
from ..brief import Brief, Section
from ..paper import captioned, in_pairs, part
from . import r_lines
from .assumptions import ASSUMPTIONS
from .options import Options
from .views import diagnostics, residual_plots, verdicts
from .views.evidence import judged
from .views.residual_plots import SMALL_HEIGHT

_OF_A_MEASURE = residual_plots.scale_location, residual_plots.qq  # they say nothing of a yes/no response


def checks(fit: Fit, brief: Brief) -> Iterator[Block]:
    fit.require_residuals()
    options = Options(brief.settings, fit)
    ordered = options.ordered.value
    for name, verdict in verdicts.ranked(fit, ordered).items():
        yield judged(fit, name, ordered) if ASSUMPTIONS[name].judge else verdict
    yield Note(tr("A verdict rests on the departure's size and on its test, allowing for the number of tests (Holm)."))
    views = {
        tr("Residuals against fitted values"): residual_plots.against_fitted,
        tr("Spread against fitted values"): residual_plots.scale_location,
        tr("Q-Q plot of the residuals"): residual_plots.qq,
        tr("Residuals against leverage"): residual_plots.against_leverage,
    } | ({tr("Residuals in the order of the rows"): residual_plots.against_order} if ordered else {})
    if outcome(fit):
        views = {caption: view for caption, view in views.items() if view not in _OF_A_MEASURE}
    drawn: list[Iterable[Block]] = [captioned(view(fit, SMALL_HEIGHT), caption) for caption, view in views.items()]
    if fit.df_model and (options.touched("predictor") or options.touched("added")):
        column = options.predictor.value
        drawn += [
            residual_plots.against_predictor(fit, column, SMALL_HEIGHT),
            residual_plots.component_residual(fit, column, SMALL_HEIGHT),
        ]
        if added := options.added:
            drawn.append(residual_plots.added_variable(fit, added.value, SMALL_HEIGHT))
    yield from in_pairs(drawn)
    yield from part(residual_plots.thinning(fit))
    yield from part(diagnostics.tests(fit), tr("Tests of the assumptions"))
    if influence := [each for each in part(diagnostics.rows(fit, with_dfbetas=False)) if isinstance(each, Table)]:
        yield replace(influence[0], title=tr("The rows with the largest Cook's distance"))
    if fit.model.exclude:
        yield Heading(tr("The rows that were excluded"))
        yield from part(diagnostics.with_and_without(fit), tr("Coefficients with and without them"))


SECTION = Section(
    "diagnostics",
    later("Diagnostics"),
    checks,
    r_lines.checks,
)
