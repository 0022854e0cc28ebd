"""The mean of the response has the shape that the formula gives it."""

from collections.abc import Iterator

import numpy as np

from ....display.blocks import Block, Finding
from ....display.names import label_of
from ....errors import HatmatrixError
from ....formula import editing
from ....model.fit import Fit
from ....model.remembered import remembered
from ....model.yes_no import impossible, outcome
from ....text import later, numbers, tr, trn
from .. import curvature
from ..lack_of_fit import is_replicated, lack_of_fit
from ..views import residual_plots
from .record import ALPHA, RSS_SHARE, Assumption, Judgement, Remedy, Test, not_failed, with_formula
from .transforms import transforms

_SERIOUS_SHARE = 0.05


@remembered
def _testable_bends(fit: Fit) -> list[curvature.Bend]:
    """The strongest first."""
    bends = [bend for bend in curvature.bends(fit) if not np.isnan(bend.t)]
    if len(bends) == 2 and bends[1].variable is None and np.isclose(bends[0].t, bends[1].t):
        bends.pop()  # with one predictor, Tukey's test is the same test
    return sorted(bends, key=lambda bend: -abs(bend.t))


def _judge(fit: Fit) -> Judgement:
    bends, lack = _testable_bends(fit), lack_of_fit(fit)
    tests = [(bend.id, bend.test.pvalue, bend.test.sum_sq / fit.ssr) for bend in bends[:1]]
    counts = is_replicated(fit) and not fit.inference.robust  # the test has no robust form
    if counts and (not tests or lack.pvalue < tests[0][1]):
        tests = [("lack_of_fit", lack.pvalue, _excess_share(fit))]
    if not tests:
        return Judgement()
    name, p, share = tests[0]
    return Judgement(name, (len(bends) + counts) * p, share, share >= RSS_SHARE)


def _excess_share(fit: Fit) -> float:
    """The share of the RSS that is lack of fit, beyond what pure error would put there."""
    lack = lack_of_fit(fit)
    return lack.sum_sq * (1 - 1 / max(lack.fvalue, 1)) / fit.ssr


def _verdict(fit: Fit, judgement: Judgement) -> Finding:
    if judgement.failed:
        lacks = judgement.test == "lack_of_fit"
        text = tr("The model misses the means of replicated rows.") if lacks else tr("The residuals bend.")
        return Finding(text, "bad" if judgement.size >= _SERIOUS_SHARE else "caution")
    if outcome(fit) and (n := int(impossible(fit.response - fit.residuals).sum())):
        text = trn("{n} fitted probability lies outside 0 to 1.", "{n} fitted probabilities lie outside 0 to 1.", n)
        return Finding(text, "caution")
    return not_failed(judgement)


def _size(fit: Fit, judgement: Judgement) -> str:
    share = numbers.percent(judgement.size)
    if judgement.test == "lack_of_fit":
        return tr("Lack of fit makes up {share} of the unexplained variation.", share=share)
    bend = _testable_bends(fit)[0]
    if not bend.variable:
        return tr("The squared fitted values would remove {share} of the unexplained variation.", share=share)
    name = label_of(fit, curvature.inner(bend.variable))
    if bend.power == 2:
        return tr("The square of {name} would remove {share} of the unexplained variation.", name=name, share=share)
    return tr("One more power of {name} would remove {share} of the unexplained variation.", name=name, share=share)


def _plot(fit: Fit, judgement: Judgement, height: int) -> Iterator[Block]:
    variable = next((bend.variable for bend in _testable_bends(fit)), None)
    if judgement.failed and variable and len(variable.columns) == 1:
        return residual_plots.against_predictor(fit, variable.columns[0], height)
    return residual_plots.against_fitted(fit, height)


def _remedies(fit: Fit, judgement: Judgement) -> Iterator[Remedy]:
    if not judgement.failed:
        return
    # A predictor's own test rarely leads Tukey's by much, and only a predictor can take a power.
    for bend in _testable_bends(fit)[:2]:
        if bend.variable and bend.test.pvalue < ALPHA:
            name = label_of(fit, curvature.inner(bend.variable))
            usual = {2: tr("Add the square of {name}", name=name), 3: tr("Add the cube of {name}", name=name)}
            label = usual.get(bend.power) or tr("Add power {power} of {name}", power=bend.power, name=name)
            yield with_formula(fit, label, curvature.with_power(fit.design.formula, bend.variable, bend.power))
            break
    yield from transforms(fit)
    yield from _spline(fit)


def _spline(fit: Fit) -> Iterator[Remedy]:
    """For the predictor that bends most, or a larger one if it has a spline. Offered only if it fits clearly better."""
    formula = fit.design.formula
    bent = [name for bend in _testable_bends(fit)[:2] if bend.variable for name in bend.variable.columns]
    splined = [name for name in formula.predictors if editing.spline_size(formula, name)]
    for name in [*bent[:1], *splined[:1]]:
        own = editing.spline_size(formula, name)
        for df in (own + 2, own + 1) if own else range(editing.SPLINE_DF, 1, -1):  # ties may leave room for fewer
            larger = editing.with_spline(formula, name, df)
            try:
                better = fit.update(str(larger)).aic < fit.aic - 2
            except HatmatrixError:
                continue
            if better:
                label = (
                    tr("Use a larger spline of {name}", name=label_of(fit, name))
                    if own
                    else tr("Use a spline of {name}", name=label_of(fit, name))
                )
                yield with_formula(fit, label, larger)
                return
            break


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
        "lack_of_fit": Test(later("Lack of fit"), "F", later("any departure from the means of replicated rows")),
    },
    needs_even_spread=True,
)
