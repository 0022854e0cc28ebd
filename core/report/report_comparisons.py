"""The report's sections that compare models, from the views and the settings of their pages."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..analyses.brief import Brief
from ..analyses.collinearity.views import collinearity, ellipse
from ..analyses.diagnostics.views import verdicts
from ..analyses.fit.views import resampled
from ..analyses.models import views as saved
from ..analyses.nested.views import anova_table, nested
from ..analyses.paper import part
from ..analyses.robustness import views as robustness
from ..analyses.robustness.robustness import refits
from ..analyses.selection.views import stability, stepwise, subsets
from ..display import wording
from ..display.blocks import Block, Heading, Latex, Table, Text
from ..errors import HatmatrixError, listing
from ..model.fit import Fit


def tests(fit: Fit, brief: Brief) -> Iterator[Block]:
    """The table of all terms, and each other test that the user has set up."""
    kind, full = brief.one_of("nested.type", (1, 2, 3), 2), brief.flag("nested.full")
    # The test that is laid out in full counts as set up, even if its controls are as they started.
    tab = brief.text("nested.tab") if full else ""
    if fit.terms:
        yield from part(anova_table.each_term(fit, kind), f"Analysis of variance, Type {'I' * kind}")
    else:
        yield Text("The model has no terms to test.")
    if tab == "ANOVA table" and fit.terms:
        yield from _in_words(anova_table.term_in_full(fit, kind, brief.one_of("nested.term", fit.terms)))
    if dropped := brief.several("nested.drop", fit.terms):
        yield Heading("Dropping terms")
        yield from _in_words(nested.dropping(fit, dropped, full), "The smaller model against the full one")
    if fit.terms and (tab == "Blocks" or brief.touched("nested.block")):
        yield Heading("Terms added in blocks")
        chosen = nested.in_blocks(fit, lambda k, left, start: brief.several(f"nested.block{k}", left, start))
        yield from part(nested.blocks(fit, chosen), "Each block after those before it")
        if full and chosen:
            place = brief.number("nested.block", len(chosen), 1, len(chosen)) - 1
            yield from _in_words(nested.block_in_full(fit, sum(chosen[:place], ()), chosen[place]))
    if text := brief.text("nested.restriction", nested.first_restriction(fit) if tab == "Restrictions" else "").strip():
        yield Heading("Restrictions")
        yield from _in_words(nested.restriction(fit, text, full), "The restricted model against the full one")
    if text := brief.text("nested.other", ". ~ 1" if tab == "Another model" else "").strip():
        yield Heading("Another model")
        yield from _in_words(nested.against(fit, text, full), "The two models")


def _in_words(blocks: Iterable[Block], *titles: str) -> list[Block]:
    """A report sets no mathematics, so a test in full keeps its hypotheses, conclusion and figure."""
    return [block for block in part(blocks, *titles) if not isinstance(block, Latex | Heading)]


def overlap(fit: Fit, brief: Brief) -> Iterator[Block]:
    told = fit.ssr and len(fit.terms) > 1 and "collinearity" in verdicts.doubts(fit)  # under Findings
    yield from part(collinearity.lead(fit))[1 if told else 0 :]
    if len(fit.terms) > 1:
        yield from part(collinearity.inflation(fit), "Variance inflation")
    if brief.has("collinearity.matrix"):
        yield from part(collinearity.matrix(fit, brief.one_of("collinearity.matrix", collinearity.MATRICES)))
    if brief.has("collinearity.scaling"):
        scaling: Any = brief.one_of("collinearity.scaling", collinearity.SCALINGS)
        yield Heading(f"Condition indices: {collinearity.SCALINGS[scaling].lower()}")
        yield from part(collinearity.eigenvalues(fit, scaling))
    alone = part(collinearity.alone(fit), "Each coefficient alone and in the model")
    if any(isinstance(block, Table) and block.marked for block in alone):  # a sign flips
        yield from alone
    if brief.has("collinearity.x", "collinearity.y") and len(names := ellipse.closest_pair(fit)) > 1:
        first = brief.one_of("collinearity.x", names)
        second = brief.one_of("collinearity.y", [name for name in names if name != first])
        yield from part(ellipse.joint_region(fit, first, second), "The two separate intervals")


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


def survival(fit: Fit, brief: Brief) -> Iterator[Block]:
    name = brief.one_of("robustness.coefficient", resampled.coefficients(fit))
    yield from part(robustness.survival(fit, refits(fit), name), f"Each check of {name}")


def saved_models(fit: Fit, brief: Brief) -> Iterator[Block]:
    if not brief.saved:
        raise HatmatrixError("No other model was saved to compare this one with.")
    yield from part(saved.side_by_side(fit, brief.saved), "The models side by side")
