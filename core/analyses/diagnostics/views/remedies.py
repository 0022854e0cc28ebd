"""What one click can do about a failed assumption."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ....display.rows import named
from ....errors import HatmatrixError
from ....formula import editing
from ....formula.syntax import parse_expression
from ....formula.terms import Formula
from ....model.fit import Fit
from ....model.spec import Inference, Model
from ....text import listing
from ...effects import effects
from .. import assumptions, checks, curvature
from ..response_scale import better_response
from .diagnostics import power_name
from .verdicts import far_out, ranked, verdict

_LONGEST_NAMED = 20
_MOST_EXCLUDED = 5  # more than a few is a matter of the model, not of the rows
# Box and Cox's powers, by what the formula has before the response.
_TRANSFORMS = {
    "log(": "log",
    "sqrt(": "square root",
    "I(": "square",
    "I(-1/": "reciprocal",
    "I(-1/sqrt(": "reciprocal square root",
}


@dataclass(frozen=True)
class Remedy:
    label: str
    model: Model
    inference: Inference


def offered(fit: Fit, ordered: bool = False) -> list[Remedy]:
    """Each remedy once, those for the worst verdict first."""
    return list({each.label: each for name in ranked(fit, ordered) for each in remedies(fit, name, ordered)}.values())


def remedies(fit: Fit, name: str, ordered: bool = False) -> list[Remedy]:
    status = verdict(fit, name, ordered).verdict
    if status == "good" or (status == "info" and name != "outliers"):
        return []
    offers = {
        "linearity": (_power, _transform),
        "variance": (_robust, _transform),
        "normality": (_transform,),
        "outliers": (_exclusion,),
        "independence": (_newey_west,),
        "collinearity": (_centring,),
    }
    return [remedy for offer in offers[name] for remedy in offer(fit)]


def _with_formula(fit: Fit, label: str, formula: Formula) -> Remedy:
    return Remedy(label, replace(fit.model, formula=str(formula)), fit.inference)


def _power(fit: Fit) -> Iterator[Remedy]:
    # A predictor's own test rarely leads Tukey's by much, and only a predictor can take a power.
    for bend in assumptions.testable_bends(fit)[:2]:
        if bend.variable and bend.test.pvalue < assumptions.ALPHA:
            formula = curvature.with_power(fit.design.formula, bend.variable, bend.power)
            yield _with_formula(fit, f"Add {power_name(bend)}", formula)
            return


def _transform(fit: Fit) -> Iterator[Remedy]:
    if not (best := better_response(fit)):
        return
    formula = fit.design.formula
    own = formula.response
    subject = own.label if len(own.label) <= _LONGEST_NAMED else "the response"
    # Where a reciprocal does best, the log goes the same way, and is far easier to read.
    for response in [parse_expression(f"log({own.code})"), best] if best.code.startswith("I(-1/") else [best]:
        words = _TRANSFORMS[response.code.rpartition(own.code)[0]]
        yield _with_formula(fit, f"Use the {words} of {subject}", replace(formula, response=response))


def _robust(fit: Fit) -> Iterator[Remedy]:
    yield Remedy("Use robust errors (HC3)", fit.model, Inference("HC3", level=fit.inference.level))


def _newey_west(fit: Fit) -> Iterator[Remedy]:
    yield Remedy("Use Newey-West errors", fit.model, Inference("HAC", level=fit.inference.level))


def _exclusion(fit: Fit) -> Iterator[Remedy]:
    if fit.model.exclude and not len(far_out(fit)):
        return  # each exclusion makes the next rows look extreme
    places = checks.outliers(fit, assumptions.ALPHA)
    labels = fit.rows.index[places if len(places) else assumptions.influential(fit)]
    if 0 < len(labels) <= _MOST_EXCLUDED:
        model = replace(fit.model, exclude=(*fit.model.exclude, *labels.tolist()))
        yield Remedy(f"Exclude {named(fit, labels)}", model, fit.inference)


def _centring(fit: Fit) -> Iterator[Remedy]:
    """For columns that overlap with their own powers or interactions, provided that the fit stays the same."""
    formula, factors = fit.design.formula, effects.factor_columns(fit)
    uses = Counter(name for term in formula.terms for name in term.columns if name not in factors)
    columns = [name for name, count in uses.items() if count > 1 and editing.transform(formula, name) == ""]
    if not columns:
        return
    for name in columns:
        formula = editing.with_transform(formula, name, "center")
    try:
        centred = fit.update(str(formula))
    except HatmatrixError:
        return
    if abs(centred.ssr - fit.ssr) <= 1e-8 * fit.ssr:
        yield _with_formula(fit, f"Centre {listing(columns, 3)}", formula)
