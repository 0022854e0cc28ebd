"""A transform of the response: the remedy that linearity, constant variance and normality share."""

from collections.abc import Iterator
from dataclasses import replace

from ....display.abridging import shortened
from ....display.names import label_of
from ....formula.syntax import parse_expression
from ....model.fit import Fit
from ....text import tr
from ..response_scale import better_response
from .record import Remedy, with_formula

_LONGEST_NAME = 28


def transforms(fit: Fit) -> Iterator[Remedy]:
    if not (best := better_response(fit)):
        return
    formula = fit.design.formula
    own = formula.response
    name = shortened(label_of(fit, own), _LONGEST_NAME)
    # Box and Cox's powers, by what the formula has before the response.
    labels = {
        "log(": tr("Use the log of {name}", name=name),
        "sqrt(": tr("Use the square root of {name}", name=name),
        "I(": tr("Use the square of {name}", name=name),
        "I(-1/": tr("Use the reciprocal of {name}", name=name),
        "I(-1/sqrt(": tr("Use the reciprocal square root of {name}", name=name),
    }
    # Where a reciprocal does best, the log goes the same way, and is far easier to read.
    for response in [parse_expression(f"log({own.code})"), best] if best.code.startswith("I(-1/") else [best]:
        yield with_formula(fit, labels[response.code.rpartition(own.code)[0]], replace(formula, response=response))
