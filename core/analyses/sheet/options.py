"""The controls of the Data sheet page. Those of a recipe are in recipes.py."""

from dataclasses import dataclass

from ...data.prepare import Prepared
from ...options import OneOf, Option, Record
from ...text import tr
from . import grid
from .recipes import RECIPES


@dataclass(frozen=True)
class Options(Record):
    """Columns are known by their names in the file."""

    page = "prepare"
    prepared: Prepared
    own_file: bool
    needs_a_look: bool  # the reader made choices that the user should see first

    @property
    def tab(self) -> OneOf[str]:
        tabs = {"data": tr("Data"), "variables": tr("Variables"), "new": tr("New column"), "filter": tr("Filter rows")}
        if self.own_file:
            tabs["reading"] = tr("Reading")
        return self.one_of("tab", "", tabs, "reading" if self.needs_a_look else "data")

    @property
    def sort(self) -> OneOf[str]:
        by = {column: tr("Sorted by {name}", name=name) for column, name in self.prepared.draft.names.items()}
        return self.one_of("sort", tr("Sort by"), {"": tr("Not sorted"), **by})

    @property
    def descending(self) -> Option[bool]:
        return self.flag("descending", tr("Descending"))

    @property
    def first_column(self) -> OneOf[int]:
        names = list(self.prepared.draft.names.values())
        pages = {first: names[first:][: grid.COLUMNS] for first in range(0, len(names), grid.COLUMNS)}
        return self.one_of("columns", tr("Columns"), {first: f"{on[0]} … {on[-1]}" for first, on in pages.items()})

    @property
    def filter(self) -> OneOf[str]:
        """The column to filter by."""
        return self.one_of("filter", tr("Column"), self.prepared.draft.names)

    @property
    def condition(self) -> Option[str]:
        """A filter that is being typed. It is kept until it works, so that a typo loses nothing."""
        return self.text("condition", tr("Or keep the rows where"))

    def column(self, factors: list[str]) -> OneOf[str]:
        """The column whose levels to order or merge."""
        return self.one_of("column", tr("Levels of"), {each: self.prepared.draft.names[each] for each in factors})

    @property
    def recipe(self) -> OneOf[str]:
        return self.one_of("recipe", tr("Make it from"), {id: recipe.title for id, recipe in RECIPES.items()})

    @property
    def edited(self) -> Option[str]:
        """The computed column that is being changed, if any."""
        return self.text("new.edited", "")
