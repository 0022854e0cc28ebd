"""The controls of the saved models, which are a tab of Robustness."""

from dataclasses import dataclass

from ...model.spec import SavedModel
from ...options import OneOf, Option, Record
from ...text import tr


@dataclass(frozen=True)
class Options(Record):
    page = "robustness"
    models: tuple[SavedModel, ...]

    @property
    def name(self) -> Option[str]:
        """For the next model to be saved."""
        return self.text("name", tr("Name"))

    @property
    def saved(self) -> OneOf[str]:
        return self.one_of("saved", tr("Saved model"), [each.name for each in self.models])
