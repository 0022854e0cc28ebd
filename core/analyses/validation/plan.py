"""What the Validation screen asks for, and the contest that answers it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.lm import fit_model
from ...model.resampling.folds import Folds
from ...model.spec import SavedModel
from ...progress import Progress
from ...text import tr
from ..predict.forecast import target
from ..predict.new_rows import NewRows
from ..selection.rules import Search
from . import penalised, shrinkage, splits
from .dependence import Dependence
from .methods import METHODS, MOST_TERMS
from .validation import Candidate, Contest, contest

EPOCH = date(1970, 1, 1)
_MOST_FOR_LASSO = 300  # columns; with 900, its paths take ten times as long as all else


@dataclass(frozen=True)
class Plan:
    way: str
    dependence: Dependence
    count: int  # of folds
    share: float  # held out at random
    cut: float | str  # a date is text
    seed: int
    search: Search

    def folds(self, fit: Fit) -> Folds:
        if self.way == "random":
            return splits.at_random(fit, self.dependence, self.share, self.seed)
        if self.way == "cut":
            return splits.from_cut(fit, str(self.dependence.time), as_number(self.cut))
        if self.way == "file":
            return splits.holding_out(fit, self.dependence, np.zeros(fit.nobs, dtype=bool), self.seed)
        return splits.in_folds(fit, self.dependence, self.count, self.seed)


def as_number(cut: float | str) -> float:
    try:
        return (date.fromisoformat(cut.strip()) - EPOCH).days if isinstance(cut, str) else cut
    except ValueError:
        raise HatmatrixError(tr("Write dates as 2024-12-31.")) from None


def is_wide(fit: Fit) -> bool:
    return fit.nobs < len(fit.places) and not fit.df_resid


def _spares_lasso(fit: Fit) -> bool:
    return len(fit.places) > _MOST_FOR_LASSO and not is_wide(fit)


def expected_seconds(fit: Fit, folds: int) -> float:
    """Roughly, for `run`."""
    width, terms = len(fit.design.columns), len(fit.terms)
    fold = 1e-9 * width**3 + shrinkage.path_seconds(fit, "ridge")
    fold += 0 if _spares_lasso(fit) else shrinkage.path_seconds(fit, "lasso")
    fold += 1e-10 * terms * width**3 + 1e-3 * terms if terms <= MOST_TERMS["stepwise"] else 0
    fold += 0.4 * 1.25 ** (terms - 30) if terms <= MOST_TERMS["best_subset"] else 0
    passes = folds if fit.design.variables.learned else 1
    row = 1e-6 + 1e-7 * width + 1e-9 * shrinkage.dense_width(fit) ** 2
    return fit.nobs * row * (1 + passes / 5) + folds * fold


def run(
    fit: Fit,
    plan: Plan,
    saved: tuple[SavedModel, ...] = (),
    progress: Progress | None = None,
    read: Callable[[Fit], NewRows] | None = None,
) -> Contest:
    """Every method that applies to the model, and the saved models, which are keyed by themselves.

    `read` gives a file's rows, as matched to a fit.
    """
    methods = penalised.METHODS if is_wide(fit) else METHODS if fit.terms else METHODS[:1]
    candidates: dict[Hashable, Candidate] = {method: Candidate(fit, method) for method in methods}
    refused: dict[Hashable, str] = {}
    if _spares_lasso(fit):
        del candidates["lasso"]
        refused["lasso"] = tr(
            "With over {most} columns, that would take too long. See Shrinkage.", most=_MOST_FOR_LASSO
        )
    new = read(fit).matched if read else None
    for each in saved:
        try:
            if (model := each.model.within(fit.rows.table.index)) != fit.model:
                other = _comparable(fit, fit_model(model, fit.rows.table, fit.inference.classical, fit.rows.recipes))
                if read and new is not None and not {*other.design.formula.columns} <= {*new}:
                    new = read(other).matched.assign(**new)
                candidates[each] = Candidate(other)
        except HatmatrixError as error:
            refused[each] = str(error)
    found = contest(fit, candidates, plan.folds(fit), plan.dependence, new, plan.search, progress)
    return replace(found, refused=found.refused | refused)


def _comparable(fit: Fit, other: Fit) -> Fit:
    if target(other) != target(fit) or other.rows.outcomes != fit.rows.outcomes:
        raise HatmatrixError(tr("Models can be compared only if they predict the same thing."))
    return other
