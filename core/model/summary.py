"""A fit as text, laid out like R's summary(), and like it in English whatever the reader's language."""

from typing import TYPE_CHECKING

import numpy as np

from ..text import language, listing
from .design import INTERCEPT
from .rows import account

if TYPE_CHECKING:
    from .fit import Fit

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


class Summary(str):
    """Text that a terminal and a notebook show without quotes."""

    def __repr__(self) -> str:
        return str(self)


@language.speaking(language.ENGLISH)
def summarize(fit: "Fit") -> Summary:
    weights = fit.rows.weights
    quartiles = [f"{value:.4g}" for value in np.quantile(fit.weighted_residuals, [0, 0.25, 0.5, 0.75, 1])]
    table = [["", "Estimate", "Std. Error", "t value", "Pr(>|t|)", ""]]
    for name, (estimate, error, t, p, *_) in zip(fit.design.names, fit.tidy().to_numpy(), strict=True):
        stars = next((mark for below, mark in _STARS if p < below), "")
        table.append([name, _text(estimate, "#.6g"), _text(error, "#.5g"), _text(t, ".3f"), _p(p), f"{stars:3}"])
    lines = [
        f"Formula: {fit.formula}",
        f"Data: {account(fit.rows)}" + ("" if weights is None else f"; weights: {fit.model.weights}"),
        "",
        "Residuals:" if weights is None else "Weighted residuals:",
        *_aligned([["", "Min", "1Q", "Median", "3Q", "Max"], ["", *quartiles]]),
        "",
        f"Coefficients, with {fit.covariance.description}:" if fit.inference.robust else "Coefficients:",
        *_aligned(table),
        "---",
        "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
        *(f"{name} is aliased: {_why_aliased(others)}." for name, others in fit.aliased.items()),
        "",
        f"Residual standard error: {_text(fit.sigma, '.4g')} on {fit.df_resid} degrees of freedom",
    ]
    if fit.df_model:
        kind = "Multiple" if fit.design.formula.intercept else "Uncentred"
        test = fit.overall
        lines += [
            f"{kind} R-squared: {fit.rsquared:.4f},  Adjusted R-squared: {_text(fit.rsquared_adj, '.4f')}",
            f"F-statistic: {_text(test.fvalue, '.5g')} on {test.df_num} and {test.df_denom} DF,  "
            f"p-value: {_p(test.pvalue)}",
        ]
    if not fit.ssr:
        lines.append("The fit is perfect, so there is no error to test against.")
    return Summary("\n".join(lines))


def _why_aliased(others: list[str]) -> str:
    if not others:
        return "it is zero in every row"
    if others == [INTERCEPT]:
        return "it is the same in every row"
    return "it can be computed from " + listing(name.replace(INTERCEPT, "a constant") for name in others)


def _text(value: float, spec: str) -> str:
    return "NA" if np.isnan(value) else format(value, spec).removesuffix(".")


def _p(p: float) -> str:
    return "< 2e-16" if p < 2e-16 else _text(p, ".3g")


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]
