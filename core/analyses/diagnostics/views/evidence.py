"""The evidence for each verdict: its plot, and the deciding test with the size of the departure."""

from collections.abc import Iterator

from ....display import wording
from ....display.blocks import Block, Finding, Heading, Text
from ....model.fit import Fit
from ....text import numbers, sentences, tr
from ..assumptions import ALPHA, ASSUMPTIONS
from ..assumptions.record import Assumption, Judgement
from ..lack_of_fit import is_replicated, lack_of_fit
from .diagnostics import all_tests
from .residual_plots import SMALL_HEIGHT
from .verdicts import judgement_of, verdict


def assumption(fit: Fit, name: str, ordered: bool = False) -> Iterator[Block]:
    record = ASSUMPTIONS[name]
    yield Heading(str(record.title))
    judgement = judgement_of(fit, name, ordered)
    plot = list(record.plot(fit, judgement, SMALL_HEIGHT))
    yield from plot[:1]
    if reasons := _reasons(fit, record, judgement):
        yield Text(reasons)
    yield from plot[1:]


def judged(fit: Fit, name: str, ordered: bool) -> Finding:
    """An assumption's verdict, with the size of the departure and its test."""
    found = verdict(fit, name, ordered)
    reasons = _reasons(fit, ASSUMPTIONS[name], judgement_of(fit, name, ordered))
    return Finding(sentences(found.text, reasons), found.verdict)


def _reasons(fit: Fit, record: Assumption, judgement: Judgement) -> str:
    if judgement.tested:
        return sentences(record.size(fit, judgement), *_test(fit, record, judgement))
    return "" if record.judge else record.size(fit, judgement)


def _test(fit: Fit, record: Assumption, judgement: Judgement) -> Iterator[str]:
    """The p-value of the table of tests, and the adjusted one only if that decides otherwise."""
    name, p = record.tests[judgement.test.partition("[")[0]].name, all_tests(fit).at[judgement.test, "p_value"]
    if judgement.two_sided:
        p = 2 * min(p, 1 - p)
        yield tr("{test}, two-sided: {p}.", test=name, p=numbers.p_phrase(p))
    else:
        shown = wording.f_phrase(lack_of_fit(fit)) if judgement.test == "lack_of_fit" else numbers.p_phrase(p)
        yield f"{name}: {shown}."
    if (p < ALPHA) != judgement.rejected:
        yield tr("Allowing for the number of tests, {p}.", p=numbers.p_phrase(judgement.p_value))
    if "lack_of_fit" in record.tests.keys() - {judgement.test} and is_replicated(fit):
        yield f"{record.tests['lack_of_fit'].name}: {wording.f_phrase(lack_of_fit(fit))}."
