"""The two tables that a thesis sets beside its model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....display import glossary, names, wording
from ....display.blocks import Block, Defined, Finding, Fold, Note, Statistic, Table
from ....display.italics import symbols
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.hypothesis import FTest
from ....text import listing, numbers, sentences, tr
from ...nested.nested import change_tests
from ...nested.views.nested import steps
from ...readable import basis, folds
from ..correlations import MOST_VARIABLES, correlations, described

_COEFFICIENTS = ["estimate", "std_error", "standardized", "t", "p_value"]


def correlation_table(fit: Fit, exact: bool) -> Iterator[Block]:
    """With `exact`, each p-value stands under its correlation."""
    found = correlations(fit)
    labels = [names.name(fit, (part,)) for part in found.parts]
    yield _closest(labels, found.r[0], found.p[0])
    index: list[str] = []
    body: list[list[object]] = []
    for k in range(len(labels)):
        blanks = [""] * (len(labels) - 1 - k)
        own = [Statistic(found.r[k, j], ".3f", p=found.p[k, j], bounded=True) for j in range(k)]
        index.append(f"{k + 1}. {names.measured(fit, (found.parts[k],))}")
        spec, scale = numbers.precise_to(found.sd[k]), found.sd[k] / 10
        body.append([Statistic(found.mean[k], spec, scale), Statistic(found.sd[k], spec, scale), *own, *blanks])
        if exact and k:
            index.append("")
            body.append(["", "", *(Statistic(p, "p", within="({})") for p in found.p[k, :k]), *blanks])
    keys = ["mean", "sd", *range(1, len(labels))]
    frame = pd.DataFrame(body, pd.Index(index, name=tr("Variable")), pd.Index(keys), dtype=object)
    factors = fit.design.variables.factors
    left_out = [names.variable(fit, each) for each, own in factors.items() if len(own.levels) > 2]
    left_out += [names.name(fit, (part,)) for part in described(fit)[MOST_VARIABLES:]]
    note = sentences(
        f"{symbols('N')} = {numbers.whole(fit.nobs)}.",
        tr("Rows are weighted by {name}.", name=names.label_of(fit, fit.model.weights)) if fit.model.weights else None,
        tr("A factor of two levels is coded 0 and 1.") if any(which for _, which in found.parts) else None,
        tr("Not shown: {rows}.", rows=listing(left_out, 10)) if left_out else None,
        symbols(tr("Two-sided p-values are in brackets.")) if exact else None,
        symbols(tr("These p-values do not use the robust standard errors.")) if fit.inference.robust else None,
    )
    headings = {"mean": tr("Mean"), "sd": tr("SD")}
    yield Table(frame, tr("Means, standard deviations and correlations"), headings=headings, note=note, starred=True)


def _closest(labels: list[str], r: np.ndarray, p: np.ndarray) -> Finding:
    if np.isnan(r[1:]).all():
        return Finding(tr("The model has no numeric predictor to correlate with {name}.", name=labels[0]), lead=True)
    k = 1 + int(np.nanargmax(np.abs(r[1:])))
    text = tr(
        "In this table, {response} is most closely correlated with {name} (r = {r}; {p}).",
        response=labels[0],
        name=labels[k],
        r=numbers.fixed(r[k], ".2f"),
        p=numbers.p_phrase(p[k]),
    )
    return Finding(text, lead=True)


def hierarchical(fit: Fit, chosen: tuple[tuple[str, ...], ...]) -> Iterator[Block]:
    """Each step's coefficients, under a row with its R² and the test of its change."""
    fit.require_residuals()
    if not fit.terms or not fit.design.formula.intercept:
        raise HatmatrixError(tr("A hierarchical regression needs an intercept and a predictor."))
    models = [model for model, _ in steps(fit, chosen)]
    tests, shares = change_tests(models), [0.0, *(model.rsquared for model in models[1:])]
    yield Finding(_last_step(fit, tests[-1], shares[-1] - shares[-2]), lead=True)
    pieces: list[pd.DataFrame] = []
    starts: list[int] = []
    folded: list[Fold] = []
    for number, (model, test) in enumerate(zip(models[1:], tests, strict=True), 1):
        starts.append(sum(map(len, pieces)))
        step = {"rsquared": shares[number], "rsquared_change": shares[number] - shares[number - 1], "F": test.fvalue}
        step |= {"df": f"{test.df_num},\xa0{test.df_denom}", "change_p": test.pvalue}  # type: ignore[dict-item]
        tidy = model.tidy()[_COEFFICIENTS]
        folded += folds(model, list(tidy.index), starts[-1] + 1)
        pieces += [
            pd.DataFrame(step, [tr("Step {number}", number=number)]),
            tidy.rename(names.coefficients(model, units=True)),
        ]
    frame = pd.concat(pieces)[[*_COEFFICIENTS, *pieces[0]]].rename_axis(tr("Term"))
    headings: dict[str, str | Defined] = {
        **glossary.terms(*_COEFFICIENTS, "rsquared", "rsquared_change", "df"),
        "F": glossary.term("F", tr("F change")),
        "change_p": glossary.term("p_value"),
    }
    formats = numbers.alike(frame[["estimate", "std_error"]], frame["std_error"])
    formats |= {"standardized": ".3f", "t": ",.2f", "F": ",.2f", "rsquared": ".4f", "rsquared_change": ".4f"}
    yield Table(
        frame,
        tr("Hierarchical regression"),
        formats | {"p_value": "p", "change_p": "p"},
        headings=headings,
        folds=tuple(folded),
        ruled=tuple(starts[1:]),
        indented=tuple(k for k in range(len(frame)) if k not in starts),
        missing="",
        basis=basis(fit),
    )
    if any(term.is_margin_of(other) for other in fit.design.spans if len(other.key) > 1 for term in fit.design.spans):
        yield Note(tr("Within an interaction, a standardised coefficient holds at the means. The tests hold at zero."))


def _last_step(fit: Fit, test: FTest, change: float) -> str:
    places = {"share": numbers.percent(max(change, 0)), "test": wording.f_phrase(test)}
    if np.isnan(test.pvalue):
        return tr("The last step cannot be tested.")
    if test.pvalue < wording.alpha(fit):
        return tr(
            "The last step explains a further {share} of the variation, more than chance would ({test}).", **places
        )
    return tr(
        "The last step explains a further {share} of the variation, no more than chance could ({test}).", **places
    )
