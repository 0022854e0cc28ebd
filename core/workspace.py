"""What one visitor has open. Its project can always be fitted: a change that cannot is refused whole."""

from collections import deque
from dataclasses import replace
from typing import Any

import pandas as pd

from .data.examples import describe
from .dataset import Dataset, Memo, example_dataset
from .model.fit import Fit
from .model.spec import Model
from .model.suggest import suggest
from .project import Project

_FILES_KEPT, _UNDO_STEPS = 3, 50


class Workspace:
    def __init__(self, dataset: Dataset, project: Project | None = None) -> None:
        # Each data set keeps its own project, so that a look at another loses nothing.
        self.shelf: dict[tuple[str, str | None], tuple[Dataset, Project]] = {}
        self.history: deque[Project] = deque(maxlen=_UNDO_STEPS)
        self.open(dataset, project)

    @property
    def table(self) -> Memo[pd.DataFrame]:
        return self.dataset.table(self.project.source.preparation)

    @property
    def files(self) -> list[Dataset]:
        return [dataset for dataset, _ in self.shelf.values() if dataset.source.digest]

    def open(self, dataset: Dataset, project: Project | None = None) -> None:
        """Switch to a data set: with this project, or the one that it last had here, or a first one."""
        key = dataset.source.name, dataset.source.digest
        if project is None:
            earlier, project = self.shelf.get(key, (None, None))
            if project is None or earlier is None or earlier.source != dataset.source:
                project = first_project(dataset)
        self._hold(dataset, project, dataset.fit(project))
        self.history.clear()
        for old in self.files[:-_FILES_KEPT]:
            del self.shelf[old.source.name, old.source.digest]

    def open_example(self, name: str) -> None:
        self.open(example_dataset(name))

    def change(self, project: Project) -> None:
        before = self.project
        same_fit = replace(project, settings=before.settings) == before
        self._hold(self.dataset, project, self.fit if same_fit else self.dataset.fit(project))
        if not same_fit:
            self.history.append(before)

    def change_model(self, **fields: Any) -> None:
        self.change(replace(self.project, model=replace(self.project.model, **fields)))

    def change_inference(self, **fields: Any) -> None:
        self.change(replace(self.project, inference=replace(self.project.inference, **fields)))

    def undo(self) -> None:
        """Take back the last change to the data, the model or the inference."""
        if self.history:
            project = replace(self.history.pop(), settings=self.project.settings)
            self._hold(self.dataset, project, self.dataset.fit(project))

    def _hold(self, dataset: Dataset, project: Project, fit: Memo[Fit]) -> None:
        self.dataset, self.project, self.fit = dataset, project, fit
        key = dataset.source.name, dataset.source.digest
        self.shelf.pop(key, None)  # the latest goes last
        self.shelf[key] = dataset, project


def first_project(dataset: Dataset) -> Project:
    source = dataset.source
    formula = suggest(dataset.reading.table) if source.digest else describe(source.name).formula
    return Project(source, Model(formula))
