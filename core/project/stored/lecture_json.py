"""A `Lecture` as JSON and in a link. Each screen holds a project in its stored form, with its own version."""

import zlib
from collections.abc import Mapping

import msgspec

from ...errors import HatmatrixError
from ...text import tr
from ..lecture import Lecture, Screen
from . import link, project_json

PARAMETER = "lecture"


class _Screen(msgspec.Struct):
    page: str
    project: msgspec.Raw
    note: str = ""


class _Lecture(msgspec.Struct):
    screens: list[_Screen]


def encode(lecture: Lecture) -> bytes:
    screens = [_Screen(s.page, msgspec.Raw(project_json.encode(s.project)), s.note) for s in lecture.screens]
    return msgspec.json.encode(_Lecture(screens))


def decode(content: bytes, form: project_json.Form) -> Lecture:
    try:
        stored = msgspec.json.decode(content, type=_Lecture).screens
    except (ValueError, RecursionError) as error:
        raise project_json.damaged(form, str(error)) from None
    return Lecture().with_screens(
        *(Screen(s.page, project_json.decode(bytes(s.project), form), s.note) for s in stored)
    )


def token(lecture: Lecture) -> str:
    return link.deflate(encode(lecture))


def from_token(text: str) -> Lecture:
    try:
        content = link.inflate(text, project_json.MOST_BYTES)
    except (ValueError, zlib.error):
        raise project_json.damaged("link") from None
    return decode(content, "link")


def query(lecture: Lecture) -> str:
    """What follows the ? in a link."""
    if lecture.files:
        raise HatmatrixError(tr("A link holds no data, and this lecture uses your files. Share the project file."))
    for screen in lecture.screens:
        link.require_no_cells(screen.project)
    text = token(lecture)
    if len(text) > link.MOST_CHARACTERS:
        raise HatmatrixError(tr("This lecture is too long for a link. Share the project file."))
    return f"{PARAMETER}={text}"


def from_query(parameters: Mapping[str, str]) -> Lecture | None:
    return from_token(parameters[PARAMETER]) if PARAMETER in parameters else None
