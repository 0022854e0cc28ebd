"""The controls of the Read and prepare page."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...options import OneOf, Record
from ...text import tr


@dataclass(frozen=True)
class Options(Record):
    page = "prepare"
    names: Mapping[str, str]  # each column's name in the file, and its name now
    own_file: bool

    @property
    def tab(self) -> OneOf[str]:
        reading = {"reading": tr("Reading")} if self.own_file else {}
        return self.one_of("tab", "", reading | {"filter": tr("Filter rows"), "levels": tr("Rename and levels")})

    @property
    def filter(self) -> OneOf[str]:
        """The column to filter by."""
        return self.one_of("filter", tr("Column"), self.names)

    @property
    def column(self) -> OneOf[str]:
        """The column to rename, or whose levels to change."""
        return self.one_of("column", tr("Column"), self.names)
