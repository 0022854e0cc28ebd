"""Takes a project to another reading of its file, or to a corrected file, with all that still applies."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from ..columns import level_name
from ..data.prepare import Preparation, prepare
from ..errors import HatmatrixError
from ..model.spec import Inference, Model
from ..text import listing
from .dataset import Dataset
from .preparing import models_renamed, shown_name
from .project import Project

_LOST = {
    "merges": 'A merge of levels of "{}" no longer applies.',
    "orders": 'The order of the levels of "{}" no longer applies.',
    "filters": 'The filter on "{}" no longer applies.',
    "renames": 'The new name of "{}" no longer applies.',
}


def carried(project: Project, old: Dataset | None, new: Dataset) -> tuple[Project, list[str]]:
    """The project for the `new` data, and a sentence for each part of it that had to go."""
    source, table = project.source, new.reading.table
    if source.digest == new.source.digest and (old is None or old.source == new.source):
        return project, []
    same_lines = old is not None and _same_lines(old, new)
    if old and same_lines and old.reading.table.shape == table.shape:
        project = _respelled(project, old.reading.table, table)
    notes: list[str] = []
    preparation = _steps(project.source.preparation, table, notes)
    for column, name in project.source.preparation.renames:
        if column in table and (column, name) not in preparation.renames:
            project = models_renamed(project, name, column)
    prepared = prepare(table, replace(preparation, filters=()))
    excluded = {*project.model.exclude, *(row for each in project.saved for row in each.model.exclude)}
    if same_lines:
        rows = {row: row for row in excluded if row in table.index}
    else:
        rows = _same_rows(excluded, old.reading.table, table) if old and excluded else {}
    if lost := sorted(excluded - rows.keys(), key=lambda row: (len(str(row)), str(row))):
        notes.append(f"These rows are no longer excluded, as they were not found unchanged: {listing(lost, 12)}.")

    def follow(model: Model, inference: Inference) -> tuple[Model, Inference]:
        reference = tuple(pair for pair in model.reference if pair[1] in _levels(prepared, pair[0]))
        for column, level in set(model.reference) - set(reference):
            notes.append(f'"{level}" is no longer the reference level of "{column}".')
        if model.weights is not None and model.weights not in prepared:
            notes.append(f'The rows are no longer weighted by "{model.weights}", as that column is gone.')
            model = replace(model, weights=None)
        if inference.cluster is not None and inference.cluster not in prepared:
            notes.append(f'The errors are no longer clustered by "{inference.cluster}", as that column is gone.')
            inference = inference.classical
        exclude = tuple(dict.fromkeys(rows[row] for row in model.exclude if row in rows))
        return replace(model, exclude=exclude, reference=reference), inference

    project = replace(project, source=replace(new.source, preparation=preparation)).with_models(follow)
    return project if same_lines else project.without_settings("selected", "totals.kept"), list(dict.fromkeys(notes))


def _same_lines(old: Dataset, new: Dataset) -> bool:
    """Whether each row's number means the same line of the same file."""
    before, after = old.source.reading.settled, new.source.reading.settled
    if old.source.digest != new.source.digest or not (before and after):
        return False
    return replace(before, encoding=after.encoding, last_row=after.last_row) == after


def _same_rows(rows: set[Hashable], old: pd.DataFrame, new: pd.DataFrame) -> dict[Hashable, Hashable]:
    """Where each row now is: in its old place with its old values, or the only one that has them."""
    shared = [name for name in old if name in new]
    if not shared:
        return {}
    before, after = (pd.util.hash_pandas_object(_comparable(each[shared]), index=False) for each in (old, new))
    alone = after.drop_duplicates(keep=False)
    places = dict(zip(alone, alone.index, strict=True))
    unique = before.drop_duplicates(keep=False)
    moved = {row: places[unique[row]] for row in rows if row in unique.index and unique[row] in places}
    return moved | {row: row for row in rows if row in before.index and before[row] == after.get(row)}


def _comparable(table: pd.DataFrame) -> pd.DataFrame:
    """One gap or fraction turns a column of whole numbers into floats."""
    return table.astype(dict.fromkeys(table.select_dtypes("number"), float))


def _levels(table: pd.DataFrame, column: str) -> set[str]:
    return set(map(level_name, table[column].dropna().unique())) if column in table else set()


def _respelled(project: Project, old: pd.DataFrame, new: pd.DataFrame) -> Project:
    """Follows the names and levels that another encoding or type spells differently, cell for cell."""
    names = dict(zip(old.columns, new.columns, strict=True))

    def levels(column: str, own: Iterable[str]) -> tuple[str, ...]:
        pairs = pd.DataFrame({"old": old[column], "new": new[names[column]]}).dropna().drop_duplicates()
        pairs = pairs.drop_duplicates("old", keep=False).drop_duplicates("new", keep=False)
        spelling = dict(zip(map(level_name, pairs["old"]), map(level_name, pairs["new"]), strict=True))
        return tuple(spelling.get(level, level) for level in own)

    in_file = {shown_name(project, column): column for column in names}

    def follow(model: Model, inference: Inference) -> tuple[Model, Inference]:
        known = (pair for pair in model.reference if pair[0] in in_file)
        reference = tuple((name, levels(in_file[name], [level])[0]) for name, level in known)
        return replace(model, reference=reference), inference

    steps, project = project.source.preparation, project.with_models(follow)
    for column in names:
        if names[column] != column and column not in dict(steps.renames):
            project = models_renamed(project, column, names[column])
    steps = replace(
        steps,
        filters=tuple(
            replace(rule, column=names[rule.column], levels=rule.levels and levels(rule.column, rule.levels))
            for rule in steps.filters
        ),
        renames=tuple((names[column], name) for column, name in steps.renames),
        merges=tuple((names[column], level, levels(column, members)) for column, level, members in steps.merges),
        orders=tuple((names[column], levels(column, first)) for column, first in steps.orders),
    )
    return replace(project, source=replace(project.source, preparation=steps))


def _steps(steps: Preparation, table: pd.DataFrame, notes: list[str]) -> Preparation:
    """The steps that the table can take, each without the levels that it lacks."""
    kept = Preparation()

    def present(column: str, levels: Iterable[str]) -> tuple[str, ...]:
        own = Preparation(merges=tuple(merge for merge in kept.merges if merge[0] == column))
        found = _levels(prepare(table, own), column)
        if still := tuple(level for level in levels if level in found):
            return still
        raise HatmatrixError(f'"{column}" has none of these levels.')

    narrowed: dict[str, Callable[[Any], Any]] = {
        "merges": lambda merge: (*merge[:2], present(merge[0], merge[2])),
        "orders": lambda order: (order[0], present(*order)),
        "filters": lambda rule: replace(rule, levels=rule.levels and present(rule.column, rule.levels)),
        "renames": lambda rename: rename,
    }
    for kind, narrow in narrowed.items():
        for step in getattr(steps, kind):
            try:
                longer: dict[str, Any] = {kind: (*getattr(kept, kind), narrow(step))}
                prepare(table, replace(kept, **longer))
                kept = replace(kept, **longer)
            except HatmatrixError:
                notes.append(_LOST[kind].format(step.column if kind == "filters" else step[0]))
    return kept
