"""Ridge and lasso for a model, with the penalty chosen by cross-validation."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError, unknown_choice
from ...model import prediction
from ...model.computed import require_blind
from ...model.fit import Fit
from ...model.lm import fit_or_formula
from ...model.resampling.folds import FOLDS, Folds, squared_errors
from ...model.solver.dummies import sparse_terms
from ...progress import Progress
from ...text import tr
from . import splits
from .dependence import Dependence, given_dependence
from .penalised import METHODS, Standardised
from .training import Parts


@dataclass(frozen=True, eq=False, repr=False)
class Shrinkage:
    method: str
    penalty: float
    params: pd.Series  # in the data's units
    path: pd.DataFrame  # the same, a row a penalty
    errors: pd.DataFrame | None  # by penalty, the cross-validated `rmse` and its `std_error`; None if one was given
    scales: pd.Series  # the standard deviation of each column but the intercept's
    _fit: Fit

    def predict(self, new: pd.DataFrame) -> pd.Series:
        """On the scale of the formula's response. A row with a gap or an unseen level is NaN."""
        prediction.check_dates(self._fit, new)
        params = self.params.to_numpy()
        return pd.Series(np.concatenate([each @ params for each in prediction.matrices(self._fit, new)]), new.index)

    def __repr__(self) -> str:
        return f"{self.method}, penalty {self.penalty:.4g}\n{self.params.to_string()}"


def shrink(
    fit: Fit | str,
    method: str = "ridge",
    penalty: float | None = None,
    *,
    data: pd.DataFrame | None = None,
    weights: str | None = None,
    folds: int = FOLDS,
    group: str | None = None,
    time: str | bool | None = None,
    seed: int = 0,
) -> Shrinkage:
    """Ridge (as MASS::lm.ridge) or lasso (as glmnet), by default at the penalty with the least cross-validated error.

    With more predictors than rows there is no fit: give a formula, with `data` and any `weights`. The intercept is
    never penalised. The folds are those of `validate`.

    >>> import hatmatrix.core as hm
    >>> hm.shrink("y ~ .", "lasso", penalty=2, data=hm.example("cement")).params.round(2).to_dict()
    {'(Intercept)': 77.47, 'x1': 1.17, 'x2': 0.33, 'x3': 0.0, 'x4': -0.22}
    """
    if method not in METHODS:
        raise unknown_choice("method", method, METHODS)
    if penalty is not None and not (isinstance(penalty, Real) and 0 <= penalty < np.inf):
        raise HatmatrixError(tr("The penalty is a number from 0 up."))
    fit = fit_or_formula(fit, data, weights)
    if penalty is not None:
        return shrunk(Parts.of(fit, np.zeros(fit.nobs, dtype=int)), method, float(penalty))
    return search(fit, method, given_dependence(fit, group, time), seed, count=folds)


def search(
    fit: Fit,
    method: str,
    dependence: Dependence,
    seed: int,
    progress: Progress | None = None,
    count: int = FOLDS,
) -> Shrinkage:
    """At the penalty that does best in `count` folds."""
    require_blind(fit)
    folds = splits.in_folds(fit, dependence, count, seed, nested=False)
    return shrunk(Parts.of(fit, folds.part), method, folds, progress=progress)


def shrunk(
    parts: Parts,
    method: str,
    penalty: float | Folds,
    chosen: Array | None = None,
    progress: Progress | None = None,
) -> Shrinkage:
    """On the `chosen` parts, by default all. Folds stand for the penalty that does best in them."""
    fit, used = parts.fit, slice(None) if chosen is None else chosen
    if not fit.design.formula.intercept or not fit.terms:
        raise HatmatrixError(tr("Ridge and lasso need an intercept and a predictor. Add what is missing to the model."))
    problem = Standardised(parts.grams[used].sum(axis=0), parts.sizes[used].sum())
    penalties, errors = problem.penalties(method), None
    if isinstance(penalty, Folds):
        errors = _errors(parts, method, penalties, penalty, progress)
        penalty = float(errors["rmse"].idxmin())
    params = problem.params(method, np.append(penalties, penalty))
    params[0] += parts.shift[-1] - parts.shift[1:-1] @ params[1:]
    names, scales = fit.design.names, np.zeros(len(params) - 1)
    scales[problem.varies] = problem.scales
    path = pd.DataFrame(params[:, :-1].T, pd.Index(penalties, name="penalty"), names)
    return Shrinkage(method, penalty, pd.Series(params[:, -1], names), path, errors, pd.Series(scales, names[1:]), fit)


def _errors(parts: Parts, method: str, penalties: Array, folds: Folds, progress: Progress | None) -> pd.DataFrame:
    """Each fold has its own centres and scales. The standard error is from the spread of the folds, as cv.glmnet's."""
    (training, tested), sizes = folds.sums(parts.grams), folds.sums(parts.sizes)[0]
    if not sizes.all():
        raise HatmatrixError(
            tr("The training rows cannot be split again to choose a penalty. Use more groups or times.")
        )
    params = []
    for gram, size in zip(training, sizes, strict=True):
        params.append(Standardised(gram, size).params(method, penalties))
        if progress:
            progress(len(params) / (len(folds) + 1))  # the path on all rows comes last
    squares, weights = squared_errors(tested, np.array(params)), tested[:, 0, 0]
    mse = squares.sum(axis=0) / weights.sum()
    with np.errstate(all="ignore"):
        variance = weights @ (squares / weights[:, None] - mse) ** 2 / weights.sum() / (len(folds) - 1)
        columns = {"rmse": np.sqrt(mse), "std_error": np.sqrt(variance / mse) / 2}
    return pd.DataFrame(columns, pd.Index(penalties, name="penalty"))


def expected_seconds(fit: Fit, method: str) -> float:
    """Roughly, for `search`."""
    return 1e-10 * fit.nobs * dense_width(fit) ** 2 + path_seconds(fit, method)


def path_seconds(fit: Fit, method: str) -> float:
    """Roughly, for a path in each fold and one on all rows."""
    width = len(fit.design.columns)
    knots = min(width, 2 * fit.nobs)
    return (FOLDS + 1) * (2e-10 * width**3 if method == "ridge" else 2e-4 * knots + 5e-9 * width * knots**2)


def dense_width(fit: Fit) -> int:
    """The columns that a pass over the rows multiplies in full."""
    return len(fit.design.columns) - sum(len(fit.design.spans[term]) for term in sparse_terms(fit.design))
