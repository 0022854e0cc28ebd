"""The errors have the same variance in every row."""

from collections.abc import Iterator

import numpy as np

from ....display.blocks import Finding
from ....model.fit import Fit
from ....model.spec import Inference
from ....text import later, numbers, tr
from .. import variance
from ..views import residual_plots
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
    yield Remedy(tr("Use robust errors (HC3)"), fit.model, Inference("HC3", level=fit.inference.level))
    yield from transforms(fit)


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
)
