"""What one visitor has open. Its project can always be fitted: a change that cannot is refused whole."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from .data.examples import describe
from .data.grid import Progress
from .data.options import AmbiguityError, Choice, ReadOptions
from .data.read import Reading
from .dataset import Dataset, Memo, digest, example_dataset, file_dataset
from .errors import HatmatrixError
from .model.fit import Fit
from .model.formula import parse
from .model.spec import Model
from .model.suggest import suggest
from .model.syntax import with_backticks
from .project import Project

_FILES_KEPT, _UNDO_STEPS = 3, 50


@dataclass(frozen=True, eq=False)
class Waiting:
    """A file that gives no model as it is read now. What was open stays open meanwhile."""

    name: str
    content: bytes
    options: ReadOptions
    problem: str
    question: Choice | None  # what would settle an ambiguity
    reading: Reading | None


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
        self.waiting: Waiting | None = None
        self.wanted: Project | None = None  # from a link, until its file is given
        for old in self.files[:-_FILES_KEPT]:
            del self.shelf[old.source.name, old.source.digest]

    def open_example(self, name: str) -> None:
        self.open(example_dataset(name))

    def follow(self, project: Project) -> None:
        """Open a link's project: at once if its data is here, otherwise when its file is offered."""
        source = project.source
        if source.digest is None:
            self.open(example_dataset(source.name), project)
            return
        self.wanted = project
        for dataset in self.files:
            if dataset.source.digest == source.digest:
                self._open_wanted(project, dataset.content)
                return

    def _open_wanted(self, project: Project, content: bytes, progress: Progress | None = None) -> None:
        source = project.source
        if digest(content) != source.digest:
            raise HatmatrixError(
                f'That is not the same file as the "{source.name}" of this analysis: their contents differ. '
                "Upload the original, or choose not to wait for it."
            )
        self.open(file_dataset(source.name, content, source.reading, progress), project)

    def offer(self, name: str, content: bytes, options: ReadOptions, progress: Progress | None = None) -> None:
        """Open a file, or read the open one in another way. If that fails, it waits for other options."""
        if self.wanted and content is not self.dataset.content:
            self._open_wanted(self.wanted, content, progress)
            return
        dataset = None
        try:
            dataset = file_dataset(name, content, options, progress)
            if (name, dataset.source.digest) == (self.project.source.name, self.project.source.digest):
                self._read_again(dataset)
            else:
                self.open(dataset)
        except HatmatrixError as error:
            asked = error.question if isinstance(error, AmbiguityError) else None
            self.waiting = Waiting(name, content, options, str(error), asked, dataset.reading if dataset else None)

    def _read_again(self, dataset: Dataset) -> None:
        """Keeps as much of the project as still fits the table."""
        before = self.project
        kept = replace(before, source=replace(dataset.source, preparation=before.source.preparation))
        if _numbering(dataset.source.reading) != _numbering(before.source.reading):
            kept = kept.with_models(lambda model, inference: (replace(model, exclude=()), inference))
            kept = kept.with_setting("selected", ())
        try:
            self._hold(dataset, kept, dataset.fit(kept))
        except HatmatrixError:
            first = replace(first_project(dataset), settings=kept.settings, saved=kept.saved)
            self._hold(dataset, first, dataset.fit(first))
        self.waiting = None
        if self.project != before:
            self.history.append(before)

    def change(self, project: Project) -> None:
        before = self.project
        same_fit = replace(project, settings=before.settings) == before
        self._hold(self.dataset, project, self.fit if same_fit else self.dataset.fit(project))
        if not same_fit:
            self.history.append(before)

    def change_model(self, **fields: Any) -> None:
        self.change(replace(self.project, model=replace(self.project.model, **fields)))

    def type_formula(self, text: str) -> None:
        """A formula from the keyboard, where names may lack the backticks that they need."""
        columns = self.table.subject.columns.tolist()
        try:
            parse(text, columns)
        except HatmatrixError:
            text = with_backticks(text, columns)
        self.change_model(formula=text.strip())

    def change_inference(self, **fields: Any) -> None:
        self.change(replace(self.project, inference=replace(self.project.inference, **fields)))

    def undo(self) -> None:
        """Take back the last change to the data, the model or the inference."""
        if self.history:
            project = replace(self.history.pop(), settings=self.project.settings)
            dataset, source = self.dataset, project.source
            if source.reading != dataset.source.reading:
                dataset = file_dataset(source.name, dataset.content, source.reading)
            self._hold(dataset, project, dataset.fit(project))

    def _hold(self, dataset: Dataset, project: Project, fit: Memo[Fit]) -> None:
        self.dataset, self.project, self.fit = dataset, project, fit
        key = dataset.source.name, dataset.source.digest
        self.shelf.pop(key, None)  # the latest goes last
        self.shelf[key] = dataset, project


def first_project(dataset: Dataset) -> Project:
    source = dataset.source
    formula = suggest(dataset.reading.table) if source.digest else describe(source.name).formula
    return Project(source, Model(formula))


def _numbering(options: ReadOptions) -> tuple[object, ...]:
    """The options that decide which row gets which number."""
    return options.sheet, options.separator, options.header_row, options.first_row
