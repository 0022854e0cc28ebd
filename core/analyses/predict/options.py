"""The controls of the Predict screen."""

from dataclasses import dataclass

from ...model.fit import Fit
from ...options import Bounded, OneOf, Option, Record, Several
from ...text import later, tr
from .views import cases

TABS = {"case": later("One case"), "file": later("A file")}
_MOST_ASKED, _FIRST_ASKED = 12, 5


@dataclass(frozen=True)
class Options(Record):
    page = "predict"
    fit: Fit

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS)

    @property
    def chosen(self) -> Several[str] | None:
        """Which inputs to set. None if they are few enough to ask for all."""
        names = list(cases.inputs(self.fit))
        if len(names) <= _MOST_ASKED:
            return None
        return self.several("chosen", tr("Values to set; the others stay typical"), names, names[:_FIRST_ASKED])

    def value(self, name: str) -> OneOf[str] | Option[str] | Bounded[float]:
        """A level, a date as text, or a number."""
        key, label, wanted = f"value.{name}", cases.label(self.fit, name), cases.inputs(self.fit)[name]
        if wanted.levels:
            return self.one_of(key, label, wanted.levels, str(wanted.default))
        if isinstance(wanted.default, str):
            return self.text(key, label, wanted.default)
        return self.number(key, label, wanted.default)

    @property
    def case(self) -> cases.Case:
        names = chosen.value if (chosen := self.chosen) else cases.inputs(self.fit)
        return tuple((name, self.value(name).value) for name in names)

    @property
    def along(self) -> OneOf[str]:
        return self.one_of("along", tr("Chart along"), self.fit.design.formula.predictors)
