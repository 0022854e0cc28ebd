"""The best model of each size, with factors whole, marginality kept and forced terms in."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.leave_one_out import loo_errors
from ...progress import Progress
from ...text import sentences, tr
from . import branching
from .candidates import Candidates

SECONDS = 8.0
MOST_TERMS, MOST_LISTED, _MOST_ENUMERATED = 100, 6, 12
_MOST_LOO_WORK = 2e10


@dataclass(frozen=True, eq=False)
class Subsets:
    table: pd.DataFrame  # a row a model, by size and then RSS; `best` marks the first of each size
    proven: bool  # False if time ran out


def best_subsets(fit: Fit, *, keep: str | Iterable[str] = (), seconds: float = SECONDS) -> pd.DataFrame:
    """A row for each size, counted in coefficients besides the intercept: the `terms` with the least `rss`.

    `aic` and `bic` are those of `step`, `cp` is Mallows', and `loo_error` is the root mean squared error of
    leaving out each row. `keep` forces terms in. A search that outlasts `seconds` gives the best models that
    it has found, with `proven` False.

    >>> import hatmatrix.core as hm
    >>> hm.best_subsets(hm.lm("taste ~ Acetic + H2S + Lactic", hm.example("cheddar"))).loc[2, "terms"]
    ('H2S', 'Lactic')
    """
    found = subsets(fit, keep, seconds)
    best = found.table[found.table["best"] & (found.table["size"] > 0)]
    return best.drop(columns="best").set_index("size").assign(proven=found.proven)


def subsets(
    fit: Fit,
    keep: str | Iterable[str] = (),
    seconds: float = SECONDS,
    progress: Progress | None = None,
) -> Subsets:
    """The best model of each size from none up or, with few terms, every model."""
    fit.require_residuals()
    count = len(fit.terms)
    if count > MOST_TERMS:
        raise HatmatrixError(
            tr(
                "All subsets can be searched among up to {most} terms, and this model has {count}. "
                "Use stepwise selection, or fewer candidates.",
                most=MOST_TERMS,
                count=count,
            )
        )
    if not seconds > 0:
        raise HatmatrixError(tr("Give the search a number of seconds above zero."))
    candidates, start = Candidates(fit, keep), time.monotonic()

    def go_on() -> bool:
        spent = (time.monotonic() - start) / seconds
        if progress:
            progress(min(spent, 1.0))
        return spent < 1

    models, proven = best_models(candidates, go_on)
    return Subsets(_table(candidates, models), proven)


def best_models(candidates: Candidates, go_on: Callable[[], bool]) -> tuple[Array, bool]:
    """Masks that include the best model of each size, and whether the search ended before `go_on` said no."""
    count = len(candidates.widths)
    if count <= MOST_LISTED or (candidates.obstacle and count <= _MOST_ENUMERATED):
        models, proven = _enumerate(candidates, go_on)
    elif candidates.obstacle:
        fewer = tr("Or search among at most {most} terms.", most=_MOST_ENUMERATED)
        raise HatmatrixError(sentences(candidates.obstacle, fewer))
    else:
        models, proven = branching.search(candidates, go_on)
    return models[candidates.columns(models).any(axis=1)], proven


def _enumerate(candidates: Candidates, go_on: Callable[[], bool]) -> tuple[Array, bool]:
    models, allowed = candidates.every_model()
    models = models[allowed]
    if models.shape[1] <= MOST_LISTED:
        return models, True
    best: dict[int, tuple[float, Array]] = {}
    for model in sorted(models, key=np.count_nonzero):
        rank, rss = candidates.rank_and_rss(model)
        if rss < best.get(rank, [np.inf])[0] * (1 - 1e-12):
            best[rank] = rss, model
        if not (in_time := go_on()):
            break
    return np.array([model for _, model in best.values()]), in_time


def _table(candidates: Candidates, models: Array) -> pd.DataFrame:
    fit, n = candidates.fit, candidates.fit.nobs
    rank, rss = map(np.array, zip(*map(candidates.rank_and_rss, models), strict=True))
    affordable = n * fit.rank * rank.sum() <= _MOST_LOO_WORK
    misfit, unexplained = n * np.log(rss / n), rss / candidates.total
    columns = {
        "size": rank - candidates.intercept,
        "terms": [candidates.labels(model) for model in models],
        "rss": rss,
        "rsquared": 1 - unexplained,
        "rsquared_adj": 1 - unexplained * (n - candidates.intercept) / (n - rank),
        "cp": rss / fit.sigma**2 - n + 2 * rank,
        "aic": misfit + 2 * rank,
        "bic": misfit + np.log(n) * rank,
        "loo_error": loo_errors(fit, [*map(candidates.span, models)]) if affordable else np.nan,
    }
    # Of models that fit alike, as aliased ones do, the one with fewer terms comes first.
    order = np.lexsort((models.sum(axis=1), np.log(rss).round(10), rank))
    table = pd.DataFrame(columns).iloc[order].reset_index(drop=True)
    return table.assign(best=~table["size"].duplicated())
