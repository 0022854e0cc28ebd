"""A sensible first model for a table that nobody has described."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from ..data.columns import is_identifier, is_measured, kind, numbers
from ..errors import HatmatrixError
from . import syntax
from .formula import Formula, Term
from .lm import lm

_MOST_PREDICTORS, _MOST_LEVELS, _SAMPLE = 10, 10, 5000
_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|code|key|index|row|rank|no|nr|\w?num|obs|case)[\W_\d]*$|^id[\W_])|[a-z]I[Dd]$"
)
_RESPONSE = re.compile(r"(?i)y|(.*[\W_])?(response|outcome|target|price|score|sales|salary|wage|yield)([\W_].*)?")
_CALENDAR = re.compile(r"(?i)year|month|week|day")


def suggest(table: pd.DataFrame) -> str:
    """A formula that can be fitted, without identifiers, constants or columns that are mostly gaps."""
    sample = table.iloc[:: 1 + len(table) // _SAMPLE]
    distinct = {name: column.nunique() for name, column in sample.items()}
    usable = [name for name, count in distinct.items() if count > 1 and _finite(table[name])]
    named = [
        name for name in usable if not _IDENTIFIER.search(name) or distinct[name] <= min(_MOST_LEVELS, len(sample) / 2)
    ]
    measures = [name for name in named if not is_identifier(table[name])]
    if sum(kind(sample[name]) != "category" for name in measures) < 2:
        measures = named or usable  # in a small table, a column of 1, 2, 3 is more likely x than a row number
    responses = [name for name in measures if kind(sample[name]) == "number"]
    responses = responses or [name for name in usable if kind(sample[name]) == "number"]
    if not responses:
        raise HatmatrixError(
            "No column holds numbers that vary, so there is nothing to predict. Check that the file is a "
            "table with the names in one row, and at least two rows of numbers below."
        )
    response = min(responses, key=lambda name: _rank(name, sample[name], distinct[name]))
    present = sample[response].notna().to_numpy()
    total, room, terms = present.sum(), max(1, present.sum() // 3), list[Term]()
    for name in measures:
        width = distinct[name] - 1 if kind(sample[name]) == "category" else 1
        both = present & sample[name].notna().to_numpy()
        fits = width <= min(room, _MOST_LEVELS - 1) and both.sum() >= 0.8 * total
        if name != response and fits and len(terms) < _MOST_PREDICTORS:
            terms.append(Term.of(syntax.name(name)))
            if _estimable(Formula(syntax.name(response), tuple(terms)), sample):
                present, room = both, room - width
            else:
                terms.pop()
    return str(Formula(syntax.name(response), tuple(terms)))


def _finite(column: pd.Series) -> bool:
    return not (is_measured(column) and np.isinf(numbers(column)).any())


def _rank(name: str, column: pd.Series, distinct: int) -> tuple[bool, ...]:
    """False comes first: a telling name, few gaps, no calendar or counter, many values."""
    counts = bool(_CALENDAR.fullmatch(name)) or is_identifier(column)
    return not _RESPONSE.fullmatch(name), column.count() < 0.5 * len(column), counts, distinct < 8


def _estimable(formula: Formula, sample: pd.DataFrame) -> bool:
    with suppress(HatmatrixError):
        fit = lm(str(formula), sample)
        return not fit.aliased and (fit.ssr > 0 or len(formula.terms) == 1)
    return False
