"""The assumptions that are checked. Each module holds one record: to add a check, write one and list it here."""

from dataclasses import replace

import numpy as np

from ....model.fit import Fit
from ....model.yes_no import outcome
from . import collinearity, independence, linearity, normality, outliers, variance
from .record import ALPHA as ALPHA
from .record import Judgement

ASSUMPTIONS = {
    "linearity": linearity.ASSUMPTION,
    "variance": variance.ASSUMPTION,
    "normality": normality.ASSUMPTION,
    "outliers": outliers.ASSUMPTION,
    "independence": independence.ASSUMPTION,
    "collinearity": collinearity.ASSUMPTION,
}
LEAST_DF = 4


def applies(fit: Fit, name: str) -> bool:
    """Whether an assumption's tests mean anything for this response."""
    return not (ASSUMPTIONS[name].yes_no and outcome(fit))


def judge(fit: Fit, ordered: bool = False) -> dict[str, Judgement]:
    """Each assumption's test, with Holm's adjustment. One that needs the rows `ordered` is otherwise not tested."""
    fit.require_residuals()
    found = {
        name: each.judge(fit)
        if each.judge and applies(fit, name) and (ordered or not each.needs_order)
        else Judgement()
        for name, each in ASSUMPTIONS.items()
    }
    if fit.df_resid < LEAST_DF:
        return {name: replace(each, p_value=np.nan) for name, each in found.items()}
    tested = sorted((each.p_value, name) for name, each in found.items() if each.tested)
    # Not statsmodels' multipletests: in 0.15 its Holm runs gc.collect(), 50 to 85 ms a call, and a page makes dozens.
    adjusted = np.maximum.accumulate([min(1.0, p * (len(tested) - k)) for k, (p, _) in enumerate(tested)])
    return found | {name: replace(found[name], p_value=float(p)) for (_, name), p in zip(tested, adjusted, strict=True)}
