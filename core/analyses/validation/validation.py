"""Candidates predict the same held-out rows, and are scored against each other and against the mean."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ... import limits
from ...columns import Array
from ...display.names import labels_of
from ...errors import HatmatrixError, unknown_choice
from ...formula.terms import Formula
from ...model.computed import require_blind
from ...model.design import build_design
from ...model.fit import Fit, assemble
from ...model.lm import fit_or_formula
from ...model.prediction import check_dates
from ...model.resampling.folds import FOLDS, Folds
from ...model.rows import Rows, snapshot
from ...model.yes_no import outcome
from ...progress import Progress
from ...text import sentences, tr
from ..predict.forecast import target, with_weight
from ..selection.rules import Search
from . import splits
from .dependence import Dependence, given_dependence
from .methods import METHODS, Fold, observed
from .training import Parts

MEAN = "mean"
_FEW_TIMES = 10


class Candidate(NamedTuple):
    fit: Fit
    method: str = "least_squares"


@dataclass(frozen=True, eq=False)
class Contest:
    """The held-out rows that every candidate could predict. Candidates are columns, and `MEAN` is among them."""

    actual: pd.Series
    predicted: dict[Hashable, Array]
    covered: dict[Hashable, Array]  # empty for a yes/no response, where intervals mean nothing
    weights: Array
    unit: Array  # rows that share one are not independent
    places: Array  # of the rows, in their table
    left_out: pd.Index  # the other held-out rows, and those that have no time
    unseen: pd.Index  # those of them with a level that their training rows lack
    folds: int
    refused: dict[Hashable, str]  # candidates that are missing, and why

    def _squares(self, candidate: Hashable) -> Array:
        return np.asarray((self.actual.to_numpy() - self.predicted[candidate]) ** 2)

    def scores(self, candidate: Hashable) -> dict[str, float]:
        """Coverage counts rows, and the others are weighted. R-squared is against the training rows' mean."""
        squares, covered = self._squares(candidate), self.covered.get(candidate, np.full(1, np.nan))
        mse, base = (np.average(each, weights=self.weights) for each in (squares, self._squares(MEAN)))
        return {
            "rmse": float(np.sqrt(mse)),
            "mae": float(np.average(np.sqrt(squares), weights=self.weights)),
            "rsquared": float(1 - mse / base) if base else np.nan,
            "coverage": np.nan if np.isnan(covered).all() else float(np.nanmean(covered)),
        }

    def difference(self, candidate: Hashable, other: Hashable, level: float) -> tuple[float, float, float]:
        """The first's RMSE less the other's, and its interval: paired, by the delta method, with units as clusters."""
        share, roots, pulls = self.weights / self.weights.sum(), [], []
        for squares in self._squares(candidate), self._squares(other):
            roots.append(root := float(np.sqrt(share @ squares)))
            pulls.append(share * (squares - root**2) / (2 * root or 1))
        sums, change = np.bincount(self.unit, pulls[0] - pulls[1]), roots[0] - roots[1]
        if (df := len(sums) - 1) < 1:
            return change, np.nan, np.nan
        margin = -special.stdtrit(df, (1 - level) / 2) * np.sqrt(sums @ sums * len(sums) / df)
        return change, change - margin, change + margin


