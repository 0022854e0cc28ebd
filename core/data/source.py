"""Which data is open, how it was read, and what was done to it."""

from dataclasses import dataclass, field

from .options import ReadOptions
from .prepare import Preparation


@dataclass(frozen=True)
class Source:
    name: str  # an example's key, or a file's name
    digest: str | None = None  # SHA-256 of a file's bytes; None for an example
    reading: ReadOptions = field(default_factory=ReadOptions)
    preparation: Preparation = field(default_factory=Preparation)
