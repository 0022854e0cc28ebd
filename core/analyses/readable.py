"""Any table whose rows are a fit's coefficients or terms gets readable names, and folds its factors of many levels.

Pages and reports pass every view's blocks through here, so a view needs only to index its rows as the fit does.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..display import names, wording
from ..display.blocks import Block, Columns, Fold, Table
from ..display.italics import symbols
from ..formula.terms import Term
from ..model.fit import Fit
from ..model.hypothesis import FTest
from ..model.remembered import remembered
from ..text import numbers, sentences, tr, trn
from .nested.anova import anova

MOST_LEVELS = 10


def readable(fit: Fit, blocks: Iterable[Block]) -> Iterator[Block]:
    return (_block(fit, each) for each in blocks)


def _block(fit: Fit, block: Block) -> Block:
    if isinstance(block, Columns):
        return replace(block, stacks=[list(readable(fit, stack)) for stack in block.stacks])
    if not isinstance(block, Table) or block.labels or block.sortable or block.frame.index.name:
        return block
    rows = list(block.frame.index)
    if not set(rows) <= set(fit.design.names):
        return replace(block, labels=names.terms(fit)) if set(rows) & set(fit.terms) else block
    block = replace(block, labels=names.coefficients(fit, units=True), folds=tuple(folds(fit, rows)))
    own = "estimate" in block.frame and block.frame["estimate"].equals(fit.params[rows])
    return replace(block, basis=basis(fit)) if own else block


def folded(fit: Fit) -> list[Term]:
    """The terms that hold a factor of many levels."""
    many = {each for each, own in fit.design.variables.factors.items() if len(own.levels) > MOST_LEVELS}
    return [term for term in fit.design.formula.terms if many.intersection(term.variables)]


def folds(fit: Fit, rows: list[str], first: int = 0) -> Iterator[Fold]:
    """For a table with these coefficients, from its row `first`."""
    for term in folded(fit):
        own = {fit.design.names[k] for k in fit.design.spans[term]}
        places = [k for k, name in enumerate(rows, first) if name in own]
        if len(places) > 1 and places[-1] - places[0] < len(places):
            size, test = len(fit.design.spans[term]), term_tests(fit).get(term)
            count = trn("{n} coefficient", "{n} coefficients", size)
            yield Fold(range(places[0], places[-1] + 1), names.variable(fit, *term.variables), count, test=test)


@remembered
def term_tests(fit: Fit) -> dict[Term, FTest]:
    """The tests of the ANOVA table, of those terms that can be tested."""
    if not fit.ssr:
        return {}
    rows = zip(fit.design.formula.terms, anova(fit).to_dict("records"), strict=False)
    return {term: FTest(r["F"], int(r["df"]), fit.covariance.df, r["sum_sq"]) for term, r in rows if r["F"] >= 0}


def basis(fit: Fit) -> str:
    """What a reader of the coefficients needs to know, away from the page."""
    return sentences(
        f"{symbols('N')} = {numbers.whole(fit.nobs)}.",
        tr("The response is {name}.", name=names.titled(fit.rows.table, fit.design.formula.response)),
        tr("Reference levels: {levels}.", levels=stated(references(fit))) if references(fit) else None,
        tr("Rows are weighted by {name}.", name=names.label_of(fit, fit.model.weights)) if fit.model.weights else None,
        wording.errors(fit) if fit.inference.robust else None,
    )


def references(fit: Fit) -> dict[str, str]:
    """Of the factors that have one: without an intercept, the first has a coefficient for every level."""
    design = fit.design
    factors = ((each, own) for each, own in design.variables.factors.items() if design.place(((each, 0),)) is None)
    return {names.variable(fit, each): own.levels[0] for each, own in factors}


def stated(levels: dict[str, str]) -> str:
    return "; ".join(f"{factor} = {level}" for factor, level in levels.items())
