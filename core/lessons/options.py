"""The controls of each lesson."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from ..options import Bounded, OneOf, Option, Record
from ..text import Message, later, numbers, tr, trc

YOURS = "yours"
SEEDS = 10_000
PLACES = {
    "outlier": later("Outlier: far from the line"),
    "leverage": later("Leverage: far along x"),
    "influence": later("Influential: both"),
    "ordinary": later("Ordinary: neither"),
}
FLAWS = {
    "none": later("All assumptions hold"),
    "variance": later("Unequal variance"),
    "skew": later("Skewed errors"),
    "curve": later("A curve, not a line"),
    "dependence": later("Dependent errors"),
}
# Translators: how many lines the groups get.
LINES = {"one": later("One"), "parallel": later("Parallel"), "separate": later("Separate")}
STEPS = {
    "x": later("X and y"),
    "xx": later("X′X and X′y"),
    "inverse": later("The inverse, and b"),
    "covariance": later("s² and Cov(b)"),
    "hat": later("The hat matrix"),
    "correlations": later("R² from correlations"),
    "projection": later("A projection, in 3D"),
}


class LessonOptions(Record):
    @property
    def seed(self) -> Bounded[int]:
        # Translators: the number that fixes a random draw.
        return self.number("seed", tr("Seed"), 1, 0, SEEDS - 1)


class DataOptions(LessonOptions):
    """Of a lesson that draws either its own data or the sidebar's model."""

    own: ClassVar[Mapping[str, Message]]

    @property
    def data(self) -> OneOf[str]:
        return self.one_of("data", tr("Data"), {**self.own, YOURS: later("Your data")})

    def x(self, predictors: Mapping[str, str]) -> OneOf[str]:
        return self.one_of("x", tr("Predictor"), predictors)


class CovarianceOptions(DataOptions):
    page = "covariance"
    own: ClassVar = {"cloud": later("Cloud"), "parabola": later("Parabola"), "students": later("Students")}

    @property
    def view(self) -> OneOf[str]:
        return self.one_of("view", tr("Show"), {"rectangles": tr("Rectangles"), "worksheet": tr("Worksheet")})

    @property
    def correlation(self) -> Bounded[float]:
        return self.number("r", tr("Correlation"), 0.6, -1.0, 1.0)


class LeastSquaresOptions(DataOptions):
    page = "least_squares"
    own: ClassVar = {"own": later("Ten points")}

    @property
    def view(self) -> OneOf[str]:
        return self.one_of("view", tr("Show"), {"line": tr("Your line"), "parts": tr("R²")})

    @property
    def correlation(self) -> Bounded[float]:
        return self.number("r", tr("Correlation"), 0.8, -1.0, 1.0)

    @property
    def best(self) -> Option[bool]:
        return self.flag("best", tr("Show the best line"))


class SamplingOptions(DataOptions):
    page = "sampling"
    own: ClassVar = {"model": later("Known model")}

    @property
    def count(self) -> OneOf[int]:
        return self.one_of("count", tr("Samples"), {count: numbers.whole(count) for count in (1, 6, 10, 1000)}, 1000)

    def rows(self, population: int = 200) -> Bounded[int]:
        """At first fewer than the population, so that the samples differ."""
        usual = 20 if population > 20 else max(2, population // 2)
        return self.number("n", tr("Rows in each"), usual, 2, min(200, max(3, population)))

    @property
    def flaw(self) -> OneOf[str]:
        return self.one_of("flaw", tr("Assumptions"), FLAWS)

    @property
    def hc3(self) -> Option[bool]:
        return self.flag("hc3", tr("Robust errors (HC3)"))


class InfluenceOptions(DataOptions):
    page = "influence"
    own: ClassVar = {"own": later("Made up")}

    @property
    def place(self) -> OneOf[str]:
        return self.one_of("place", tr("Put the added point"), PLACES, "influence")


class DummiesOptions(DataOptions):
    page = "dummies"
    own: ClassVar = {"penguins": later("Penguins")}

    @property
    def lines(self) -> OneOf[str]:
        return self.one_of("lines", tr("Lines"), LINES, "parallel")

    def factor(self, factors: Mapping[str, str]) -> OneOf[str]:
        return self.one_of("factor", tr("Factor"), factors)

    def reference(self, levels: Iterable[str]) -> OneOf[str]:
        return self.one_of("reference", tr("Reference level"), levels)


class ShadowsOptions(LessonOptions):
    page = "shadows"

    @property
    def view(self) -> OneOf[str]:
        # Translators: "Corner" and "Edge" are where a plane in 3D is seen from.
        return self.one_of("view", tr("View"), {"above": tr("Corner"), "X1": "X1", "X2": "X2", "edge": tr("Edge")})

    @property
    def model(self) -> OneOf[str]:
        models = {"X1 + X2": trc("predictors", "Both")} | {name: tr("{name} only", name=name) for name in ("X1", "X2")}
        return self.one_of("model", tr("Predictors in the plane"), models)

    @property
    def correlation(self) -> Bounded[float]:
        return self.number("r", tr("Correlation of {first} and {second}", first="X1", second="X2"), 0.9, 0.0, 1.0)

    @property
    def noise(self) -> Bounded[float]:
        return self.number("noise", tr("Noise SD"), 0.2, 0.0, 1.0)


class HoldingOptions(LessonOptions):
    page = "holding"

    @property
    def step(self) -> OneOf[str]:
        steps = {"alone": tr("Exercise alone"), "groups": tr("Age held fixed"), "removed": tr("Age taken out")}
        return self.one_of("step", tr("Show"), steps)

    @property
    def correlation(self) -> Bounded[float]:
        return self.number("r", tr("Correlation of age and exercise"), 0.8, -0.9, 0.9)


class WobbleOptions(LessonOptions):
    page = "wobble"

    @property
    def correlation(self) -> Bounded[float]:
        return self.number("r", tr("Correlation of {first} and {second}", first="x1", second="x2"), 0.2, 0.0, 1.0)


class NoiseOptions(LessonOptions):
    page = "noise"

    @property
    def candidates(self) -> Bounded[int]:
        return self.number("candidates", tr("Candidate predictors"), 30, 1, 40)

    @property
    def rows(self) -> Bounded[int]:
        return self.number("rows", tr("Rows"), 50, 10, 200)

    @property
    def criterion(self) -> OneOf[str]:
        return self.one_of("criterion", tr("Criterion"), {"aic": tr("AIC"), "bic": tr("BIC")})


class MatricesOptions(LessonOptions):
    page = "matrices"

    @property
    def step(self) -> OneOf[str]:
        return self.one_of("step", tr("Step"), {step: str(number) for number, step in enumerate(STEPS, 1)})

    @property
    def scaling(self) -> OneOf[str]:
        scalings = {
            "raw": tr("As they are"),
            "centred": trc("columns", "Centred"),
            "standardised": trc("columns", "Standardised"),
        }
        return self.one_of("scaling", tr("Columns"), scalings)

    @property
    def responses(self) -> list[Bounded[float]]:
        """Of the three observations that are projected."""
        return [self.number(name, name, y, -2.0, 2.0) for name, y in (("y1", 0.5), ("y2", -0.5), ("y3", 2.0))]
