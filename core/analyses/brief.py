"""What a report is told besides the fit: the data's origin, and what the user has set on each page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..data.source import Source
from ..display.blocks import Block
from ..model.fit import Fit
from ..model.spec import SavedModel
from ..options import Settings
from ..progress import Progress
from ..text import Message
from .r_code import Script


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and what was done to it before the model."""

    source: Source
    shape: tuple[int, int]  # its rows and columns before any step
    reading: tuple[str, ...] = ()  # the reader's choices, in the report's language


@dataclass(frozen=True)
class Brief:
    origin: Origin | None = None
    settings: Settings = ()
    saved: tuple[SavedModel, ...] = ()
    figures: Settings = field(default=(), compare=False)  # their edits, which must not have a section worked out again
    progress: Progress | None = field(default=None, compare=False)  # hears how far long work has got


@dataclass(frozen=True)
class Section:
    """An analysis's part of the report."""

    id: str
    title: Message
    view: Callable[[Fit, Brief], Iterable[Block]]
    r_lines: Callable[[Script, Brief], Iterable[str]] = lambda r, brief: ()  # that give its numbers in R
    usual: Callable[[Brief], bool] = lambda brief: True  # whether a report has it when no sections are named
    used: Callable[[Fit, Brief], bool] = lambda fit, brief: False  # on its page, even if the model now rules it out
    seconds: Callable[[Fit, Brief], float] = lambda fit, brief: 0  # roughly, where that can be long


def on_request(brief: Brief) -> bool:
    """The `usual` of a section that has to be asked for."""
    return False
