"""What ties a fit's rows together, and so how they must be held out: in whole groups, or in time order."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...columns import Array, kind
from ...errors import HatmatrixError, unknown_column
from ...model.fit import Fit
from ...model.remembered import remembered
from ...panel import LEAST_TIMES, Panel, panel_of
from ...text import numbers, sentences, tr

ROW_ORDER = ""  # stands for a column of times
UNDATED = -1  # the unit of a row that has no time
_SERIES_TIMES, _MANY_STEPS = 6, 20


@dataclass(frozen=True)
class Dependence:
    """A column whose groups must stay whole, or one that puts the rows in time order."""

    group: str | None = None
    time: str | None = None

    @property
    def column(self) -> str | None:
        return self.group if self.time is None else self.time


def usual_dependence(fit: Fit) -> Dependence:
    """The first of the data's ties by which the model can predict held-out rows."""
    return next((each for each, usable in ties(fit).items() if usable), Dependence())


def given_dependence(fit: Fit, group: str | None, time: str | bool | None) -> Dependence:
    """From the library's arguments. `time` is a column, True for the order of the rows, or False for none."""
    if group is not None and time:
        raise HatmatrixError(tr("Rows are held out by group or in time order. Give only one of them."))
    if time:
        return Dependence(time=ROW_ORDER if time is True else time)
    if group is None and time is None:
        return usual_dependence(fit)
    return Dependence(group=usual_dependence(fit).group if group is None else group)


@remembered
def ties(fit: Fit) -> dict[Dependence, bool]:
    """The model's clusters, then time, then a panel's units; and whether the model can predict a new one of each."""
    cluster, panel = fit.inference.cluster, _panel(fit)
    found = [] if cluster is None else [Dependence(group=cluster)]
    if (time := next(_likely_times(fit, panel), None)) is not None:
        found.append(Dependence(time=time))
    if panel and not fit.rows.column(panel.unit).hasnans:
        found.append(Dependence(group=panel.unit))
    return {each: not _has_effects(fit, units(fit, each)) for each in found}


def _panel(fit: Fit) -> Panel | None:
    """A numbered time among the predictors may be a factor of an experiment, unless the errors are clustered."""
    formula, table = fit.design.formula, fit.rows.table
    panel = panel_of(table, numbered=True)
    if panel and panel.time in formula.predictors and fit.inference.cluster is None:
        return panel_of(table)
    return None if panel and panel.time in formula.response.columns else panel


def _likely_times(fit: Fit, panel: Panel | None) -> Iterator[str]:
    """Dates or years that are in order, overall or within groups; a panel's; the row order of Newey-West errors."""
    dated = [name for name in fit.rows.table if name not in fit.design.formula.response.columns and _dates(fit, name)]
    yield from (name for name in dated if _is_sorted(times(fit, name), np.zeros(fit.nobs, dtype=int)))
    if panel and units(fit, Dependence(time=panel.time)).max() + 1 >= LEAST_TIMES:
        yield panel.time
    groups = [factor.codes[fit.rows.used] for factor in fit.design.variables.factors.values()]
    groups += [] if fit.inference.cluster is None else [fit.rows.groups(fit.inference.cluster)]
    yield from (name for name in dated if any(_is_sorted(times(fit, name), group) for group in groups))
    if fit.inference.cov_type == "HAC":
        yield ROW_ORDER


def _dates(fit: Fit, name: str) -> bool:
    """Whether a column gives most rows a date or a year."""
    if not fit.rows.table.columns.is_unique or fit.rows.is_category(name):
        return False
    values = times(fit, name)
    known = values[np.isfinite(values)]
    if len(known) <= len(values) / 2:
        return False
    if name not in fit.rows.numeric and kind(fit.rows.table[name]) == "date":
        return True
    return numbers.are_years([known.min(), known.max()]) and not (known % 1).any()


def _is_sorted(values: Array, group: Array) -> bool:
    """Within each group. A few times, as of a pooled survey, count only where many groups go through them."""
    known = np.flatnonzero(np.isfinite(values))
    order = known[np.argsort(group[known], kind="stable")]
    steps = np.diff(values[order].astype(float))[np.diff(group[order]) == 0]
    if (count := np.count_nonzero(steps)) < _SERIES_TIMES - 1 or steps.min() < 0 < steps.max():
        return False
    return len(np.unique(values[known])) >= (LEAST_TIMES if count >= _MANY_STEPS else _SERIES_TIMES)


def _has_effects(fit: Fit, unit: Array) -> bool:
    """Whether some factor has each level in one group or time, as firm effects do. No new one can be predicted."""
    known = unit != UNDATED
    unit = unit[known]
    for factor in fit.design.variables.factors.values():
        codes, home = factor.codes[fit.rows.used][known], np.zeros(len(factor.levels), dtype=int)
        home[codes] = unit
        if (home[codes] == unit).all():
            return True
    return False


def times(fit: Fit, name: str) -> Array:
    return np.asarray(fit.rows.numbers(name)[fit.rows.used])


def units(fit: Fit, dependence: Dependence) -> Array:
    """For each row, numbered from 0: its group, the rank of its time (or `UNDATED`), or its own place."""
    name = dependence.column
    if not name:
        return np.arange(fit.nobs)
    if name not in fit.rows.table.columns:
        raise unknown_column(name, fit.rows.table.columns)
    gaps = fit.rows.column(name).isna().to_numpy()
    if gaps.any() if dependence.time is None else gaps.all():
        advice = tr("Choose another column, or exclude those rows.")
        raise HatmatrixError(sentences(tr("{name} has a gap.", name=name), fit.rows.point_to(gaps), advice))
    if dependence.time is None:
        return fit.rows.groups(name)
    return np.where(gaps, UNDATED, np.unique(times(fit, name), return_inverse=True)[1])
