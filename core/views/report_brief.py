"""What a report is told besides the fit: the data's origin, and what the user has set on each page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..dataset import Dataset
from ..project import Project, SavedModel, Setting, Source

Option = TypeVar("Option", bound=Setting)
Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and what was done to it before the model."""

    source: Source
    rows: int  # before any filter
    reading: tuple[str, ...] = ()  # the reader's choices


@dataclass(frozen=True)
class Brief:
    """As on a page, a setting that does not fit the model gives way to the default."""

    origin: Origin | None = None
    settings: tuple[tuple[str, Setting], ...] = ()
    saved: tuple[SavedModel, ...] = ()

    def has(self, *keys: str) -> bool:
        return any(key in keys for key, _ in self.settings)

    def touched(self, *prefixes: str) -> bool:
        return any(key.startswith(prefixes) for key, _ in self.settings)

    def one_of(self, key: str, options: Iterable[Option], default: Option | None = None) -> Option:
        known, wanted = list(options), (dict(self.settings).get(key, default), default)
        return next((each for value in wanted for each in known if each == value), known[0])

    def flag(self, key: str, default: bool = False) -> bool:
        return self.one_of(key, (False, True), default)

    def several(self, key: str, options: Sequence[Option], default: Iterable[Option] = ()) -> tuple[Option, ...]:
        stored = dict(self.settings).get(key)
        if not isinstance(stored, tuple):
            return tuple(default)
        still = tuple(each for value in dict.fromkeys(stored) for each in options if each == value)
        return still if still or not stored else tuple(default)

    def number(self, key: str, default: Number, low: float = -1e300, high: float = 1e300) -> Number:
        stored = dict(self.settings).get(key)
        return type(default)(stored) if isinstance(stored, int | float) and low <= stored <= high else default

    def text(self, key: str, default: str = "") -> str:
        stored = dict(self.settings).get(key)
        return stored if isinstance(stored, str) else default


def brief_of(dataset: Dataset, project: Project) -> Brief:
    """It is a cache key, so it leaves out the settings that change no section."""
    reading = dataset.reading
    choices = tuple(each.sentence for each in reading.choices if not each.routine)
    settings = tuple(pair for pair in project.settings if not (pair[0].startswith("report.") or pair[0] == "selected"))
    return Brief(Origin(project.source, len(reading.table), choices), settings, project.saved)
