"""A fitted model. Everything is worked out when first asked for, mostly from the triangle alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..columns import Array
from ..errors import HatmatrixError
from ..formula.terms import Term
from ..lazy import cached_property
from ..text import tr
from . import aliasing, coefficients, hypothesis, influence, prediction, summary
from .covariance import Covariance, covariance
from .design import Design, build_design
from .hypothesis import FTest
from .rows import Rows
from .solver.solution import Solution, solve
from .solver.triangle import Triangle, factorize
from .spec import Inference, Model, check_level


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Names follow statsmodels, and values follow R.

    >>> from .lm import lm
    >>> fit = lm("y ~ x", pd.DataFrame({"x": [1, 2, 3, 4], "y": [3, 4, 8, 9]}))
    >>> round(fit.rsquared, 3)
    0.931
    >>> fit.predict(pd.DataFrame({"x": [5]}))["fit"].round(1).tolist()
    [11.5]
    """

    model: Model
    inference: Inference
    design: Design
    triangle: Triangle  # its own, or that of a larger model on the same rows
    places: list[int]  # of the design's columns in the triangle

    @cached_property
    def solution(self) -> Solution:
        return solve(self.triangle, self.places)

    @cached_property
    def covariance(self) -> Covariance:
        return covariance(self.solution, self.rows, self.inference)

    @property
    def rows(self) -> Rows:
        return self.design.variables.rows

    @property
    def formula(self) -> str:
        return str(self.design.formula)

    @property
    def terms(self) -> list[str]:
        return list(self.design.formula.labels.values())

    @property
    def nobs(self) -> int:
        return len(self.rows)

    @property
    def rank(self) -> int:
        return len(self.solution.kept)

    @property
    def df_model(self) -> int:
        return self.rank - self.design.formula.intercept

    @property
    def df_resid(self) -> int:
        return self.nobs - self.rank

    @property
    def ssr(self) -> float:
        """The residual sum of squares; exactly zero for a perfect fit."""
        return self.solution.rss

    @property
    def ess(self) -> float:
        """The explained sum of squares: about the mean, or about zero without an intercept."""
        return float(np.sum(self.solution.effects[self.design.formula.intercept :] ** 2))

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.ssr / self.df_resid)) if self.df_resid else np.nan

    @property
    def rsquared(self) -> float:
        return self.ess / (self.ess + self.ssr)

    @property
    def rsquared_adj(self) -> float:
        df_total = self.df_model + self.df_resid
        return 1 - self.sigma**2 * df_total / (self.ess + self.ssr) if self.df_model else 0.0

    @cached_property
    def overall(self) -> FTest:
        """The test that every coefficient but the intercept is zero."""
        return hypothesis.f_test_along(self, np.eye(self.rank)[:, self.design.formula.intercept :])

    @property
    def fvalue(self) -> float:
        return self.overall.fvalue

    @property
    def f_pvalue(self) -> float:
        return self.overall.pvalue

    @property
    def llf(self) -> float:
        log_variance = np.log(2 * np.pi * self.ssr / self.nobs) if self.ssr else -np.inf
        return float(self.rows.log_weight - self.nobs * (log_variance + 1)) / 2

    @property
    def aic(self) -> float:
        """R's AIC(), which counts the residual variance as a parameter."""
        return 2 * (self.rank + 1) - 2 * self.llf

    @property
    def bic(self) -> float:
        return float(np.log(self.nobs)) * (self.rank + 1) - 2 * self.llf

    @property
    def params(self) -> pd.Series:
        return coefficients.named(self, self.solution.params)

    @property
    def bse(self) -> pd.Series:
        return coefficients.named(self, self.covariance.standard_errors(self.solution.r_inverse))

    @property
    def tvalues(self) -> pd.Series:
        return coefficients.labelled(self, coefficients.t_tests(self)[2])

    @property
    def pvalues(self) -> pd.Series:
        return coefficients.labelled(self, coefficients.t_tests(self)[3])

    @cached_property
    def aliased(self) -> dict[str, list[str]]:
        """For each coefficient that cannot be estimated, the earlier ones that it depends on."""
        return aliasing.dependencies(self)

    @cached_property
    def entangled(self) -> set[Term]:
        return aliasing.entangled(self)

    @property
    def resid(self) -> pd.Series:
        return pd.Series(self.residuals, self.rows.index)

    @property
    def fittedvalues(self) -> pd.Series:
        return pd.Series(self.response - self.residuals, self.rows.index, copy=False)

    @property
    def residuals(self) -> Array:
        return self.solution.residuals

    @property
    def weighted_residuals(self) -> Array:
        """Each times the root of its weight."""
        return self.rows.weighted(self.residuals)

    @property
    def response(self) -> Array:
        return np.asarray(self.design.variables.values(self.design.formula.response), dtype=float)

    def cov_params(self) -> pd.DataFrame:
        return coefficients.covariance_table(self)

    def conf_int(self, level: float | None = None) -> pd.DataFrame:
        return self.tidy(level)[["lower", "upper"]]

    def tidy(self, level: float | None = None) -> pd.DataFrame:
        """A row a coefficient: estimate, std_error, t, p_value, lower, upper and standardized."""
        return coefficients.table(self, level)

    def augment(self) -> pd.DataFrame:
        """A row a fitted row: its fitted value, residual and measures of influence."""
        return influence.augment(self)

    def predict(
        self,
        new: pd.DataFrame | None = None,
        interval: str = "confidence",
        level: float | None = None,
        weights: str | None = None,
    ) -> pd.DataFrame:
        """`fit`, `lwr` and `upr` for each row of `new`, on the scale of the formula's response."""
        if new is not None:
            prediction.check_dates(self, new)
        return prediction.predict(self, new, interval, level, weights)

    def summary(self) -> summary.Summary:
        return summary.summarize(self)

    def f_test(self, restrictions: str) -> FTest:
        """Tests linear restrictions on the coefficients, such as "a = b, c = 0"."""
        return hypothesis.f_test_restrictions(self, restrictions)

    def update(self, formula: str) -> "Fit":
        """Another formula with the same data and options. A dot is that side of this one: ". ~ . - x"."""
        from .lm import update

        return update(self, formula)

    def submodel(self, terms: Iterable[Term]) -> "Fit":
        """These terms on the same rows. It comes from the same triangle wherever that can be done."""
        formula = self.design.formula.with_terms(terms)
        design = build_design(formula, self.design.variables)
        return assemble(replace(self.model, formula=str(formula)), self.inference, design, self.triangle)

    def with_inference(self, inference: Inference) -> "Fit":
        """The same fit with other standard errors or another level. Clusters must cover the rows."""
        if inference == self.inference:
            return self
        other = replace(self, inference=inference)
        vars(other)["solution"] = self.solution  # and with it the residuals
        return other

    def to_statsmodels(self) -> Any:
        """The same model as statsmodels results, without any aliased columns."""
        from .interchange import to_statsmodels

        return to_statsmodels(self)

    def critical_t(self, level: float | None = None) -> float:
        level = self.inference.level if level is None else check_level(level)
        return -float(special.stdtrit(self.covariance.df, (1 - level) / 2))

    def estimable(self, combinations: Array, are_data: bool = False) -> Array:
        """Whether the data determine L b, for each row of L, although some coefficients are aliased.

        Say if the rows `are_data`, as for predictions, and so may be rounded as the fitted ones are.
        """
        return aliasing.estimable(self, combinations, are_data)

    def estimate(self, combinations: Array, are_data: bool = False) -> tuple[Array, Array]:
        """L b and its standard error, for rows L over the design's columns; NaN where not `estimable`."""
        kept = combinations[:, self.solution.kept] if self.rank < len(self.places) else combinations  # spares a copy
        blank = np.where(self.estimable(combinations, are_data), 0, np.nan)
        errors = self.covariance.standard_errors(self.solution.coordinates(kept))
        return self.solution.values(kept) + blank, errors + blank

    def require_residuals(self) -> None:
        if not self.ssr:
            raise HatmatrixError(
                tr(
                    "The model fits every row exactly, so there is no error to test against. "
                    "Remove a predictor that the response is computed from, or use more rows than coefficients."
                )
            )

    def __repr__(self) -> str:
        return str(self.summary())


def assemble(model: Model, inference: Inference, design: Design, triangle: Triangle | None = None) -> Fit:
    """A fit from `triangle` if that spans the design's columns, otherwise from a pass over the rows."""
    triangle = triangle.holding(design) if triangle else factorize(design)
    return Fit(model, inference, design, triangle, triangle.places(design) or [])
