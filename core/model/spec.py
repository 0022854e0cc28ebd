"""What the user asks for: the model, and how to draw inferences from it."""

from collections.abc import Container, Hashable
from dataclasses import dataclass, field, replace
from numbers import Real

from ..errors import HatmatrixError, unknown
from ..text import tr

COV_TYPES = ("classical", "HC0", "HC1", "HC2", "HC3", "cluster", "HAC")


@dataclass(frozen=True)
class Model:
    formula: str
    weights: str | None = None
    exclude: tuple[Hashable, ...] = ()
    reference: tuple[tuple[str, str], ...] = ()  # (column, level)

    def within(self, labels: Container[Hashable]) -> "Model":
        """For a table with these rows. One that a filter has removed is not there to exclude."""
        return replace(self, exclude=tuple(label for label in self.exclude if label in labels))


@dataclass(frozen=True)
class Inference:
    cov_type: str = "classical"
    cluster: str | None = None
    lags: int | None = None
    level: float = 0.95

    def __post_init__(self) -> None:
        if self.cov_type not in COV_TYPES:
            raise unknown(
                tr('There is no kind of standard error "{name}".', name=self.cov_type), self.cov_type, COV_TYPES
            )
        if (self.cov_type == "cluster") != (self.cluster is not None):
            raise HatmatrixError(tr('Clustered errors need both cov_type="cluster" and a cluster column.'))
        if self.lags is not None and (
            self.cov_type != "HAC" or not isinstance(self.lags, Real) or self.lags < 0 or self.lags % 1
        ):
            raise HatmatrixError(tr('Lags are a whole number from 0 up, and go with cov_type="HAC".'))
        check_level(self.level)

    @property
    def robust(self) -> bool:
        return self.cov_type != "classical"

    @property
    def classical(self) -> "Inference":
        return Inference(level=self.level)

    def lags_for(self, nobs: int) -> int:
        """The lags asked for, or Newey and West's rule of thumb."""
        return int(4 * (nobs / 100) ** (2 / 9) if self.lags is None else self.lags)


def check_level(level: float) -> float:
    if not 0 < level < 1:
        raise HatmatrixError(
            tr("A confidence level lies between 0 and 1, as 0.95 does; {level} does not.", level=str(level))
        )
    return level


@dataclass(frozen=True)
class SavedModel:
    name: str
    model: Model
    inference: Inference = field(default_factory=Inference)
