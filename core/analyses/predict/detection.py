"""A calibration line's limits of detection and quantification, by ICH Q2's rule."""

from ...model.fit import Fit
from ...model.remembered import remembered
from ...model.yes_no import outcome
from ..diagnostics.assumptions import LEAST_DF
from ..diagnostics.views.verdicts import doubts
from .forecast import ranges
from .inverse import solvable

MULTIPLES = 3.3, 10  # of the residual SD over the slope
_MOST_STANDARDS = 1000


@remembered
def detection_limits(fit: Fit) -> tuple[float, float] | None:
    """None unless the residual SD is that of a reading near zero: a sound, plain line whose standards reach there."""
    formula, names = fit.design.formula, solvable(fit)
    is_line = formula.intercept and len(formula.variables) == len(names) == 1 and fit.rank == 2
    if not is_line or any(each.kind != "name" for each in (formula.response, *formula.variables)):
        return None
    if fit.model.weights or fit.inference.robust or outcome(fit) or names != list(formula.predictors):
        return None
    if not fit.ssr or not fit.params.iloc[1] or not LEAST_DF <= fit.df_resid <= _MOST_STANDARDS:
        return None
    detection, quantification = (float(each * fit.sigma / abs(fit.params.iloc[1])) for each in MULTIPLES)
    low, high = ranges(fit)[names[0]]
    if not 0 <= low <= quantification <= high or doubts(fit):
        return None
    return detection, quantification
