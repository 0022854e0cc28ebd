"""What a browser tab keeps for its visitor, so that a reload or a dropped connection loses nothing."""

import base64
import zlib
from collections.abc import Mapping
from typing import Any

from .. import limits
from ..dataset import Dataset
from ..errors import HatmatrixError
from ..project import Project
from ..workspace import Workspace
from . import link

# Compressed. As text it must fit the 5 MB that browsers give a tab.
MOST_KEPT_BYTES = 3 * 2**20
OWN_FILE = "data=own"


def address(project: Project) -> str:
    """The query of the address bar. Of an upload it says only that there is one."""
    try:
        return OWN_FILE if project.source.digest else link.query(project)
    except HatmatrixError:
        return OWN_FILE  # too long for an address, but the tab keeps it


def projects(workspace: Workspace) -> tuple[Project, ...]:
    """The latest file's project, then the open one if that is another, then one that waits for its file."""
    latest = [project for _, project in workspace.shelf.values() if project.source.digest][-1:]
    wanted = [workspace.wanted] if workspace.wanted else []
    return tuple(dict.fromkeys([*latest, workspace.project, *wanted]))


def encoded(current: Project, kept: tuple[Project, ...]) -> dict[str, Any]:
    return {"address": address(current), "projects": list(map(link.token, kept))}


def packed(dataset: Dataset) -> str | None:
    """A file as text for the browser; None if it is too large to keep."""
    if len(dataset.content) > 10 * MOST_KEPT_BYTES:
        return None
    content = zlib.compress(dataset.content, 3)
    return base64.urlsafe_b64encode(content).decode() if len(content) <= MOST_KEPT_BYTES else None


def restore(workspace: Workspace, kept: Mapping[str, Any]) -> None:
    """Open what the tab kept. If the address has since been changed to a link, that link stays in front."""
    linked = workspace.wanted or workspace.project
    for project in map(link.from_token, kept["projects"]):
        workspace.follow(project)
        if workspace.wanted and kept.get("file") and kept.get("digest") == project.source.digest:
            content = link.inflate(kept["file"], limits.UPLOAD_BYTES)
            workspace.offer(project.source.name, content, project.source.reading)
    if not kept["current"]:
        workspace.follow(linked)
