"""The five lectures that ship, all on examples. docs/teaching.md lists them."""

from ..data.examples import describe
from ..data.source import Source
from ..model.spec import Model
from ..options import Setting
from ..text import later, tr
from .lecture import Lecture, Screen
from .project import Project

TITLES = {
    "line": later("From covariance to a line"),
    "slope": later("How sure is a slope?"),
    "several": later("Several predictors"),
    "wrong": later("When the model is wrong"),
    "choosing": later("Collinearity and choosing a model"),
}


def lecture(name: str) -> Lecture:
    """With its notes in the visitor's language."""
    screens = {"line": _line, "slope": _slope, "several": _several, "wrong": _wrong, "choosing": _choosing}[name]
    return Lecture(tuple(screens()))


def _screen(page: str, note: str, example: str = "body", formula: str = "", **options: Setting) -> Screen:
    settings = tuple(sorted((f"{page.removeprefix('learn_')}.{name}", value) for name, value in options.items()))
    return Screen(page, Project(Source(example), Model(formula or describe(example).formula), settings=settings), note)


def _line() -> list[Screen]:
    return [
        _screen("learn_covariance", tr("Move the correlation from −1 to 1.")),
        _screen("learn_covariance", tr("Why is this covariance zero?"), data="parabola"),
        _screen("learn_covariance", tr("From the products to the line."), data="students", view="worksheet"),
        _screen("learn_least_squares", tr("Who can find the best line?")),
        _screen("learn_least_squares", tr("How much does the line explain?"), view="parts"),
        _screen("learn_least_squares", tr("The same on real data."), "students", data="yours"),
    ]


def _slope() -> list[Screen]:
    return [
        _screen("learn_sampling", tr("Draw one sample several times."), count=1),
        _screen("learn_sampling", tr("Count the intervals that miss."), count=10),
        _screen("learn_sampling", tr("Four times the rows halve the spread.")),
        _screen("learn_sampling", tr("Read the coverage, then switch on HC3."), flaw="variance"),
        _screen("learn_sampling", tr("Read the coverage, then switch on HC3."), flaw="dependence"),
        _screen("fit", tr("Read the standard errors, t and intervals."), "sleep"),
        _screen("predict", tr("Why is one interval so much wider?"), "sleep"),
    ]


def _several() -> list[Screen]:
    return [
        _screen("scatter", tr("Turn the plane."), "wire_bond", tab="3d"),
        _screen("learn_holding", tr("Does exercise raise cholesterol?")),
        _screen("learn_matrices", tr("From the columns to the coefficients."), "wire_bond"),
        _screen("learn_matrices", tr("R² from the correlations alone."), step="correlations"),
        _screen("learn_shadows", tr("Which predictor would you drop?"), view="X1"),
        _screen("learn_dummies", tr("One line, parallel lines or separate ones?")),
        _screen("nested", tr("Is the interaction needed?"), "penguins", drop=("species:sex",)),
    ]


def _wrong() -> list[Screen]:
    same, income = tr("The same fit each time. Is the model right?"), "prestige ~ education + {} + women + type"
    return [
        *(_screen("diagnostics", same, "anscombe", f"y{k} ~ x{k}", tab="residuals") for k in range(1, 5)),
        _screen("learn_influence", tr("Visit the four places, then drag the point."), place="outlier"),
        _screen("diagnostics", tr("Which assumption fails?"), "prestige", income.format("income")),
        _screen("diagnostics", tr("Does the logarithm help?"), "prestige", income.format("log(income)")),
        _screen("robustness", tr("Does the coefficient survive?"), "prestige", coefficient="education"),
    ]


def _choosing() -> list[Screen]:
    return [
        _screen("learn_wobble", tr("Raise the correlation to 0.99, and compare A with B."), r=0.0),
        _screen("collinearity", tr("F is significant, and no t is."), "cement"),
        _screen("collinearity", tr("Which predictors overlap?"), "longley"),
        _screen("stepwise", tr("Which term goes next?"), "cheddar"),
        _screen("learn_noise", tr("How many of these predictors are real?")),
        _screen("stepwise", tr("Would another sample choose the same terms?"), "diabetes", tab="stability"),
    ]
