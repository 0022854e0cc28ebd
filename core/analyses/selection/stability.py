"""How far to trust a stepwise search: it is run again on resamples, on shuffled responses and inside folds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...model.computed import require_blind
from ...model.fit import Fit
from ...model.leave_one_out import total_weight
from ...model.resampling import counts as resampling
from ...model.resampling.batched import invert_within
from ...model.resampling.folds import FOLDS, Folds, deal, over, squared_errors
from ...progress import Progress
from .batched_stepwise import search_all
from .candidates import Candidates
from .rules import Rule
from .stepwise import step

RESAMPLES = 500
# Few rows make one split into folds a lottery, so it is repeated.
_REPEATS, _FEW_ROWS = 5, 5000
_SHUFFLED_CELLS = 2**18


@dataclass(frozen=True)
class Tally:
    total: int
    skipped: int  # the largest model fitted these exactly, or some terms repeated others there
    incomplete: int  # searched without a column, such as a rare level's


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    terms: pd.DataFrame  # a row a term: whether it was `chosen`, and the `share` of resamples that choose it
    same_model: float  # the share of resamples that choose exactly the same terms
    resamples: Tally
    rsquared: float  # of the chosen model
    shuffled: Array  # the R-squared that the search finds in each shuffled response
    # Cross-validated root mean squared errors: of the whole `search`, of the `chosen` terms held fixed,
    # of the `largest` model, and of the `smallest`, which has only the intercept and the forced terms.
    errors: pd.Series
    folds: Tally

    @property
    def p_value(self) -> float:
        """The chance that the search finds an R-squared this high where there is nothing to find."""
        return float(1 + np.sum(self.shuffled >= self.rsquared - 1e-9)) / (1 + len(self.shuffled))

    def __repr__(self) -> str:
        shuffled = f"shuffled, {np.median(self.shuffled):.3f} (p = {self.p_value:.3f})"
        lines = [
            self.terms.to_string(),
            f"R-squared {self.rsquared:.3f}; {shuffled}",
            f"Cross-validated error:\n{self.errors.to_string()}",  # not translated
            f"Resamples: {self.resamples}\nFolds: {self.folds}",  # not translated
        ]
        return "\n".join(lines)


def stability(
    fit: Fit,
    direction: str = "backward",
    criterion: str = "aic",
    *,
    keep: str | Iterable[str] = (),
    enter: float = 2.0,
    leave: float | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    progress: Progress | None = None,
) -> Stability:
    """Repeat the search of `step`, on `resamples` bootstrap resamples and as many shuffles, and in 10 folds.

    Resamples and folds keep clusters whole. Selection by t uses classical standard errors here.

    >>> import hatmatrix.core as hm
    >>> found = hm.stability(hm.lm("taste ~ Acetic + H2S + Lactic", hm.example("cheddar")))
    >>> found.terms["chosen"].to_dict()
    {'Acetic': False, 'H2S': True, 'Lactic': True}
    """
    rng = resampling.generator(resamples, seed)
    require_blind(fit)
    resampling.require_room(fit.nobs, fit.rank)
    keep = keep if isinstance(keep, str) else tuple(keep)
    classical = fit.with_inference(fit.inference.classical)
    selection = step(classical, direction, criterion, keep=keep, enter=enter, leave=leave)
    candidates = Candidates(fit, keep)
    if candidates.obstacle:
        raise HatmatrixError(candidates.obstacle)
    start, chosen = (candidates.mask(selection.stages[k].terms) for k in (0, -1))
    rule = selection.rule
    rows, unit = resampling.unit_rows(fit), resampling.units(fit)
    for span in resampling.spans(len(rows)):
        rows[span] = rows[span] @ candidates.rotated
    models, shuffled, incomplete = [], [], 0
    for size, drawn in resampling.batches(rng, resamples, rows.shape[1], unit, progress):
        found = search_all(candidates, *resampling.grams(rows, drawn), start, rule)
        models.append(found.models)
        incomplete += int(np.sum(~found.live.all(axis=1)))
        grams = _shuffled(candidates, rows, rng, size)
        shuffled.append(1 - search_all(candidates, grams, np.full(size, fit.nobs), start, rule).rss)
    picks = np.concatenate(models)
    with np.errstate(invalid="ignore"):
        shares, same = picks.sum(axis=0) / len(picks), (picks == chosen).all(axis=1).sum() / np.float64(len(picks))
    return Stability(
        pd.DataFrame({"chosen": chosen, "share": shares}, fit.terms),
        float(same),
        Tally(resamples, resamples - len(picks), incomplete),
        1 - selection.stages[-1].moves[0].rss / candidates.total,
        np.concatenate(shuffled),
        *_cross_validate(candidates, rows, _folds(rng, unit), start, rule, chosen),
    )


def expected_seconds(fit: Fit) -> float:
    sweeping = 2 * RESAMPLES * 1.5e-9 * len(fit.terms) * fit.rank**2 * resampling.slowness()
    return resampling.expected_seconds(fit, 3 * RESAMPLES, absorbed=False) + sweeping


def _shuffled(candidates: Candidates, rows: Array, rng: np.random.Generator, count: int) -> Array:
    """Gram matrices with the residuals of the smallest model shuffled, so that forced terms keep their effect."""
    base, gram, x = candidates.columns(candidates.forced), candidates.gram, rows[:, :-1]
    inverse = invert_within(gram[:-1, :-1], base)
    params = inverse @ gram[-1, :-1]
    residuals = rows[:, -1] - x @ params
    rss = residuals @ residuals
    most = max(1, _SHUFFLED_CELLS // len(rows))
    copies = (np.tile(residuals, (min(most, count - start), 1)) for start in range(0, count, most))
    cross = np.vstack([rng.permuted(each, axis=1, out=each) @ x for each in copies])
    # The R-squared stays comparable if the smallest model fits every shuffle just as well as the data.
    absorbed = cross @ inverse
    left = np.maximum(rss - (absorbed * cross).sum(axis=1, keepdims=True), 1e-12 * rss)
    grams = np.tile(gram, (count, 1, 1))
    cross = (cross - absorbed @ gram[:-1, :-1]) * np.sqrt(rss / left)
    grams[:, -1, :-1] = grams[:, :-1, -1] = gram[:-1, :-1] @ params + cross
    return grams


def _folds(rng: np.random.Generator, unit: Array) -> Iterator[Folds]:
    for _ in range(_REPEATS if FOLDS < unit.max() + 1 < _FEW_ROWS else 1):
        yield over(deal(rng, unit))


def _cross_validate(
    candidates: Candidates, rows: Array, splits: Iterable[Folds], start: Array, rule: Rule, chosen: Array
) -> tuple[pd.Series, Tally]:
    fixed = {"chosen": chosen, "largest": np.ones_like(chosen), "smallest": candidates.forced}
    squares, tested, total, skipped, incomplete = np.zeros(4), 0, 0, 0, 0
    for folds in splits:
        parts = np.arange(len(folds))[:, None]
        grams, sizes = resampling.grams(rows, (folds.part[span] == parts for span in resampling.spans(len(rows))))
        (training, held_out), nobs = folds.sums(grams), folds.sums(sizes)[0]
        found = search_all(candidates, training, nobs, start, rule)
        xx, xy = training[found.usable, :-1, :-1], training[found.usable, :-1, -1:]
        for place, models in enumerate([found.models, *fixed.values()]):
            params = invert_within(xx, candidates.columns(models) & found.live) @ xy
            squares[place] += squared_errors(held_out[found.usable], params).sum()
        tested += int(np.sum(len(rows) - nobs[found.usable]))
        total, skipped = total + len(nobs), skipped + int(np.sum(~found.usable))
        incomplete += int(np.sum(~found.live.all(axis=1)))
    scale = candidates.total * len(rows) / total_weight(candidates.fit) / (tested or np.nan)
    return pd.Series(np.sqrt(squares * scale), ["search", *fixed]), Tally(total, skipped, incomplete)
