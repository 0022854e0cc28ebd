"""Each term's share of R-squared (LMG): what it adds, averaged over the orders in which the terms can enter."""

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.resampling.batched import invert_within, unaliased
from ...text import sentences, tr
from ..selection.candidates import Candidates

MOST_TERMS = 12


def rsquared_shares(fit: Fit) -> pd.Series:
    """The shares add up to R-squared. A factor enters whole, and an interaction after the terms in it.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("y ~ x1 + x2", hm.example("cement"))
    >>> round(float(hm.rsquared_shares(fit).sum()), 4)
    0.9787
    """
    if len(fit.terms) > MOST_TERMS:
        raise HatmatrixError(
            tr(
                "Shares of R² need a fit of every subset. The limit is {most} terms, and this model has {terms}.",
                most=MOST_TERMS,
                terms=len(fit.terms),
            )
        )
    candidates = Candidates(fit)
    models, allowed = candidates.every_model()
    rss = _every_rss(candidates, models)
    if abs(1 - rss[-1] - fit.rsquared) > 1e-7:
        raise HatmatrixError(sentences(tr("Shares of R² cannot be worked out."), candidates.obstacle))
    # The number of orders that lead from no term to each model, and from each model to all terms.
    sizes, bits = models.sum(axis=1), 1 << np.arange(len(fit.terms))
    beside = np.arange(len(models))[:, None] ^ bits
    before, after = (sizes == 0).astype(float), (sizes == len(bits)).astype(float)
    for size in range(1, len(bits) + 1):
        up, down = allowed & (sizes == size), allowed & (sizes == len(bits) - size)
        before[up] = (before[beside[up]] * models[up]).sum(axis=1)
        after[down] = (after[beside[down]] * ~models[down]).sum(axis=1)
    chances = ~models * before[:, None] * after[beside] / before[-1]
    return pd.Series((chances * (rss[:, None] - rss[beside])).sum(axis=0), fit.terms, name="share")


def _every_rss(candidates: Candidates, models: Array) -> Array:
    """As shares of the total. Each term doubles the stack and shrinks its matrices, so the widest goes first."""
    order = np.argsort(-candidates.widths, kind="stable")
    columns = [candidates.starts[term] + k for term in order for k in range(candidates.widths[term])]
    stack = candidates.gram[np.ix_([*columns, -1], [*columns, -1])][None]
    for width in candidates.widths[order]:
        pivots, edge, rest = stack[:, :width, :width], stack[:, :width, width:], stack[:, width:, width:]
        stack = np.concatenate([rest, rest - edge.swapaxes(1, 2) @ invert_within(pivots, unaliased(pivots)) @ edge])
    return np.asarray(stack[models[:, order] @ (1 << np.arange(len(order))), 0, 0])
