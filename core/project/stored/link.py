"""A `Project` in a web address. A link never holds data."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlencode

from ...data.examples import catalogue, describe
from ...data.source import Source
from ...data.steps import Correct
from ...errors import HatmatrixError
from ...lessons.options import YOURS
from ...model.spec import Model
from ...text import tr
from ..preparing import with_steps
from ..project import Project
from . import project_json

MOST_CHARACTERS = 8000  # what common servers and proxies let through
_MAY_NAME_DATA = ".x", ".factor", ".reference"  # the settings of lessons that hold a column or a level


def token(project: Project) -> str:
    return deflate(project_json.encode(project))


def deflate(content: bytes) -> str:
    """zlib's checksum tells when the text has been cut or changed."""
    return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def from_token(text: str) -> Project:
    try:
        content = inflate(text, project_json.MOST_BYTES)
    except (ValueError, zlib.error):
        raise project_json.damaged("link") from None
    return project_json.decode(content, "link")


def inflate(text: str, most: int) -> bytes:
    """The bytes in base64 of zlib, up to a limit."""
    inflater = zlib.decompressobj()
    content = inflater.decompress(base64.urlsafe_b64decode(text + "=" * (-len(text) % 4)), most)
    if inflater.unconsumed_tail:
        raise HatmatrixError(tr("This link is too large to open. Ask its sender for a project file."))
    if not inflater.eof:
        raise ValueError
    return content


def query(project: Project) -> str:
    """What follows the ? in a link."""
    if project.source.digest is None and project == _example(project.source.name):
        return urlencode({"example": project.source.name})
    require_no_cells(project)
    text = token(project)
    if len(text) > MOST_CHARACTERS:
        raise HatmatrixError(tr("This analysis is too large for a link. Share the project file."))
    return f"p={text}"


def require_no_cells(project: Project) -> None:
    if any(isinstance(step, Correct) for step in project.steps):
        raise HatmatrixError(tr("A link holds no data, so it cannot hold corrected cells. Share the project file."))


def for_others(project: Project) -> Project:
    """Without the settings that are the sender's own."""
    return project.without_settings("presenter")


def without_data(project: Project) -> Project:
    """A correction loses its cells, and then says that it needs the project file."""
    steps = (step.changed(cells=()) if isinstance(step, Correct) else step for step in project.steps)
    return with_steps(project, tuple(steps))


def lesson_alone(project: Project, page: str) -> Project | None:
    """A lesson's settings on the opening example. None for another page, or a lesson that is set to the user's data."""
    lesson = tuple(pair for pair in project.settings if pair[0].startswith(f"{page.removeprefix('learn_')}."))
    if not page.startswith("learn_") or YOURS in dict(lesson).values():
        return None
    lesson = tuple(pair for pair in lesson if not pair[0].endswith(_MAY_NAME_DATA))
    return replace(_example(next(iter(catalogue()))), settings=lesson)


def from_query(parameters: Mapping[str, str]) -> Project | None:
    if "p" in parameters:
        return from_token(parameters["p"])
    return _example(parameters["example"]) if "example" in parameters else None


def _example(name: str) -> Project:
    return Project(Source(name), Model(describe(name).formula))
