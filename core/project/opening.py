"""The slow half of opening a file. It changes nothing, so any thread may run it."""

from dataclasses import dataclass, replace

from ..data.options import AmbiguityError, Choice, ReadOptions
from ..data.read import Reading, sheet_choice
from ..errors import HatmatrixError
from ..progress import Progress
from .dataset import Dataset, file_dataset


@dataclass(frozen=True, eq=False)
class Waiting:
    """A file that gives no model as it is read now. What was open stays open meanwhile."""

    name: str
    content: bytes
    options: ReadOptions
    problem: str
    question: Choice | None = None  # what would settle an ambiguity
    reading: Reading | None = None
    sheet: Choice | None = None  # which of several was tried

    @property
    def label(self) -> str:
        return label(self.name, self.options)


def label(name: str, options: ReadOptions) -> str:
    return f"{name} · {options.sheet}" if options.sheet else name


def read_file(name: str, content: bytes, options: ReadOptions, progress: Progress | None = None) -> Dataset | Waiting:
    try:
        return file_dataset(name, content, options, progress)
    except HatmatrixError as error:
        question = error.question if isinstance(error, AmbiguityError) else None
        return Waiting(name, content, options, str(error), question, None, sheet_choice(content, name, options))


def read_successor(
    name: str, content: bytes, earlier: ReadOptions, progress: Progress | None = None
) -> Dataset | Waiting:
    """A corrected file, with what the user said of the sheet, types and gaps of the `earlier` one, if it fits."""
    plain = ReadOptions(sheet=earlier.sheet, language=earlier.language)
    # Marks and lines are worked out afresh: another program may have saved it, and with more rows.
    meanings = replace(
        plain,
        percent=earlier.percent,
        types=earlier.types,
        missing=earlier.missing,
        merge_labels=earlier.merge_labels,
        declared_missing=earlier.declared_missing,
    )
    for options in dict.fromkeys([meanings, plain, replace(plain, sheet=None)]):
        read = read_file(name, content, options, progress)
        if isinstance(read, Dataset) or read.question:
            break
    return read
