"""The controls of the Robustness screen."""

from dataclasses import dataclass

from ...display.names import choices_of
from ...model.fit import Fit
from ...options import OneOf, Record
from ...text import tr
from ..fit.views.resampled import coefficients


@dataclass(frozen=True)
class Options(Record):
    page = "robustness"
    fit: Fit

    @property
    def coefficient(self) -> OneOf[str]:
        return self.one_of("coefficient", tr("Coefficient"), choices_of(self.fit, coefficients(self.fit)))
