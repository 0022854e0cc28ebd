"""Whether a coefficient holds up under other standard errors, other rows, other estimators and other terms."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.columns import Array
from ..errors import HatmatrixError, unknown
from ..model.fit import Fit, assemble
from ..model.influence import positions
from ..model.spec import Inference
from . import resampling, resistant
from .anova import last_directions
from .bootstrap import RESAMPLES, bootstrap
from .moves import Scope

INFLUENTIAL_SHARE, MOST_DROPPED = 0.01, 12
# A median fit passes through as many rows as it has coefficients, which spoils its standard errors in few rows.
ROWS_A_COEFFICIENT = 5
_COLUMNS = ["estimate", "lower", "upper"]


@dataclass(frozen=True, eq=False)
class Refits:
    """What does not depend on the choice of coefficient."""

    tables: dict[tuple[str, str], pd.DataFrame]  # by (kind, check): each coefficient's estimate and interval
    influential: pd.Index  # the rows that one check leaves out
    resamples: pd.Series | None  # for each coefficient, how many could estimate it


def robustness(fit: Fit, coefficient: str, seed: int = 0) -> pd.DataFrame:
    """A row a check: its `kind`, and the coefficient's `estimate`, `lower` and `upper`; NaN where it has none."""
    _place(fit, coefficient)
    return checks(fit, refits(fit, seed=seed), coefficient)


def refits(fit: Fit, slow: bool = True, seed: int = 0, progress: Callable[[float], None] | None = None) -> Refits:
    """`slow` takes in the bootstrap and the robust estimators."""
    fit.require_residuals()
    report = progress or (lambda _: None)
    tables, usable = {}, None
    for inference in dict.fromkeys(
        [fit.inference, fit.inference.classical, Inference("HC3", level=fit.inference.level)]
    ):
        tables["errors", inference.cov_type] = fit.with_inference(inference).tidy()
    if slow:
        table = bootstrap(fit, seed=seed, progress=lambda share: report(share / 2)).table
        tables["errors", "bootstrap"] = table.rename(columns={"bca_lower": "lower", "bca_upper": "upper"})
        usable = table["resamples"]
    distances = fit.augment()["cooks_distance"].to_numpy()
    influential = np.argsort(-distances, kind="stable")[: math.ceil(INFLUENTIAL_SHARE * fit.nobs)]
    tables["rows", "without influential rows"] = _without(fit, influential)
    if slow:
        rows = resampling.unit_rows(fit)
        rows *= np.sqrt(fit.nobs)
        tables["estimator", "Huber"] = _intervals(fit, *resistant.huber(rows))
        report(0.7)
        params, error = resistant.median(rows)
        tables["estimator", "median"] = _intervals(fit, params, error * (fit.nobs >= ROWS_A_COEFFICIENT * fit.rank))
        report(1.0)
    return Refits(tables, fit.rows.index[influential], usable)


def checks(fit: Fit, found: Refits, coefficient: str) -> pd.DataFrame:
    """The first row is the model as it stands."""
    tables = found.tables | {("term", label): model.tidy() for label, model in _smaller(fit, coefficient).items()}
    rows = [table[_COLUMNS].reindex([coefficient]).iloc[0] for table in tables.values()]
    kinds, names = zip(*tables, strict=True)
    frame = pd.DataFrame(rows, pd.Index(names, name="check"))
    return frame.assign(kind=kinds)[["kind", *_COLUMNS]]


def expected_seconds(fit: Fit) -> float:
    """Of the slow checks."""
    return resampling.expected_seconds(fit, RESAMPLES) + fit.nobs * fit.rank * (2e-7 + 2e-8 * fit.rank)


def droppable(fit: Fit, coefficient: str) -> list[int]:
    """Other terms that can go without changing what the coefficient means: not its margins or interactions."""
    scope = Scope(fit)
    own = {each.code for each, _ in fit.design.columns[_place(fit, coefficient)]}
    return [k for k in scope.droppable(range(len(scope.terms))) if not own <= scope.terms[k].key]


def _place(fit: Fit, coefficient: str) -> int:
    if coefficient not in fit.design.names:
        raise unknown("coefficient", coefficient, fit.design.names)
    if coefficient in fit.aliased:
        raise HatmatrixError(f"{coefficient} is aliased, so it has no estimate to check. Choose another coefficient.")
    return fit.design.names.index(coefficient)


def _smaller(fit: Fit, coefficient: str) -> dict[str, Fit]:
    """The model without each other term or, of many, without those that move the estimate most."""
    terms, chosen = fit.design.formula.terms, droppable(fit, coefficient)
    if len(chosen) > MOST_DROPPED:
        row = fit.solution.root[fit.solution.kept.index(_place(fit, coefficient))]
        directions = {k: last_directions(fit, terms[k]) for k in chosen}
        moved = {k: abs(row @ along @ (fit.solution.effects @ along)) for k, along in directions.items()}
        chosen = sorted(sorted(chosen, key=moved.__getitem__)[-MOST_DROPPED:])
    return {fit.terms[k]: fit.submodel(terms[:k] + terms[k + 1 :]) for k in chosen}


def _without(fit: Fit, places: Array) -> pd.DataFrame:
    """The same columns without these fitted rows: poly() and scale() keep what they learned, and so their scale."""
    rows = fit.rows
    excluded = np.union1d(rows.excluded, positions(fit, places))
    design = fit.design.on(replace(fit.design.variables, rows=replace(rows, excluded=excluded)))
    try:
        fewer = assemble(fit.model, fit.inference, design)
        table = fewer.tidy()
    except HatmatrixError:  # too few clusters are left, or too few rows for the lags
        return pd.DataFrame(columns=_COLUMNS, dtype=float)
    return table if fewer.rank == fit.rank else table[fewer.estimable(np.eye(len(table)))]


def _intervals(fit: Fit, params: Array, error: float) -> pd.DataFrame:
    """From a regression of the residuals on Q, back to the model's coefficients. An error of zero is none."""
    solution = fit.solution
    root = solution.root * np.sqrt(fit.ssr)
    estimate = solution.params + root @ params
    margin = fit.with_inference(fit.inference.classical).critical_t() * (error or np.nan) * np.linalg.norm(root, axis=1)
    names = [fit.design.names[k] for k in solution.kept]
    return pd.DataFrame(np.column_stack([estimate, estimate - margin, estimate + margin]), names, _COLUMNS)
