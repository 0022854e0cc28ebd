"""The project file: a zip archive of `project.json` and `data`, which is the data file without its other tables."""

import zipfile
import zlib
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
        archive.writestr("data", _data(dataset))
        if project.source.digest is None:
            archive.writestr("name", catalogue()[project.source.name].file)
    return buffer.getvalue()


def _data(dataset: Dataset) -> bytes:
    options = dataset.reading.options
    sheet = options.settled.sheet if options.settled else None
    content = dataset.content
    return extract(content, dataset.source.name, digest(content), replace(options, sheet=sheet or options.sheet))


def load(content: bytes, most_bytes: int) -> tuple[Dataset, Project]:
    """Nothing in it is ever used as a path: the members are read in memory, by fixed names."""
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            project = project_json.decode(_member(archive, "project.json", project_json.MOST_BYTES), "file")
            data = _member(archive, "data", most_bytes)
            source = project.source
            name = source.name if source.digest else _member(archive, "name", 1000).decode()
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError):
        raise project_json.damaged("file") from None
    if source.digest is None and source.name in catalogue() and example_dataset(source.name).content == data:
        return example_dataset(source.name), project
    if source.digest not in (None, digest(data)):
        raise project_json.damaged("file", tr("Its data is not the data that it was made with."))
    # An example that this server lacks, or has in another form, opens as the user's own file.
    dataset = file_dataset(name, data, source.reading)
    return dataset, replace(project, source=replace(dataset.source, preparation=source.preparation))


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError  # only deflate can be unpacked a piece at a time
    if member.file_size > most:
        raise HatmatrixError(
            tr(
                "This project file is too large: it unpacks to over {size} MB. "
                "Open it on your own computer, with the hatmatrix command.",
                size=round(most / 2**20),
            )
        )
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)
