"""Questions that go from data or coefficients to a line, a dummy's coefficient or a prediction."""

from math import prod

import numpy as np
import pandas as pd

from ...display import glossary
from ...display.blocks import Text
from ...formula.functions import is_basis
from ...model.design import Part
from ...model.fit import Fit
from ...text import later, tr
from . import hints, samples
from .question import PoorDraw, Question, filled, number, shown, table, written

_MOST_ROWS = 12  # of a table to work through


def line(fit: Fit, rng: np.random.Generator) -> Question:
    samples.require(predictors := samples.measured(fit))
    pair, n = (predictors[rng.integers(len(predictors))], fit.design.formula.response), 5
    rows = samples.rows(fit, n, rng)
    x, y = (np.array([shown(value) for value in fit.design.variables.values(each, rows)]) for each in pair)
    if not (np.ptp(x) and np.ptp(y) and abs(np.corrcoef(x, y)[0, 1]) > 0.2):
        raise PoorDraw
    dx, dy = x - x.mean(), y - y.mean()
    sxy, sxx, terms = dx @ dy, dx @ dx, abs(dx) @ abs(dy)
    slope = sxy / sxx
    columns = [(each.label, [*values, shown(values.mean(), 8)]) for each, values in zip(pair, (x, y), strict=True)]
    products = " + ".join(filled("{} × {}", *each) for each in zip(dx.round(12), dy.round(12), strict=True))
    return Question(
        [
            Text(tr("Find the least-squares line that predicts {y} from {x}.", x=pair[0].label, y=pair[1].label)),
            table(tr("Row"), [*map(str, fit.rows.table.index[rows]), tr("Mean")], columns),
        ],
        [
            number(
                tr("Sample covariance"),
                sxy / (n - 1),
                f"Σ(x − x̄)(y − ȳ) / (n − 1) = [{products}] / {n - 1}",
                (sxy / n, hints.N_FOR_N_LESS_1),
                (sxy, later("Divide by n − 1.")),
                terms=terms / (n - 1),
            ),
            number(
                glossary.term("slope"),
                slope,
                filled("Σ(x − x̄)(y − ȳ) / Σ(x − x̄)² = {} / {}", sxy, sxx),
                (sxx / sxy, hints.UPSIDE_DOWN),
                (sxy / (dy @ dy), later("You swapped the response and the predictor.")),
                terms=terms / sxx,
            ),
            number(
                glossary.term("intercept"),
                y.mean() - slope * x.mean(),
                filled("ȳ − b × x̄ = {} − {} × {}", y.mean(), slope, x.mean()),
                (slope * x.mean() - y.mean(), hints.REVERSED),
                terms=2 * terms / sxx * abs(x.mean()),
            ),
        ],
    )


def dummy(fit: Fit, rng: np.random.Generator) -> Question:
    variables, response = fit.design.variables, fit.design.formula.response
    samples.require(factors := [each for each, own in variables.factors.items() if len(own.levels) <= _MOST_ROWS])
    factor, rows = factors[rng.integers(len(factors))], samples.rows(fit, min(40, fit.nobs * 2 // 3), rng)
    groups = pd.Series(variables.values(response, rows)).groupby(variables.values(factor, rows)).mean()
    levels, means = [variables.factors[factor].levels[code] for code in groups.index], list(map(shown, groups))
    if len(set(means)) < max(2, len(means)):
        raise PoorDraw
    first, other = rng.choice(len(levels), 2, replace=False)
    task = tr(
        "{y} is fitted on {x} alone. The reference level is {level}.",
        y=response.label,
        x=factor.label,
        level=levels[first],
    )
    return Question(
        [Text(task), table(factor.label, levels, [(tr("Mean"), means)])],
        [
            number(
                tr("Coefficient of {name}", name=f"{factor.label}[{levels[other]}]"),
                means[other] - means[first],
                filled("{} − {}", means[other], means[first]),
                (means[first] - means[other], hints.REVERSED),
                (means[other], later("Subtract the mean of the reference level.")),
            ),
            number(glossary.term("intercept"), means[first], f"ȳ[{levels[first]}]", tolerance=abs(means[first]) / 2e3),
        ],
    )


def prediction(fit: Fit, rng: np.random.Generator) -> Question:
    samples.require(fit.rank <= _MOST_ROWS and not any(map(is_basis, fit.design.formula.variables)))
    sample = samples.refit(fit, rng)
    design, row = sample.design, rng.integers(sample.nobs)
    factors, response = design.variables.factors, design.formula.response
    case = {each: shown(design.variables.values(each)[row]) for each in (*design.formula.variables, response)}

    def value(part: Part) -> float:
        return case[part[0]] if part[1] is None else float(case[part[0]] == part[1])

    b, x = np.array([*map(shown, sample.params)]), np.array([prod(map(value, each)) for each in design.columns])
    fitted, terms = float(b @ x), float(abs(b) @ abs(x))
    residual = case[response] - fitted
    stated = (
        f"{each.label} = {factors[each].levels[int(own)] if each in factors else written(own)}"
        for each, own in case.items()
    )
    return Question(
        [
            Text(
                tr(
                    "Predict {y}, and find the residual. The row has {values}.",
                    y=response.label,
                    values="; ".join(stated),
                )
            ),
            table(tr("Term"), design.names, [(glossary.term("estimate"), list(b))]),
        ],
        [
            number(
                tr("Fitted value"),
                fitted,
                " + ".join(filled("{} × {}", *each) for each in zip(b, x, strict=True)),
                (fitted - b[0] * design.formula.intercept, hints.NO_INTERCEPT),
                terms=terms,
            ),
            number(
                tr("Residual"),
                residual,
                filled("y − ŷ = {} − {}", case[response], fitted),
                (-residual, hints.REVERSED),
                terms=terms,
            ),
        ],
    )
