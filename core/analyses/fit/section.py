"""The report's sections on model fit, from the views and the options of the page."""

from collections.abc import Iterator

from ...display.blocks import Block, Table, Text
from ...model.fit import Fit
from ...model.resampling.counts import expected_seconds
from ...text import later
from ..brief import Brief, Section, on_request
from ..paper import part
from .bootstrap import RESAMPLES, bootstrap
from .views import model_fit, resampled, variation

_MOST_IN_WORDS = 20


def model(fit: Fit, brief: Brief) -> Iterator[Block]:
    yield from part(model_fit.lead(fit))
    yield from part(model_fit.coefficients(fit), "Coefficients")
    if len(fit.places) <= _MOST_IN_WORDS:
        yield from part(model_fit.in_words(fit), "The coefficients in words")
    yield from (block for block in part(variation.decomposition(fit)) if isinstance(block, Table))
    if len(fit.terms) > 1:
        yield from part(variation.term_correlations(fit))


def _resamples(brief: Brief) -> int:
    return brief.one_of("fit.resamples", resampled.RESAMPLES, RESAMPLES)


def bootstrap_seconds(fit: Fit, brief: Brief) -> float:
    return expected_seconds(fit, _resamples(brief))


def bootstrapped(fit: Fit, brief: Brief) -> Iterator[Block]:
    seed, name = brief.number("fit.seed", 0, 0, 10**9), brief.one_of("fit.coefficient", resampled.coefficients(fit))
    result = bootstrap(fit, _resamples(brief), seed)
    yield Text(f"The model was refitted to resamples of {resampled.drawn(fit)}, drawn with the seed {seed}.")
    yield from part(resampled.intervals(fit, result, name))


FIT = Section(
    "fit",
    later("Model fit"),
    model,
)
BOOTSTRAP = Section("bootstrap", later("Bootstrap"), bootstrapped, usual=on_request, seconds=bootstrap_seconds)
