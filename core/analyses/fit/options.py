"""The controls of the Model fit screen."""

from dataclasses import dataclass

from ...display.names import choices_of
from ...model.fit import Fit
from ...options import Bounded, OneOf, Record
from ...text import later, numbers, tr
from .bootstrap import RESAMPLES
from .views.resampled import coefficients

TABS = {
    "coefficients": later("Coefficients"),
    "words": later("In words"),
    "variation": later("Variation"),
    "bootstrap": later("Bootstrap"),
    "summary": later("R summary"),
}


@dataclass(frozen=True)
class Options(Record):
    page = "fit"
    fit: Fit

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS)

    @property
    def coefficient(self) -> OneOf[str]:
        return self.one_of("coefficient", tr("Coefficient"), choices_of(self.fit, coefficients(self.fit)))

    @property
    def resamples(self) -> OneOf[int]:
        choices = {each: numbers.whole(each) for each in (500, RESAMPLES, 10_000)}
        return self.one_of("resamples", tr("Resamples"), choices, RESAMPLES)

    @property
    def seed(self) -> Bounded[int]:
        return self.number("seed", tr("Seed"), 0, 0, 10**9)
