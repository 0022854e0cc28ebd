"""Bootstrap intervals for the coefficients, from resamples of the rows or of whole clusters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special
from scipy.sparse import csc_array

from ...columns import Array
from ...model.coefficients import named
from ...model.fit import Fit
from ...model.resampling import counts
from ...model.resampling.absorbed import Absorbed, Within
from ...model.resampling.batched import invert_within, unaliased
from ...model.solver.algebra import unit_columns
from ...progress import Progress

RESAMPLES = 2000
_HELD_CELLS = 2**21
_COLUMNS = ["bias", "std_error", "percentile_lower", "percentile_upper", "bca_lower", "bca_upper"]


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    table: pd.DataFrame  # a row a coefficient; `resamples` counts those that could estimate it
    draws: pd.DataFrame  # a row a resample; NaN where it could not estimate the coefficient
    incomplete: int  # resamples that could not estimate every coefficient, as when they miss a rare level

    def __repr__(self) -> str:
        tally = f"{len(self.draws):,} resamples, {self.incomplete:,} of them incomplete"  # not translated
        return f"{self.table.to_string()}\n{tally}"


def bootstrap(fit: Fit, resamples: int = RESAMPLES, seed: int = 0, progress: Progress | None = None) -> Bootstrap:
    """Percentile and BCa intervals at the fit's level. With clustered errors, whole clusters are resampled.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("y ~ x1 + x2", hm.example("cement"))
    >>> hm.bootstrap(fit, resamples=500).draws.shape
    (500, 3)
    """
    rng = counts.generator(resamples, seed)
    fit.require_residuals()
    rows, lengths = Absorbed(fit), np.linalg.norm(fit.solution.r_inverse, axis=1)
    batches = rows.resamples(rng, resamples, counts.units(fit), progress)
    parts = [_departures(rows, batch, lengths) * np.sqrt(fit.ssr) for batch in batches]
    departures, estimates = np.concatenate(parts), fit.params.to_numpy()
    summary = np.full((len(estimates), len(_COLUMNS)), np.nan)
    accelerations = _accelerations(fit, fit.solution.r_inverse)
    for place, own, acceleration in zip(fit.solution.kept, departures.T, accelerations, strict=True):
        summary[place] = _summary(own, acceleration, fit.inference.level)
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
    (acceleration,) = _accelerations(fit, kept[None] @ fit.solution.r_inverse)
    ends = _summary(combined_draws(fit, result, weights) - estimate, acceleration, fit.inference.level)[-2:]
    return np.asarray(estimate + np.append(0, ends))


def _accelerations(fit: Fit, directions: Array) -> Iterator[float]:
    """For each row c, a sixth of the skewness of how far each row, or cluster, pulls c'Q'y."""
    # Sums the residuals' multiples by row or cluster.
    summing = csc_array((fit.weighted_residuals / np.sqrt(fit.ssr), counts.units(fit), np.arange(fit.nobs + 1)))
    step = max(1, _HELD_CELLS // fit.nobs)
    for start in range(0, len(directions), step):
        block = unit_columns(directions[start : start + step].T)
        pulls = summing @ np.concatenate([values for _, values in fit.solution.basis.times(block)])
        squares, cubes = np.einsum("ij,ij->j", pulls, pulls), np.einsum("ij,ij,ij->j", pulls, pulls, pulls)
        yield from cubes / np.where(squares > 0, 6 * squares**1.5, np.nan)


def _departures(rows: Absorbed, batch: Within, lengths: Array) -> Array:
    """b* - b, from the regression of the residuals in each resample. `lengths` are those of the rows of inverse(R)."""
    xx, xy, means = batch.grams[:, :-1, :-1], batch.grams[:, :-1, -1:], batch.means[..., :-1]
    kept = unaliased(xx)
    short = np.flatnonzero(~kept.all(axis=1))
    inverse = invert_within(xx[short], kept[short])
    slopes = np.empty_like(xy)
    whole = kept.all(axis=1) if len(short) else slice(None)  # spares a copy
    slopes[short] = inverse @ xy[short]
    slopes[whole] = np.linalg.solve(xx[whole], xy[whole])
    effects = np.where(batch.empty, np.nan, batch.means[..., -1] - (means @ slopes)[..., 0])
    departures = rows.coefficients(slopes[..., 0], effects)
    # A coefficient is lost if it changes along a direction that the resample does not see. Without the
    # reference level, that is all of the factor's and the intercept, not just the last.
    unseen = np.eye(xx.shape[1]) - xx[short] @ inverse
    changes = rows.coefficients(unseen, -unseen @ means[short].swapaxes(1, 2))
    departures[short] = np.where(np.linalg.norm(changes, axis=1) > 1e-6 * lengths, np.nan, departures[short])
    return departures


def _summary(departures: Array, acceleration: float, level: float) -> Array:
    """As boot.ci: the acceleration from the empirical influence, and quantiles interpolated on the normal scale."""
    ordered = np.sort(departures[~np.isnan(departures)])
    count, tails = len(ordered), special.ndtri((1 + np.array([-1, 1]) * level) / 2)
    if count < 2:
        return np.full(len(_COLUMNS), np.nan)
    with np.errstate(all="ignore"):
        bias = special.ndtri(np.mean(ordered < 0))
        adjusted = bias + (bias + tails) / (1 - acceleration * (bias + tails))
    ends = np.interp([*tails, *adjusted], special.ndtri(np.arange(1, count + 1) / (count + 1)), ordered)
    return np.array([ordered.mean(), ordered.std(ddof=1), *ends])
