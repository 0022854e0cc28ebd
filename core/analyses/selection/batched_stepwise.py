"""The search of `step`, run on a stack of Gram matrices at once."""

from typing import NamedTuple

import numpy as np

from ...columns import Array
from ...model.resampling.batched import unaliased
from . import sweeps
from .candidates import Candidates
from .rules import Rule, unvisited


class Searched(NamedTuple):
    usable: Array  # which matrices could be searched; the rest of the fields are about those alone
    models: Array
    live: Array  # the columns that each could estimate
    rss: Array


def search_all(candidates: Candidates, grams: Array, nobs: Array, start: Array, rule: Rule) -> Searched:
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
    models, rss = _walk(candidates, grams, df[usable], nobs[usable], start, rule)
    return Searched(usable, models, live[usable], rss)


def _walk(
    candidates: Candidates, grams: Array, df: Array, nobs: Array, start: Array, rule: Rule
) -> tuple[Array, Array]:
    models, rss = np.tile(start, (len(grams), 1)), np.zeros(len(grams))
    matrices, active = sweeps.swept(grams, candidates.columns(models)), np.arange(len(grams))
    earlier = np.empty((0, *models.shape), dtype=bool)  # of the searches that are still active
    while len(active):
        now = models[active]
        rss[active] = matrices[:, -1, -1]
        allowed = candidates.marginality.movable(now, rule.direction)
        if rule.direction == "both" and rule.criterion == "t":  # a score that only falls cannot come round again
            allowed = allowed & unvisited(now, earlier)
            earlier = np.concatenate([earlier, now[None]])
        terms, moving = _best_moves(candidates, matrices, now, allowed, df[active], nobs[active, None], rule)
        if not moving.all():
            active, terms, matrices = active[moving], terms[moving], matrices[moving]
            earlier = earlier[:, moving]
        sweeps.move(candidates, matrices, terms)
        models[active, terms] ^= True
    return models, rss


def _best_moves(
    candidates: Candidates, matrices: Array, models: Array, allowed: Array, df: Array, n: Array, rule: Rule
) -> tuple[Array, Array]:
    rss, changes = matrices[:, -1:, -1], sweeps.changes(candidates, matrices)
    rank = candidates.intercept + (df * models).sum(axis=1, keepdims=True)
    rss_after, rank_after = rss + changes, rank + np.where(models, -df, df)
    gains, fvalues = rule.score(rss, rank, n) - rule.score(rss_after, rank_after, n), None
    if rule.criterion == "t":
        fvalues = np.abs(changes) / np.maximum(df, 1) * (n - np.maximum(rank, rank_after)) / np.minimum(rss, rss_after)
    return rule.choose(allowed, models, df, gains, fvalues, rank == 0)
