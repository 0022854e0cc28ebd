"""The report's section on data summary, from the views and the options of the page."""

from collections.abc import Iterator

from ...columns import kind
from ...display.blocks import Block, Text
from ...model.fit import Fit
from ...text import later, tr
from ..brief import Brief, Section
from ..paper import part
from . import r_lines, views
from .options import Options


def variables(fit: Fit, brief: Brief) -> Iterator[Block]:
    options, table, own = Options(brief.settings, fit), fit.rows.table, list(fit.design.formula.columns)
    yield from part(views.lead(table))
    if len(own) > views.VARIABLES_A_PAGE:
        yield Text(tr("Only the first {most} columns that the model uses are described.", most=views.VARIABLES_A_PAGE))
    elif len(own) < table.shape[1]:
        yield Text(tr("Only the columns that the model uses are described."))
    numeric = [tr("Numeric variables")] if any(kind(table[name]) != "category" for name in own) else []
    yield from part(views.variables(table[own]), *numeric, tr("Factors"))
    correlated = options.correlated
    names = [name for name in correlated.value if correlated.is_set or name in own]
    if len(names) > 2 or (len(names) == 2 and (correlated.is_set or options.matrix.is_set)):
        yield from part(views.matrix(table, names, options.matrix.value))
    if table.shape[1] > 1:
        down, across, classes, share = options.down, options.across, options.classes, options.share
        if down.is_set or across.is_set or classes.is_set or share.is_set:
            yield from part(views.two_way(table, down.value, across.value, classes.value, share.value))


SECTION = Section("summary", later("Data summary"), variables, r_lines.described)
