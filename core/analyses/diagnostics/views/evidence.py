"""The evidence for each verdict: its plot, and the deciding test with the size of the departure."""

from collections.abc import Iterator

import numpy as np

from ....display.blocks import Block, Finding, Heading, Note, Text
from ....display.rows import named
from ....model.fit import Fit
from ....text import numbers
from ...collinearity.collinearity import vif
from ...collinearity.views import collinearity
from ...paper import part
from .. import assumptions, checks
from ..assumptions import Judgement
from . import residual_plots, verdicts
from .diagnostics import TESTS, all_tests, power_name
from .verdicts import ASSUMPTIONS, ROWS_FOR_LIMIT

_HEIGHT = 240


def assumption(fit: Fit, name: str, ordered: bool = False) -> Iterator[Block]:
    yield Heading(ASSUMPTIONS[name])
    if name == "collinearity":
        if fit.df_model:
            if not fit.aliased:
                yield collinearity.bars(vif(fit).nlargest(5, "se_factor"))
            yield Text(collinearity.verdict(fit).text)
            yield Note("Good: every bar short of 5. Overlap widens intervals, but is no reason to drop a variable.")
        return
    judgement = assumptions.judge(fit, ordered).get(name)
    plot, *notes = _plot(fit, name, judgement)
    yield plot
    if judgement and not np.isnan(judgement.p_value):
        yield Text(f"{_size(fit, name, judgement)} ({_test(fit, judgement)}).")
    yield from notes


def _plot(fit: Fit, name: str, judgement: Judgement | None) -> Iterator[Block]:
    if name == "linearity" and judgement and judgement.failed:
        variable = assumptions.testable_bends(fit)[0].variable
        if variable and len(variable.columns) == 1:
            return residual_plots.against_predictor(fit, variable.columns[0], _HEIGHT)
    plots = {
        "linearity": residual_plots.against_fitted,
        "variance": residual_plots.scale_location,
        "normality": residual_plots.qq,
        "outliers": residual_plots.cooks,
        "independence": residual_plots.against_order,
    }
    return plots[name](fit, _HEIGHT)


def _test(fit: Fit, judgement: Judgement) -> str:
    """The p-value of the table of tests, and the adjusted one only if that decides otherwise."""
    key, name = judgement.test, TESTS[judgement.test][1]
    if key == "curvature" and (variable := assumptions.testable_bends(fit)[0].variable):
        key += f"[{variable.label}]"
    p = all_tests(fit).at[key, "p_value"]
    if key == "durbin_watson":
        name, p = f"{name}, two-sided", 2 * min(p, 1 - p)
    text = f"{name}, {numbers.p_phrase(p)}"
    if (p < assumptions.ALPHA) == judgement.rejected:
        return text
    return f"{text}, but {numbers.p_phrase(judgement.p_value)} allowing for the number of tests"


def _size(fit: Fit, name: str, judgement: Judgement) -> str:
    if name == "linearity":
        power = power_name(assumptions.testable_bends(fit)[0])
        return f"Adding {power} would remove {numbers.percent(judgement.size)} of the unexplained variation"
    if name == "variance":
        ratio = numbers.fixed(judgement.size, ",.2f")
        return f"The residual SD is {ratio} times as large where the test expects most spread as where it expects least"
    if name == "independence":
        return f"Each residual has a correlation of {numbers.fixed(judgement.size, '.2f')} with the one before"
    if name == "normality":
        skewness, kurtosis = (numbers.fixed(v, ",.2f") for v in (judgement.size, checks.shape(fit).kurtosis))
        eased = judgement.failed and fit.nobs >= ROWS_FOR_LIMIT
        start = "With this many rows, prediction intervals suffer more than tests. " if eased else ""
        return f"{start}Skewness is {skewness} and excess kurtosis {kurtosis}, against 0 for a normal"
    measures = fit.augment()
    distance, furthest = measures["cooks_distance"], measures["studentized"].abs().idxmax()
    subject = "It also" if furthest == distance.idxmax() else named(fit, [furthest], capital=True)
    t = numbers.fixed(checks.outlier_test(fit)[0], ",.2f")
    return (
        f"{named(fit, [distance.idxmax()], capital=True)} has the largest Cook's distance, "
        f"{numbers.short(distance.max())}. {subject} lies furthest out, with a studentised residual of {t}"
    )


def judged(fit: Fit, name: str, ordered: bool) -> Finding:
    """An assumption's verdict, with the size of the departure and its test."""
    verdict = verdicts.verdict(fit, name, ordered)
    reasons = [each.text for each in part(assumption(fit, name, ordered)) if isinstance(each, Text)]
    words = [f"{verdicts.ASSUMPTIONS[name]}." if name == "collinearity" and reasons else verdict.text, *reasons]
    return Finding(" ".join(words), verdict.verdict)
