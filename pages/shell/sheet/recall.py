"""Results about every row, filtered or not, kept with the table that the filters leave."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from core.project.workspace import Workspace

Result = TypeVar("Result")


def recall(workspace: Workspace, function: Callable[..., Result], *arguments: Hashable) -> Result:
    """`function(workspace.prepared, *arguments)`, worked out once."""
    result: Result = workspace.table(_without_table, function, workspace.prepared, *arguments)
    return result


def _without_table(_: object, function: Callable[..., Result], *arguments: Hashable) -> Result:
    return function(*arguments)
