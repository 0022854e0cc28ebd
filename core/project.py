"""The one state. Widgets, links, project files, reports and scripts all come from a `Project`."""

from dataclasses import dataclass, field, replace

from .data.options import ReadOptions
from .data.prepare import Preparation
from .model.spec import Inference, Model

Setting = str | int | float | bool | None | tuple["Setting", ...]


@dataclass(frozen=True)
class Source:
    name: str  # an example's key, or a file's name
    digest: str | None = None  # SHA-256 of a file's bytes; None for an example
    reading: ReadOptions = field(default_factory=ReadOptions)
    preparation: Preparation = field(default_factory=Preparation)


@dataclass(frozen=True)
class Project:
    source: Source
    model: Model
    inference: Inference = field(default_factory=Inference)
    settings: tuple[tuple[str, Setting], ...] = ()  # the pages' controls, such as ("stepwise.criterion", "bic")

    def setting(self, key: str, default: Setting = None) -> Setting:
        return dict(self.settings).get(key, default)

    def with_setting(self, key: str, value: Setting) -> "Project":
        return replace(self, settings=tuple(sorted((dict(self.settings) | {key: value}).items())))