def contest(
    fit: Fit,
    candidates: Mapping[Hashable, Candidate],
    folds: Folds,
    dependence: Dependence,
    new: pd.DataFrame | None = None,
    search: Search = Search(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Contest:
    """The `folds` split the rows of `fit`, whose target and weights score all. `new` rows replace their test rows."""
    mean = assemble(fit.model, fit.inference, build_design(Formula(target(fit), ()), fit.design.variables))
    candidates = {**candidates, MEAN: Candidate(mean)}
    parts = {each.fit: Parts.of(each.fit, folds.part, fit) for each in candidates.values()}
    limits.require_room(2 * fit.nobs * (len(candidates) + len(parts)))
    table = fit.rows.table if new is None else _new_rows(fit, new, parts)
    held = list(_held_out(fit, folds)) if new is None else [np.arange(len(table))]
    needed = table[[name for name in table.columns.unique() if any(name in _columns(each) for each in parts)]]
    for each in parts if new is None else ():
        needed = needed.assign(**each.rows.positional())
    made, refused = {key: list[tuple[Array, Array]]() for key in candidates}, dict[Hashable, str]()
    actuals, unseens, lacking = [], [], {each: dict[str, None]() for each in parts}
    for fold, places in enumerate(held):
        rows, trained = needed.iloc[places], {each: Fold(own, folds, fold) for each, own in parts.items()}
        actuals.append(observed(trained[mean].parts.fit, rows))
        unseens.append(trained[fit].unseen(rows))
        for each, own in trained.items():
            lacking[each].update((name, None) for name, found in own.unseen_by_factor(rows).items() if found.all())
        for done, key in enumerate(running := list(made)):
            report = partial(_report, progress, fold * len(running) + done, len(held) * len(running))
            report(0)
            try:
                if new is None:
                    require_blind(candidates[key].fit)
                made[key].append(trained[candidates[key].fit].predictions(candidates[key].method, search, rows, report))
            except HatmatrixError as error:
                refused[key] = str(error)
                del made[key]
    places, actual, unseen = map(np.concatenate, (held, actuals, unseens))
    results = {key: np.hstack(made.pop(key)) for key in list(made)}
    weights = np.ones(len(places)) if fit.model.weights is None else Rows(table).numbers(fit.model.weights)[places]
    scored = np.isfinite(actual + weights) & (weights > 0) & ~unseen
    for key, (values, _) in list(results.items()):
        if not (scored & np.isfinite(values)).any():
            refused[key] = _why_none(fit, [*lacking[fit if unseen.all() else candidates[key].fit]], dependence)
            del results[key]
        else:
            scored &= np.isfinite(values)
    if results.keys() <= {MEAN}:
        raise HatmatrixError(next(refused[key] for key in candidates if key in refused))
    kept = np.flatnonzero(scored)[np.argsort(places[scored])]
    results = {key: results.pop(key)[:, kept] for key in list(results)}  # one at a time, to hold each once
    return Contest(
        pd.Series(actual[kept], table.index[places[kept]], name=mean.design.formula.response.label),
        {key: each[0] for key, each in results.items()},
        {} if outcome(fit) else {key: each[1] for key, each in results.items()},
        weights[kept].astype(float),
        _units(table, places[kept], dependence if dependence.column is not None else Dependence(fit.inference.cluster)),
        places[kept],
        table.index[np.union1d(places[~scored], _unused(fit, folds))],
        table.index[np.sort(places[unseen])],
        len(held),
        refused,
    )


def _report(progress: Progress | None, done: int, total: int, share: float) -> None:
    """The `share` of the step after those that are `done`."""
    if progress:
        progress((done + share) / total)


def _columns(fit: Fit) -> set[str | None]:
    return {*fit.design.formula.columns, fit.model.weights}


def _held_out(fit: Fit, folds: Folds) -> Iterator[Array]:
    places = np.arange(len(fit.rows.table))[fit.rows.used]
    return (places[tests[folds.part]] for tests in folds.tests)


def _unused(fit: Fit, folds: Folds) -> Array:
    """The places of the rows that no fold trains on or tests."""
    places = np.arange(len(fit.rows.table))[fit.rows.used]
    return np.asarray(places[~np.take((folds.trains | folds.tests).any(axis=0), folds.part)])


def _new_rows(fit: Fit, new: pd.DataFrame, fits: Iterable[Fit]) -> pd.DataFrame:
    new = snapshot(new)
    if absent := [name for name in fit.design.formula.response.columns if name not in new.columns]:
        raise HatmatrixError(tr("The new rows lack the true values of {names}. Add them as a column.", names=absent))
    check_dates(fit, new)
    for each in fits:
        new = with_weight(each, new)
    return new


def _units(table: pd.DataFrame, places: Array, dependence: Dependence) -> Array:
    """Errors that are close in time go together, so a stretch of them counts as one."""
    name = dependence.column
    values = table[name].iloc[places] if name in table.columns else places
    unit: Array = pd.factorize(values, sort=dependence.time is not None, use_na_sentinel=False)[0]
    if dependence.time is None:
        return unit
    if unit.max() < _FEW_TIMES:  # as when one year of a survey is held out
        unit = np.argsort(np.argsort(unit, kind="stable"))
    return splits.stretches(unit)


def _why_none(fit: Fit, factors: list[str], dependence: Dependence) -> str:
    none, names = tr("No held-out row can be predicted."), labels_of(fit, factors)
    if not factors:
        return sentences(none, tr("Check them for gaps and new levels."))
    return sentences(
        none,
        tr("Each has a level of {names} that the training rows lack. Drop it, or hold out other rows.", names=names),
        tr("A trend can predict later times: enter the time as a number.") if dependence.time in factors else None,
    )


@dataclass(frozen=True, eq=False)
class Validation:
    rmse: float
    mae: float
    rsquared: float  # against the mean of the training rows
    coverage: float  # of the prediction interval; NaN for ridge and lasso, which have none
    units: str  # the column or expression in which errors are measured
    dependence: Dependence  # the groups that were kept whole, or the time that was kept in order
    left_out: list[Hashable]  # held-out rows that could not be predicted, and rows that have no time
    predictions: pd.DataFrame = field(repr=False)  # `actual` and `predicted`, for the others


def validate(
    fit: Fit | str,
    holdout: Iterable[Hashable] | None = None,
    folds: int | None = None,
    new: pd.DataFrame | None = None,
    *,
    method: str = "least_squares",
    data: pd.DataFrame | None = None,
    weights: str | None = None,
    group: str | None = None,
    time: str | bool | None = None,
    seed: int = 0,
) -> Validation:
    """The error on rows that the model has not seen: index labels to hold out, `folds` (10 by default), or `new` rows.

    `method` may also be "stepwise", "best_subset", "ridge" or "lasso", whose choices are made inside the training
    rows. Folds keep each `group` whole, by default the model's clusters. With `time`, a column or True for the order
    of the rows, they train only on the past; that is the default for a panel and for rows sorted by date, and False
    turns it off. The defaults pass over a group or a time that has its own effects in the model.
    A formula with `data` and `weights` may stand for the fit, as in `shrink`.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("progression ~ .", hm.example("diabetes"))
    >>> round(hm.validate(fit, holdout=range(3, 442, 4)).rmse, 1)
    53.4
    """
    if method not in METHODS:
        raise unknown_choice("method", method, METHODS)
    if sum(each is not None for each in (holdout, folds, new)) > 1:
        raise HatmatrixError(tr("Give only one of {names}.", names=["holdout", "folds", "new"]))
    fit = fit_or_formula(fit, data, weights)
    dependence = given_dependence(fit, group, time)
    if holdout is None and new is None:
        split = splits.in_folds(fit, dependence, FOLDS if folds is None else folds, seed)
    else:
        held = np.zeros(fit.nobs, dtype=bool) if holdout is None else splits.labelled(fit, holdout)
        splits.require_apart(fit, dependence, held)
        split = splits.holding_out(fit, dependence, held, seed)
    found = contest(fit, {method: Candidate(fit, method)}, split, dependence, new)
    return Validation(
        **found.scores(method),
        units=str(found.actual.name),
        dependence=dependence,
        left_out=found.left_out.tolist(),
        predictions=pd.DataFrame({"actual": found.actual, "predicted": found.predicted[method]}),
    )
