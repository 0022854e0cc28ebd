"""Simple slopes: the slope of one predictor at chosen values of others, and where it is significant."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ...columns import Array
from ...errors import HatmatrixError
from ...formula import syntax
from ...formula.functions import is_call
from ...formula.syntax import Expression
from ...model.fit import Fit
from ...text import tr
from .combinations import Cases, Step, crossed, estimates, numeric_step, slope_rows
from .effects import interacting
from .predictors import Values, chosen, form, is_binned, is_straight, labelled, observed, predictor

_SEARCHED = 400  # points across a moderator that enters as a curve


def slopes(
    fit: Fit, column: str, by: str | Sequence[str] | None = None, at: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The slope of `column` at each level of `by`, or at its mean − SD, mean and mean + SD, as R's emtrends gives it.

    `at` gives other values. Other numbers are at their means, and other factors are averaged with equal weights.
    "log(x)" asks for the slope per unit of that term. The slope of a factor of two levels is their difference.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("prestige ~ education * type + women", hm.example("prestige"))
    >>> hm.slopes(fit, "education", by="type")["estimate"].round(2).to_dict()
    {'bc': 4.31, 'prof': 3.67, 'wc': 7.04}
    """
    variable, varied = _variable(fit, column), [by] if isinstance(by, str) else list(by or ())
    values = chosen(fit, varied, at)
    for name in varied:
        _require_moderator(fit, variable, name)
    index = labelled(values, varied) if varied else pd.Index([column])
    return estimates(fit, rows_at(fit, variable, values), index)


def _variable(fit: Fit, label: str) -> Expression:
    """A predictor, or its form in the model."""
    names = fit.design.formula.predictors
    forms = {} if label in names else {each.label: each for each in (form(fit, name) for name in names)}
    variable = forms.get(label) or syntax.name(str(label))
    if len(predictor(fit, variable.columns[0]).levels) > 2 or is_binned(fit, variable.columns[0]):
        raise HatmatrixError(tr("{name} enters by its levels, so it has no slope. Compare its means.", name=label))
    return variable


def moderators(fit: Fit, variable: Expression) -> list[str]:
    """The predictors on which its slope depends. Along a curve, that includes itself."""
    column = variable.columns[0]
    bends = not predictor(fit, column).levels and not is_straight(fit, variable)
    return [*interacting(fit, column), column] if bends else interacting(fit, column)


def _require_moderator(fit: Fit, variable: Expression, name: str) -> None:
    if name not in moderators(fit, variable):
        raise HatmatrixError(
            tr(
                "In this model the slope of {x} is the same at every value of {by}. Add their interaction.",
                x=variable.label,
                by=name,
            )
        )


def rows_at(fit: Fit, variable: Expression, values: Mapping[str, Values]) -> Array:
    return _rows(fit, variable, crossed({name: list(each.values()) for name, each in values.items()}))


def _rows(fit: Fit, variable: Expression, cases: Cases) -> Array:
    column = variable.columns[0]
    own = predictor(fit, column)
    step = Step(column, *own.level_values) if own.is_factor else numeric_step(fit, column, variable, cases)
    return slope_rows(fit, cases, [step])


def johnson_neyman(fit: Fit, column: str, by: str, at: Mapping[str, Any] | None = None) -> list[float]:
    """The values of `by`, ascending, at which the slope of `column` is just significant. There may be none.

    They may lie beyond the data, unless `by` enters as a curve: then only its range is searched.

    >>> import hatmatrix.core as hm
    >>> fit = hm.lm("prestige ~ income * education", hm.example("prestige"))
    >>> [round(value, 1) for value in hm.johnson_neyman(fit, "income", "education")]
    [16.7, 42.0]
    """
    variable, own = _variable(fit, column), predictor(fit, by)
    _require_moderator(fit, variable, by)
    if own.is_factor:
        raise HatmatrixError(
            tr("{name} is a factor, so it has no range to search. See the slope at each level.", name=by)
        )
    fit.require_residuals()
    held = chosen(fit, [], {name: value for name, value in (at or {}).items() if name != by})

    def excess(values: Array) -> Array:
        """Positive where the slope is significant."""
        cases = crossed({**{name: list(each.values()) for name, each in held.items()}, by: values})
        estimate, error = fit.estimate(_rows(fit, variable, cases))
        if np.isnan(error).all():
            raise undetermined(variable.label)
        return np.asarray(estimate**2 - (fit.critical_t() * error) ** 2)

    shape = form(fit, by)
    plain = shape.parts[0] if is_call(shape, "center", "scale") else shape
    if is_straight(fit, shape) and plain.kind == "name":  # then the excess is a parabola, which three values fix
        below, middle, above = excess(own.mean + own.sd * np.array([-1, 0, 1]))
        if np.isnan(below + above):
            raise undetermined(variable.label)
        roots = np.roots([(above + below) / 2 - middle, (above - below) / 2, middle])
        return sorted((own.mean + own.sd * roots[np.isreal(roots)].real).tolist())
    from scipy.optimize import brentq

    along = np.linspace(own.low, own.high, _SEARCHED)
    signs = np.sign(excess(along))
    changes = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    return [brentq(lambda z: excess(np.array([z]))[0], *along[k : k + 2], xtol=1e-9 * own.sd) for k in changes]


def undetermined(name: str) -> HatmatrixError:
    return HatmatrixError(
        tr(
            "The data does not determine the effect of {name}. Remove the aliased terms, or merge rare levels.",
            name=name,
        )
    )


def regions(fit: Fit, column: str, by: str, at: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """The range of `by`, cut at those values: `start`, `end`, the `share` of rows, and the `sign` if it is clear."""
    own = predictor(fit, by)
    cuts = [value for value in johnson_neyman(fit, column, by, at) if own.low < value < own.high]
    table = pd.DataFrame(list(pairwise([own.low, *cuts, own.high])), columns=["start", "end"])
    middles = slopes(fit, column, by, {**(at or {}), by: table.mean(axis="columns")})
    counts = np.bincount(np.searchsorted(cuts, observed(fit, by)), minlength=len(table))
    return table.assign(share=counts / fit.nobs, sign=((middles["lower"] > 0) * 1 - (middles["upper"] < 0)).to_numpy())
