"""A `Project` as JSON: the one stored form, inside links and project files alike.

What a release has written must open in every later one. So a new field needs a default, and any other change
needs a higher `VERSION` and a function in migrations.py. docs/sharing.md describes the format.
"""

from collections.abc import Hashable
from typing import Annotated, Any, Literal

import msgspec

from ...errors import HatmatrixError
from ...text import sentences, tr
from ..project import Project
from .migrations import migrate

VERSION = 2
MOST_BYTES = 16 * 2**20
Form = Literal["link", "file"]


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


def encode(project: Project) -> bytes:
    return msgspec.json.encode({"version": VERSION, **msgspec.to_builtins(project)})


def decode(content: bytes, form: Form) -> Project:
    try:
        version = msgspec.json.decode(content, type=_Header).version
        if version > VERSION:
            raise HatmatrixError(
                tr("This analysis comes from a newer version of Hatmatrix. Update Hatmatrix to open it.")
            )
        if version < VERSION:
            content = msgspec.json.encode(migrate(msgspec.json.decode(content)))
        return msgspec.json.decode(content, type=Project, dec_hook=_row_label)
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError) as error:
        raise damaged(form, str(error)) from None


def damaged(form: Form, detail: str = "") -> HatmatrixError:
    if form == "link":
        message = tr("This link is cut short or has been edited. Ask its sender for it again.")
    else:
        message = tr("This project file is cut short or has been edited. Ask its sender for it again.")
    return HatmatrixError(sentences(message, f"({detail[:120]})" if detail else None))


def _row_label(kind: type, value: Any) -> Hashable:
    """The library takes any label for a row, but a table that was read is numbered."""
    if type(value) is not int or not 0 <= value < 2**62:
        raise ValueError(tr("A row number was expected."))
    return value
