"""The test of each term, of Type I, II or III."""

from collections.abc import Iterator

from ....display import wording
from ....display.blocks import Block, Finding, Note, Table
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.hypothesis import FTest
from ....text import listing
from ..anova import anova
from .f_test import in_full

_ROBUST = " F uses the robust standard errors; the sums of squares and AIC cannot."
_TYPES = {
    1: "Type I tests each term after those before it in the formula, so the order matters.",
    2: "Type II tests each term after all others that do not contain it.",
    3: "Type III tests each term after all others. Factors are coded to sum to zero, and a term that interacts "
    "with a numeric predictor is tested where that predictor is 0.",
}


def require_terms(fit: Fit) -> None:
    if not fit.terms:
        raise HatmatrixError("The model has no terms to test. Add a predictor.")


def each_term(fit: Fit, kind: int) -> Iterator[Block]:
    require_terms(fit)
    table = anova(fit, type=kind)
    clear = table.index[table["p_value"] < wording.alpha(fit)]
    evidence = f"{listing(clear, 8)} {'matters' if len(clear) == 1 else 'matter'}" if len(clear) else "any term matters"
    yield Finding(f"Term by term, there is {'' if len(clear) else 'no clear '}evidence that {evidence}.", lead=True)
    headings = {"sum_sq": "Sum of squares", "mean_sq": "Mean square", "p_value": "p"}
    yield Table(table.rename(columns=headings), formats={"p": "p", "F": ",.2f"})
    yield from map(Note, against_zero(fit))
    yield Note(_TYPES[kind] + _ROBUST * fit.inference.robust)


def against_zero(fit: Fit) -> Iterator[str]:
    """Without an intercept, one factor has a column for every level, so its test includes the overall level."""
    formula = fit.design.formula
    if formula.intercept:
        return
    factors = (t for t in formula.terms if len(t.variables) == 1 and t.variables[0] in fit.design.variables.factors)
    if first := next(factors, None):
        yield (
            f"Without an intercept, the test of {formula.labels[first]} asks whether its coefficients are all zero, "
            "not whether its levels differ."
        )


def term_in_full(fit: Fit, kind: int, label: str) -> Iterator[Block]:
    row = anova(fit, type=kind).iloc[fit.terms.index(label)]
    test = FTest(row["F"], int(row["df"]), fit.covariance.df, row["sum_sq"])
    yield from in_full(fit, test, f"{label} adds nothing", "it adds something")
