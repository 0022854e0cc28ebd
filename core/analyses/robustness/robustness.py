"""Whether a coefficient holds up under other standard errors, other rows, other estimators and other terms."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError, unknown
from ...formula.functions import is_basis
from ...formula.terms import Term
from ...model.design import Column
from ...model.fit import Fit, assemble
from ...model.influence import positions
from ...model.resampling import counts
from ...model.resampling.absorbed import Absorbed
from ...model.spec import Inference
from ...model.yes_no import outcome
from ...progress import Progress
from ...text import tr
from ..fit.bootstrap import RESAMPLES, Bootstrap, bca_interval, bootstrap, combined_draws
from ..fit.views.sentences import is_comparison
from ..nested.anova import last_directions
from ..selection.add_drop import Scope
from . import resistant
from .logistic import average_effect
from .slopes import Slope, is_base, typical_slope

INFLUENTIAL_SHARE, MOST_DROPPED = 0.01, 12
# A median fit passes through as many rows as it has coefficients, which spoils its standard errors in few rows.
ROWS_A_COEFFICIENT = 5
_COLUMNS = ["estimate", "lower", "upper"]
_BLANK = np.full(3, np.nan)


@dataclass(frozen=True, eq=False)
class Refits:
    """What does not depend on the choice of coefficient."""

    # By (kind, check): from weights L on the coefficients to the estimate of L b and its interval.
    intervals: dict[tuple[str, str], Callable[[Array], Array]]
    influential: pd.Index  # the rows that one check leaves out
    resampled: Bootstrap | None
    refusal: str  # why the slow checks are missing, if they were asked for


def robustness(fit: Fit, coefficient: str, seed: int = 0) -> pd.DataFrame:
    """A row a check: its `kind`, and the coefficient's `estimate`, `lower` and `upper`; NaN where it has none.

    A coefficient within an interaction or a curve gives way to the slope at the values in `attrs["where"]`.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("y ~ x1 + x2", hm.example("cement"))
    >>> hm.robustness(fit, "x1").loc["classical", "estimate"].round(3).item()
    1.468
    """
    _place(fit, coefficient)
    if (found := refits(fit, seed=seed)).refusal:
        raise HatmatrixError(found.refusal)
    return checks(fit, found, coefficient)


def refits(fit: Fit, slow: bool = True, seed: int = 0, progress: Progress | None = None) -> Refits:
    """`slow` takes in the bootstrap and the robust estimators."""
    fit.require_residuals()
    report = progress or (lambda _: None)
    found: dict[tuple[str, str], Callable[[Array], Array]] = {}
    for inference in dict.fromkeys(
        [fit.inference, fit.inference.classical, Inference("HC3", level=fit.inference.level)]
    ):
        model = fit.with_inference(inference)
        _ = model.covariance  # the pass over the rows belongs under the progress bar
        found["errors", inference.cov_type] = partial(_interval, model)
    try:
        resampled, refusal = bootstrap(fit, seed=seed, progress=lambda share: report(0.8 * share)) if slow else None, ""
    except HatmatrixError as error:  # a small host may have room only for the quick checks
        resampled, refusal = None, str(error)
    if resampled:
        found["errors", "bootstrap"] = partial(bca_interval, fit, resampled)
    distances = fit.augment()["cooks_distance"].to_numpy()
    influential = np.argsort(-distances, kind="stable")[: math.ceil(INFLUENTIAL_SHARE * fit.nobs)]
    found["rows", "without influential rows"] = _without(fit, influential)  # not translated
    if resampled and not outcome(fit):  # the median of 0 and 1 is no probability
        rows = Absorbed(fit)
        found["estimator", "Huber"] = partial(_resistant, fit, *resistant.huber(rows))  # not translated
        report(0.9)
        departures, sigma = resistant.median(rows)
        enough = fit.nobs >= ROWS_A_COEFFICIENT * fit.rank
        found["estimator", "median"] = partial(_resistant, fit, departures, sigma if enough else np.nan)
        report(1.0)
    return Refits(found, fit.rows.index[influential], resampled, refusal)


def checks(fit: Fit, found: Refits, coefficient: str) -> pd.DataFrame:
    """The first row is the model as it stands. `attrs["lost"]` counts the resamples that have no estimate."""
    column = fit.design.columns[_place(fit, coefficient)]
    slope = typical_slope(fit, column)
    weights = _weights(fit, column, slope)
    if weights is None:
        raise HatmatrixError(
            tr(
                "The data does not determine the effect of {name} at typical values. Choose another coefficient.",
                name=coefficient,
            )
        )
    rows = {key: interval(weights) for key, interval in found.intervals.items()}
    if found.resampled and outcome(fit) and slope is None and is_comparison(fit, _place(fit, coefficient)):
        with suppress(HatmatrixError):  # the page gives the reason
            if len(column) == 1:
                rows["estimator", "logistic"] = average_effect(fit, column[0])[0]
    for label, model in _smaller(fit, coefficient, weights).items():
        own = _weights(model, column, slope)
        rows["term", label] = _BLANK if own is None else _interval(model, own)
    kinds, names = zip(*rows, strict=True)
    frame = pd.DataFrame(list(rows.values()), pd.Index(names, name="check"), _COLUMNS)
    frame.insert(0, "kind", kinds)
    lost = np.isnan(combined_draws(fit, found.resampled, weights)).sum() if found.resampled else 0
    frame.attrs = {"where": slope.where if slope else {}, "lost": int(lost)}
    return frame


def expected_seconds(fit: Fit) -> float:
    """Roughly how long the bootstrap and the robust estimators take."""
    return counts.expected_seconds(fit, RESAMPLES + 200)  # their steps cost about as much as 200 resamples


def droppable(fit: Fit, coefficient: str) -> list[int]:
    """Other terms that can go without changing what the coefficient means, or breaking up a curve."""
    scope, own = Scope(fit), {each for each, _ in fit.design.columns[_place(fit, coefficient)]}
    columns = {name for each in own for name in each.columns}

    def is_needed(term: Term) -> bool:
        others = set(term.variables) - own
        lowest = len(term.variables) == 1 and not is_basis(term.variables[0]) and is_base(fit, *term.variables)
        return own <= set(term.variables) or lowest or any(columns.intersection(each.columns) for each in others)

    return [k for k in scope.droppable(range(len(scope.terms))) if not is_needed(scope.terms[k])]


def _place(fit: Fit, coefficient: str) -> int:
    if coefficient not in fit.design.names:
        raise unknown(tr('There is no coefficient "{name}".', name=coefficient), coefficient, fit.design.names)
    if coefficient in fit.aliased:
        raise HatmatrixError(
            tr("{name} is aliased, so it has no estimate to check. Choose another coefficient.", name=coefficient)
        )
    return fit.design.names.index(coefficient)


def _weights(model: Fit, column: Column, slope: Slope | None) -> Array | None:
    """L for what is checked, or None if this model cannot estimate it."""
    if slope:
        weights = slope.weights(model)
        return weights if np.isfinite(weights).all() and model.estimable(weights[None])[0] else None
    place = model.design.place(column)
    return 1.0 * (np.arange(len(model.places)) == place) if place in model.solution.kept else None


def _interval(model: Fit, weights: Array) -> Array:
    kept = weights[None, model.solution.kept]
    error = model.covariance.standard_errors(model.solution.coordinates(kept))
    return _around(model.solution.values(kept)[0], model.critical_t() * error[0])


def _around(estimate: float, margin: float) -> Array:
    return np.array([estimate, estimate - margin, estimate + margin])


def _smaller(fit: Fit, coefficient: str, weights: Array) -> dict[str, Fit]:
    """The model without each other term or, of many, without those that move the estimate most."""
    terms, chosen = fit.design.formula.terms, droppable(fit, coefficient)
    if len(chosen) > MOST_DROPPED:
        row = weights[fit.solution.kept] @ fit.solution.r_inverse
        directions = {k: last_directions(fit, terms[k]) for k in chosen}
        moved = {k: abs(row @ along @ (fit.solution.effects @ along)) for k, along in directions.items()}
        chosen = sorted(sorted(chosen, key=moved.__getitem__)[-MOST_DROPPED:])
    return {fit.terms[k]: fit.submodel(terms[:k] + terms[k + 1 :]) for k in chosen}


def _without(fit: Fit, places: Array) -> Callable[[Array], Array]:
    """The same columns without these fitted rows: poly() and scale() keep what they learned, and so their scale."""
    rows = fit.rows
    excluded = np.union1d(rows.excluded, positions(fit, places))
    design = fit.design.on(replace(fit.design.variables, rows=replace(rows, excluded=excluded)))
    try:
        fewer = assemble(fit.model, fit.inference, design)
        _ = fewer.covariance
    except HatmatrixError:  # too few clusters are left, or too few rows for the lags
        return lambda _: _BLANK
    whole = fewer.rank == fit.rank
    return lambda weights: _interval(fewer, weights) if whole or fewer.estimable(weights[None])[0] else _BLANK


def _resistant(fit: Fit, departures: Array, sigma: float, weights: Array) -> Array:
    kept, unit = weights[fit.solution.kept], np.sqrt(fit.ssr / fit.nobs)
    error = unit * sigma * float(np.linalg.norm(kept @ fit.solution.r_inverse))
    critical = fit.with_inference(fit.inference.classical).critical_t()
    return _around(kept @ (fit.solution.params + unit * departures), critical * error)
