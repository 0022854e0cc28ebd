"""The controls of the Collinearity screen."""

from dataclasses import dataclass

from ...display.names import choices_of
from ...model.fit import Fit
from ...options import OneOf, Record
from ...text import Message, later, later_c, tr
from .collinearity import Scaling, closest_pair

TABS = {
    "vif": later("VIF"),
    "matrices": later("Matrices"),
    "eigenvalues": later("Eigenvalues"),
    "alone": later("Alone and together"),
    "ellipse": later("Ellipse"),
}
MATRICES = {
    "correlation": later("Correlations"),
    "inverse": later("Their inverse"),
    "partial": later("Partial correlations"),
}
SCALINGS: dict[Scaling, Message] = {
    "centred": later_c("scaling of the columns", "Centred"),
    "uncentred": later("Uncentred"),
    "belsley": later("Uncentred, with the intercept"),
}


@dataclass(frozen=True)
class Options(Record):
    page = "collinearity"
    fit: Fit

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS)

    @property
    def matrix(self) -> OneOf[str]:
        return self.one_of("matrix", tr("Matrix"), MATRICES)

    @property
    def scaling(self) -> OneOf[Scaling]:
        return self.one_of("scaling", tr("Columns"), SCALINGS)

    @property
    def x(self) -> OneOf[str]:
        return self.one_of("x", tr("Across"), choices_of(self.fit, closest_pair(self.fit)))

    @property
    def y(self) -> OneOf[str]:
        across = self.x.value
        return self.one_of(
            "y", tr("Up"), choices_of(self.fit, [name for name in closest_pair(self.fit) if name != across])
        )
