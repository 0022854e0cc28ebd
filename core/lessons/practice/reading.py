"""Questions with no arithmetic: read a coefficient, or a plot."""

import numpy as np
import pandas as pd
from scipy import special

from ...display import charts
from ...display.blocks import Text
from ...display.layers import Layer
from ...model.fit import Fit
from ...text import later, sentences, tr
from . import samples
from .question import Question, choice, shown

_DOTS = 150
# Each answer, with how it looks.
_PATTERNS = {
    "curve": (later("Linearity."), later("A missed curve bends the band.")),
    "fan": (later("Constant variance."), later("Unequal variance makes a funnel.")),
    "skew": (later("Normality."), later("Skewed errors trail off on one side of zero.")),
    "none": (later("None of these."), later("A sound model leaves an even, level band.")),
}


def coefficient(fit: Fit, rng: np.random.Generator) -> Question:
    sample, formula = samples.refit(fit, rng), fit.design.formula
    # One that shares a column with another term cannot change while the others stay fixed.
    free = [
        each
        for each in samples.measured(fit)
        if sum(not set(each.columns).isdisjoint(term.columns) for term in formula.terms) == 1
    ]
    samples.require(free)
    predictor = free[rng.integers(len(free))]
    b = shown(sample.params.iloc[sample.design.columns.index(((predictor, None),))])
    x, y = predictor.label, formula.response.label
    right = tr("Other predictors being equal, {y} differs by {b} on average per unit of {x}.", x=x, y=y, b=b)
    wrong = {
        tr("Other predictors being equal, {y} differs by {b} on average per unit of {x}.", x=y, y=x, b=b): (
            later("You swapped the response and the predictor.")
        ),
        tr("Raising {x} by one unit is sure to cause a change of {b} in {y}.", x=x, y=y, b=b): (
            later("A slope alone shows no cause.")
        ),
    }
    if len(formula.terms) > 1:
        wrong[tr("Ignoring other predictors, {y} differs by {b} on average per unit of {x}.", x=x, y=y, b=b)] = later(
            "A coefficient holds the other predictors fixed."
        )
    return Question(
        [samples.introduction(sample), Text(tr("The coefficient of {name} is {value}.", name=x, value=b))],
        [choice(tr("The right reading"), right, wrong, tr("A coefficient holds the other predictors fixed."), rng)],
    )


def assumption(fit: Fit, rng: np.random.Generator) -> Question:
    """Real residuals seldom break just one assumption, so these are simulated on the model's scale."""
    samples.require(fit.df_model and fit.ssr)
    pattern = list(_PATTERNS)[rng.integers(len(_PATTERNS))]
    along = np.linspace(-1, 1, _DOTS)
    # Each run of ten holds every tenth of the normal curve, so that chance draws no second pattern.
    tenths = rng.permuted(np.tile(np.arange(10), (_DOTS // 10, 1)), axis=1).ravel()
    noise, sign = special.ndtri((tenths + rng.uniform(0.05, 0.95, _DOTS)) / 10), rng.choice([-1, 1])
    errors = {
        "curve": noise + 6 * sign * along**2,
        "fan": noise * (1.15 + sign * along),
        "skew": sign * np.exp(0.9 * noise),
        "none": noise,
    }[pattern]
    spread = np.std(fit.response)
    dots = pd.DataFrame(
        {
            "x": np.mean(fit.response) + 1.7 * spread * along,
            "y": (errors - errors.mean()) / errors.std() * spread * np.sqrt(1 - fit.rsquared),
        }
    )
    points = Layer("dots").mark("circle", color=charts.DATA, size=45)
    zero = Layer("zero").mark("rule", color=charts.RESIDUAL).encode(y="y:Q")
    chart = [points.encode(charts.x(tr("Fitted value")), charts.y(tr("Residual"))), zero]
    figure = charts.figure(
        chart, tr("Simulated residuals"), 260, subject=["practice"], dots=dots, zero=pd.DataFrame({"y": [0.0]})
    )
    (right, look), absent = _PATTERNS[pattern], tr("This plot does not show that.")
    wrong = {str(name): sentences(sign, absent) for each, (name, sign) in _PATTERNS.items() if each != pattern}
    return Question(
        [Text(tr("Which assumption do these simulated residuals break?")), figure],
        [choice(tr("Assumption"), str(right), wrong, str(look), rng)],
    )
