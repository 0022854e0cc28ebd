"""Each library's fit, in its fastest form that gives the answer. A peer's own format of data is made untimed."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

import core as hm

from .harness import Python, R
from .tables import Data

Question = Callable[[Any], Any]


def ours(data: Data, ask: Question, **options: Any) -> Python:
    return Python(lambda table: ask(hm.lm(data.formula, table, data.weights, **options)))


def r(data: Data, code: str, *packages: str) -> R:
    """`code` sees the fit as `m`."""
    weights = f", weights = {data.weights}" if data.weights else ""
    return R(f"m <- lm({data.formula}, d{weights}); {code}", "; ".join(f"library({name})" for name in packages))


def statsmodels_formula(data: Data, ask: Question) -> Python:
    return Python(lambda table: ask(smf.ols(data.formula, table).fit()))


def _arrays(data: Data, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """y, the model matrix and the weights, on the complete rows."""
    fit = hm.lm(data.formula, table, data.weights)
    return fit.response, fit.design.matrix(), fit.rows.weights


def statsmodels(data: Data, ask: Question, **options: Any) -> Python:
    """On a ready model matrix. Its default method is faster than "qr"."""

    def call(arrays: tuple[np.ndarray, ...]) -> Any:
        y, x, weights = arrays
        model = sm.OLS(y, x, hasconst=True) if weights is None else sm.WLS(y, x, weights, hasconst=True)
        model.df_model, model.df_resid = x.shape[1] - 1, len(x) - x.shape[1]  # spares it an SVD
        return ask(model.fit(use_t=True, **options))

    return Python(call, lambda table: _arrays(data, table))


def pyfixest(data: Data, ask: Question, vcov: Any = "iid", lean: bool = True, **options: Any) -> Python:
    def prepare(table: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
        from pyfixest import feols

        return feols, table.dropna().reset_index(drop=True)

    def call(given: tuple[Any, pd.DataFrame]) -> Any:
        feols, table = given
        fast = {"copy_data": False, "store_data": not lean, "lean": lean}
        return ask(feols(data.formula, table, vcov, weights=data.weights, **fast, **options))

    return Python(call, prepare)


def polars_ols(data: Data, ask: Question, mode: str = "statistics", method: str = "chol") -> Python:
    """On a ready model matrix. `ask` gets the one column that `mode` gives."""

    def prepare(table: pd.DataFrame) -> tuple[Any, Any]:
        import polars as pl
        from polars_ols import OLSKwargs, compute_least_squares

        y, x, weights = _arrays(data, table)
        columns = {f"x{k}": column for k, column in enumerate(x.T)}
        frame = pl.DataFrame(columns | {"y": y} | ({} if weights is None else {"w": weights}))
        options = {"sample_weights": None if weights is None else "w", "ols_kwargs": OLSKwargs(solve_method=method)}
        return frame, compute_least_squares("y", *columns, mode=mode, **options)

    return Python(lambda given: ask(given[0].select(given[1]).to_series()), prepare)
