"""The controls of the effect plots, which are a tab of Model fit."""

from dataclasses import dataclass

from ...errors import HatmatrixError
from ...model.fit import Fit
from ...options import OneOf, Record
from ...text import tr
from .effects import interacting


@dataclass(frozen=True)
class Options(Record):
    page = "fit"
    fit: Fit

    @property
    def predictor(self) -> OneOf[str]:
        if not self.fit.terms:
            raise HatmatrixError(tr("An effect plot needs a predictor. Add one."))
        return self.one_of("effect", tr("Predictor"), self.fit.design.formula.predictors)

    def by(self, column: str) -> OneOf[str | None]:
        """The predictors that interact with this one come first, and the first of them is the default."""
        crossed = interacting(self.fit, column)
        choices: dict[str | None, str] = {None: tr("Nothing")}
        choices |= {name: name for name in (*crossed, *self.fit.design.formula.predictors) if name != column}
        return self.one_of(f"by.{column}", tr("Split by"), choices, next(iter(crossed), None))
