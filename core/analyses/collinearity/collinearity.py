"""How far the predictors overlap. All of it comes from the factor, over the columns that are not aliased."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from ...columns import Array
from ...errors import HatmatrixError
from ...formula.functions import is_call
from ...formula.syntax import Expression, relabelled
from ...formula.terms import Term
from ...model.coefficients import t_tests
from ...model.fit import Fit
from ...model.remembered import remembered
from ...model.solver.algebra import invert, qr_triangle, unit_columns
from ...text import tr

Scaling = Literal["centred", "uncentred", "belsley"]
Family = tuple[list[Term], list[Term]]  # the terms within a term, and those that hold it


def require_predictors(fit: Fit) -> None:
    if not fit.df_model:
        raise HatmatrixError(tr("The model has no predictors that vary. Add some."))


def _unit_triangle(fit: Fit, scaling: Scaling = "centred") -> tuple[Array, list[str]]:
    """U, with U'U the cross-products of unit-length columns. A model without an intercept is never centred."""
    require_predictors(fit)
    skip = int(fit.design.formula.intercept)
    places, names = fit.solution.places, [fit.design.names[place] for place in fit.solution.kept]
    if scaling == "centred":
        return unit_columns(fit.triangle.reduce(places)[skip:-1, skip:-1]), names[skip:]
    if scaling == "belsley":
        skip = 0
    return unit_columns(qr_triangle(fit.triangle.raw[:, places[skip:]])), names[skip:]


def vif(fit: Fit) -> pd.DataFrame:
    """A row a term: `vif` (Fox and Monette's generalised one for several columns), `df`, `tolerance`
    and `se_factor` = vif^(1 / 2df). A term that takes part in an exact dependency has an infinite VIF.

    >>> import hatmatrix.core as hm
    >>> hm.vif(hm.lm("taste ~ Acetic + H2S + Lactic", hm.example("cheddar")))["vif"].round(2).tolist()
    [1.83, 1.99, 1.94]
    """
    return _vif(fit).copy()


@remembered
def _vif(fit: Fit) -> pd.DataFrame:
    values, df = _inflation(fit, {}), np.array(list(map(len, fit.design.spans.values())))
    columns = {"vif": values, "df": df, "tolerance": 1 / values, "se_factor": values ** (0.5 / df)}
    return pd.DataFrame(columns, fit.terms)


@remembered
def net_vif(fit: Fit) -> pd.Series:
    """Each term's VIF to the power 1 / df, less its overlap with its own powers, interactions and margins.

    That overlap changes with the variables' origins and the reference levels, while the fit does not. So, as in a
    Type II test, a term is taken without the terms that hold it, and after those that it holds.
    """
    table = _vif(fit)
    values = _inflation(fit, families(fit)) if families(fit) else table["vif"].to_numpy()
    return pd.Series(values ** (1 / table["df"].to_numpy()), fit.terms)


@remembered
def families(fit: Fit) -> dict[Term, Family]:
    """Of the terms that have one. x lies within x:z, I(x * z) and I(x^2 / 100), and within columns computed so."""
    computed: dict[str, Counter[str]] = {}
    for name, recipe in fit.rows.recipes.items():
        computed[name] = _degrees(recipe.computed.node, computed, recipe.inputs)
    degrees = {
        term: sum((_degrees(each, computed, {}) for each in term.variables), Counter[str]())
        for term in fit.design.formula.terms
    }
    found: dict[Term, Family] = {}
    for term, own in degrees.items():
        for lower, theirs in degrees.items() if own.total() > 1 else ():
            if theirs.keys() <= own.keys() and theirs < own:
                found.setdefault(term, ([], []))[0].append(lower)
                found.setdefault(lower, ([], []))[1].append(term)
    return found


def _degrees(node: Expression, computed: Mapping[str, Counter[str]], inputs: Mapping[str, str]) -> Counter[str]:
    """The expression as a product of powers, whatever their origins and units. `inputs` are those of its recipe."""
    label, varying = relabelled(node, inputs), [part for part in node.parts if part.columns]
    if node.kind == "name":
        return computed.get(label, Counter([label]))
    parts, operators = [_degrees(part, computed, inputs) for part in varying], set(node.operators)
    if node.kind == "power" and parts and node.parts[1].code.isdecimal():
        return Counter({base: power * int(node.parts[1].code) for base, power in parts[0].items()})
    divides = any(sign == "/" and part.columns for sign, part in zip(node.operators, node.parts[1:], strict=False))
    is_product = node.kind == "chain" and operators <= {"*", "/"} and not divides
    is_linear = node.kind in ("chain", "group", "signed") and operators <= {"+", "-"}
    if is_product or (len(parts) == 1 and (is_linear or is_call(node, "I", "center", "scale"))):
        return sum(parts, Counter())
    return Counter([label])


