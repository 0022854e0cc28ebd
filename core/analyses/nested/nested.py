"""Tests between models of which each lies within the next. Nesting is judged by column space."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array, as_numbers, kind
from ...errors import HatmatrixError
from ...model.design import build_design
from ...model.fit import Fit, assemble
from ...model.hypothesis import FTest, f_test_along
from ...model.solver.algebra import added_directions, independent
from ...model.solver.triangle import Triangle
from ...model.variables import learn_variables
from ...text import later, tr

_OTHER_DATA = later("The models were fitted to different rows or data. Fit them to the same rows, then compare them.")


def coordinates(fit: Fit, places: Sequence[int]) -> Array:
    """Q'x for these columns of the fit's triangle."""
    return fit.triangle.reduce([*fit.solution.places, *places])[: fit.rank, fit.rank : -1]


def nested_tests(fits: Sequence[Fit]) -> tuple[list[Fit], list[FTest]]:
    """The models from smallest to largest on the largest one's rows, and a test of each against the next.

    As in R, every test takes its error variance from the largest model.
    """
    ordered = sorted(fits, key=lambda fit: (fit.rank, -fit.nobs))
    ordered[-1].require_residuals()
    models = _on_one_triangle(ordered)
    largest, raw = models[-1], models[-1].triangle.raw
    tests = []
    for small, big in pairwise(models):
        if len(independent(raw[:, big.solution.places + small.solution.places])) > big.rank:
            raise HatmatrixError(
                tr(
                    'The models are not nested: "{small}" can fit patterns that "{big}" cannot, '
                    "so no F test compares them. Compare their AIC, or test each against a model that holds both.",
                    small=small.formula,
                    big=big.formula,
                )
            )
        added = added_directions(*(coordinates(largest, each.solution.places) for each in (small, big)))
        tests.append(f_test_along(largest, added[:, : big.rank - small.rank]))
    return models, tests


def change_tests(models: Sequence[Fit]) -> list[FTest]:
    """SPSS's F change: each test takes its error variance, and so its df, from the larger of its own two models."""
    return [nested_tests(pair)[1][0] for pair in pairwise(models)]


def compare(fits: Sequence[Fit], in_steps: bool = False) -> pd.DataFrame:
    """A row a model, tested against the one before it: as in R or, `in_steps`, by `change_tests`.

    Beside F stand the three large-sample forms, each chi-squared on `df`: `wald` = n (RSS0 - RSS1) / RSS1,
    `lr` = n log(RSS0 / RSS1) and `lm` = n (RSS0 - RSS1) / RSS0. With robust errors `wald` is df times F.
    """
    models, tests = nested_tests(fits)
    tests = change_tests(models) if in_steps else tests
    n, rss = models[0].nobs, np.array([model.ssr for model in models])
    df, sum_sq, f, p = np.array([[np.nan] * 4, *([t.df_num, t.sum_sq, t.fvalue, t.pvalue] for t in tests)]).T
    gain = np.where(df > 0, sum_sq / rss, np.nan)
    forms = {
        "wald": df * f if models[0].inference.robust else n * gain,
        "lr": n * np.log1p(gain),
        "lm": n * gain / (1 + gain),
    }
    rsquared, aic = (np.array([getattr(model, name) for model in models]) for name in ("rsquared", "aic"))
    columns = {
        "formula": [model.formula for model in models],
        "nobs": n,
        "df_resid": [model.df_resid for model in models],
        "rss": rss,
        "df": df,
        "sum_sq": sum_sq,
        "F": f,
        "p_value": p,
        "rsquared": rsquared,
        "rsquared_change": np.diff(rsquared, prepend=np.nan),
        "aic": aic,
        "aic_change": np.diff(aic, prepend=np.nan),
    }
    for name, statistic in forms.items():
        columns |= {name: statistic, f"{name}_p_value": special.chdtrc(df, statistic)}
    return pd.DataFrame(columns, pd.RangeIndex(1, len(models) + 1, name="model"))


def _on_one_triangle(fits: Sequence[Fit]) -> list[Fit]:
    """Every model again, on the last one's rows and standard errors, and all from the same triangle."""
    largest = fits[-1]
    for fit in fits:
        _check_comparable(fit, largest)
    formulas = [fit.design.formula for fit in fits]
    union = formulas[-1].with_terms(term for formula in formulas for term in formula.terms)
    variables = largest.design.variables
    if not set(union.variables) <= set(formulas[-1].variables):
        variables = learn_variables(union, largest.rows, dict(largest.model.reference))
    designs = [build_design(formula, variables) for formula in formulas]
    triangle: Triangle = largest.triangle
    if any(triangle.places(design) is None for design in designs):
        columns = {frozenset(each): each for design in designs[::-1] for each in design.columns if each}
        joint = replace(designs[-1], formula=replace(union, intercept=True), columns=((), *columns.values()))
        triangle = triangle.holding(joint)
    models = [assemble(f.model, largest.inference, d, triangle) for f, d in zip(fits, designs, strict=True)]
    if triangle is largest.triangle:
        models[-1] = largest  # keeps its robust covariance
    for fit, model in zip(fits, models, strict=True):
        if fit.nobs == model.nobs and not np.isclose(fit.ssr, model.ssr, rtol=1e-6, atol=0):
            raise HatmatrixError(str(_OTHER_DATA))
    return models


def _response_column(fit: Fit) -> pd.Series:
    """Numbers as doubles, however they are stored."""
    column = fit.rows.column(fit.design.formula.response.columns[0]).set_axis(fit.rows.index)
    return column if kind(column) == "category" else pd.Series(as_numbers(column), column.index, float)


def _check_comparable(fit: Fit, largest: Fit) -> None:
    if fit.design.formula.response != largest.design.formula.response:
        raise HatmatrixError(tr("The models have different responses, so no test compares them. Use the same one."))
    if fit.model.weights != largest.model.weights:
        raise HatmatrixError(tr("The models have different weights, so no test compares them. Use the same ones."))
    if not set(fit.design.formula.columns) <= set(largest.rows.table.columns):
        raise HatmatrixError(str(_OTHER_DATA))
    if fit.nobs != largest.nobs:  # otherwise the RSS will tell, without a look at the rows
        own, wanted = _response_column(fit), _response_column(largest)
        if not (wanted.index.isin(own.index).all() and wanted.isin(own).all()):
            raise HatmatrixError(str(_OTHER_DATA))
