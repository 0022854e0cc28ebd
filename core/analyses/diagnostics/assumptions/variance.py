"""The errors have the same variance in every row."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....display.blocks import Finding
from ....formula.compute import compute
from ....formula.syntax import quote
from ....model.fit import Fit
from ....model.spec import Inference
from ....model.yes_no import outcome
from ....text import later, numbers, tr
from ...fit.views.model_fit import classical_for_yes_no
from .. import variance
from ..views import residual_plots
from ..weighting import fitted_variance, weight_trend
from .record import Assumption, Judgement, Remedy, Test, not_failed
from .transforms import transforms

_LARGE_RATIO, _SERIOUS_RATIO = 1.25, 1.5


def _judge(fit: Fit) -> Judgement:
    tests = {"white": variance.white(fit)}
    # With few rows a column, residuals are tied to each other, and Breusch-Pagan rejects sound models.
    if fit.rank**1.5 <= fit.nobs / 2:
        tests["breusch_pagan"] = variance.breusch_pagan(fit)
    name = min(tests, key=lambda each: np.nan_to_num(tests[each].pvalue, nan=2))
    return Judgement(name, len(tests) * tests[name].pvalue, tests[name].ratio, tests[name].ratio >= _LARGE_RATIO)


def _verdict(fit: Fit, judgement: Judgement) -> Finding:
    if not judgement.failed:
        return not_failed(judgement)
    if fit.inference.robust:
        return Finding(tr("The spread is unequal, but robust errors allow for it."))
    return Finding(tr("The spread is unequal."), "bad" if judgement.size >= _SERIOUS_RATIO else "caution")


def _size(fit: Fit, judgement: Judgement) -> str:
    return tr(
        "The residual SD is {ratio} times as large where the test expects most spread as where it expects least.",
        ratio=numbers.fixed(judgement.size, ",.2f"),
    )


def _remedies(fit: Fit, judgement: Judgement) -> Iterator[Remedy]:
    if not fit.inference.robust:
        yield Remedy(tr("Use robust errors (HC3)"), fit.model, Inference("HC3", level=fit.inference.level))
    if not outcome(fit):
        yield from transforms(fit)
        yield from _weights(fit)


def _weights(fit: Fit) -> Iterator[Remedy]:
    """Weights of the user's own, such as counts, are not replaced."""
    if (fit.model.weights and not weight_trend(fit)) or not (trend := fitted_variance(fit)):
        return
    name, x, rate = trend.column, quote(trend.column), f"{trend.rate:.3g}"  # not translated
    columns = {}
    if trend.rate > 0 and fit.rows.numbers(name)[fit.rows.used].min() > 0:
        columns = {f"1/{name}": f"1 / {x}", f"1/{name}²": f"1 / {x}^2"}
    labels = {each: tr("Weight by {weight}", weight=each) for each in columns}
    if trend.power:
        own, code = f"1/{name}^{rate}", f"1 / {x}^({rate})"
    else:
        own, code = f"1/exp({rate}·{name})", f"1 / exp({rate} * ({x} - {trend.centre:.6g}))"  # not translated
    columns[own], labels[own] = code, tr("Weight by the fitted variance")
    for each, code in columns.items():
        column, table = each, fit.rows.table
        while column in table and not table[column].equals(compute(table, code)):
            column += "_"
        if column != fit.model.weights:
            missing = None if column in table else (column, code)
            yield Remedy(labels[each], replace(fit.model, weights=column), fit.inference, missing)


def _yes_no(fit: Fit) -> Finding:
    if fit.inference.robust:
        return Finding(tr("The spread of a yes/no response is unequal, but robust errors allow for it."))
    return Finding(classical_for_yes_no(), "caution")


ASSUMPTION = Assumption(
    later("Constant variance"),
    later("constant variance"),
    _judge,
    _verdict,
    _size,
    lambda fit, judgement, height: residual_plots.scale_location(fit, height),
    _remedies,
    {
        "ncv": Test(later("Score test"), "χ²", later("a trend with the fitted values")),
        "breusch_pagan": Test(later("Breusch-Pagan"), "χ²", later("a trend with any predictor")),
        "white": Test(later("White's test"), "χ²", later("a curve with the fitted values")),
    },
    yes_no=_yes_no,
)
