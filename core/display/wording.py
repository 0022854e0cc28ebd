"""A fit and its variables, in the words that every screen uses."""

import re

import pandas as pd

from ..formula.syntax import Expression
from ..model.fit import Fit
from ..model.hypothesis import FTest
from ..model.rows import account
from ..text.numbers import exact_percent, number, p_phrase, percent

ENOUGH_CLUSTERS = 30
# What XML forbids, and so Word, Excel and SVG.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def level(fit: Fit) -> str:
    return exact_percent(fit.inference.level)


def interval(fit: Fit) -> dict[str, str]:
    """The headings of an estimate and its interval."""
    return {"estimate": "Estimate", "lower": f"{level(fit)} from", "upper": "to"}


def alpha(fit: Fit) -> float:
    """The size of a test that goes with the confidence level."""
    return round(1 - fit.inference.level, 10)


def size(fit: Fit) -> str:
    return exact_percent(alpha(fit))


def weighted(fit: Fit) -> str:
    """To go before a noun."""
    return "weighted " * (fit.model.weights is not None)


def share(fit: Fit) -> str:
    """R², in words."""
    return f"{percent(fit.rsquared)} of the {weighted(fit)}variation in {fit.design.formula.response.label}"


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def shape(rows: int, columns: int) -> str:
    return f"{count(rows, 'row')} and {count(columns, 'column')}"


def f_phrase(test: FTest) -> str:
    return f"F = {number(test.fvalue)} on {test.df_num:,} and {test.df_denom:,} df, {p_phrase(test.pvalue)}"


def writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)


def unit(table: pd.DataFrame, variable: str | Expression) -> str:
    """A transformed variable has none."""
    if isinstance(variable, Expression):
        return unit(table, variable.head) if variable.kind == "name" else ""
    return str(table.attrs.get("units", {}).get(variable, ""))


def titled(table: pd.DataFrame, variable: str | Expression) -> str:
    """An axis title: a column's name with its unit, or a transformed variable's label."""
    if isinstance(variable, Expression) and variable.kind != "name":
        return variable.label
    name = variable if isinstance(variable, str) else variable.head
    own = unit(table, name)
    return name if not own or name.endswith((f"_{own}", f"({own})")) else f"{name} ({own})"


def formula(fit: Fit) -> str:
    """The formula with names as they are, without backticks."""
    terms = ["0"] * (not fit.design.formula.intercept) + fit.terms
    return f"{fit.design.formula.response.label} ~ {' + '.join(terms) or '1'}"


def conditions(fit: Fit, filtered: int = 0) -> list[str]:
    """The rows, and whatever else is not the default: what every result on a page depends on."""
    parts = [account(fit.rows) + (f"; {filtered:,} more filtered out" if filtered else "")]
    if fit.model.weights is not None:
        parts.append(f"weighted by {fit.model.weights}")
    if fit.inference.robust:
        parts.append(fit.covariance.description)
    if clusters := few_clusters(fit):
        parts.append(f"only {clusters} clusters, too few to trust the p-values")
    return parts


def few_clusters(fit: Fit) -> int:
    """How many clusters the errors rest on, if that is too few; otherwise 0."""
    clusters = 0 if fit.inference.cluster is None else int(fit.rows.groups(fit.inference.cluster).max()) + 1
    return clusters if clusters < ENOUGH_CLUSTERS else 0
