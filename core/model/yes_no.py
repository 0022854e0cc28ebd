"""A response with two outcomes, as text or as 0 and 1. Least squares then fits a linear probability model."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..columns import Array, is_measured, level_codes, level_name
from ..errors import HatmatrixError
from ..formula.syntax import Expression
from ..text import listing, tr
from .remembered import remembered
from .rows import Rows

if TYPE_CHECKING:
    from .fit import Fit

_ROUNDING = 1e-9


def with_outcomes(rows: Rows, response: Expression, reference: object) -> Rows:
    """Rows that read a response of text as 0 and 1. As in R's glm, the first level, or the `reference`, is 0."""
    name = response.head
    if response.kind != "name" or name in rows.numeric or name in rows.outcomes or is_measured(rows.table[name]):
        return rows
    codes, found = level_codes(rows.column(name))
    levels = [found[code] for code in np.flatnonzero(np.bincount(codes))]
    if len(levels) > 2:
        raise HatmatrixError(
            tr(
                "The response {name} is text with more than two levels: {levels}. "
                "Choose a numeric response, or merge the levels into two.",
                name=name,
                levels=listing(levels, 4),
            )
        )
    if reference is not None:
        levels.sort(key=lambda level: level != level_name(reference))
    return replace(rows, outcomes={name: tuple(levels)}, _numbers=dict(rows._numbers))


@remembered
def outcome(fit: "Fit") -> str | None:
    """What a yes/no model gives the probability of, such as "passed = yes". None for any other response."""
    response = fit.design.formula.response
    if response.kind == "name" and response.head in fit.rows.outcomes:
        return f"{response.label} = {fit.rows.outcomes[response.head][-1]}"
    first = fit.design.variables.values(response, next(fit.rows.chunks(100)))  # spares most fits a pass
    return f"{response.label} = 1" if _zero_or_one(first) and _zero_or_one(fit.response) else None


def _zero_or_one(values: Array) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def impossible(probabilities: Array) -> Array:
    """Which lie outside 0 to 1."""
    return np.asarray(np.abs(probabilities - 0.5) > 0.5 + _ROUNDING)
