"""Parallel mediation: a predictor's total effect, as its direct effect plus one through each mediator."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from ...columns import Array
from ...errors import HatmatrixError
from ...formula.terms import Term
from ...model.computed import require_untied
from ...model.fit import Fit
from ...model.resampling import counts
from ...model.resampling.absorbed import Absorbed
from ...model.resampling.batched import invert_within, unaliased
from ...progress import Progress
from ...text import later, tr
from .slopes import undetermined

RESAMPLES = 5000
NOT_SERIAL = later("Indirect effects have no interval under Newey-West errors: resampling would break the rows' order.")
_ENDS = ["estimate", "lower", "upper"]


def mediation(
    fit: Fit,
    column: str,
    mediators: str | Sequence[str],
    resamples: int = RESAMPLES,
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Rows `total`, `direct`, `indirect[m]` for each mediator and, for several, their sum `indirect`.

    This is PROCESS model 4: the fit's other terms are covariates in every equation. An indirect effect is the
    product of the paths `a` and `b`, with a percentile interval from resamples of the rows, or of the clusters.
    The total and direct effects have the fit's own kind of interval.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("prestige ~ education + income", hm.example("prestige"))
    >>> hm.mediation(fit, "education", ["income"])["estimate"].round(2).to_dict()
    {'total': 5.36, 'direct': 4.14, 'indirect[income]': 1.22}
    """
    rng = counts.generator(resamples, seed)
    names = [mediators] if isinstance(mediators, str) else list(dict.fromkeys(mediators))
    cause, *through = terms = _terms(fit, column, names)
    fit.require_residuals()
    own = [fit.design.spans[term][0] for term in terms]
    rows, count = Absorbed(fit, own), len(own)
    # The predictor, the mediators and the response, less the covariates, in the last dense columns and the residuals.
    upper = np.diag(np.full(count + 1, np.sqrt(fit.ssr)))
    upper[:-1, :-1] = np.linalg.inv(rows.root[[fit.solution.kept.index(place) for place in own], -count:])
    upper[:-1, -1] = fit.solution.effects @ rows.directions[:, -count:]
    (a,), (b,) = _paths(np.eye(count + 1)[None], upper)

    ends, lost = np.full((2, len(names) + 1), np.nan), 0
    if fit.inference.cov_type != "HAC":
        batches = rows.resamples(rng, resamples, counts.units(fit), progress)
        draws = np.concatenate([np.multiply(*_paths(batch.grams, upper)) for batch in batches])
        lost, tail = resamples - len(draws), (1 - fit.inference.level) / 2
        if len(draws) > 1:
            ends = np.quantile(np.column_stack([draws, draws.sum(axis=1)]), [tail, 1 - tail], axis=0)

    without = fit.submodel(term for term in fit.design.formula.terms if term not in through)
    found = {"total": _coefficient(without, cause), "direct": _coefficient(fit, cause)}
    found |= {f"indirect[{name}]": [a[k] * b[k], *ends[:, k], a[k], b[k]] for k, name in enumerate(names)}
    if len(names) > 1:
        found["indirect"] = [a @ b, *ends[:, -1], np.nan, np.nan]
    table = pd.DataFrame(np.array(list(found.values())), list(found), [*_ENDS, "a", "b"])
    table.attrs = {"lost": lost, "notes": [str(NOT_SERIAL)] if fit.inference.cov_type == "HAC" else []}
    return table


def _coefficient(model: Fit, term: Term) -> list[float]:
    (estimate,), (error,) = model.estimate(np.eye(1, len(model.places), model.design.spans[term][0]))
    margin = model.critical_t() * error
    return [estimate, estimate - margin, estimate + margin, np.nan, np.nan]


def _paths(grams: Array, upper: Array) -> tuple[Array, Array]:
    """a and b, each (resamples, mediators), in the resamples that can estimate them.

    `grams` are of an orthonormal basis whose first columns span the covariates. `upper` gives the predictor,
    the mediators and the response, less their regressions on the covariates, in the rest of that basis.
    """
    first = grams.shape[-1] - len(upper)
    kept = unaliased(grams[:, :-1, :-1])
    usable = kept[:, first:].all(axis=1)
    grams, kept = grams[usable], kept[usable, :first]
    shared = grams[:, :first, first:]
    left = grams[:, first:, first:] - shared.swapaxes(1, 2) @ invert_within(grams[:, :first, :first], kept) @ shared
    a = left[:, 0] @ upper[:, 1:-1] / (left[:, 0, :1] * upper[0, 0])
    effects = upper[:-1, -1] + upper[-1, -1] * np.linalg.solve(left[:, :-1, :-1], left[:, :-1, -1:])[..., 0]
    return a, solve_triangular(upper[:-1, :-1], effects.T).T[:, 1:]


def simple_terms(fit: Fit) -> dict[str, Term]:
    """By label, the terms that are one coefficient, and share their column with no other term."""
    formula, uses = fit.design.formula, dict[str, int]()
    for name in (name for term in formula.terms for name in term.columns):
        uses[name] = uses.get(name, 0) + 1
    return {
        label: term
        for term, label in formula.labels.items()
        if len(term.variables) == len(fit.design.spans[term]) == 1 and all(uses[name] == 1 for name in term.columns)
    }


def can_mediate(fit: Fit, term: Term) -> bool:
    return term.variables[0] not in fit.design.variables.factors


def _terms(fit: Fit, column: str, mediators: Sequence[str]) -> list[Term]:
    if not mediators or column in mediators:
        raise HatmatrixError(tr("Choose one or more mediators, other than the predictor."))
    formula, simple, terms = fit.design.formula, simple_terms(fit).values(), list[Term]()
    for name in (column, *mediators):
        holding = [each for each in formula.terms if name in each.columns]
        term = holding[0] if holding else formula.term(str(name))
        if terms and not can_mediate(fit, term):
            raise HatmatrixError(tr("{name} is a factor, and a mediator must be a number. Choose another.", name=name))
        if term not in simple:
            raise HatmatrixError(
                tr("Mediation needs one coefficient for {name}: no interaction, curve or third level.", name=name)
            )
        if term in fit.entangled or term in terms:
            raise undetermined(name)
        require_untied(fit, term.columns)
        terms.append(term)
    return terms
