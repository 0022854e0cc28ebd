"""The Robustness screen in R."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from ...model.spec import Inference
from ...model.yes_no import outcome
from ..brief import Brief
from ..fit.bootstrap import RESAMPLES
from ..r_code import RANDOM, Script, error_df, literal, matrices, units, vector
from .options import Options
from .robustness import INFLUENTIAL_SHARE, droppable
from .slopes import typical_slope


def _contrast(r: Script, place: int) -> Iterator[str]:
    """`contrast(model)`: the weights on a model's coefficients."""
    slope = typical_slope(r.fit, r.fit.design.columns[place])
    if slope is None:
        yield f"contrast <- function(model) 1 * (names(coef(model)) == {r.coefficient(place)})"
        return
    corners = list(product((0, 1), repeat=len(slope.steps)))
    cases = [
        {name: values[0] for name, values in slope.held.items()}
        | {
            step.column: np.ravel((step.start, step.end)[side])[0]
            for step, side in zip(slope.steps, sides, strict=True)
        }
        for sides in corners
    ]
    run = math.prod(float(np.ravel(step.run)[0]) for step in slope.steps)
    signs = vector((-1) ** sides.count(0) for sides in corners)
    yield f"""# Within an interaction or a curve, the slope at typical values stands for the coefficient.
ends <- {r.new_rows(pd.DataFrame(cases))}
contrast <- function(model)
  drop({signs} %*% model.matrix(delete.response(terms(model)), ends, xlev = model$xlevels)) / {literal(run)}"""


def survival(r: Script, brief: Brief) -> Iterator[str]:
    fit, name = r.fit, Options(brief.settings, r.fit).coefficient.value
    fit.require_residuals()
    level, terms = fit.inference.level, fit.design.formula.terms
    yield from _contrast(r, fit.design.names.index(name))
    yield f"""around <- function(L, b, V, df) sum(L * b) +
  c(estimate = 0, lower = -1, upper = 1) * qt((1 + {level}) / 2, df) * sqrt(drop(L %*% V %*% L))
check <- function(model, V = {r.errors(fit, "model")}, df = {error_df(fit, "model")})
  around(contrast(model)[!is.na(coef(model))], na.omit(coef(model)), V, df)
influential <- order(-cooks.distance(fit))[1:{math.ceil(INFLUENTIAL_SHARE * fit.nobs)}]"""
    hc3 = r.errors(fit.with_inference(Inference("HC3", level=level)), "fit")
    rows = [
        "as_fitted = check(fit)",
        "classical = check(fit, vcov(fit, complete = FALSE), df.residual(fit))",
        f"HC3 = check(fit, {hc3}, df.residual(fit))",
        "without_influential = check(update(fit, subset = -influential))",
    ]
    for term in (r.term(terms[k]) for k in droppable(fit, name)):
        rows.append(f"{literal(f'without {term}')} = check(update(fit, . ~ . - {term}))")
    yield "(checks <- rbind(\n  " + ",\n  ".join(rows) + "))"
    yield from matrices(fit)
    yield "L <- contrast(fit)[!is.na(coef(fit))]"
    if not outcome(fit):
        yield """# rlm's small-sample correction differs slightly from the app's, and rq has other standard errors.
resistant <- MASS::rlm(I(sqrt(w) * y) ~ 0 + I(sqrt(w) * X), maxit = 200, acc = 1e-10)
(huber <- around(L, coef(resistant), vcov(resistant), df.residual(fit)))
(median_estimate <- sum(L * coef(quantreg::rq.fit(sqrt(w) * X, sqrt(w) * y))))"""
    yield f"""{RANDOM}
set.seed(0)
{units(r)}
draws <- boot::boot(seq_along(units), R = {RESAMPLES}, function(all, picked) {{
  rows <- unlist(units[picked])
  sum((L * coef(lm.wfit(X[rows, , drop = FALSE], y[rows], w[rows])))[L != 0])
}})
pull <- rowsum(dfbeta(fit) %*% L * (1 - hatvalues(fit)), {r.clusters})
(resampled <- boot::boot.ci(draws, {level}, "bca", L = drop(pull))$bca[4:5])"""
