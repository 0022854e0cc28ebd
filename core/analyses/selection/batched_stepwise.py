"""The search of `step`, run on a stack of Gram matrices at once."""

from typing import NamedTuple

import numpy as np

from ...columns import Array
from ...model.resampling.batched import unaliased
from . import sweeps
from .candidates import Candidates


class Rules(NamedTuple):
    start: Array
    direction: str
    criterion: str
    enter: float
    leave: float


class Searched(NamedTuple):
    usable: Array  # which matrices could be searched; the rest of the fields are about those alone
    models: Array
    live: Array  # the columns that each could estimate
    rss: Array


def search_all(candidates: Candidates, grams: Array, nobs: Array, rules: Rules) -> Searched:
    """A column that its term and margins leave nothing of, such as an absent level's, is passed over.

    A matrix cannot be searched if the largest model fits it exactly, or if some terms repeat others.
    """
    present = unaliased(grams)
    live, usable = present[:, :-1], present[:, -1].copy()
    df = np.tile(candidates.widths, (len(grams), 1))
    for term in np.unique(candidates.owners[~live[:, candidates.intercept :].all(axis=0)]):
        own = np.flatnonzero(candidates.columns(candidates.margins[term] | candidates.mask([term])))
        width = candidates.widths[term]
        df[:, term] = live[:, own[-width:]].sum(axis=1)
        usable &= unaliased(grams[:, own[:, None], own])[:, -width:].sum(axis=1) == df[:, term]
    present = present[usable]
    grams = np.where(present[:, :, None] & present[:, None, :], grams[usable], np.eye(present.shape[1]))
    models, rss = _walk(candidates, grams, df[usable], nobs[usable], rules)
    return Searched(usable, models, live[usable], rss)


def _walk(candidates: Candidates, grams: Array, df: Array, nobs: Array, rules: Rules) -> tuple[Array, Array]:
    models, rss = np.tile(rules.start, (len(grams), 1)), np.zeros(len(grams))
    matrices, active = sweeps.swept(grams, candidates.columns(models)), np.arange(len(grams))
    seen: list[Array] = []
    while len(active):
        now = models[active]
        rss[active] = matrices[:, -1, -1]
        allowed = candidates.movable(now) & {"backward": now, "forward": ~now, "both": True}[rules.direction]
        if rules.direction == "both" and rules.criterion == "t":  # only then can a search come round again
            for earlier in seen:
                differences = earlier[active] ^ now
                allowed &= ~(differences & (differences.sum(axis=1, keepdims=True) == 1))
            seen.append(models.copy())
        relative = sweeps.changes(candidates, matrices) / rss[active, None]
        terms, moving = _choose(now, allowed, relative, df[active], nobs[active, None], candidates.intercept, rules)
        if not moving.all():
            active, terms, matrices = active[moving], terms[moving], matrices[moving]
        sweeps.move(candidates, matrices, terms)
        models[active, terms] ^= True
    return models, rss


def _choose(
    inside: Array, allowed: Array, relative: Array, df: Array, n: Array, intercept: int, rules: Rules
) -> tuple[Array, Array]:
    """Each search's best move, from the relative changes in its RSS, and whether to make it."""
    rank = intercept + (df * inside).sum(axis=1, keepdims=True)
    scores = n * np.log1p(relative) + (np.log(n) if rules.criterion == "bic" else 2) * np.where(inside, -df, df)
    if rules.criterion == "t":
        f = np.abs(relative) / np.minimum(1 + relative, 1) * (n - rank - df * ~inside) / np.maximum(df, 1)
        weak = allowed & inside & (f < rules.leave**2)
        wanted = np.where(weak.any(axis=1, keepdims=True), weak, ~inside & (f >= rules.enter**2))
        scores = np.where(rank > 0, np.where(inside, f, -f), scores)
    else:
        wanted = scores < 0
    # A term with no columns goes first, and a model with none must add some.
    allowed = allowed & np.where(df > 0, wanted | (rank == 0), inside)
    scores = np.where(allowed, np.where(df > 0, scores, -np.inf), np.inf)
    return scores.argmin(axis=1), scores.min(axis=1) < np.inf
