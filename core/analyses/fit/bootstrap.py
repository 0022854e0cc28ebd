"""Bootstrap intervals for the coefficients, from resamples of the rows or of whole clusters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array
from ...model.coefficients import named
from ...model.fit import Fit
from ...model.resampling import counts
from ...model.resampling.batched import invert_within, unaliased

RESAMPLES = 2000
_COLUMNS = ["bias", "std_error", "percentile_lower", "percentile_upper", "bca_lower", "bca_upper"]


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    table: pd.DataFrame  # a row a coefficient; `resamples` counts those that could estimate it
    draws: pd.DataFrame  # a row a resample; NaN where it could not estimate the coefficient
    incomplete: int  # resamples that could not estimate every coefficient, as when they miss a rare level

    def __repr__(self) -> str:
        tally = f"{len(self.draws):,} resamples, {self.incomplete:,} of them incomplete"  # not translated
        return f"{self.table.to_string()}\n{tally}"


def bootstrap(
    fit: Fit, resamples: int = RESAMPLES, seed: int = 0, progress: Callable[[float], None] | None = None
) -> Bootstrap:
    """Percentile and BCa intervals at the fit's level. With clustered errors, whole clusters are resampled.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("y ~ x1 + x2", hm.example("cement"))
    >>> hm.bootstrap(fit, resamples=500).draws.shape
    (500, 3)
    """
    rng = counts.generator(resamples, seed)
    fit.require_residuals()
    rows, unit = counts.unit_rows(fit), counts.units(fit)
    root = fit.solution.r_inverse * np.sqrt(fit.ssr)
    parts: list[Array] = []
    for size in counts.batches(resamples, rows, unit):
        grams, _ = counts.grams(rows, counts.draw(rng, size, unit))
        parts.append(_departures(grams, root))
        if progress:
            progress(sum(map(len, parts)) / resamples)
    departures, estimates = np.concatenate(parts), fit.params.to_numpy()
    summary = np.full((len(estimates), len(_COLUMNS)), np.nan)
    for place, own, row in zip(fit.solution.kept, departures.T, root, strict=True):
        summary[place] = _summary(own, _influence(rows, unit, row), fit.inference.level)
    summary[:, 2:] += estimates[:, None]
    draws = np.full((resamples, len(estimates)), np.nan)
    draws[:, fit.solution.kept] = departures + fit.solution.params
    usable = named(fit, np.sum(~np.isnan(departures), axis=0)).fillna(0).astype(int)
    columns = {"estimate": estimates, **dict(zip(_COLUMNS, summary.T, strict=True)), "resamples": usable}
    incomplete = int(np.isnan(departures).any(axis=1).sum())
    return Bootstrap(pd.DataFrame(columns, usable.index), pd.DataFrame(draws, columns=usable.index), incomplete)


def combined_draws(fit: Fit, result: Bootstrap, weights: Array) -> Array:
    """L b in each resample; NaN where one could not estimate it."""
    used = [place for place in fit.solution.kept if weights[place]]
    return np.asarray(result.draws.to_numpy()[:, used] @ weights[used])


def bca_interval(fit: Fit, result: Bootstrap, weights: Array) -> Array:
    """The estimate of L b, and the ends of its interval."""
    kept = weights[fit.solution.kept]
    estimate = kept @ fit.solution.params
    influence = _influence(counts.unit_rows(fit), counts.units(fit), kept @ fit.solution.r_inverse)
    ends = _summary(combined_draws(fit, result, weights) - estimate, influence, fit.inference.level)[-2:]
    return np.asarray(estimate + np.append(0, ends))


def _influence(rows: Array, unit: Array, direction: Array) -> Array:
    return np.bincount(unit, (rows[:, :-1] @ direction) * rows[:, -1])


def _departures(grams: Array, root: Array) -> Array:
    """b* - b, from the regression of the residuals on Q in each resample."""
    xx, xy = grams[:, :-1, :-1], grams[:, :-1, -1:]
    kept = unaliased(xx)
    if kept.all():
        return np.asarray(np.linalg.solve(xx, xy)[..., 0] @ root.T)
    inverse = invert_within(xx, kept)
    departures = (inverse @ xy)[..., 0] @ root.T
    # A coefficient is lost if it changes along a direction that the resample does not see. Without the
    # reference level, that is all of the factor's and the intercept, not just the last.
    short = np.flatnonzero(~kept.all(axis=1))
    unseen = np.eye(len(root)) - inverse[short] @ xx[short]
    lost = np.linalg.norm(root @ unseen, axis=2) > 1e-6 * np.linalg.norm(root, axis=1)
    departures[short] = np.where(lost, np.nan, departures[short])
    return np.asarray(departures)


def _summary(departures: Array, influence: Array, level: float) -> Array:
    """As boot.ci: the acceleration from the empirical influence, and quantiles interpolated on the normal scale."""
    ordered = np.sort(departures[~np.isnan(departures)])
    count, tails = len(ordered), special.ndtri((1 + np.array([-1, 1]) * level) / 2)
    if count < 2:
        return np.full(len(_COLUMNS), np.nan)
    with np.errstate(all="ignore"):
        bias = special.ndtri(np.mean(ordered < 0))
        influence = influence / np.linalg.norm(influence)
        acceleration = (influence * influence) @ influence / 6
        adjusted = bias + (bias + tails) / (1 - acceleration * (bias + tails))
    ends = np.interp([*tails, *adjusted], special.ndtri(np.arange(1, count + 1) / (count + 1)), ordered)
    return np.array([ordered.mean(), ordered.std(ddof=1), *ends])
