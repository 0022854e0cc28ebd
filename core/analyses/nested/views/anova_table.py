"""The test of each term, of Type I, II or III."""

from collections.abc import Iterator

from ....display import glossary, wording
from ....display.blocks import Block, Finding, Note, Table
from ....display.names import label_of, labels_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.hypothesis import FTest
from ....text import later, listing, sentences, tr, trn
from ..anova import anova
from .f_test import in_full

_TYPES = {
    1: later("Type I tests each term after those before it in the formula, so the order matters."),
    2: later("Type II tests each term after all others that do not contain it."),
    3: later(
        "Type III tests each term after all others. Factors are coded to sum to zero, and a term that interacts "
        "with a numeric predictor is tested where that predictor is 0."
    ),
}


def require_terms(fit: Fit) -> None:
    if not fit.terms:
        raise HatmatrixError(tr("The model has no terms to test. Add a predictor."))


def each_term(fit: Fit, kind: int) -> Iterator[Block]:
    require_terms(fit)
    table = anova(fit, type=kind)
    clear = table.index[table["p_value"] < wording.alpha(fit)]
    text = tr("Term by term, there is no clear evidence that any term matters.")
    if len(clear):
        text = trn(
            "Term by term, there is evidence that {terms} matters.",
            "Term by term, there is evidence that {terms} matter.",
            len(clear),
            terms=listing(labels_of(fit, clear), 8),
        )
    yield Finding(text, lead=True)
    own = table["sum_sq"].where(table["df"] > 0).iloc[:-1]
    table["partial_eta_sq"] = [*(own / (own + fit.ssr)), None]
    frame = table.set_axis([*fit.terms, tr("Residuals")])
    yield Table(frame, formats={"p_value": "p", "F": ",.2f", "partial_eta_sq": ".3f"}, headings=glossary.terms(*frame))
    yield from map(Note, against_zero(fit))
    robust = tr("F uses the robust standard errors; the sums of squares cannot.")
    yield Note(sentences(_TYPES[kind], robust if fit.inference.robust else None))


def against_zero(fit: Fit) -> Iterator[str]:
    """Without an intercept, one factor has a column for every level, so its test includes the overall level."""
    formula = fit.design.formula
    if formula.intercept:
        return
    factors = (t for t in formula.terms if len(t.variables) == 1 and t.variables[0] in fit.design.variables.factors)
    if first := next(factors, None):
        yield tr(
            "Without an intercept, the test of {term} asks whether its coefficients are all zero, "
            "not whether its levels differ.",
            term=label_of(fit, formula.labels[first]),
        )


def term_in_full(fit: Fit, kind: int, label: str) -> Iterator[Block]:
    row = anova(fit, type=kind).iloc[fit.terms.index(label)]
    test = FTest(row["F"], int(row["df"]), fit.covariance.df, row["sum_sq"])
    yield from in_full(
        fit,
        test,
        tr("{term} adds nothing.", term=label_of(fit, label)),
        tr("{term} adds something.", term=label_of(fit, label)),
    )