def _inflation(fit: Fit, related: Mapping[Term, Family]) -> Array:
    """det(C_JJ) det(inverse(C)_JJ), for the correlation matrix C and each term's columns J.

    The first is taken given the terms within it. The second, given those that hold it, is that of a model without them.
    """
    upper, _ = _unit_triangle(fit)
    inverse = invert(upper)
    position = {place: k for k, place in enumerate(fit.solution.kept[int(fit.design.formula.intercept) :])}

    def lengths(columns: Array, given: Sequence[Term], term: Term) -> Array:
        at = [position[place] for each in (*given, term) for place in fit.design.spans[each] if place in position]
        if len(at) == 1:
            return np.asarray(np.linalg.norm(columns[:, at], axis=0))
        return np.diag(qr_triangle(columns[:, at]))[-len(fit.design.spans[term]) :]

    def inflation(term: Term) -> float:
        within, holding = related.get(term, ([], []))
        return float(np.prod(lengths(upper, within, term) * lengths(inverse.T, holding, term)) ** 2)

    return np.array([np.inf if term in fit.entangled else inflation(term) for term in fit.design.spans])


def correlations(fit: Fit) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The columns' correlation matrix, its inverse, and each pair's correlation given all the others."""
    upper, names = _unit_triangle(fit)
    root = invert(upper)
    inverse = root @ root.T
    partial = -inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    np.fill_diagonal(partial, 1.0)
    first, second, third = (pd.DataFrame(each, names, names) for each in (upper.T @ upper, inverse, partial))
    return first, second, third


def conditioning(fit: Fit, scaling: Scaling = "centred") -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row a dimension: its eigenvalue and condition index; and its share of each coefficient's variance."""
    upper, names = _unit_triangle(fit, scaling)
    _, singular, vectors = np.linalg.svd(upper)
    shares = (vectors / singular[:, None]) ** 2
    index = pd.RangeIndex(1, len(names) + 1, name="dimension")
    sizes = pd.DataFrame({"eigenvalue": singular**2, "condition_index": singular[0] / singular}, index)
    return sizes, pd.DataFrame(shares / shares.sum(axis=0), index, names)


def uncrossed(fit: Fit) -> list[Term]:
    """The terms outside any interaction."""
    formula = fit.design.formula
    crossed = {code for term in formula.interactions for code in term.key}
    return [term for term in formula.terms if not term.key & crossed]


def alone_and_together(fit: Fit) -> pd.DataFrame:
    """The coefficients of each `uncrossed` term: in a model of its own, and in this one."""
    formula, together = fit.design.formula, fit.tidy()
    rows: dict[str, Array] = {}
    for term in uncrossed(fit):
        own = fit.submodel([term])
        names = [fit.design.names[place] for place in fit.design.spans[term]]
        if len(names) != len(own.design.spans[term]) or not own.rank:
            continue  # coded otherwise on its own, so not comparable
        estimate, _, _, p = t_tests(own)  # a table for each term would take longer than its model
        rows |= dict(zip(names, np.column_stack([estimate, p])[int(formula.intercept) :], strict=True))
    alone = pd.DataFrame(list(rows.values()), list(rows), ["estimate", "p_value"], float)
    table = pd.concat([each.loc[alone.index, alone.columns] for each in (alone, together)], axis="columns")
    table = table.set_axis(["alone", "alone_p", "together", "together_p"], axis="columns")
    return table.assign(flips=table["alone"] * table["together"] < 0)


def confidence_ellipse(fit: Fit, first: str, second: str, points: int = 120) -> Array:
    """The boundary of two coefficients' joint confidence region, a row a point."""
    fit.require_residuals()
    pair = [first, second]
    covariance = fit.cov_params().loc[pair, pair].to_numpy()
    if first == second or not np.isfinite(covariance).all() or not np.diag(covariance).all():
        raise HatmatrixError(tr("An ellipse needs two different coefficients that have standard errors."))
    radius = np.sqrt(2 * special.fdtri(2, fit.covariance.df, fit.inference.level))
    errors = np.sqrt(np.diag(covariance))
    half = np.arccos(np.clip(covariance[0, 1] / errors.prod(), -1, 1)) / 2
    angle = np.linspace(0, 2 * np.pi, points)[:, None]
    return np.asarray(fit.params[pair].to_numpy() + radius * errors * np.cos(angle + np.array([half, -half])))


@remembered
def closest_pair(fit: Fit) -> tuple[str, ...]:
    """The estimable coefficients but the intercept, led by the two whose estimates are most correlated."""
    if fit.df_model < 2:
        raise HatmatrixError(tr("An ellipse needs two coefficients. Add a predictor."))
    partial = correlations(fit)[2]
    pair = np.unravel_index(np.abs(np.triu(partial, 1)).argmax(), partial.shape)
    return tuple(dict.fromkeys([*partial.index[list(pair)], *partial.index]))
