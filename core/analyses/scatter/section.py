"""The report's section on scatter plot, from the views and the options of the page."""

from collections.abc import Iterator

from ...display.blocks import Block, Text
from ...model.fit import Fit
from ...text import later
from ..brief import Brief, Section
from ..paper import part
from .small_models import numeric_predictors
from .views import plotted, scatter, scatter_matrix


def scatter_plots(fit: Fit, brief: Brief) -> Iterator[Block]:
    if not numeric_predictors(fit) and not brief.has("scatter.x", "scatter.y", "scatter.matrix"):
        yield Text("The model has no numeric predictor to plot its response against.")
        return
    found = plotted.variables(fit)
    yield from part(plotted.lead(fit))
    names, usual = plotted.groupings(fit)
    y, group = found[brief.one_of("scatter.y", found)], brief.one_of("scatter.group", [None, *names], usual)
    if free := plotted.across(found, y):
        options = scatter.Options(
            brief.one_of("scatter.shape", scatter.SHAPES),
            group,
            **{name: brief.flag(f"scatter.{name}") for name in ("separate", "prediction", "residuals", "smoother")},
            confidence=brief.flag("scatter.confidence", True),
        )
        yield from part(scatter.two_variables(fit, found[brief.one_of("scatter.x", free)], y, options))
    if brief.has("scatter.matrix") or brief.text("scatter.tab") == "matrix":
        first = list(found)[: scatter_matrix.USUAL_VARIABLES]
        codes = brief.several("scatter.matrix", list(found), first)[: scatter_matrix.MOST_VARIABLES]
        yield from part(scatter_matrix.matrix(fit, [found[code] for code in codes], group))


SECTION = Section(
    "scatter",
    later("Scatter plot"),
    scatter_plots,
)
