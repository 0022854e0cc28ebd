"""The plots of the Diagnostics screen. Each is followed by a line on what a sound model shows."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ....columns import Array
from ....display import charts, wording
from ....display.blocks import Block, Hint, Note
from ....display.layers import Layer
from ....display.names import label_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.yes_no import outcome
from ....text import numbers, sentences, tr
from ...scatter.smoothing import level_means, smooth
from ...scatter.views.row_plot import Axis, axis_of, drawn, row_plot
from .. import partial_residuals

HEIGHT, SMALL_HEIGHT = 300, 240


def _measure(fit: Fit, name: str) -> Array:
    fit.require_residuals()
    return np.asarray(fit.augment()[name])


def _studentized(fit: Fit) -> Array:
    if fit.df_resid < 2:
        raise HatmatrixError(
            tr("Studentised residuals need two more rows than coefficients. Use more rows or fewer terms.")
        )
    return _measure(fit, "studentized")


def _fitted_axis(fit: Fit) -> Axis:
    return Axis(tr("Fitted {name}", name=wording.titled(fit.rows.table, fit.design.formula.response)))


def _with_trend(
    fit: Fit, x: Array, y: Array, axis: Axis, title: str, height: int, robust: bool = True, **more: Any
) -> Block:
    # A robust trend would take the rarer of two outcomes for outliers.
    curve = level_means(x, y) if axis.levels else smooth(x, y, robust=robust and not outcome(fit))
    return row_plot(fit, x[drawn(fit)], y[drawn(fit)], axis, title, height, curve=curve, **more)


def _residuals_against(fit: Fit, x: Array, axis: Axis, height: int, *subject: str) -> Block:
    title = tr("Residual") if fit.model.weights is None else tr("Weighted residual")
    return _with_trend(
        fit,
        x,
        fit.rows.weighted(_measure(fit, "residual")),
        axis,
        title,
        height,
        subject=["residuals", *subject],
        zero=True,
    )


def against_fitted(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    yield _residuals_against(fit, _measure(fit, "fitted"), _fitted_axis(fit), height, "fitted")
    yield Note(
        tr("A yes/no response gives two lines of dots. Ideally the orange trend stays near zero.")
        if outcome(fit)
        else tr("Ideally the dots form a level band around zero. A bend in the orange trend is a missed pattern.")
    )


def against_predictor(fit: Fit, column: str, height: int = HEIGHT) -> Iterator[Block]:
    variable = partial_residuals.entering_form(fit, column)
    yield _residuals_against(
        fit, fit.design.variables.values(variable), axis_of(fit, variable), height, "predictor", variable.label
    )
    yield Note(tr("Ideally the centre and spread are the same at every value of {name}.", name=label_of(fit, column)))


def against_order(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    yield _residuals_against(fit, _row_numbers(fit), Axis(tr("Row")), height, "order")
    yield Note(tr("Ideally there is no drift, and no long run on one side of zero."))


def _row_numbers(fit: Fit) -> Array:
    index = fit.rows.index
    return np.asarray(index) if index.dtype.kind in "iu" else np.arange(1, fit.nobs + 1)


def observed(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    x, y = _measure(fit, "fitted")[drawn(fit)], fit.response[drawn(fit)]
    ends, title = np.array([x.min(), x.max()]), wording.titled(fit.rows.table, fit.design.formula.response)
    yield row_plot(
        fit, x, y, _fitted_axis(fit), tr("Observed {name}", name=title), height, [(ends, ends)], subject=["observed"]
    )
    yield Note(tr("Ideally the dots scatter evenly about the dashed line, on which observed equals fitted."))


def scale_location(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    y = np.sqrt(np.abs(_measure(fit, "standardized")))
    x, title = _measure(fit, "fitted"), tr("√|std. residual|")
    # A robust trend would pass over the few noisy rows that this plot is to show.
    yield _with_trend(fit, x, y, _fitted_axis(fit), title, height, robust=False, subject=["scale_location"])
    yield Note(tr("Ideally the trend is level. A slope means that the spread changes with the fitted value."))


def histogram(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    values = _measure(fit, "standardized")
    values = values[np.isfinite(values)]
    counts, edges = np.histogram(values, charts.bin_edges(values, int(np.clip(2 * len(values) ** (1 / 3), 5, 80))))
    z = np.union1d(np.linspace(-3.2, 3.2, 65), edges)
    data = {
        "bars": pd.DataFrame({"x": edges[:-1], "right": edges[1:], "y": counts}),
        "normal": pd.DataFrame({"x": z, "y": [len(values) * (edges[1] - edges[0]) * NormalDist().pdf(v) for v in z]}),
    }
    x, y = charts.x(tr("Standardised residual")), charts.y(tr("Rows"), scale={"zero": True})
    bars = Layer("bars").mark("rect", color=charts.DATA, opacity=0.8, x2Offset=-1)
    bars = bars.encode(x, y, x2="right", y2={"datum": 0}, tooltip=[charts.tip("y", tr("Rows"), ",d")])
    chart = [bars, Layer("normal").mark("line", color=charts.FIT).encode(x, y)]
    yield charts.figure(chart, tr("Histogram of the standardised residuals"), height, subject=["histogram"], **data)
    yield Note(tr("Ideally there is one hump, roughly under the normal curve. With few rows, expect it to be ragged."))


def _ranked(fit: Fit) -> tuple[Array, Array, int]:
    """The drawn rows' studentised residuals, their ranks among all, and how many there are."""
    values = _studentized(fit)
    ranks, count = np.empty(fit.nobs), int(np.count_nonzero(~np.isnan(values)))
    ranks[np.argsort(values)] = np.arange(1, fit.nobs + 1)
    return values[drawn(fit)], np.where(ranks <= count, ranks, np.nan)[drawn(fit)], count


