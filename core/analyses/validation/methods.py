"""The ways to make a model from training rows, and what each predicts for the others."""

import time
from dataclasses import asdict

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...lazy import cached_property
from ...model.fit import Fit
from ...model.prediction import predict
from ...model.resampling.folds import Folds
from ...progress import Progress
from ...text import sentences, tr
from ..diagnostics.response_scale import original_units
from ..selection import subsets
from ..selection.candidates import Candidates
from ..selection.rules import Search
from ..selection.stepwise import step
from . import penalised
from .shrinkage import shrunk
from .training import Parts

METHODS = ("least_squares", "stepwise", "best_subset", *penalised.METHODS)
MOST_TERMS = {"stepwise": 100, "best_subset": 30}


def observed(fit: Fit, table: pd.DataFrame) -> Array:
    """The formula's response on other rows."""
    formula = fit.design.formula.with_terms(())
    return np.asarray(fit.design.variables.on(table, formula).values(formula.response), dtype=float)


class Fold:
    """One model's training rows in one fold. Nothing here has seen the others."""

    def __init__(self, parts: Parts, folds: Folds, fold: int) -> None:
        self._all, self._folds, self._fold, self._chosen = parts, folds, fold, folds.trains[fold]

    @cached_property
    def parts(self) -> Parts:
        if not self._all.sizes[self._chosen].any():
            raise self._too_few()
        return self._all.learning_from(self._chosen)

    @cached_property
    def fit(self) -> Fit:
        fit = self.parts.trained(self._chosen)
        if fit.nobs <= len(fit.triangle.estimable(fit.places)):
            raise self._too_few()
        return fit

    def _too_few(self) -> HatmatrixError:
        return HatmatrixError(
            sentences(
                tr("Too few rows are left to train on: {left}.", left=self._all.sizes[self._chosen].sum()),
                tr("Least squares needs more rows than coefficients. Hold out fewer rows, or use fewer terms."),
            )
        )

    def predictions(self, method: str, search: Search, table: pd.DataFrame, progress: Progress) -> tuple[Array, Array]:
        """In the units of `target`, and whether each row's interval holds it: 1, 0, or NaN where there is none."""
        covered = np.full(len(table), np.nan)
        if method in penalised.METHODS:
            found = shrunk(self.parts, method, self._folds.within(self._fold), self._chosen, progress)
            values = np.where(self.unseen(table), np.nan, found.predict(table))
        else:
            fit = self.fit if method == "least_squares" else _selected(self.fit, method, search)
            made, actual = predict(fit, table, "prediction", None, fit.model.weights), observed(fit, table)
            values, lower, upper = (made[name].to_numpy() for name in ("fit", "lwr", "upr"))
            covered = np.where(np.isnan(lower + actual), covered, (lower <= actual) & (actual <= upper))
        back = original_units(self.parts.fit, values)
        return values if back is None else back, covered

    def unseen(self, table: pd.DataFrame) -> Array:
        """Which rows have a level that no training row has."""
        return np.asarray(np.any([np.zeros(len(table), dtype=bool), *self.unseen_by_factor(table).values()], axis=0))

    def unseen_by_factor(self, table: pd.DataFrame) -> dict[str, Array]:
        design, found = self._all.fit.design, {}
        for variable, levels in design.variables.on(table, design.formula).factors.items():
            seen = np.unique(design.variables.factors[variable].codes[self._all.rows_of(self._chosen)])
            present = table[list(variable.columns)].notna().all(axis=1).to_numpy()
            found[variable.columns[0]] = ~np.isin(levels.codes, seen) & present
        return found


def _selected(fit: Fit, method: str, search: Search) -> Fit:
    """The best subset goes by the score of the stepwise search, or by AIC if that is t."""
    rule, most = search.rule, MOST_TERMS[method]
    if len(fit.terms) > most:
        raise HatmatrixError(tr("A search in every fold is limited to {most} terms. Use fewer terms.", most=most))
    if method == "stepwise":
        return step(fit, **asdict(search)).fit
    fit.require_residuals()
    candidates, end = Candidates(fit, search.keep), time.monotonic() + subsets.SECONDS
    models, proven = subsets.best_models(candidates, lambda: time.monotonic() < end)
    if not proven:
        raise HatmatrixError(tr("The search ran out of time. Use fewer terms."))
    scores = [rule.score(rss, rank, fit.nobs) for rank, rss in map(candidates.rank_and_rss, models)]
    best = models[np.argmin(scores)]
    return fit.submodel(term for term, inside in zip(fit.design.formula.terms, best, strict=True) if inside)
