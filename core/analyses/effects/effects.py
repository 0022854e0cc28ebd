"""What the model says about one predictor, with the others held at typical values."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array, as_numbers, kind, level_codes, level_name
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.prediction import new_matrix
from ...text import tr
from ..nested.anova import anova

MOST_LEVELS_COMPARED = 20


def factor_columns(fit: Fit) -> set[str]:
    """The predictors that enter as factors."""
    factors = fit.design.variables.factors
    return {name for each in fit.design.formula.variables if each in factors for name in each.columns}


def interacting(fit: Fit, column: str) -> list[str]:
    """The other predictors that share a term with this one."""
    shared = (term.columns for term in fit.design.formula.terms if column in term.columns)
    return list(dict.fromkeys(name for names in shared for name in names if name != column))


def levels_of(fit: Fit, column: str) -> pd.Series:
    """A factor's values among the fitted rows, in order, under the names of their levels."""
    values = fit.rows.column(column)
    codes, names = level_codes(values)
    present, first = np.unique(codes, return_index=True)
    return pd.Series(values.iloc[first].to_numpy(), [names[code] for code in present])


def typical(fit: Fit) -> dict[str, Any]:
    """Each predictor's mean over the fitted rows (a date as days), or a factor's commonest level."""
    factors, values = factor_columns(fit), dict[str, Any]()
    for name in fit.design.formula.predictors:
        column = fit.rows.column(name)
        values[name] = column.mode().iloc[0] if name in factors else float(np.mean(as_numbers(column), dtype=float))
    return values


def describe_value(fit: Fit, column: str, value: Any) -> str | float:
    """A typical value as a level's name, a date, or a number."""
    if column in factor_columns(fit):
        return level_name(value)
    if kind(fit.rows.table[column]) == "date":
        return level_name(pd.Timestamp(value, unit="D").floor("D"))
    return float(value)


def grid(held: Mapping[str, Any], varied: Mapping[str, Any]) -> pd.DataFrame:
    """Every combination of the `varied` values, the last changing fastest, beside the `held` ones."""
    combined = pd.MultiIndex.from_product(list(varied.values()), names=list(varied)).to_frame(index=False)
    others = {name: value for name, value in held.items() if name not in varied}
    return pd.concat([combined, pd.DataFrame(others, combined.index)], axis="columns")


def pairwise(fit: Fit, column: str) -> pd.DataFrame:
    """Differences between a factor's levels, with Tukey's adjustment, as R's emmeans gives them.

    Numeric predictors are at their means, and other factors' levels are averaged with equal weights.
    """
    from scipy.stats import studentized_range

    fit.require_residuals()
    levels = levels_of(fit, column)
    if len(levels) > MOST_LEVELS_COMPARED:
        raise HatmatrixError(
            tr(
                "{name} has too many levels to compare in pairs: {levels}. Merge them to at most {most}.",
                name=column,
                levels=len(levels),
                most=MOST_LEVELS_COMPARED,
            )
        )
    reference = dict(fit.model.reference).get(column)
    levels = levels.iloc[np.argsort(levels.index != reference, kind="stable")]
    means = _mean_rows(fit, column, levels)
    first, second = np.array(list(combinations(range(len(levels)), 2))).T
    difference, error = fit.estimate(means[second] - means[first])
    t, df = difference / np.where(error > 0, error, np.nan), fit.covariance.df
    if len(levels) == 2:
        p, critical = 2 * special.stdtr(df, -np.abs(t)), fit.critical_t()
    else:
        p = studentized_range.sf(np.sqrt(2) * np.abs(t), len(levels), df)
        critical = studentized_range.ppf(fit.inference.level, len(levels), df) / np.sqrt(2)
    columns = {"estimate": difference, "std_error": error, "t": t, "p_value": p}
    columns |= {"lower": difference - critical * error, "upper": difference + critical * error}
    return pd.DataFrame(columns, levels.index[second] + " − " + levels.index[first])


def _mean_rows(fit: Fit, column: str, levels: pd.Series) -> Array:
    """For each level, the model's row averaged over other factors, and zero in terms that the levels share.

    Each term is averaged over its own factors only, since all of them together may have millions of cells.
    """
    held, factors = typical(fit), factor_columns(fit) - {column}
    means = np.zeros((len(levels), len(fit.places)))
    for term, span in fit.design.spans.items():
        if column in term.columns:
            others = {name: levels_of(fit, name) for name in term.columns if name in factors}
            matrix = new_matrix(fit, grid(held, {column: levels, **others}))[:, span]
            means[:, span] = matrix.reshape(len(levels), -1, len(span)).mean(axis=1)
    return means


def partial_correlations(fit: Fit) -> pd.DataFrame:
    """A row a term, given all terms that do not contain it. A term of several columns has no sign."""
    table = anova(fit.with_inference(fit.inference.classical)).iloc[:-1]
    formula, signs, bases = fit.design.formula, [], []
    for term in formula.terms:
        others = [other for other in formula.terms if not term.is_margin_of(other)]
        model = fit if len(others) == len(formula.terms) else fit.submodel(others)
        span = model.design.spans[term]
        signs.append(np.sign(model.params.iloc[span[0]]) if len(span) == 1 else 1.0)
        bases.append(model.ssr)
    own = table["sum_sq"].where(table["df"] > 0)
    return pd.DataFrame(
        {
            "df": table["df"],
            "partial": signs * np.sqrt(own / (own + bases)),
            "semipartial": signs * np.sqrt(own / (fit.ess + fit.ssr)),
            "unique": own / (fit.ess + fit.ssr),
        }
    )
