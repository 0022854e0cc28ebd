"""What a report is told besides the fit: the data's origin, and what the user has set on each page."""

from dataclasses import dataclass

from ..project.dataset import Dataset
from ..project.project import Project, SavedModel, Source
from ..settings import Setting, Settings


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and what was done to it before the model."""

    source: Source
    rows: int  # before any filter
    reading: tuple[str, ...] = ()  # the reader's choices


@dataclass(frozen=True)
class Brief(Settings):
    origin: Origin | None = None
    settings: tuple[tuple[str, Setting], ...] = ()
    saved: tuple[SavedModel, ...] = ()

    def has(self, *keys: str) -> bool:
        return any(key in keys for key, _ in self.settings)

    def touched(self, *prefixes: str) -> bool:
        return any(key.startswith(prefixes) for key, _ in self.settings)


def brief_of(dataset: Dataset, project: Project) -> Brief:
    """It is a cache key, so it leaves out the settings that change no section."""
    reading = dataset.reading
    choices = tuple(each.sentence for each in reading.choices if not each.routine)
    settings = tuple(pair for pair in project.settings if not (pair[0].startswith("report.") or pair[0] == "selected"))
    return Brief(Origin(project.source, len(reading.table), choices), settings, project.saved)
