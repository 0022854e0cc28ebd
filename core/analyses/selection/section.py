"""The report's sections on stepwise selection, from the views and the options of the page."""

from collections.abc import Iterator

from ...display import wording
from ...display.blocks import Block, Table, Text
from ...model.fit import Fit
from ...text import later, listing
from ..brief import Brief, Section, on_request
from ..paper import part
from .stability import expected_seconds
from .subsets import SECONDS
from .views import stability, stepwise, subsets


def _search(fit: Fit, brief: Brief) -> stepwise.Search:
    direction = brief.one_of("stepwise.direction", stepwise.DIRECTIONS)
    criterion = brief.one_of("stepwise.criterion", stepwise.CRITERIA)
    enter, leave = (
        brief.number(f"stepwise.{name}", 2.0, 0) if criterion == "t" and direction != unused else 2.0
        for name, unused in (("enter", "backward"), ("leave", "forward"))
    )
    return stepwise.Search(direction, criterion, brief.several("stepwise.keep", fit.terms), enter, leave)


def _described(search: stepwise.Search) -> Text:
    way = {"backward": "dropped", "forward": "added", "both": "added and dropped"}[search.direction]
    limits = [f"{search.enter:g} to enter"] * (search.direction != "backward")
    limits += [f"{search.leave:g} to leave"] * (search.direction != "forward")
    by = f"|t|, with a threshold of {listing(limits)}" if search.criterion == "t" else search.criterion.upper()
    kept = f" {listing(search.keep, 12)} had to stay." * bool(search.keep)
    return Text(f"The model's terms were {way} one at a time, by {by}.{kept}")


def selection(fit: Fit, brief: Brief) -> Iterator[Block]:
    search = _search(fit, brief)
    found = stepwise.select(fit, search)
    yield _described(search)
    yield from part(stepwise.outcome(fit, found))
    last = len(found.stages) - 1
    path = part(stepwise.path(fit, found, brief.one_of("stepwise.stage", range(last + 1), last)))
    yield from (block for block in path if last or isinstance(block, Table))
    if len(found.fit.terms) < len(fit.terms):
        yield Text(f"The chosen model is {wording.formula(found.fit)}. The other sections are about the full model.")
    yield from part(stepwise.caveats(fit, found))


def all_subsets(fit: Fit, brief: Brief) -> Iterator[Block]:
    search = _search(fit, brief)
    steps, found = stepwise.select(fit, search), subsets.search(fit, search.keep)
    yield from part(subsets.outcome(fit, found, steps))
    yield from part(subsets.models(fit, found, search.criterion))


def steadiness(fit: Fit, brief: Brief) -> Iterator[Block]:
    search = _search(fit, brief)
    blocks = list(stability.report(fit, search))
    yield Text(f"{_described(search).text} That search was repeated on resamples, shuffles and folds of the data.")
    yield from part(blocks)


STEPWISE = Section(
    "stepwise",
    later("Stepwise selection"),
    selection,
    usual=on_request,
    used=lambda fit, brief: brief.touched("stepwise."),
)
SUBSETS = Section(
    "subsets",
    later("All subsets"),
    all_subsets,
    usual=on_request,
    seconds=lambda fit, brief: SECONDS * (len(fit.terms) > 40),
)
STABILITY = Section(
    "stability", later("Stability"), steadiness, usual=on_request, seconds=lambda fit, brief: expected_seconds(fit)
)
