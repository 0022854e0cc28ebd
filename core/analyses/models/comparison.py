"""Models side by side. They need not be nested, but only those of one response and weights can be ranked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.leave_one_out import loo_error
from ...model.lm import fit_model
from ...text import tr


def compare_models(*fits: Fit) -> pd.DataFrame:
    """A row a model. Those in one `group` share their response and weights, and only they can be compared.

    `aic`, `bic` and `loo_error` come from refits to the `common_rows` of the group. They are NaN if those
    rows are too few. The other columns describe each model on its own rows.

    >>> import hatmatrix.core as hm
    >>> data = hm.example("cement")
    >>> hm.compare_models(hm.lm("y ~ x1", data), hm.lm("y ~ x1 + x2", data))["rsquared"].round(3).tolist()
    [0.534, 0.979]
    """
    if not fits or not all(isinstance(fit, Fit) for fit in fits):
        raise HatmatrixError(tr("Give one or more fits from lm(), as in compare_models(small, big)."))
    kinds = [(fit.design.formula.response, fit.model.weights) for fit in fits]
    groups = [list(dict.fromkeys(kinds)).index(kind) + 1 for kind in kinds]
    common = {g: _common_rows([fit for fit, own in zip(fits, groups, strict=True) if own == g]) for g in set(groups)}
    rows = [
        {"formula": fit.formula, "group": group, "nobs": fit.nobs, "rsquared": fit.rsquared}
        | {"rsquared_adj": fit.rsquared_adj, "sigma": fit.sigma, "common_rows": len(common[group])}
        | dict(zip(("aic", "bic", "loo_error"), _scores(fit, common[group]), strict=True))
        for fit, group in zip(fits, groups, strict=True)
    ]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(fits) + 1, name="model"))


def _common_rows(fits: Sequence[Fit]) -> pd.Index:
    indexes = [fit.rows.index for fit in fits]
    if all(index.equals(indexes[0]) for index in indexes):
        common, places = indexes[0], [slice(None)] * len(fits)
    elif all(fit.rows.table.index.is_unique for fit in fits):
        common = reduce(pd.Index.intersection, indexes)
        places = [index.get_indexer(common) for index in indexes]
    else:
        raise HatmatrixError(
            tr("The models use different rows, and labels repeat, so rows cannot be matched. Reset the index.")
        )
    # The column itself, since scale() gives a response other values on other rows.
    for column in fits[0].design.formula.response.columns:
        values = [fit.rows.numbers(column)[fit.rows.used][own] for fit, own in zip(fits, places, strict=True)]
        if not all(np.array_equal(each, values[0]) for each in values):
            raise HatmatrixError(
                tr("The models were fitted to different data. Fit them to one table, then compare them.")
            )
    return common


def _scores(fit: Fit, rows: pd.Index) -> tuple[float, float, float]:
    if len(rows) < fit.nobs:
        model = replace(fit.model, exclude=(*fit.model.exclude, *fit.rows.index.difference(rows)))
        try:
            fit = fit_model(model, fit.rows.table, fit.inference)
        except HatmatrixError:
            return np.nan, np.nan, np.nan
    return fit.aic, fit.bic, loo_error(fit)
