"""What the data sheet's two grids do to a project: corrected cells, labels, missing codes and types."""

from collections.abc import Iterable, Mapping

import pandas as pd

from .. import limits
from ..columns import level_name
from ..data.steps import AnyStep, AsText, Cell, Compute, Correct, Label, Missing, as_cell
from ..errors import HatmatrixError
from ..text import tr
from .dataset import Dataset
from .preparing import place_of, with_step, with_steps
from .project import Project

_LONGEST_LABEL = 300


def with_cells(project: Project, dataset: Dataset, cells: Mapping[str, Mapping[int, Cell]]) -> Project:
    """`cells` has the new values by column and row. The file's own value takes a correction back."""
    broken = {project.steps[place] for place in dataset.prepared(project.source.preparation).broken}
    for column, new in cells.items():
        place = place_of(project, Correct, column)
        step = None if place is None else project.steps[place]
        if not isinstance(step, Correct) or step in broken:
            place, step = None, Correct(column, ())
        values = {row: value for row, _, value in step.cells} | dict(new)
        step = Correct(column, tuple(_differences(dataset.reading.table[column], values)))
        project = _placed_early(project, place, step if step.cells else None)
    if sum(len(step.cells) for step in project.steps if isinstance(step, Correct)) > limits.CORRECTED_CELLS:
        raise HatmatrixError(
            tr("Up to {n} cells can be corrected. Use a recode, or mend the file.", n=limits.CORRECTED_CELLS)
        )
    return project


def with_missing(project: Project, column: str, codes: tuple[float | str, ...]) -> Project:
    return _placed_early(project, place_of(project, Missing, column), Missing(column, codes) if codes else None)


def with_label(project: Project, table: pd.DataFrame, column: str, field: str, text: str) -> Project:
    """`field` is "label" or "unit", and `table` the file as it was read."""
    text, place = " ".join(text.split()), place_of(project, Label, column)
    if len(text) > _LONGEST_LABEL:
        raise HatmatrixError(tr("A label or unit takes up to {n} characters.", n=_LONGEST_LABEL))
    own = table.attrs.get(f"{field}s", {}).get(column, "")
    step = (Label(column) if place is None else project.steps[place]).changed(**{field: None if text == own else text})
    return with_step(project, place, None if step == Label(column) else step)


def with_categories(project: Project, column: str, as_text: bool) -> Project:
    return with_step(project, place_of(project, AsText, column), AsText(column) if as_text else None)


def _differences(old: pd.Series, new: Mapping[int, Cell]) -> Iterable[tuple[int, Cell, Cell]]:
    rows = sorted(new)
    for row, before in zip(rows, map(as_cell, old.loc[rows].array), strict=True):
        if (before is None, level_name(before)) != (new[row] is None, level_name(new[row])):
            yield row, before, new[row]


def _placed_early(project: Project, place: int | None, step: AnyStep | None) -> Project:
    """A new step goes before those that use its column, so that they see the mended values."""
    if place is not None or step is None:
        return with_step(project, place, step)
    steps = project.steps
    needed = (
        after
        for after, each in enumerate(steps, 1)
        if isinstance(each, Correct) or (isinstance(each, Compute) and each.column == step.column)
    )
    start = max(needed, default=0)
    return with_steps(project, (*steps[:start], step, *steps[start:]))
