"""How well the items of a scale agree."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...columns import Array, as_numbers


@dataclass(frozen=True, eq=False)
class Reliability:
    alpha: float
    items: pd.DataFrame  # `with_rest`, the correlation with the sum of the others, and `alpha_without` the item


def reliability(items: pd.DataFrame, reverse: Collection[str] = ()) -> Reliability:
    """Cronbach's alpha. Each covariance uses the rows that have both items, as in R's psych::alpha."""
    signed = pd.DataFrame({name: as_numbers(each) * (-1.0 if name in reverse else 1.0) for name, each in items.items()})
    covariance = signed.cov().to_numpy()
    rows = []
    with np.errstate(all="ignore"):
        for item in range(len(covariance)):
            others = np.arange(len(covariance)) != item
            rest = covariance[np.ix_(others, others)]
            rows.append((covariance[item, others].sum() / np.sqrt(covariance[item, item] * rest.sum()), _alpha(rest)))
        return Reliability(_alpha(covariance), pd.DataFrame(rows, items.columns, ["with_rest", "alpha_without"]))


def _alpha(covariance: Array) -> float:
    k = len(covariance)
    return float(k / (k - 1) * (1 - covariance.trace() / covariance.sum())) if k > 1 else np.nan
