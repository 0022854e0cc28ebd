"""The controls of the Table of models screen."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...model.spec import SavedModel
from ...options import OneOf, Option, Record, Several
from ...text import later, tr
from .views.model_table import CURRENT, Layout

TABS = {
    "models": later("Models"),
    "correlations": later("Means and correlations"),
    "hierarchical": later("Hierarchical regression"),
    "paragraph": later("Results paragraph"),
}
_BENEATH = {"errors": later("Standard errors"), "intervals": later("Intervals")}


@dataclass(frozen=True)
class Options(Record):
    page = "models"
    models: tuple[SavedModel, ...]

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS)

    @property
    def name(self) -> Option[str]:
        """For the next model to be saved or renamed."""
        return self.text("name", tr("Name"))

    @property
    def saved(self) -> OneOf[str]:
        return self.one_of("saved", tr("Saved model"), [each.name for each in self.models])

    @property
    def beneath(self) -> OneOf[str]:
        return self.one_of("beneath", tr("Under the estimates"), _BENEATH)

    @property
    def first_models(self) -> Several[str]:
        return self.several("first_models", tr("Models to put first"), self._names)

    @property
    def hidden_models(self) -> Several[str]:
        return self.several("hidden_models", tr("Models to hide"), self._names)

    def first_rows(self, rows: Mapping[str, str]) -> Several[str]:
        return self.several("first_rows", tr("Rows to put first"), rows)

    def hidden_rows(self, rows: Mapping[str, str]) -> Several[str]:
        return self.several("hidden_rows", tr("Rows to hide"), rows)

    def row(self, rows: Mapping[str, str]) -> OneOf[str]:
        return self.one_of("row", tr("Row to rename"), rows)

    def label(self, row: str) -> Option[str]:
        return self.text(f"label.{row}", tr("New name"))

    @property
    def exact(self) -> Option[bool]:
        return self.flag("exact", tr("Show each p-value"))

    def layout(self, rows: Mapping[str, str]) -> Layout:
        labels = ((row, self.label(row).value.strip()) for row in rows)
        return Layout(
            self.beneath.value == "intervals",
            self.first_models.value,
            self.hidden_models.value,
            self.first_rows(rows).value,
            self.hidden_rows(rows).value,
            tuple(pair for pair in labels if pair[1]),
        )

    @property
    def _names(self) -> dict[str, str]:
        return {**{each.name: each.name for each in self.models}, CURRENT: tr("The unsaved model")}
