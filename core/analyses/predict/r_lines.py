"""The Predict screen in R."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...formula.compute import inputs_of, with_computed
from ...formula.functions import is_call
from ...model.fit import Fit
from ...model.yes_no import outcome
from ..brief import Brief
from ..r_code import Script, comment, error_df, level, literal
from .detection import MULTIPLES, detection_limits
from .forecast import ranges, with_weight
from .options import Options
from .views import cases, inverse

_UNDONE = {"log": "exp({})", "log2": "2^{}", "log10": "10^{}", "log1p": "expm1({})", "sqrt": "pmax({}, 0)^2"}


def undone(fit: Fit, values: str) -> str | None:
    """Values of the response in the units of its column, if a usual function gives them."""
    response = fit.design.formula.response
    plain = is_call(response, *_UNDONE) and [part.kind for part in response.parts] == ["name"]
    return _UNDONE[response.head].format(values) if plain else None


def prediction(r: Script, brief: Brief) -> Iterator[str]:
    fit, options = r.fit, Options(brief.settings, r.fit)
    values = cases.completed(fit, options.case)
    if options.tab.value == "file":
        yield "# For a file of new rows, read it into `new`, with the same names."
    yield f"new <- {r.new_rows(with_computed(pd.DataFrame([values]), fit.design.formula.predictors, fit.rows.recipes))}"
    if fit.inference.robust:
        yield f"""x <- model.matrix(delete.response(terms(fit)), new, xlev = fit$xlevels)[, !is.na(coef(fit))]
margin <- qt((1 + {fit.inference.level}) / 2, {error_df(fit, "fit")}) * sqrt(drop(x %*% robust(fit) %*% x))
(mean_response <- predict(fit, new) + c(fit = 0, lwr = -margin, upr = margin))"""
    else:
        yield f'(mean_response <- predict(fit, new, interval = "confidence", {level(fit)}))'
    if not outcome(fit):
        weight = f", weights = {literal(_weight(fit, values))}" if fit.model.weights else ""
        yield f'(new_response <- predict(fit, new, interval = "prediction", {level(fit)}{weight}))'
        if back := undone(fit, "rbind(mean_response, new_response)"):
            yield f"(original_units <- {back})"
    if options.can_solve and (options.tab.value == "inverse" or options.touched("inverse.")):
        yield from _backwards(r, options)


def _weight(fit: Fit, values: dict[str, Any]) -> float:
    name = fit.model.weights
    return float(with_weight(fit, pd.DataFrame([values]))[name].iloc[0]) if name else 1.0


def _backwards(r: Script, options: Options) -> Iterator[str]:
    fit, name, readings = r.fit, options.unknown.value, options.readings.value
    if name in inputs_of(filter(fit.rows.recipes.__contains__, fit.design.formula.predictors), fit.rows.recipes):
        yield "# Inverse prediction is left out: R reads a computed column ready-made, so it cannot vary its input."
        return
    if detection_limits(fit):
        multiples = "c(detection = {}, quantification = {})".format(*MULTIPLES)
        yield f"(limits <- {multiples} * sigma(fit) / abs(coef(fit)[[2]]))"
    table = inverse.solved(fit, name, options.observed.value, readings, options.others)
    yield f"""
# Inverse prediction: where the curve, and the edges of its prediction band, meet the response.
# Each root is searched for near the app's, since a curve may have several.
band <- function(x, weight) {{
  new${r.predictor(name)} <- x
  predict(fit, new, interval = "prediction", {level(fit)}, weights = weight)
}}
on_curve <- function(x) band(x, 1)[1] - observed
on_edge <- function(x, weight) prod(band(x, weight)[2:3] - observed)"""
    low, high = ranges(fit)[name]
    for reading, (estimate, *ends, note) in zip(options.observed.value, table.to_numpy(), strict=True):
        if np.isnan(estimate):
            yield comment(f"{literal(reading)}: {note}")
            continue
        y, held = inverse.question(fit, name, reading, options.others)
        yield f"observed <- {literal(y)}  # on the scale of the formula's response"
        roots = [f"estimate = uniroot(on_curve, {_near(estimate, (high - low) / 20, low)}, tol = 1e-12)$root"]
        for side, end in zip(("lower", "upper"), ends, strict=True):
            if np.isfinite(end) and end not in (0, estimate):
                weight = literal(readings * _weight(fit, held | {name: end}))
                near = _near(end, abs(end - estimate) / 4, low)
                roots.append(f"{side} = uniroot(on_edge, {near}, weight = {weight}, tol = 1e-12)$root")
        yield "(inverse <- c(\n  " + ",\n  ".join(roots) + "))"


def _near(root: float, reach: float, low: float) -> str:
    """A round interval about it, which stays above zero for a log."""
    reach = min(reach, root / 2) if min(root, low) > 0 else reach
    digits = 1 - int(np.floor(np.log10(reach)))
    return f"c({literal(round(root - reach, digits))}, {literal(round(root + reach, digits))})"
