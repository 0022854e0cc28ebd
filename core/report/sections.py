"""The sections that a report can hold, in their order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..analyses.brief import Brief
from ..analyses.paper import guarded, part
from ..analyses.robustness import robustness
from ..analyses.selection import stability, subsets
from ..display.blocks import Block, Figure, Finding, Table, Text
from ..errors import listing, unknown
from ..model.fit import Fit
from ..project.dataset import Memo
from ..project.project import Project
from . import report_comparisons as compare
from . import report_model as model
from .method import method
from .opening import opening


@dataclass(frozen=True)
class Section:
    title: str
    view: Callable[[Fit, Brief], Iterable[Block]]
    usual: bool = False
    seconds: Callable[[Fit, Brief], float] = lambda fit, brief: 0  # roughly, where that can be long


_LONG = 10  # seconds
ALWAYS = ("findings", "method")
# How the settings begin that show a section's page to have been used.
_USED = {"predict": "predict.value.", "stepwise": "stepwise.", "robustness": "robustness.coefficient"}
_OF_PREDICTORS = ("collinearity", "stepwise", "subsets", "stability")
SECTIONS = {
    "findings": Section("Findings", opening),
    "method": Section("Data and method", method),
    "summary": Section("Data summary", model.variables, True),
    "scatter": Section("Scatter plot", model.scatter_plots, True),
    "fit": Section("Model fit", model.model, True),
    "effects": Section("Effects", model.effect_plots, True),
    "nested": Section("Tests of terms", compare.tests, True),
    "diagnostics": Section("Diagnostics", model.checks, True),
    "collinearity": Section("Collinearity", compare.overlap, True),
    "predict": Section("Prediction", model.prediction),
    "bootstrap": Section("Bootstrap", model.bootstrapped, False, model.bootstrap_seconds),
    "stepwise": Section("Stepwise selection", compare.selection),
    "subsets": Section(
        "All subsets", compare.all_subsets, False, lambda fit, _: subsets.SECONDS * (len(fit.terms) > 40)
    ),
    "stability": Section("Stability", compare.steadiness, False, lambda fit, _: stability.expected_seconds(fit)),
    "robustness": Section("Robustness", compare.survival, False, lambda fit, _: robustness.expected_seconds(fit)),
    "saved": Section("Saved models", compare.saved_models),
}


def is_usual(key: str, brief: Brief) -> bool:
    return SECTIONS[key].usual or (key == "saved" and bool(brief.saved))


def starts_on(fit: Fit, key: str, brief: Brief) -> bool:
    used = key in _USED and brief.touched(_USED[key]) and SECTIONS[key].seconds(fit, brief) <= _LONG
    return is_usual(key, brief) or bool(used)


def named(keys: Iterable[str] | None, brief: Brief) -> list[str]:
    """The sections that a caller asks for, in order. None is the usual ones, and "all" is every one."""
    if keys is None:
        keys = [key for key in SECTIONS if is_usual(key, brief)]
    wanted = [keys] if isinstance(keys, str) else list(keys)
    for key in wanted:
        if key not in (*SECTIONS, "all"):
            raise unknown("section", key, [*SECTIONS, "all"])
    if "all" in wanted:
        wanted = [key for key in SECTIONS if key != "saved" or brief.saved]
    return [key for key in SECTIONS if key in (*ALWAYS, *wanted)]


def chosen(fit: Fit, project: Project, brief: Brief) -> list[str]:
    """The sections that are switched on in a project."""
    switches = Brief(settings=project.settings)
    return named([key for key in SECTIONS if switches.flag(f"report.with.{key}", starts_on(fit, key, brief))], brief)


def section(fit: Fit, key: str, brief: Brief) -> list[Block]:
    """A section that cannot be made says why."""
    if key in _OF_PREDICTORS and not fit.df_model:
        return [Text("The model has no predictors that vary, so there are none to compare.")]
    return guarded(SECTIONS[key].view(fit, brief))


def written(fit: Memo[Fit], keys: Iterable[str], brief: Brief) -> Iterator[tuple[str, list[Block]]]:
    return ((SECTIONS[key].title, fit(section, key, brief)) for key in keys)


def usual_title(fit: Fit) -> str:
    formula = fit.design.formula
    on = f" on {listing(formula.predictors)}" * (0 < len(formula.predictors) <= 3)
    return f"Regression of {formula.response.label}{on}"


def exhibits(blocks: Iterable[Block]) -> dict[str, Table | Figure]:
    """A section's tables and figures, under distinct names."""
    found: dict[str, Table | Figure] = {}
    for block in part(blocks):
        if isinstance(block, Table | Figure):
            name = f"Table: {block.title}" if isinstance(block, Table) else f"Figure: {block.description}"
            found[name + f" ({len(found) + 1})" * (name in found)] = block
    return found


def wait(fit: Fit, keys: Iterable[str], brief: Brief) -> list[Block]:
    slow = [SECTIONS[key].title for key in keys if SECTIONS[key].seconds(fit, brief) > _LONG]
    return [
        Finding(f"With a model of this size, a download will wait a good while for {listing(slow)}.", "caution")
    ] * bool(slow)
