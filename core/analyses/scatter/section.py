"""The report's section on scatter plot, from the views and the options of the page."""

from collections.abc import Iterator

from ...display.blocks import Block, Text
from ...model.fit import Fit
from ...text import later, tr
from ..brief import Brief, Section
from ..paper import part
from . import r_lines
from .options import Options
from .small_models import numeric_predictors
from .views import plotted, scatter, scatter_matrix


def scatter_plots(fit: Fit, brief: Brief) -> Iterator[Block]:
    options = Options(brief.settings, fit)
    if not numeric_predictors(fit) and not any(map(options.touched, ("x", "y", "matrix"))):
        yield Text(tr("The model has no numeric predictor to plot its response against."))
        return
    yield from part(plotted.lead(fit))
    if options.across:
        x, y = options.variables(options.x.value, options.y.value)
        yield from part(scatter.two_variables(fit, x, y, options.layers))
    if options.matrix.is_set or options.tab.value == "matrix":
        yield from part(scatter_matrix.matrix(fit, options.variables(*options.matrix.value), options.group.value))


SECTION = Section("scatter", later("Scatter plot"), scatter_plots, r_lines.plots)
