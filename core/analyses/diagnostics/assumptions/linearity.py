"""The mean of the response has the shape that the formula gives it."""

from collections.abc import Iterator

import numpy as np

from ....display.blocks import Block, Finding
from ....model.fit import Fit
from ....text import later, numbers, tr
from .. import curvature
from ..views import residual_plots
from .record import ALPHA, RSS_SHARE, Assumption, Judgement, Remedy, Test, not_failed, with_formula
from .transforms import transforms

_SERIOUS_SHARE = 0.05


def _testable_bends(fit: Fit) -> list[curvature.Bend]:
    """The strongest first."""
    bends = [bend for bend in curvature.bends(fit) if not np.isnan(bend.t)]
    if len(bends) == 2 and bends[1].variable is None and np.isclose(bends[0].t, bends[1].t):
        bends.pop()  # with one predictor, Tukey's test is the same test
    return sorted(bends, key=lambda bend: -abs(bend.t))


def _judge(fit: Fit) -> Judgement:
    if not (bends := _testable_bends(fit)):
        return Judgement()
    share = bends[0].test.sum_sq / fit.ssr
    return Judgement(bends[0].id, len(bends) * bends[0].test.pvalue, share, share >= RSS_SHARE)


def _verdict(fit: Fit, judgement: Judgement) -> Finding:
    if not judgement.failed:
        return not_failed(judgement)
    return Finding(tr("The residuals bend."), "bad" if judgement.size >= _SERIOUS_SHARE else "caution")


def _size(fit: Fit, judgement: Judgement) -> str:
    bend, share = _testable_bends(fit)[0], numbers.percent(judgement.size)
    if not bend.variable:
        return tr("The squared fitted values would remove {share} of the unexplained variation.", share=share)
    name = curvature.inner(bend.variable).label
    if bend.power == 2:
        return tr("The square of {name} would remove {share} of the unexplained variation.", name=name, share=share)
    return tr("One more power of {name} would remove {share} of the unexplained variation.", name=name, share=share)


def _plot(fit: Fit, judgement: Judgement, height: int) -> Iterator[Block]:
    if judgement.failed and (variable := _testable_bends(fit)[0].variable) and len(variable.columns) == 1:
        return residual_plots.against_predictor(fit, variable.columns[0], height)
    return residual_plots.against_fitted(fit, height)


def _remedies(fit: Fit, judgement: Judgement) -> Iterator[Remedy]:
    # A predictor's own test rarely leads Tukey's by much, and only a predictor can take a power.
    for bend in _testable_bends(fit)[:2]:
        if bend.variable and bend.test.pvalue < ALPHA:
            name = curvature.inner(bend.variable).label
            usual = {2: tr("Add the square of {name}", name=name), 3: tr("Add the cube of {name}", name=name)}
            label = usual.get(bend.power) or tr("Add power {power} of {name}", power=bend.power, name=name)
            yield with_formula(fit, label, curvature.with_power(fit.design.formula, bend.variable, bend.power))
            break
    yield from transforms(fit)


ASSUMPTION = Assumption(
    later("Linearity"),
    later("linearity"),
    _judge,
    _verdict,
    _size,
    _plot,
    _remedies,
    {
        "curvature": Test(later("Curvature"), "t", later("one more power of that predictor")),
        "tukey": Test(later("Tukey's test"), "z", later("the fitted values squared")),
        "reset": Test(later("RESET"), "F", later("the fitted values squared and cubed")),
    },
)
