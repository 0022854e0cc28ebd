"""The controls of the Scatter and 3D screen."""

from dataclasses import dataclass

from ...display.names import choice, choices_of
from ...errors import HatmatrixError
from ...formula.syntax import Expression
from ...model.fit import Fit
from ...options import Bounded, OneOf, Option, Record, Several
from ...text import Message, later, later_c, tr
from ..effects.surface import bent
from . import small_models
from .views import plotted, scatter, scatter_3d

TABS = {"two": later("Two variables"), "matrix": later("Scatter matrix"), "3d": later("3D")}
SHAPES: dict[int | str, Message] = {
    "model": later("The model"),
    1: later("Line"),
    2: later("Parabola"),
    0: later_c("no fitted line", "None"),
}
# Translators: the model of the two predictors that are drawn.
MODELS = {"alone": later("These two"), "full": later("Full model")}
_USUAL_VARIABLES, _MOST_VARIABLES, _MOST_RESIDUALS = 4, 8, 150


@dataclass(frozen=True)
class Options(Record):
    page = "scatter"
    fit: Fit

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS)

    @property
    def y(self) -> OneOf[str]:
        return self.one_of("y", tr("Up"), self._labels)

    @property
    def x(self) -> OneOf[str]:
        if not (across := self.across):
            raise HatmatrixError(tr("No other variable can go across. Choose another to go up."))
        return self.one_of("x", tr("Across"), across)

    @property
    def group(self) -> OneOf[str | None]:
        names, usual = plotted.groupings(self.fit)
        choices: dict[str | None, str] = {None: tr("No group"), **choices_of(self.fit, names)}
        return self.one_of("group", tr("Colour by"), choices, usual)

    @property
    def shape(self) -> OneOf[int | str]:
        """The degree of a curve in x alone or, first where it differs from the line, the sidebar's model."""
        own = small_models.has_own_curve(self.fit, *self.variables(self.x.value, self.y.value))
        shapes = {shape: name for shape, name in SHAPES.items() if own or shape != "model"}
        return self.one_of("shape", tr("Fitted curve"), shapes, 1 if self.separate.value else None)

    @property
    def separate(self) -> Option[bool]:
        return self.flag("separate", tr("Separate lines"))

    @property
    def confidence(self) -> Option[bool]:
        return self.flag("confidence", tr("Confidence band"), True)

    @property
    def prediction(self) -> Option[bool]:
        return self.flag("prediction", tr("Prediction band"))

    @property
    def residuals(self) -> Option[bool]:
        return self.flag("residuals", tr("Residuals"))

    @property
    def smoother(self) -> Option[bool]:
        return self.flag("smoother", tr("Smoother"))

    @property
    def matrix(self) -> Several[str]:
        labels = self._labels
        return self.several("matrix", tr("Variables"), labels, list(labels)[:_USUAL_VARIABLES], _MOST_VARIABLES)

    @property
    def across(self) -> dict[str, str]:
        """The labels of the variables that a line can be fitted along."""
        up, offered = self.y.value, plotted.variables(self.fit)
        return {
            code: choice(self.fit.rows.table, each)
            for code, each in offered.items()
            if code != up and len(each.columns) == 1
        }

    @property
    def layers(self) -> scatter.Layers:
        shape = self.shape.value
        return scatter.Layers(
            shape if isinstance(shape, int) else 1,
            self.group.value,
            whole_model=shape == "model",
            separate=self.separate.value,
            confidence=self.confidence.value,
            prediction=self.prediction.value,
            smoother=self.smoother.value,
            residuals=self.residuals.value,
        )

    def variables(self, *codes: str) -> tuple[Expression, ...]:
        return tuple(plotted.variables(self.fit)[code] for code in codes)

    @property
    def _labels(self) -> dict[str, str]:
        return {code: choice(self.fit.rows.table, each) for code, each in plotted.variables(self.fit).items()}


@dataclass(frozen=True)
class SceneOptions(Record):
    """Those of the 3D tab alone."""

    page = "scene"
    fit: Fit

    @property
    def x(self) -> OneOf[str]:
        return self.one_of("x", tr("Across"), choices_of(self.fit, self.columns))

    @property
    def y(self) -> OneOf[str]:
        across = self.x.value
        return self.one_of("y", tr("In depth"), choices_of(self.fit, [name for name in self.columns if name != across]))

    @property
    def model(self) -> OneOf[str]:
        return self.one_of("model", tr("Model"), MODELS)

    @property
    def surface(self) -> Option[bool]:
        return self.flag("surface", tr("Fitted surface"), True)

    @property
    def contours(self) -> Option[bool]:
        return self.flag("contours", tr("Contours"), self.x.value in bent(self.fit) or self.y.value in bent(self.fit))

    @property
    def residuals(self) -> Option[bool]:
        return self.flag("residuals", tr("Residuals"), self.fit.nobs <= _MOST_RESIDUALS)

    @property
    def confidence(self) -> Option[bool]:
        return self.flag("confidence", tr("Confidence surfaces"))

    @property
    def ellipsoid(self) -> Option[bool]:
        return self.flag("ellipsoid", tr("Data ellipsoid"))

    @property
    def level(self) -> Bounded[int]:
        # Translators: the percentage of the data that lies within the ellipsoid.
        return self.number("level", tr("Share within it"), 95, 10, 99)

    @property
    def columns(self) -> list[str]:
        """The numeric columns beside the response."""
        return [each.columns[0] for each in list(plotted.variables(self.fit).values())[1:]]

    def layers(self, group: str | None) -> scatter_3d.Layers:
        return scatter_3d.Layers(
            self.model.value == "full",
            group,
            surface=self.surface.value,
            contours=self.contours.value,
            residuals=self.residuals.value,
            confidence=self.confidence.value,
            ellipsoid=self.level.value / 100 if self.ellipsoid.value else None,
        )
