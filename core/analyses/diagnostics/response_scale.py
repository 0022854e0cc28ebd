"""The scale of the response: which power of it suits the model, and the way back from a transform."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ...columns import Array, kind
from ...formula.functions import evaluate, has_derived
from ...formula.syntax import Expression, parse_expression
from ...model.fit import Fit
from ...model.remembered import remembered
from .auxiliary import unexplained

# Each keeps the order of the values, so that coefficients keep their signs.
_POWERS = {
    -2: "I(-1/{}^2)",
    -1: "I(-1/{})",
    -0.5: "I(-1/sqrt({}))",
    0: "log({})",
    0.5: "sqrt({})",
    1: "{}",
    2: "I({}^2)",
}
_WITHIN_95 = 1.92  # half of chi-squared's 95% point on 1 df
_INVERSES: dict[str, Callable[[Array], Array]] = {
    "I": np.asarray,
    "log": np.exp,
    "log2": np.exp2,
    "log10": lambda values: 10**values,
    "log1p": np.expm1,
    "sqrt": lambda values: np.maximum(values, 0) ** 2,
    "exp": lambda values: np.log(np.maximum(values, 0)),
}


def box_cox(fit: Fit) -> pd.Series:
    """The profile log-likelihood of round powers of a positive response, less its largest value."""
    logs = np.log(fit.response)
    centred = logs - logs.mean()
    columns = (np.exp(power * centred) / power if power else logs for power in _POWERS)
    rss = np.array([rest @ rest for rest in unexplained(fit, (fit.rows.weighted(each) for each in columns))])
    likelihood = pd.Series(-fit.nobs / 2 * np.log(np.maximum(rss, 1e-300)), list(_POWERS))
    return likelihood - likelihood.max()


@remembered
def better_response(fit: Fit) -> Expression | None:
    """Box and Cox's choice, with the log preferred if it is plausible. None if the response may as well stay."""
    response = fit.design.formula.response
    if response.kind != "name" or kind(fit.rows.table[response.head]) != "number" or fit.response.min() <= 0:
        return None
    with np.errstate(all="ignore"):
        likelihood = box_cox(fit)
    # A likelihood that still rises at -2 is chasing a large outlier.
    if not likelihood.loc[1] < -_WITHIN_95 or likelihood.idxmax() == -2:
        return None
    return parse_expression(
        _POWERS[0 if likelihood.loc[0] > -_WITHIN_95 else likelihood.idxmax()].format(response.code)
    )


def original_units(fit: Fit, values: Array) -> Array | None:
    """Values of a transformed response in its column's units, or None if there is no one way back.

    One beyond the transform's reach, such as a negative root, goes to the end of the column's range.
    """
    node = fit.design.formula.response
    if node.kind == "name" or len(node.columns) > 1 or has_derived(node):
        return None
    with np.errstate(all="ignore"):
        while node.kind != "name":
            holders = [part for part in node.parts if part.columns]
            undone = _undo(fit, node, holders[0], values) if len(holders) == 1 else None
            if undone is None:
                return None
            node, values = holders[0], undone
    return values


def is_reached(fit: Fit, values: Array) -> Array:
    """Whether some value of the response's column transforms to each. None gives a negative root, for one."""
    if (back := original_units(fit, values)) is None:
        return np.ones(len(values), dtype=bool)
    again = evaluate(fit.design.formula.response, lambda _: back, fit.design.variables.learned)
    return np.asarray(np.isfinite(back) & np.isclose(again, values, 1e-6, 1e-6 * np.ptp(fit.response)))


def _undo(fit: Fit, node: Expression, inner: Expression, values: Array) -> Array | None:
    """The values of `inner` that give these values of `node`."""
    variables = fit.design.variables
    if node.kind in ("group", "signed"):
        return -values if node.head == "-" else values
    if node in variables.learned:
        return np.asarray(values * variables.learned[node][1] + variables.learned[node][0])
    if node.kind == "call":
        return _INVERSES[node.head](values) if node.head in _INVERSES else None
    seen, place = variables.values(inner), node.parts.index(inner)
    if node.kind == "power":
        other = variables.values(node.parts[1 - place])
        if place:
            return np.asarray(np.log(np.maximum(values, 0)) / np.log(other))
        return np.maximum(values, 0) ** (1 / other) if seen.min() >= 0 else None
    # The other parts of a chain are constants, so any one row shows what they come to.
    row = np.abs(seen).argmin() if node.operators[0] in "+-" else np.abs(seen).argmax()
    whole, operator = variables.values(node)[row], ("+", *node.operators)[place]
    if node.operators[0] in "+-":
        return np.asarray((values - whole) * (-1 if operator == "-" else 1) + seen[row])
    if operator == "/":
        return seen[row] / np.maximum(values / whole, 0) if seen.min() > 0 else None
    return np.asarray(values / whole * seen[row])
