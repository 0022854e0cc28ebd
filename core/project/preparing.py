"""Changes to a project's steps. `Workspace.prepare` makes them, and has the models follow the columns' names.

Columns are given by their names in the file, and steps by their places in the list.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from .. import limits
from ..data.prepare import Preparation, one_by_one
from ..data.steps import AnyStep, Levels, Merge, Rename, Reorder, RowFilter, Step
from ..errors import HatmatrixError
from ..formula.editing import with_column_renamed
from ..model.spec import Inference, Model
from ..text import alternatives, tr
from .project import Project


def place_of(project: Project, kind: type[Step], column: str) -> int | None:
    """Of the column's last step of this kind, which is the one that its controls edit."""
    own = [k for k, step in enumerate(project.steps) if isinstance(step, kind) and step.column == column]
    return own[-1] if own else None


def with_step(project: Project, place: int | None, step: AnyStep | None) -> Project:
    """Puts a step in a place, or at the end if there is none. Without a step, the place is removed."""
    place = len(project.steps) if place is None else place
    old = project.steps[place] if place < len(project.steps) else None
    following = project.steps[place + 1 :]
    if isinstance(old, Merge):
        # Whatever names the merged level takes its new name, or its members.
        spell = partial(_substituted, old.level, (step.level,) if isinstance(step, Merge) else old.members)
        following = tuple(each.respelled(spell) if each.column == old.column else each for each in following)
        project = _with_references(project, old.column, {old.level: spell((old.level,))[0]} if old.members else {})
    if isinstance(step, Merge):
        project = _with_references(project, step.column, dict.fromkeys(step.members, step.level))
    steps = (*project.steps[:place], *([] if step is None else [step]), *following)
    return with_steps(project, steps)


def with_steps(project: Project, steps: tuple[AnyStep, ...]) -> Project:
    if len(steps) > max(limits.STEPS, len(project.steps)):
        raise HatmatrixError(tr("An analysis takes up to {n} steps. Remove one first.", n=limits.STEPS))
    return replace(project, source=replace(project.source, preparation=Preparation(steps)))


def without_step(project: Project, step: AnyStep) -> Project:
    """By the step itself, as an earlier click may have moved it."""
    places = [place for place, each in enumerate(project.steps) if each == step]
    return with_step(project, places[-1], None) if places else project


def filter_on(project: Project, column: str) -> RowFilter:
    """The column's filter, or one that keeps every row."""
    own = [step for step in project.steps if isinstance(step, RowFilter) and step.column == column]
    return own[-1] if own else _open_filter(column)


def with_filter(project: Project, rule: RowFilter) -> Project:
    """In place of the column's present filter. One that keeps every row removes it."""
    place = place_of(project, RowFilter, rule.column)
    return with_step(project, place, None if rule == _open_filter(rule.column) else rule)


def with_levels(project: Project, column: str, leave_out: bool, levels: Sequence[str]) -> Project:
    """Keep only these levels, or all but these."""
    rule = filter_on(project, column)
    # Gaps are not among the levels kept, nor among those left out.
    gaps = rule.keep_missing if rule.levels and rule.leave_out == leave_out else leave_out
    new = RowFilter(column, tuple(levels), keep_missing=gaps, leave_out=leave_out)
    return with_filter(project, new if levels else _open_filter(column))


def with_bound(project: Project, column: str, end: str, bound: float | date | None) -> Project:
    """`end` is "low" or "high". A first bound leaves out the gaps too, as they do not meet it."""
    rule = filter_on(project, column)
    gaps = rule.keep_missing and rule != _open_filter(column)
    ends = {end: bound.isoformat() if isinstance(bound, date) else bound}
    new = rule.changed(levels=None, leave_out=False, keep_missing=gaps, **ends)
    return with_filter(project, _open_filter(column) if new.low is None and new.high is None else new)


def with_gaps(project: Project, column: str, keep: bool) -> Project:
    return with_filter(project, filter_on(project, column).changed(keep_missing=keep))


def with_name(project: Project, column: str, name: str) -> Project:
    """Edits the column's rename, unless another rename counts on its name, or has freed the new one."""
    name, place = name.strip() or column, place_of(project, Rename, column)
    others = [step for step in project.steps[place or 0 :] if isinstance(step, Rename) and step.column != column]
    earlier = project.source.preparation.before(place).names
    if any(name in (step.name, earlier.get(step.column, step.column)) for step in others):
        place = None
    unchanged = name == project.source.preparation.before(place).names.get(column, column)
    return with_step(project, place, None if unchanged else Rename(column, name))


def with_order(project: Project, column: str, first: Sequence[str]) -> Project:
    """These levels come first, and the very first becomes the reference."""
    reference = tuple(pair for pair in project.model.reference if pair[0] != _name(project, column))
    project = replace(project, model=replace(project.model, reference=reference))
    return with_step(project, place_of(project, Reorder, column), Reorder(column, tuple(first)) if first else None)


def with_merge(project: Project, column: str, level: str, members: Sequence[str]) -> Project:
    """The column's order moves behind it, so that the merged level can be given a place."""
    merge, place = _merge(column, level, members), place_of(project, Reorder, column)
    merged = with_step(project, None, merge)
    if place is None:
        return merged
    order = project.steps[place]
    for member in members:
        order = order.respelled(partial(_substituted, member, (merge.level,)))
    return with_step(with_step(merged, place, None), None, order)


def with_merge_edited(project: Project, place: int, level: str | None, members: Sequence[str] | None) -> Project:
    """What is None stays. A name that only lists the members goes on listing them."""
    old = project.steps[place] if place < len(project.steps) else None
    if not isinstance(old, Merge):  # an earlier click removed it
        return project
    if level is None:
        level = "" if old.level == alternatives(old.members) else old.level
    return with_step(project, place, _merge(old.column, level, old.members if members is None else members))


def models_renamed(project: Project, names: Mapping[str, str]) -> Project:
    """`names` has each column's name in the models, and its new one."""

    def follow(model: Model, inference: Inference) -> tuple[Model, Inference]:
        formula = model.formula
        for _, old, new in one_by_one(names):
            formula = with_column_renamed(formula, old, new)
        model = replace(
            model,
            formula=formula,
            weights=model.weights and names.get(model.weights, model.weights),
            reference=tuple((names.get(column, column), level) for column, level in model.reference),
        )
        return model, replace(inference, cluster=inference.cluster and names.get(inference.cluster, inference.cluster))

    return project.with_models(follow)


def _merge(column: str, level: str, members: Sequence[str]) -> Merge:
    if len(members) < 2:
        raise HatmatrixError(tr("Choose at least two levels to merge."))
    return Merge(column, level.strip() or alternatives(members), tuple(members))


def _open_filter(column: str) -> RowFilter:
    return RowFilter(column, keep_missing=True)


def _name(project: Project, column: str) -> str:
    return project.source.preparation.names.get(column, column)


def _substituted(old: str, new: Levels, levels: Levels) -> Levels:
    return tuple(dict.fromkeys(each for level in levels for each in (new if level == old else (level,))))


def _with_references(project: Project, column: str, levels: Mapping[str, str]) -> Project:
    """The models' reference level of the column, under its new name."""
    name = _name(project, column)

    def follow(model: Model, inference: Inference) -> tuple[Model, Inference]:
        reference = tuple((each, levels.get(old, old) if each == name else old) for each, old in model.reference)
        return replace(model, reference=reference), inference

    return project.with_models(follow)
