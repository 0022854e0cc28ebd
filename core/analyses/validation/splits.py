"""The ways to hold rows out. Each gives folds over a fit's rows, with enough parts for more folds inside them."""

from collections.abc import Hashable, Iterable
from math import ceil, isqrt
from numbers import Integral

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.resampling import counts
from ...model.resampling.folds import FOLDS, Folds, deal, over
from ...text import listing, sentences, tr
from .dependence import UNDATED, Dependence, times, units

MOST_FOLDS, LEAST_TRAINING = 100, 5


def stretches(time: Array, count: int | None = None) -> Array:
    """Each row's stretch of time, out of at most `count`. By default they are about as many as they are long."""
    distinct, rank = np.unique(time, return_inverse=True)
    return np.asarray(rank * min(count or isqrt(len(distinct)) + 1, len(distinct)) // len(distinct))


def _parts(unit: Array, dependence: Dependence, count: int, seed: int) -> Array:
    """Rows that have no time make a first part of their own."""
    if dependence.time is None:
        return deal(counts.generator(2, seed), np.unique(unit, return_inverse=True)[1], count)
    part, dated = np.zeros(len(unit), dtype=int), unit != UNDATED
    part[dated] = stretches(unit[dated], count) + (not dated.all())
    return part


def in_folds(fit: Fit, dependence: Dependence, count: int = FOLDS, seed: int = 0, nested: bool = True) -> Folds:
    """Fewer, if there are fewer units. When `nested`, each fold's training rows get about nine parts."""
    if not isinstance(count, Integral) or not 2 <= count <= MOST_FOLDS:
        raise HatmatrixError(tr("The number of folds is a whole number from 2 to {most}.", most=MOST_FOLDS))
    unit = units(fit, dependence)
    if dependence.time is not None:
        return _checked(_forward(_parts(unit, dependence, 2 * count, seed), unit))
    part = _parts(unit, dependence, count * (ceil((FOLDS - 1) / (count - 1)) if nested else 1), seed)
    places = np.arange(part.max() + 1)
    tests = places % count == places[:count, None]
    return _checked(Folds(part, ~tests, tests))


def _forward(part: Array, unit: Array) -> Folds:
    """Undated rows may lie in the future, so no fold uses them. Of three times, only the last is predicted."""
    folds = over(part, ~np.isin(np.arange(part.max() + 1), part[unit == UNDATED]), forward=True)
    kept = folds.trains.sum(axis=1) >= min(2, folds.trains[-1].sum())  # one time shows no trend, and no penalty
    return Folds(part, folds.trains[kept], folds.tests[kept], forward=True)


def holding_out(fit: Fit, dependence: Dependence, held: Array, seed: int = 0) -> Folds:
    """One fold, which tests the rows of a mask. With none of them it trains on all, for rows from elsewhere."""
    part, unit = np.zeros(fit.nobs, dtype=int), units(fit, dependence)
    if not held.all():
        part[~held] = _parts(unit[~held], dependence, FOLDS, seed)
        part[held] = part.max() + 1
    tests, undated = (np.isin(np.arange(part.max() + 1), part[rows])[None] for rows in (held, unit == UNDATED))
    forward = dependence.time is not None
    return (
        _checked(Folds(part, ~tests & ~undated, tests, forward)) if held.any() else Folds(part, ~tests, tests, forward)
    )


def at_random(fit: Fit, dependence: Dependence, share: float, seed: int = 0) -> Folds:
    unit = units(fit, Dependence(group=dependence.group))
    count = int(unit.max()) + 1
    held = deal(counts.generator(2, seed), unit, count) < max(1, round(share * count))
    return holding_out(fit, dependence, held, seed)


def from_cut(fit: Fit, name: str, cut: float) -> Folds:
    """Holds out the rows whose date or number is at least `cut`."""
    held = times(fit, name) >= cut
    if not held.any():
        raise HatmatrixError(tr("No row is held out. Lower the cut."))
    return holding_out(fit, Dependence(time=name), held)


def labelled(fit: Fit, labels: Iterable[Hashable]) -> Array:
    """A mask over the fitted rows, from index labels."""
    wanted = pd.Index(list(labels) if pd.api.types.is_list_like(labels) else [labels])
    absent = wanted if wanted.dtype == bool else wanted[~wanted.isin(fit.rows.table.index)]
    if len(absent):
        rows = listing(absent, total=len(absent))
        raise HatmatrixError(tr("The data has no such row: {rows}. Use labels from the table's index.", rows=rows))
    held: Array = fit.rows.index.isin(wanted)
    if not held.any():
        raise HatmatrixError(tr("No row is held out. Name some that the model uses."))
    return held


def require_apart(fit: Fit, dependence: Dependence, held: Array) -> None:
    """Rows that the user names must not split a group, nor come before a training row."""
    if not held.any() or held.all():
        return
    unit = units(fit, dependence)
    if dependence.time is not None and (unit[held & (unit != UNDATED)] < unit[~held].max()).any():
        raise HatmatrixError(
            tr("The model would train on rows later than held-out ones. Hold out the last rows, or give time=False.")
        )
    if dependence.group is not None and np.isin(unit[held], unit[~held]).any():
        raise HatmatrixError(
            tr("The held-out rows split a group of {name}. Hold out whole groups.", name=dependence.group)
        )


def _checked(folds: Folds) -> Folds:
    left = int(folds.sums(np.bincount(folds.part))[0].min())
    if left < LEAST_TRAINING:
        raise HatmatrixError(
            sentences(
                tr("Too few rows are left to train on: {left}.", left=left),
                tr("Hold out fewer rows, or use more data."),
            )
        )
    return folds
