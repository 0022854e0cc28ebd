"""No few rows lie far from the rest, or decide the fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from ....columns import Array
from ....display.blocks import Finding
from ....display.rows import named
from ....model.fit import Fit
from ....model.remembered import remembered
from ....model.yes_no import outcome
from ....text import later, numbers, sentences, tr, trn
from .. import checks
from ..views import residual_plots
from ..weighting import FEW_DF, evened_out, likely_spreads, unseen_trends
from .record import ALPHA, RSS_SHARE, Assumption, Judgement, Remedy, Test, not_failed

FAR_SHARE, MOST_FAR = 0.5, 3
_LARGE_COOKS, _DISAGREEING_P = 1.0, 0.01
_MOST_EXCLUDED = 5  # more than a few is a matter of the model, not of the rows


def far_out(fit: Fit, judgement: Judgement) -> pd.Index:
    """The outliers, if a few of them hold most of the unexplained variation, as a typing error does."""
    if not judgement.failed or judgement.size < FAR_SHARE:
        return fit.rows.index[:0]
    labels = fit.rows.index[checks.outliers(fit, ALPHA)]
    return labels if len(labels) <= MOST_FAR else labels[:0]


def _influential(fit: Fit) -> Array:
    """Places of the rows with a large Cook's distance, the largest first."""
    distances = fit.augment()["cooks_distance"].to_numpy()
    places = np.flatnonzero(distances > _LARGE_COOKS)
    return places[np.argsort(-distances[places])]


def _disagreeing(fit: Fit) -> Array:
    """The influential rows that the others predict badly. Skewed predictors make sound rows influential too."""
    places = _influential(fit)
    t = fit.augment()["studentized"].to_numpy()[places]
    return np.asarray(places[2 * special.stdtr(fit.df_resid - 1, -np.abs(t)) < _DISAGREEING_P])


def _suspects(fit: Fit) -> Array:
    return places if len(places := checks.outliers(fit, ALPHA)) else _disagreeing(fit)


def stand_out(fit: Fit, judgement: Judgement) -> bool:
    """Whether some rows would be held against the model if its spread were equal."""
    return judgement.rejected or bool(len(_disagreeing(fit)))


@remembered
def _judge(fit: Fit) -> Judgement:
    share = float(np.sum(fit.weighted_residuals[checks.outliers(fit, ALPHA)] ** 2)) / fit.ssr
    return Judgement("outlier", checks.outlier_test(fit)[1], share, share >= RSS_SHARE and not _merely_noisy(fit))


@remembered
def _merely_noisy(fit: Fit) -> bool:
    """Whether the suspects are ordinary rows at the noisy end of a predictor, as a calibration's top standards are."""
    labels = fit.rows.index[_suspects(fit)]
    weighted = evened_out(fit, labels.tolist()) if len(labels) and not outcome(fit) else None
    return (weighted is not None and _excuses(weighted, fit)) or hint_at_spread(fit)


@remembered
def hint_at_spread(fit: Fit) -> bool:
    """Whether there are suspects, and they are ordinary under a growing spread that the very few other rows allow."""
    if outcome(fit) or fit.df_resid >= FEW_DF or not len(places := _suspects(fit)):
        return False
    return any(_excuses(each, fit) for each in likely_spreads(fit, (np.arange(fit.nobs) == k for k in places)))


@remembered
def in_doubt(fit: Fit) -> bool:
    """Whether the suspects would be ordinary under a common trend in the spread, which so few rows may not show."""
    return any(_excuses(weighted, fit) for weighted in unseen_trends(fit))


def _excuses(weighted: Fit, fit: Fit) -> bool:
    return not weighted.rows.index[_suspects(weighted)].isin(fit.rows.index[_suspects(fit)]).any()


def _verdict(fit: Fit, judgement: Judgement) -> Finding:
    def names(places: Array) -> str:
        return named(fit, fit.rows.index[places], capital=True)

    influential, disagreeing = _influential(fit), _disagreeing(fit)
    if stand_out(fit, judgement) and _merely_noisy(fit):
        places = _suspects(fit)
        return Finding(
            trn(
                "{rows} may stand out only because the spread is unequal.",
                "{rows} may stand out only because the spread is unequal.",
                len(places),
                rows=names(places),
            )
        )
    if judgement.failed:
        places = checks.outliers(fit, ALPHA)
        if in_doubt(fit):
            text = trn("{rows} may be an outlier.", "{rows} may be outliers.", len(places), rows=names(places))
            return Finding(text, "caution")
        text = trn("{rows} is an outlier.", "{rows} are outliers.", len(places), rows=names(places))
        return Finding(text, "bad" if len(influential) or len(far_out(fit, judgement)) else "caution")
    if not outcome(fit) and (n := len(disagreeing)):
        rows = names(disagreeing)
        text = trn("{rows} pulls the fit from the rest.", "{rows} pull the fit from the rest.", n, rows=rows)
        return Finding(text, "caution")
    if n := len(influential):
        return Finding(
            trn("{rows} has a large influence.", "{rows} have a large influence.", n, rows=names(influential))
        )
    if n := len(places := np.flatnonzero(fit.augment()["leverage"] == 1)):
        return Finding(
            trn(
                "{rows} has leverage one, so nothing checks it.",
                "{rows} have leverage one, so nothing checks them.",
                n,
                rows=names(places),
            )
        )
    return Finding(tr("No row has a large influence.")) if outcome(fit) else not_failed(judgement)


def _size(fit: Fit, judgement: Judgement) -> str:
    measures = fit.augment()
    distances, furthest = measures["cooks_distance"], measures["studentized"].abs().idxmax()
    largest, t = distances.idxmax(), numbers.fixed(checks.outlier_test(fit)[0], ",.2f")
    first = tr(
        "{row} has the largest Cook's distance, {distance}.",
        row=named(fit, [largest], capital=True),
        distance=numbers.short(distances.max()),
    )
    if furthest == largest:
        return sentences(first, tr("It also lies furthest out, with a studentised residual of {t}.", t=t))
    row = named(fit, [furthest], capital=True)
    return sentences(first, tr("{row} lies furthest out, with a studentised residual of {t}.", row=row, t=t))


def _remedies(fit: Fit, judgement: Judgement) -> Iterator[Remedy]:
    if outcome(fit) or _merely_noisy(fit):
        return  # neither an unlikely outcome nor a noisy row is an error
    if fit.model.exclude and not len(far_out(fit, judgement)):
        return  # each exclusion makes the next rows look extreme
    places = checks.outliers(fit, ALPHA)
    labels = fit.rows.index[places if len(places) else _influential(fit)]
    if 0 < len(labels) <= _MOST_EXCLUDED:
        model = replace(fit.model, exclude=(*fit.model.exclude, *labels.tolist()))
        yield Remedy(tr("Exclude {rows}", rows=named(fit, labels)), model, fit.inference)


ASSUMPTION = Assumption(
    later("Outliers and influence"),
    later("outliers"),
    _judge,
    _verdict,
    _size,
    lambda fit, judgement, height: residual_plots.cooks(fit, height),
    _remedies,
    {"outlier": Test(later("Bonferroni test"), "t", later("one row too far out"))},
    causes_others=True,
    yes_no=lambda fit: _verdict(fit, Judgement()),
)
