"""Analysis of variance: a test for each term of one model."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...formula.terms import Term
from ...model.design import Part
from ...model.fit import Fit
from ...model.hypothesis import FTest, f_test_along
from ...model.remembered import remembered
from ...model.solver.algebra import added_directions
from ...text import listing, sentences, tr
from .nested import compare, coordinates


def anova(fit: Fit, *others: Fit, type: int = 2) -> pd.DataFrame:
    """For one fit, a row a term and one for the residuals. For several nested fits, a row a model.

    Type 1 tests each term after those before it, type 2 after all that do not contain it, and type 3
    after all others, with factors coded to sum to zero.

    >>> import hatmatrix.core as hm
    >>> hm.anova(hm.lm("taste ~ H2S + Lactic", hm.example("cheddar")))["df"].to_dict()
    {'H2S': 1, 'Lactic': 1, 'Residuals': 27}
    """
    if not all(isinstance(each, Fit) for each in (fit, *others)):
        raise HatmatrixError(tr("anova() takes fits from lm(). Give the type by name, as in anova(fit, type=3)."))
    if others:
        return compare([fit, *others])
    if type not in (1, 2, 3):
        raise HatmatrixError(tr("There is no type {type} of ANOVA. Choose 1, 2 or 3.", type=repr(type)))
    fit.require_residuals()
    known = _tests(fit)
    if type not in known:
        known[type] = list({1: _sequential, 2: _marginal, 3: _sum_coded}[type](fit))
    rows = [(t.df_num, t.sum_sq, t.sum_sq / (t.df_num or np.nan), t.fvalue, t.pvalue) for t in known[type]]
    rows.append((fit.df_resid, fit.ssr, fit.sigma**2, np.nan, np.nan))
    columns = ["df", "sum_sq", "mean_sq", "F", "p_value"]
    return pd.DataFrame(rows, [*fit.terms, "Residuals"], columns)  # not translated


@remembered
def _tests(fit: Fit) -> dict[int, list[FTest]]:
    """By type, as they are asked for."""
    return {}


def last_directions(fit: Fit, term: Term) -> Array:
    """What a term's columns add to all the others, among the fit's effects."""
    span = fit.design.spans[term]
    if term not in fit.entangled:
        first = bisect_left(fit.solution.kept, span.start)
        return _spanning(fit.solution.r_inverse[first : first + len(span)])
    columns = coordinates(fit, fit.places)
    return added_directions(np.delete(columns, span, axis=1), columns[:, span])


def _spanning(rows: Array) -> Array:
    """An orthonormal basis of these rows. Zeros stay exact, or the intercept's huge effect would leak in."""
    return np.asarray((np.linalg.qr(rows.T)[0].T * rows.any(axis=0)).T)


def _sequential(fit: Fit) -> Iterator[FTest]:
    axes, kept = np.eye(fit.rank), fit.solution.kept
    for span in fit.design.spans.values():
        yield f_test_along(fit, axes[:, bisect_left(kept, span.start) : bisect_left(kept, span.stop)])


def _marginal(fit: Fit) -> Iterator[FTest]:
    design, terms = fit.design, fit.design.formula.terms
    columns = coordinates(fit, fit.places)
    for term in terms:
        above = design.formula.above(term)
        if not above:
            yield f_test_along(fit, last_directions(fit, term))
            continue
        base = columns[:, design.places([other for other in terms if other not in (term, *above)])]
        own = added_directions(base, columns[:, design.spans[term]])
        test = f_test_along(fit, own)
        if fit.inference.robust and test.df_num:
            # As in car::Anova: Wald's statistic for the term and those above it, less that for those alone.
            later = added_directions(np.hstack([base, own]), np.eye(fit.rank))
            both, alone = (
                fit.covariance.wald(along, along.T @ fit.solution.effects) for along in (np.hstack([own, later]), later)
            )
            test = FTest((both - alone) / test.df_num, test.df_num, test.df_denom, test.sum_sq)
        yield test


def _sum_coded(fit: Fit) -> Iterator[FTest]:
    design, factors = fit.design, fit.design.variables.factors
    if fit.aliased:
        raise HatmatrixError(sentences(_why_aliased(fit), tr("So Type III tests are undefined. Use Type II.")))

    def expand(part: Part) -> dict[Part | None, float]:
        # A dummy is its deviation from 1/s, plus 1/s. Those deviations span the sum-coded columns.
        # A factor that stands in for the intercept has no contrasts to recode.
        coded = part[0] in factors and design.place(((part[0], 0),)) is None
        return {part: 1.0, None: 1 / len(factors[part[0]].levels)} if coded else {part: 1.0}

    crossed = any(len(term.key) > 1 for term in design.formula.terms)
    change = design.recode(expand) if design.hierarchical or not crossed else None
    if change is None:
        raise HatmatrixError(
            tr(
                "Type III tests need the intercept and every term that an interaction contains. "
                "Add them, or use Type II."
            )
        )
    root = change @ fit.solution.r_inverse
    for span in design.spans.values():
        yield f_test_along(fit, _spanning(root[span]))


def _why_aliased(fit: Fit) -> str:
    variables = fit.design.variables
    for term in fit.design.formula.terms:
        crossed = [each for each in term.variables if each in variables.factors]
        if len(crossed) < 2:
            continue
        levels = [variables.factors[each].levels for each in crossed]
        counts = np.zeros([len(each) for each in levels], dtype=bool)
        counts[tuple(variables.values(each) for each in crossed)] = True
        for cell in np.argwhere(~counts)[:1]:
            named = (f"{each.label} = {names[k]}" for each, names, k in zip(crossed, levels, cell, strict=True))
            return tr("No row has {levels}.", levels=listing(named))
    return tr("The model cannot estimate {names}.", names=list(fit.aliased))
