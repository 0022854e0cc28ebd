"""What an analysis needs to write its lines of R.

The lines follow those that read the data and fit the model. They find the fitted rows in `d`, every row in `all_rows`,
the model in `fit` and, under robust errors, the function `robust`. Users' text reaches them only through a `Script`,
`literal` or `comment`.
"""

from collections.abc import Iterable, Iterator
from typing import Protocol

import pandas as pd

from ..formula.syntax import Expression
from ..formula.terms import Term
from ..model.fit import Fit
from ..text import Message

# The script's own names that could be looked up among the data's columns. No column gets one.
OWN_NAMES = ("added", "influential", "emmean", "SE", "df", "estimate", "contrast")
RANDOM = "# R draws other random numbers than the app, so the two agree only to within sampling error."
REFIT = "refit <- function(rows) eval(bquote(update(fit, data = .(rows))))"


class NotInRError(Exception):
    """Its text says, in English, why the rest of a section has no lines."""


class Script(Protocol):
    """Spells things in R, and notes the columns that it must read for them."""

    @property
    def fit(self) -> Fit: ...

    def column(self, name: str) -> str:
        """The name in `d` and `all_rows` of a column as numbers, or as text if it is a category."""

    def variable(self, variable: Expression) -> str:
        """As a formula has it."""

    def value(self, expression: Expression) -> str:
        """As arithmetic on the columns, which is the same on any rows."""

    def term(self, term: Term) -> str: ...

    def formula(self, model: Fit) -> str: ...

    def lm(self, model: Fit) -> str:
        """The call that fits any model of the same table."""

    def errors(self, model: Fit, name: str) -> str:
        """The covariance of the R model `name`, of the kind that `model` has."""

    def predictor(self, name: str) -> str:
        """The one column of `d` through which a predictor enters the model."""

    def new_rows(self, new: pd.DataFrame) -> str:
        """A data frame to predict from."""

    def coefficient(self, place: int) -> str:
        """Its name in R."""

    @property
    def clusters(self) -> str:
        """Each fitted row's cluster, or else its number."""


def literal(value: str | float) -> str:
    if not isinstance(value, str):
        return "NA" if pd.isna(value) else repr(float(value)).removesuffix(".0").replace("inf", "Inf")
    # Bytes, because R reads \u escapes differently in each locale. Its strings cannot hold a zero byte.
    pieces = (
        "\\" * (each in '"\\') + each if each.isprintable() else "".join(f"\\x{byte:02x}" for byte in each.encode())
        for each in value.replace("\0", " ")
    )
    return f'"{"".join(pieces)}"'


def vector(values: Iterable[str | float]) -> str:
    each = list(map(literal, values))
    lines = (", ".join(each[start : start + 8]) for start in range(0, len(each), 8))
    return each[0] if len(each) == 1 else "c(" + ",\n    ".join(lines) + ")"


def comment(text: str | Message) -> str:
    return "# " + "".join(each if each.isprintable() else " " for each in str(text))[:1000]


def level(fit: Fit) -> str:
    return f"level = {fit.inference.level}"


def error_df(model: Fit, name: str) -> str:
    """The degrees of freedom of t and F."""
    return f"df.residual({name})" if model.inference.cluster is None else str(model.covariance.df)


def tests(r: Script, model: Fit, name: str) -> str:
    """The table of coefficients, which `confint` takes too."""
    if not model.inference.robust:
        return f"lmtest::coeftest({name})"
    return f"lmtest::coeftest({name}, {r.errors(model, name)}, df = {error_df(model, name)})"


def matrices(fit: Fit) -> Iterator[str]:
    """`X`, `y` and `w`."""
    yield "X <- model.matrix(fit)" + ("[, !is.na(coef(fit)), drop = FALSE]" if fit.aliased else "")
    yield "y <- drop(model.response(model.frame(fit)))"
    yield weights(fit)


def weights(fit: Fit) -> str:
    return "w <- weights(fit)" if fit.model.weights else "w <- rep(1, nobs(fit))"


def units(r: Script) -> str:
    """`units`: the rows that are resampled together."""
    return f"units <- split(seq_len(nobs(fit)), {r.clusters})"


def f_test(fit: Fit) -> str:
    """`f_test(small, large)`, which gives F, its degrees of freedom and p."""
    if not fit.inference.robust:
        return """f_test <- function(small, large) {
  test <- anova(small, large)
  c(F = test$F[2], df = test$Df[2], p = test$"Pr(>F)"[2])
}"""
    return f"""# Wald's test of the restrictions L that turn the large model into the small one
f_test <- function(small, large) {{
  kept <- !is.na(coef(large))
  L <- t(MASS::Null(qr.solve(model.matrix(large)[, kept, drop = FALSE], model.matrix(small))))
  if (nrow(L) == 0) return(c(F = NA, df = 0, p = NA))
  gap <- L %*% coef(large)[kept]
  wald <- tryCatch(sum(gap * solve(L %*% robust(large) %*% t(L), gap)) / nrow(L), error = function(singular) NA)
  c(F = wald, df = nrow(L), p = pf(wald, nrow(L), {error_df(fit, "large")}, lower.tail = FALSE))
}}"""
