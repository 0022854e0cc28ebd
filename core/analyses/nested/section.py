"""The report's section on tests of terms, from the views and the options of the page."""

from collections.abc import Iterable, Iterator

from ...display.blocks import Block, Heading, Latex, Text
from ...model.fit import Fit
from ...text import later
from ..brief import Brief, Section
from ..paper import part
from .views import anova_table, nested


def tests(fit: Fit, brief: Brief) -> Iterator[Block]:
    """The table of all terms, and each other test that the user has set up."""
    kind, full = brief.one_of("nested.type", (1, 2, 3), 2), brief.flag("nested.full")
    # The test that is laid out in full counts as set up, even if its controls are as they started.
    tab = brief.text("nested.tab") if full else ""
    if fit.terms:
        yield from part(anova_table.each_term(fit, kind), f"Analysis of variance, Type {'I' * kind}")
    else:
        yield Text("The model has no terms to test.")
    if tab == "anova" and fit.terms:
        yield from _in_words(anova_table.term_in_full(fit, kind, brief.one_of("nested.term", fit.terms)))
    if dropped := brief.several("nested.drop", fit.terms):
        yield Heading("Dropping terms")
        yield from _in_words(nested.dropping(fit, dropped, full), "The smaller model against the full one")
    if fit.terms and (tab == "blocks" or brief.touched("nested.block")):
        yield Heading("Terms added in blocks")
        chosen = nested.in_blocks(fit, lambda k, left, start: brief.several(f"nested.block{k}", left, start))
        yield from part(nested.blocks(fit, chosen), "Each block after those before it")
        if full and chosen:
            place = brief.number("nested.block", len(chosen), 1, len(chosen)) - 1
            yield from _in_words(nested.block_in_full(fit, sum(chosen[:place], ()), chosen[place]))
    if text := brief.text("nested.restriction", nested.first_restriction(fit) if tab == "restrictions" else "").strip():
        yield Heading("Restrictions")
        yield from _in_words(nested.restriction(fit, text, full), "The restricted model against the full one")
    if text := brief.text("nested.other", ". ~ 1" if tab == "other" else "").strip():
        yield Heading("Another model")
        yield from _in_words(nested.against(fit, text, full), "The two models")


def _in_words(blocks: Iterable[Block], *titles: str) -> list[Block]:
    """A report sets no mathematics, so a test in full keeps its hypotheses, conclusion and figure."""
    return [block for block in part(blocks, *titles) if not isinstance(block, Latex | Heading)]


SECTION = Section(
    "nested",
    later("Tests of terms"),
    tests,
)
