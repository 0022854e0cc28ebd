"""The project file: a zip archive of `project.json` and `data`, which is the data file without its other tables."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO

from ...data.examples import catalogue
from ...data.extract import extract
from ...errors import HatmatrixError
from ...text import tr
from ..dataset import Dataset, digest, example_dataset, file_dataset
from ..project import Project
from . import project_json

SUFFIX = ".hatmatrix"


def is_named(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def save(dataset: Dataset, project: Project) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("project.json", project_json.encode(project))
        archive.writestr("data", data_of(dataset, digest(dataset.content)))
        if project.source.digest is None:
            archive.writestr("name", catalogue()[project.source.name].file)
    return buffer.getvalue()


def data_of(dataset: Dataset, mark: str) -> bytes:
    """The table alone. If it had to be cut from a larger file, `mark` becomes its digest."""
    options = dataset.reading.options
    sheet = options.settled.sheet if options.settled else None
    return extract(dataset.content, dataset.source.name, mark, replace(options, sheet=sheet or options.sheet))


def load(content: bytes, most_bytes: int) -> tuple[Dataset, Project]:
    """Nothing in it is ever used as a path: the members are read in memory, by fixed names."""
    with opened(content) as archive:
        project = project_json.decode(member(archive, "project.json", project_json.MOST_BYTES), "file")
        data = member(archive, "data", most_bytes)
        source = project.source
        name = source.name if source.digest else member(archive, "name", 1000).decode()
    if source.digest is None and source.name in catalogue() and example_dataset(source.name).content == data:
        return example_dataset(source.name), project
    if source.digest not in (None, digest(data)):
        raise project_json.damaged("file", tr("Its data is not the data that it was made with."))
    # An example that this server lacks, or has in another form, opens as the user's own file.
    dataset = file_dataset(name, data, source.reading)
    return dataset, replace(project, source=replace(dataset.source, preparation=source.preparation))


@contextmanager
def opened(content: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError):
        raise project_json.damaged("file") from None


def member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError  # only deflate can be unpacked a piece at a time
    if entry.file_size > most:
        raise too_large(most)
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)


def too_large(most: int) -> HatmatrixError:
    return HatmatrixError(
        tr(
            "This project file is too large: it unpacks to over {size} MB. "
            "Open it on your own computer, with the hatmatrix command.",
            size=round(most / 2**20),
        )
    )
