"""What was done to a table after it was read."""

import pandas as pd

from ...columns import level_codes
from ...data.prepare import Preparation, RowFilter, prepare
from ...errors import HatmatrixError
from ...text import listing

_MOST_LEVELS = 1000


def levels(table: pd.DataFrame, preparation: Preparation, column: str) -> list[str]:
    """A column's levels once merged and ordered, whatever the filters keep."""
    own = Preparation(
        merges=tuple(each for each in preparation.merges if each[0] == column),
        orders=tuple(each for each in preparation.orders if each[0] == column),
    )
    names = level_codes(prepare(table[[column]], own)[column])[1]
    if len(names) > _MOST_LEVELS:
        raise HatmatrixError(f"{column} has {len(names):,} levels, too many to pick from. Choose another column.")
    return names


def condition(rule: RowFilter, name: str) -> str:
    low, high = (each if isinstance(each, str | None) else f"{each:.12g}" for each in (rule.low, rule.high))
    parts = []
    if rule.levels is not None:
        parts.append("not " * rule.leave_out + "one of " * (len(rule.levels) > 1) + listing(rule.levels, 12))
    parts += [f"at least {low}"] * (low is not None) + [f"at most {high}"] * (high is not None)
    if not parts:
        return f"{name} has a value"
    gaps = ", and has a value" * (not rule.keep_missing) if rule.leave_out else ", or has a gap" * rule.keep_missing
    return f"{name} is {' and '.join(parts)}{gaps}"
