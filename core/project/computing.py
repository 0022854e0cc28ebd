"""Steps that hold an expression. Users write it with the columns' present names; a step stores those in the file."""

from dataclasses import replace
from functools import partial

import pandas as pd

from ..data.prepare import Preparation, Prepared
from ..data.steps import Compute, Condition, RowFilter
from ..errors import HatmatrixError
from ..formula import compute, syntax
from ..model.spec import Inference, Model, SavedModel
from ..text import listing, tr
from .preparing import with_name, with_step
from .project import Project


def with_computed(project: Project, prepared: Prepared, name: str, text: str, place: int | None = None) -> Project:
    """A new column or, given its place, a new name and expression for one. `prepared` is the project's."""
    old = None if place is None or place >= len(project.steps) else project.steps[place]
    if not (name := name.strip()):
        raise HatmatrixError(tr("The new column needs a name."))
    expression = _stored(prepared, text, name)
    if not isinstance(old, Compute):
        return with_step(project, None, Compute(name, expression))
    step = old.changed(expression=expression)
    _check_order(project, prepared, step, place or 0)
    return with_name(with_step(project, place, step), old.column, name)


def with_condition(project: Project, prepared: Prepared, text: str, place: int | None = None) -> Project:
    return with_step(project, place, Condition("", _stored(prepared, text)))


def text_of(project: Project, step: Compute | Condition) -> str:
    """The expression to show for editing."""
    return step.renamed(project.source.preparation.names).expression


def preview(prepared: Prepared, text: str) -> pd.Series:
    """What a new column would hold in the rows that the filters keep."""
    return compute.compute(prepared.table, text)


def without_removed_columns(project: Project, before: Prepared) -> Project:
    """A computed column's name, label and levels go with it. One that is still in use cannot go."""
    made = {step.column for step in project.steps if isinstance(step, Compute)}
    gone = [step.column for step in before.applied.steps if isinstance(step, Compute) and step.column not in made]
    names = before.draft.names
    for column in gone:
        name, readers = names[column], [step for step in project.steps if column in step.reads]
        if users := [names.get(step.column, step.column) for step in readers if isinstance(step, Compute)]:
            raise HatmatrixError(
                tr("{name} is needed to compute {names}. Change or remove that first.", name=name, names=listing(users))
            )
        if any(isinstance(step, RowFilter | Condition) for step in readers):
            raise HatmatrixError(tr("A filter uses {name}. Remove the filter first.", name=name))
        if _uses(project, name):
            raise HatmatrixError(tr("The model uses {name}. Take it out of the model first.", name=name))
        if saved := [each.name for each in project.saved if _uses(each, name)]:
            raise HatmatrixError(
                tr("These saved models use {name}: {models}. Remove them first.", name=name, models=saved)
            )
        steps = tuple(step for step in project.steps if step.column != column)
        project = replace(project, source=replace(project.source, preparation=Preparation(steps)))
        project = project.with_models(partial(_without_reference, name))
    return project


def _uses(holder: Project | SavedModel, name: str) -> bool:
    formula = holder.model.formula
    return name in (holder.model.weights, holder.inference.cluster) or syntax.renamed(formula, {name: ""}) != formula


def _without_reference(name: str, model: Model, inference: Inference) -> tuple[Model, Inference]:
    return replace(model, reference=tuple(pair for pair in model.reference if pair[0] != name)), inference


def _check_order(project: Project, prepared: Prepared, step: Compute, place: int) -> None:
    """An edited column can use only those made before it, which also rules out any circle."""
    names, dependent = prepared.draft.names, {step.column}
    for other in (each for each in project.steps[place + 1 :] if isinstance(each, Compute)):
        if not dependent.isdisjoint(other.reads):
            dependent.add(other.column)
        if other.column in step.reads:
            both = {"name": names.get(step.column, step.column), "other": names.get(other.column, other.column)}
            raise HatmatrixError(
                tr("{name} would depend on itself, through {other}. Use other columns.", **both)
                if other.column in dependent
                else tr("{other} is computed after {name}. Add a new column instead.", **both)
            )


def _stored(prepared: Prepared, text: str, *new: str) -> str:
    in_file = {name: column for column, name in prepared.draft.names.items()}
    node = compute.parse(text, [*in_file, *new])
    compute.check_lags(node, prepared.table)  # the step itself sees only the columns that it reads
    return syntax.renamed(node.code, in_file)
