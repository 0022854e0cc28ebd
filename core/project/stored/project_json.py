"""A `Project` as JSON: the one stored form, inside links and project files alike.

What a release has written must open in every later one. So a new field needs a default, and any other change
needs a higher `VERSION` and a step in migrations.py. docs/sharing.md describes the format.
"""

from collections.abc import Hashable
from typing import Annotated, Any

import msgspec

from ...errors import HatmatrixError
from ..project import Project
from .migrations import migrate

VERSION = 2
MOST_BYTES = 16 * 2**20


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


def encode(project: Project) -> bytes:
    return msgspec.json.encode({"version": VERSION, **msgspec.to_builtins(project)})


def decode(content: bytes, what: str) -> Project:
    """`what` is "link" or "project file", for the messages."""
    try:
        version = msgspec.json.decode(content, type=_Header).version
        if version > VERSION:
            raise HatmatrixError(f"This {what} comes from a newer version of Hatmatrix. Update Hatmatrix to open it.")
        if version < VERSION:
            content = msgspec.json.encode(migrate(msgspec.json.decode(content)))
        return msgspec.json.decode(content, type=Project, dec_hook=_row_label)
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError) as error:
        raise damaged(what, str(error)) from None


def damaged(what: str, detail: str = "") -> HatmatrixError:
    cause = f" ({detail[:120]})" if detail else ""
    return HatmatrixError(f"This {what} is cut short or has been edited{cause}. Ask its sender for it again.")


def _row_label(kind: type, value: Any) -> Hashable:
    """The library takes any label for a row, but a table that was read is numbered."""
    if type(value) is not int or not 0 <= value < 2**62:
        raise ValueError("Expected a row number")
    return value
