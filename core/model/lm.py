"""From a formula and a table to a `Fit`, or to the reason why there is none."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..columns import level_name
from ..errors import HatmatrixError
from ..formula.compute import Recipes
from ..formula.terms import Formula, parse
from ..text import sentences, tr, trn
from .design import build_design
from .fit import Fit, assemble
from .rows import account, select_rows, snapshot, way_to_more
from .spec import Inference, Model
from .variables import learn_variables


class TooWide(HatmatrixError):
    """There are more coefficients than rows. `fit` has no least-squares solution, but serves ridge and lasso."""

    def __init__(self, message: str, fit: Fit) -> None:
        super().__init__(message)
        self.fit = fit


def lm(
    formula: str,
    data: pd.DataFrame,
    weights: str | None = None,
    exclude: Iterable[Hashable] = (),
    cov_type: str = "classical",
    *,
    reference: Mapping[str, object] | None = None,
    cluster: str | None = None,
    lags: int | None = None,
) -> Fit:
    """Fit a linear model, given in R's formula notation.

    `weights` and `cluster` are column names, `exclude` holds index labels, and `reference` maps a factor's
    column to its reference level. `cov_type` is "classical", "HC0" to "HC3", "cluster" or "HAC".

    >>> data = pd.DataFrame({"x": [1, 2, 3, 4], "y": [3, 4, 8, 9]})
    >>> lm("y ~ x", data).params.round(3).to_dict()
    {'(Intercept)': 0.5, 'x': 2.2}
    """
    if not isinstance(formula, str):
        raise HatmatrixError(tr('The formula comes first, as text: lm("y ~ a + b", data).'))
    if not isinstance(reference, Mapping | None):
        example = 'reference={"species": "Gentoo"}'
        raise HatmatrixError(tr("Give each reference level with its column, as in {example}.", example=example))
    if isinstance(exclude, str) or not isinstance(exclude, Iterable):
        exclude = [] if exclude is None else [exclude]
    weights, cluster = _column_name(weights), _column_name(cluster)
    levels = tuple((str(column), level_name(level)) for column, level in (reference or {}).items())
    return fit_model(Model(formula, weights, tuple(exclude), levels), data, Inference(cov_type, cluster, lags))


def _column_name(given: object) -> str | None:
    if not isinstance(given, str | int | None):
        raise HatmatrixError(tr("Weights and clusters are given by a column's name. Add them to the table."))
    return None if given is None else str(given)


def fit_model(model: Model, data: pd.DataFrame, inference: Inference, recipes: Recipes | None = None) -> Fit:
    table = snapshot(data)
    return _fit(parse(model.formula, table.columns.tolist()), model, table, inference, recipes or {})


def fit_even_if_wide(model: Model, data: pd.DataFrame, inference: Inference) -> Fit:
    try:
        return fit_model(model, data, inference)
    except TooWide as error:
        return error.fit


def fit_or_formula(given: Fit | str, data: pd.DataFrame | None, weights: str | None) -> Fit:
    """The first argument of a call that also works with more coefficients than rows."""
    if isinstance(given, Fit) and data is None and weights is None:
        return given
    if not isinstance(given, str) or data is None:
        raise HatmatrixError(tr("Give a fit from lm(), or else a formula with data= and any weights=."))
    return fit_even_if_wide(Model(given, _column_name(weights)), data, Inference())


def update(fit: Fit, text: str) -> Fit:
    old, rows = fit.design.formula, fit.rows
    formula = parse(text, rows.table.columns.tolist(), previous=old)
    same_rows = set(rows.gap_columns) <= {
        *(each.label for each in formula.sources),
        fit.model.weights,
        fit.inference.cluster,
    }
    model = replace(fit.model, formula=str(formula))
    held = fit.triangle.design
    if same_rows and formula.response == old.response and set(formula.variables) <= set(held.formula.variables):
        return _checked(assemble(model, fit.inference, build_design(formula, held.variables), fit.triangle))
    return _fit(formula, model, rows.table, fit.inference, rows.recipes)


def on_rows_of(fit: Fit, formula: Formula) -> Fit:
    """Another model on exactly the rows of `fit`. Its columns must have no gaps there."""
    variables = learn_variables(formula, fit.rows, dict(fit.model.reference))
    model = replace(fit.model, formula=str(formula))
    return _checked(assemble(model, fit.inference, build_design(formula, variables)))


def _fit(formula: Formula, model: Model, table: pd.DataFrame, inference: Inference, recipes: Recipes) -> Fit:
    needed = [each.head for each in formula.sources if each.kind == "name"]
    needed += [] if inference.cluster is None else [inference.cluster]
    derived = [each for each in formula.sources if each.kind != "name"]
    rows = replace(select_rows(table, needed, model.weights, model.exclude, derived), recipes=recipes)
    design = build_design(formula, learn_variables(formula, rows, dict(model.reference)))
    return _checked(assemble(model, inference, design))


def _checked(fit: Fit) -> Fit:
    formula, count = fit.design.formula, len(fit.design.columns)
    response = fit.triangle.raw[:, -1]
    if np.linalg.norm(response[1:]) <= 1e-15 * abs(response[0]):
        raise HatmatrixError(
            tr(
                "The response {name} has the same value in every row used, so there is nothing to explain. "
                "Choose another response.",
                name=formula.response.label,
            )
        )
    if fit.nobs < count and len(fit.triangle.estimable(fit.places)) >= fit.nobs:
        raise TooWide(
            sentences(
                trn(
                    "The model has {n} coefficient, and too few rows to estimate it: {rows}.",
                    "The model has {n} coefficients, and too few rows to estimate them: {rows}.",
                    count,
                    rows=account(fit.rows),
                ),
                way_to_more(fit.rows),
                tr("Ridge and lasso can fit it: see Validation, or hm.shrink."),
            ),
            fit,
        )
    if not fit.rank:
        raise HatmatrixError(tr("Every predictor is zero, so nothing can be estimated. Keep the intercept."))
    if fit.inference.cov_type in ("cluster", "HAC"):
        _ = fit.covariance  # these can be refused, and that should happen here
    return fit
