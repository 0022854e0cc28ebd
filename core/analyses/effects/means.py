"""Adjusted means of a factor's levels, and the differences between them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...text import tr
from .combinations import crossed, estimates, intervals, mean_rows
from .predictors import Values, chosen, labelled, level_places, predictor

MOST_LEVELS_COMPARED = 20


def means(
    fit: Fit, column: str, by: str | Sequence[str] | None = None, at: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The fitted mean at each level of `column`, within each level of `by`, as R's emmeans gives it.

    Other numbers are at their means and other factors are averaged with equal weights, unless `at` fixes them.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("body_mass_g ~ flipper_length_mm + species * sex", hm.example("penguins"))
    >>> hm.means(fit, "species")["estimate"].round().to_dict()
    {'Adelie': 3929.0, 'Chinstrap': 3838.0, 'Gentoo': 4751.0}
    """
    varied = [*([by] if isinstance(by, str) else by or ()), column]
    values = chosen(fit, varied, at)
    return intervals(fit, rows_at(fit, values), labelled(values, varied))


def rows_at(fit: Fit, values: Mapping[str, Values]) -> Array:
    return mean_rows(fit, crossed({name: list(each.values()) for name, each in values.items()}))


def pairwise(fit: Fit, column: str, at: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """Differences between the `means` of a factor's levels, with Tukey's adjustment."""
    fit.require_residuals()
    levels = predictor(fit, column).levels
    if len(levels) > MOST_LEVELS_COMPARED:
        raise HatmatrixError(
            tr(
                "{name} has too many levels to compare in pairs: {levels}. Merge them to at most {most}.",
                name=column,
                levels=len(levels),
                most=MOST_LEVELS_COMPARED,
            )
        )
    rows = rows_at(fit, chosen(fit, [column], at))
    first, second = np.triu_indices(len(levels), 1)
    names = pd.Index([f"{levels[b]} − {levels[a]}" for a, b in zip(first, second, strict=True)])
    return estimates(fit, rows[second] - rows[first], names, len(levels))


def raw_means(fit: Fit, factors: Sequence[str]) -> pd.DataFrame:
    """The number of fitted `rows` in each cell, in the order of `means`, and their weighted `mean` response."""
    shape = [len(predictor(fit, name).levels) for name in factors]
    places = np.array([level_places(fit, name) for name in factors])
    placed = (places >= 0).all(axis=0)  # a fitted row may have a gap, as in is.na(g)
    cells, size = np.ravel_multi_index(tuple(places * placed), shape), int(np.prod(shape))
    weights = placed * (1.0 if fit.rows.weights is None else fit.rows.weights)
    totals = np.bincount(cells, weights, size)
    mean = np.bincount(cells, weights * fit.response, size) / np.where(totals > 0, totals, np.nan)
    return pd.DataFrame({"rows": np.bincount(cells[placed], minlength=size), "mean": mean})
