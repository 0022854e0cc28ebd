"""The report's section on data summary, from the views and the options of the page."""

from collections.abc import Iterator

from ...display import selectable as choices
from ...display.blocks import Block, Text
from ...model.fit import Fit
from ...text import later
from ..brief import Brief, Section
from ..paper import part
from . import views as summary


def variables(fit: Fit, brief: Brief) -> Iterator[Block]:
    table, own = fit.rows.table, list(fit.design.formula.columns)
    yield from part(summary.lead(table))
    if len(own) < table.shape[1] or len(own) > summary.VARIABLES_A_PAGE:
        first = f"first {summary.VARIABLES_A_PAGE} " * (len(own) > summary.VARIABLES_A_PAGE)
        yield Text(f"Only the {first}columns that the model uses are described.")
    measured = choices.measured_columns(table)
    kinds = ["Numeric variables", "Factors"][not any(table[name].dtype.kind in "fiumM" for name in own) :]
    yield from part(summary.variables(table[own]), *kinds)
    usual = [name for name in summary.usually_correlated(fit) if name in own]
    names = brief.several("summary.correlated", measured, usual)[: summary.MOST_CORRELATED]
    if len(names) > 2 or (len(names) == 2 and brief.has("summary.correlated", "summary.matrix")):
        yield from part(summary.matrix(table, names, brief.one_of("summary.matrix", summary.MATRICES)))
    columns = summary.model_first(fit)
    if columns[1:] and brief.has("summary.down", "summary.across", "summary.classes", "summary.share"):
        down = brief.one_of("summary.down", columns)
        across = brief.one_of("summary.across", [name for name in columns if name != down])
        about, share = brief.number("summary.classes", 5, 2, 20), brief.one_of("summary.share", summary.SHARES)
        yield from part(summary.two_way(table, down, across, about, share))


SECTION = Section(
    "summary",
    later("Data summary"),
    variables,
)
