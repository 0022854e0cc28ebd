"""The report's section on collinearity, from the views and the options of the page."""

from collections.abc import Iterator

from ...display.blocks import Block, Heading, Table
from ...model.fit import Fit
from ...text import later, tr
from ..brief import Brief, Section
from ..diagnostics.views import verdicts
from ..paper import part
from . import r_lines
from .options import Options
from .views import collinearity, ellipse


def overlap(fit: Fit, brief: Brief) -> Iterator[Block]:
    told = fit.ssr and len(fit.terms) > 1 and "collinearity" in verdicts.doubts(fit)  # under Findings
    yield from part(collinearity.lead(fit))[1 if told else 0 :]
    if len(fit.terms) > 1:
        yield from part(collinearity.inflation(fit), tr("Variance inflation"))
    options = Options(brief.settings, fit)
    if options.matrix.is_set:
        yield from part(collinearity.matrix(fit, options.matrix.value))
    if options.scaling.is_set:
        yield Heading(tr("Condition indices ({scaling})", scaling=options.scaling.wording))
        yield from part(collinearity.eigenvalues(fit, options.scaling.value))
    alone = part(collinearity.alone(fit), tr("Each coefficient alone and in the model"))
    if any(isinstance(block, Table) and block.marked for block in alone):  # a sign flips
        yield from alone
    if fit.df_model > 1 and (options.x.is_set or options.y.is_set):
        yield from part(ellipse.joint_region(fit, options.x.value, options.y.value), tr("The two separate intervals"))


SECTION = Section(
    "collinearity",
    later("Collinearity"),
    overlap,
    r_lines.overlap,
)