def qq(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    (y, ranks, n), df = _ranked(fit), fit.df_resid - 1
    x = special.stdtrit(df, (ranks - 0.5) / n)
    # The k-th of n uniform values follows a beta distribution.
    k = np.unique(np.rint(0.5 + n * special.ndtr(np.linspace(1, -1, 200) * special.ndtri(0.5 / n))))
    centre = special.stdtrit(df, (k - 0.5) / n)
    low, high = (special.stdtrit(df, special.betaincinv(k, n - k + 1, tail)) for tail in (0.025, 0.975))
    line = centre[[0, -1]]
    axis = Axis(tr("Expected, if the errors are normal"))
    yield row_plot(
        fit, x, y, axis, tr("Studentised residual"), height, [(line, line)], subject=["qq"], band=(centre, low, high)
    )
    yield Note(tr("Ideally the dots follow the line, with about 19 in 20 inside the band."))


def pp(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    (values, ranks, n), ends = _ranked(fit), np.array([0.0, 1.0])
    x, y = special.stdtr(fit.df_resid - 1, values), (ranks - 0.5) / n
    yield row_plot(
        fit,
        x,
        y,
        Axis(tr("Expected share, if normal")),
        tr("Observed share of residuals"),
        height,
        [(ends, ends)],
        subject=["pp"],
    )
    yield Note(
        tr("Ideally the dots follow the line. This shows the middle of the distribution best, and Q-Q the tails.")
    )


def cooks(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    x, y = _row_numbers(fit)[drawn(fit)], _measure(fit, "cooks_distance")[drawn(fit)]
    yield row_plot(fit, x, y, Axis(tr("Row")), tr("Cook's distance"), height, subject=["cooks"], named=y, zero=True)
    yield Note(tr("Ideally no row is far above the rest, or near 1."))
    yield Hint(tr("Click a dot to name its row or exclude it."))


def against_leverage(fit: Fit, height: int = HEIGHT) -> Iterator[Block]:
    x, y, distance = (_measure(fit, name)[drawn(fit)] for name in ("leverage", "standardized", "cooks_distance"))
    top, right = 1.15 * np.nanmax(np.abs(y)), min(1.05 * x[np.isfinite(y)].max(), 0.999)
    levels = [0.5, 1.0]
    if 0 < (largest := np.nanmax(distance)) < 0.25:  # those two would be out of sight
        levels = [float(f"{largest / 2:.1g}")]
    contours = []
    for level in levels:
        hat = np.linspace(1 / (1 + top**2 / (level * fit.rank)), right, 40)
        if hat[0] < right:
            contours += [(hat, sign * np.sqrt(level * fit.rank * (1 - hat) / hat)) for sign in (1, -1)]
    yield row_plot(
        fit,
        x,
        y,
        Axis(tr("Leverage")),
        tr("Standardised residual"),
        height,
        contours,
        subject=["leverage"],
        named=distance,
        zero=True,
    )
    drawn_levels = [numbers.short(level) for level in levels[: len(contours) // 2]]
    yield Note(
        sentences(
            tr("Ideally no dot is alone in a right-hand corner."),
            tr("The dashed curves mark a Cook's distance of {levels}.", levels=drawn_levels) if contours else None,
            tr("Rows with leverage one have no dot.") if (x == 1).any() else None,
        )
    )


def added_variable(fit: Fit, coefficient: str, height: int = HEIGHT) -> Iterator[Block]:
    x, y = partial_residuals.added_variable(fit, coefficient, drawn(fit))
    slope, ends = fit.params[coefficient], np.array([x.min(), x.max()])
    title = tr("{name}, given the others", name=label_of(fit, fit.design.formula.response))
    yield row_plot(
        fit,
        x,
        y,
        Axis(tr("{name}, given the others", name=label_of(fit, coefficient))),
        title,
        height,
        subject=["added_variable", coefficient],
        curve=(ends, slope * ends),
    )
    yield Note(
        tr(
            "An added-variable plot: the line's slope is the coefficient, {slope}. Ideally it rests on many dots.",
            slope=numbers.short(slope, 4),
        )
    )


def component_residual(fit: Fit, column: str, height: int = HEIGHT) -> Iterator[Block]:
    if column not in partial_residuals.additive_predictors(fit):
        raise HatmatrixError(
            tr(
                "{name} shares a term with another predictor, so it has no component of its own. "
                "See its added-variable plot instead.",
                name=label_of(fit, column),
            )
        )
    variable, component = partial_residuals.entering_form(fit, column), partial_residuals.component(fit, column)
    x, y, axis = fit.design.variables.values(variable), component + fit.residuals, axis_of(fit, variable)
    order = drawn(fit)[np.argsort(x[drawn(fit)])]
    guides = [] if axis.levels else [(axis.values(x[order]), component[order])]
    yield _with_trend(
        fit, x, y, axis, tr("Component + residual"), height, subject=["component", variable.label], guides=guides
    )
    yield Note(
        tr("The orange marks are the levels' effects. Ideally the spread is alike around each.")
        if axis.levels
        else tr("Ideally the orange trend follows the dashed line, the shape that the model assumes.")
    )


def thinning(fit: Fit) -> Iterator[Block]:
    yield from charts.thinned(len(drawn(fit)), fit.nobs)
