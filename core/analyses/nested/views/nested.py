"""Tests of a smaller model against a larger: dropped terms, blocks, restrictions and another formula."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from ....display import wording
from ....display.blocks import Block, Finding, Note, Table
from ....errors import HatmatrixError
from ....formula.terms import Term
from ....model.fit import Fit
from ....model.hypothesis import FTest
from ....text import listing, numbers
from ..anova import anova
from ..nested import change_tests, compare, nested_tests
from .anova_table import against_zero, require_terms
from .f_test import in_full, rejects

_MOST_BLOCKS = 6
# The test comes first, where a narrow screen shows it.
_TESTED = {"F": "F", "p_value": "p", "df": "df", "sum_sq": "Extra sum of squares"}
_TESTED |= {"df_resid": "Residual df", "rss": "RSS"}


def _one_at_a_time(fit: Fit) -> Iterator[Block]:
    """Where to start: the test of each term that no interaction contains."""
    terms = fit.design.formula.terms
    table = anova(fit).iloc[[k for k, term in enumerate(terms) if not any(map(term.is_margin_of, terms))]]
    p = table["p_value"].dropna()
    if len(p) > 1:
        text = f"Tested one at a time, the weakest term is {p.idxmax()} ({numbers.p_phrase(p.max())})."
    else:
        text = "Choose the terms to drop."
    yield Finding(text, lead=True)
    frame = table[["F", "p_value", "df", "sum_sq"]].rename(columns=_TESTED)
    yield Table(frame, "Dropping each term on its own", {"F": ",.2f", "p": "p"})
    yield from map(Note, against_zero(fit))
    yield Note("Choose several terms above to test them together. Terms that are weak alone can matter as a group.")


def dropping(fit: Fit, labels: tuple[str, ...], full: bool) -> Iterator[Block]:
    formula = fit.design.formula
    fit.require_residuals()
    require_terms(fit)
    if not labels:
        yield from _one_at_a_time(fit)
        return
    dropped = _with_interactions(fit, [formula.term(label) for label in labels])
    small = _model(fit, [term for term in formula.terms if term not in dropped])
    test, names = nested_tests([small, fit])[1][0], listing(formula.labels[term] for term in dropped)
    yield _verdict(fit, test, f"Dropping {names}")
    if len(dropped) > len(labels):
        yield Note("An interaction goes with any term that it contains.")
    yield from _comparison(fit, [small, fit], [f"Without {names}", "Full model"])
    if full:
        if test.df_num == 1:
            yield from in_full(fit, test, f"the coefficient of {names} is 0", "it is not")
        else:
            yield from in_full(fit, test, f"every coefficient of {names} is 0", "at least one is not")


def in_blocks(fit: Fit, ask: Callable[[int, list[str], list[str]], tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
    """`ask(place, terms left, default)` picks each block in turn. An empty one takes all the rest."""
    found: list[tuple[str, ...]] = []
    left = fit.terms
    while left and len(found) < _MOST_BLOCKS:
        found.append(ask(len(found), left, [] if found else left[:1]) or tuple(left))
        entered = {fit.design.formula.labels[term] for term in _with_margins(fit, found[-1])}
        left = [term for term in left if term not in entered]
    return tuple(found)


def blocks(fit: Fit, chosen: tuple[tuple[str, ...], ...]) -> Iterator[Block]:
    """Each block of terms is added to those before it, and what is left over comes last."""
    formula = fit.design.formula
    require_terms(fit)
    models, names = ([fit.submodel([])], ["Intercept alone"]) if formula.intercept else ([], [])
    present: list[Term] = []
    for labels in (*chosen, fit.terms):
        if new := [term for term in _with_margins(fit, labels) if term not in present]:
            present += new
            models.append(fit.submodel(present))
            names.append("+ " + listing(formula.labels[term] for term in new))
    if len(models) < 2:
        raise HatmatrixError("Put some of the terms in the first block, and leave the others for the next.")
    tests = change_tests(models)
    useful = sum(test.pvalue < wording.alpha(fit) for test in tests)
    yield Finding(
        f"Added in this order, {useful or 'none'} of {wording.count(len(tests), 'block')} "
        f"{'improves' if useful <= 1 else 'improve'} the fit by more than chance would.",
        lead=True,
    )
    yield from _comparison(fit, models, names, in_steps=True)
    yield Note(
        "Each block is tested after those above it, as in SPSS. Report F change with the df and the residual df of "
        "its own line. R's anova takes the error from the full model, so its F differs before the last block."
    )


def block_in_full(fit: Fit, earlier: tuple[str, ...], labels: tuple[str, ...]) -> Iterator[Block]:
    models = [_model(fit, _with_margins(fit, chosen)) for chosen in (earlier, earlier + labels)]
    test = change_tests(models)[0]
    nothing = f"the block of {listing(labels)} adds nothing to those before"
    yield from in_full(models[1], test, nothing, "it adds something")


def first_restriction(fit: Fit) -> str:
    names = list(fit.params.dropna().index)
    return " = ".join(names[-2:]) if len(names) > 2 else f"{names[-1]} = 0"


def restriction(fit: Fit, text: str, full: bool) -> Iterator[Block]:
    test = fit.f_test(text)
    yield _verdict(fit, test, f"Imposing {text.strip()}")
    rows = {
        "Restricted": (*[np.nan] * 4, fit.df_resid + test.df_num, fit.ssr + test.sum_sq),
        "Full model": (test.fvalue, test.pvalue, test.df_num, test.sum_sq, fit.df_resid, fit.ssr),
    }
    frame = pd.DataFrame(rows.values(), list(rows), list(_TESTED.values()))
    yield Table(frame, formats={"p": "p"})
    if full:
        yield from in_full(fit, test, text.strip(), "that is not so")


def against(fit: Fit, text: str, full: bool) -> Iterator[Block]:
    """The current model and any other of the same response."""
    other = fit.update(text)
    models, tests = nested_tests([other, fit])
    yield _verdict(models[1], tests[0], "Going from the larger model to the smaller")
    yield from _comparison(models[1], models, [wording.formula(model) for model in models])
    if other.nobs != fit.nobs:
        yield Note(f"Both are fitted to the {models[0].nobs:,} rows that the larger one can use.")
    if full:
        yield from in_full(models[1], tests[0], "the smaller model is enough", "the larger one is needed")


def _with_interactions(fit: Fit, terms: Sequence[Term]) -> list[Term]:
    return [each for each in fit.design.formula.terms if any(term.key <= each.key for term in terms)]


def _with_margins(fit: Fit, labels: Sequence[str]) -> list[Term]:
    asked = [fit.design.formula.term(label) for label in labels]
    return [each for each in fit.design.formula.terms if any(each.key <= term.key for term in asked)]


def _model(fit: Fit, terms: Sequence[Term]) -> Fit:
    if not terms and not fit.design.formula.intercept:
        raise HatmatrixError("Without an intercept, that leaves nothing to fit. Keep at least one term.")
    return fit.submodel(terms)


def _verdict(fit: Fit, test: FTest, change: str) -> Finding:
    if rejects(fit, test):
        return Finding(
            f"{change} makes the fit worse, by more than chance would ({wording.f_phrase(test)}).", lead=True
        )
    text = f"{change} costs no more than chance could ({wording.f_phrase(test)})."
    return Finding(f"{text} That is no proof that the simpler model is right.", lead=True)


def _comparison(fit: Fit, models: Sequence[Fit], names: Sequence[str], in_steps: bool = False) -> Iterator[Block]:
    table = compare(models, in_steps).set_axis(list(names))
    headings = _TESTED | {"rsquared": "R²", "rsquared_change": "ΔR²", "aic": "AIC", "aic_change": "ΔAIC"}
    headings["F"] = "F change" if in_steps else "F"
    formats = {"p": "p", "R²": ".4f", "ΔR²": ".4f", "AIC": ",.1f", "ΔAIC": "+,.1f"}
    yield Table(table[list(headings)].rename(columns=headings), formats=formats)
    forms: dict[str, str] = {}
    for key, name in (("wald", "Wald"), ("lr", "Likelihood ratio"), ("lm", "Lagrange multiplier")):
        forms |= {key: name, f"{key}_p_value": f"p, {key.upper() if key != 'wald' else name}"}
    same = table.iloc[1:][list(forms)].rename(columns=forms).set_axis(list(names[1:]) if len(names) > 2 else [""])
    yield Table(same, "The same test in other forms", {name: "p" for name in same if name[0] == "p"})
    yield Note(
        "The three large-sample forms are chi-squared. F is exact when the errors are normal with equal variance."
        if not fit.inference.robust
        else "F and Wald use the robust standard errors. The other two forms, the sums of squares and AIC cannot."
    )
