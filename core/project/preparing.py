"""Steps that prepare the data, as changes to a `Project`, whose model follows them.

Columns are given by their names in the file, which a rename does not change.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ..data.prepare import RowFilter
from ..errors import HatmatrixError
from ..formula.editing import with_column_renamed
from ..model.spec import Inference, Model
from .project import Project


def shown_name(project: Project, column: str) -> str:
    return dict(project.source.preparation.renames).get(column, column)


def filter_on(project: Project, column: str) -> RowFilter:
    """The column's filter, or one that keeps every row."""
    own = (rule for rule in project.source.preparation.filters if rule.column == column)
    return next(own, _open_filter(column))


def with_filter(project: Project, rule: RowFilter) -> Project:
    """In place of the column's present filter. One that keeps every row removes it."""
    others = tuple(each for each in project.source.preparation.filters if each.column != rule.column)
    return _prepared(project, filters=others if rule == _open_filter(rule.column) else (*others, rule))


def without_filter(project: Project, column: str) -> Project:
    return with_filter(project, _open_filter(column))


def with_levels(project: Project, column: str, leave_out: bool, levels: Sequence[str]) -> Project:
    """Keep only these levels, or all but these."""
    rule = filter_on(project, column)
    # Gaps are not among the levels kept, nor among those left out.
    gaps = rule.keep_missing if rule.levels and rule.leave_out == leave_out else leave_out
    new = RowFilter(column, tuple(levels), keep_missing=gaps, leave_out=leave_out)
    return with_filter(project, new) if levels else without_filter(project, column)


def with_bound(project: Project, column: str, end: str, bound: float | date | None) -> Project:
    """`end` is "low" or "high". A first bound leaves out the gaps too, as they do not meet it."""
    rule = filter_on(project, column)
    ends: dict[str, Any] = {end: bound.isoformat() if isinstance(bound, date) else bound}
    new = replace(rule, keep_missing=rule.keep_missing and rule != _open_filter(column), **ends)
    return without_filter(project, column) if new.low is None and new.high is None else with_filter(project, new)


def with_gaps(project: Project, column: str, keep: bool) -> Project:
    return with_filter(project, replace(filter_on(project, column), keep_missing=keep))


def _open_filter(column: str) -> RowFilter:
    return RowFilter(column, keep_missing=True)


def with_name(project: Project, column: str, name: str) -> Project:
    new = name.strip() or column
    names = dict(project.source.preparation.renames) | {column: new}
    renamed = _prepared(project, renames=tuple(pair for pair in names.items() if pair[0] != pair[1]))
    return models_renamed(renamed, shown_name(project, column), new)


def models_renamed(project: Project, old: str, new: str) -> Project:
    def follow(model: Model, inference: Inference) -> tuple[Model, Inference]:
        model = replace(
            model,
            formula=with_column_renamed(model.formula, old, new),
            weights=new if model.weights == old else model.weights,
            reference=tuple((new if each == old else each, level) for each, level in model.reference),
        )
        return model, replace(inference, cluster=new) if inference.cluster == old else inference

    return project.with_models(follow)


def with_order(project: Project, column: str, first: tuple[str, ...]) -> Project:
    """These levels come first, and the very first becomes the reference."""
    orders = dict(project.source.preparation.orders) | {column: first}
    reference = tuple(pair for pair in project.model.reference if pair[0] != shown_name(project, column))
    changed = _prepared(project, orders=tuple(pair for pair in orders.items() if pair[1]))
    return replace(changed, model=replace(project.model, reference=reference))


def with_merge(project: Project, column: str, level: str, members: tuple[str, ...]) -> Project:
    if len(members) < 2:
        raise HatmatrixError("Choose at least two levels to merge.")
    level, preparation = level.strip() or " or ".join(members), project.source.preparation
    kept = filter_on(project, column).levels
    if kept is not None and len({member in kept for member in members}) > 1:
        raise HatmatrixError("The filter keeps only some of those levels. Change the filter, then merge them.")

    def merged(levels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(level if each in members else each for each in levels))

    changed = _prepared(
        project,
        merges=(*preparation.merges, (column, level, members)),
        orders=tuple((name, merged(first) if name == column else first) for name, first in preparation.orders),
    )
    if kept is not None:
        changed = with_filter(changed, replace(filter_on(project, column), levels=merged(kept)))
    shown = shown_name(project, column)

    def follow(model: Model, inference: Inference) -> tuple[Model, Inference]:
        reference = tuple((each, merged((old,))[0] if each == shown else old) for each, old in model.reference)
        return replace(model, reference=reference), inference

    return changed.with_models(follow)


def without_merges(project: Project, column: str) -> Project:
    """The column's levels as in the file. A merged level gives way to its members wherever it is named."""
    preparation, rule, shown = project.source.preparation, filter_on(project, column), shown_name(project, column)

    def split(levels: tuple[str, ...]) -> tuple[str, ...]:
        for name, level, members in preparation.merges[::-1]:
            if name == column:
                levels = tuple(each for old in levels for each in (members if old == level else (old,)))
        return tuple(dict.fromkeys(levels))

    def follow(model: Model, inference: Inference) -> tuple[Model, Inference]:
        reference = tuple((each, split((old,))[0] if each == shown else old) for each, old in model.reference)
        return replace(model, reference=reference), inference

    changed = _prepared(
        project,
        merges=tuple(merge for merge in preparation.merges if merge[0] != column),
        orders=tuple((name, split(first) if name == column else first) for name, first in preparation.orders),
    )
    return with_filter(changed, replace(rule, levels=rule.levels and split(rule.levels))).with_models(follow)


def _prepared(project: Project, **steps: Any) -> Project:
    return replace(project, source=replace(project.source, preparation=replace(project.source.preparation, **steps)))
