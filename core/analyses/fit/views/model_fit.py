"""The Model fit screen."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import charts, glossary, names, wording
from ....display.blocks import (
    Block,
    Code,
    Columns,
    Defined,
    Equation,
    Figure,
    Finding,
    Hint,
    Metrics,
    Note,
    Table,
    Text,
)
from ....display.layers import Channel, Layer
from ....display.names import event_of, label_of, labels_of
from ....errors import HatmatrixError
from ....formula.functions import is_call
from ....formula.terms import Term
from ....model.fit import Fit
from ....model.hypothesis import f_test_along
from ....model.yes_no import outcome
from ....text import listing, numbers, sentences, tr, trn
from ...nested.anova import last_directions
from ...readable import folded
from ..within import Within, within
from .sentences import mean, modelled, sentence, spline

_MOST_IN_EQUATION, _MOST_PLOTTED, _MOST_SENTENCES = 16, 40, 100
_LONGEST_BESIDE = 18  # a longer name leaves the chart no room beside the table


def lead(fit: Fit) -> Iterator[Block]:
    yield _answer(fit)
    if not fit.df_model:
        yield Hint(tr("Add a predictor."))
    if outcome(fit) and not fit.inference.robust:
        yield Finding(sentences(classical_for_yes_no(), tr("See Diagnostics.")), "caution")
    if clusters := wording.few_clusters(fit):
        text = trn(
            "{name} has only {n} cluster. Clustered errors need about {enough}, "
            "so these standard errors and p-values may be far too small.",
            "{name} has only {n} clusters. Clustered errors need about {enough}, "
            "so these standard errors and p-values may be far too small.",
            clusters,
            name=label_of(fit, str(fit.inference.cluster)),
            enough=wording.ENOUGH_CLUSTERS,
        )
        yield Finding(text, "caution")
    aliased = list(fit.aliased)
    for name in aliased[:3]:
        yield Finding(wording.aliased(fit, name), "caution")
    if aliased[3:]:
        yield Finding(tr("There is also no coefficient for {names}.", names=labels_of(fit, aliased[3:])), "caution")


def probability_model(fit: Fit) -> str | None:
    # Translators: here and elsewhere, {outcome} is such as "passed = yes".
    return tr("This is a linear probability model for {outcome}.", outcome=event_of(fit)) if outcome(fit) else None


def classical_for_yes_no() -> str:
    return tr("The spread of a yes/no response is unequal, so it needs robust errors.")


def guessed(fit: Fit, suggested: Callable[[], str]) -> Iterator[Block]:
    """Says so if the model is the one that a new file starts with."""
    table, formula = fit.rows.table, fit.design.formula
    with suppress(HatmatrixError):
        if fit.model.formula == suggested():
            unused = [name for name in table if name not in formula.columns]
            yield Note(
                sentences(
                    tr("This model is a guess: it takes {name} as the response.", name=label_of(fit, formula.response)),
                    tr("It leaves out {names}.", names=listing(labels_of(table, unused), 4)) if unused else None,
                    tr("Choose your own Response and Predictors."),
                )
            )


def _metrics(fit: Fit) -> Metrics:
    formula, test = fit.design.formula, fit.overall
    f_label = tr("F on {first} and {second} df", first=test.df_num, second=test.df_denom)
    return Metrics(
        (
            (
                glossary.term("rsquared" if formula.intercept else "rsquared_uncentred"),
                numbers.fixed(fit.rsquared, ".4f"),
            ),
            (glossary.term("rsquared_adj"), numbers.fixed(fit.rsquared_adj, ".4f")),
            *_within_rsquared(fit),
            (glossary.term("sigma"), numbers.number(fit.sigma)),
            (glossary.term("F", f_label), numbers.number(test.fvalue)),
            (glossary.term("p_value"), numbers.p_value(test.pvalue)),
            (glossary.term("aic"), numbers.fixed(fit.aic, ",.1f")),
            (glossary.term("bic"), numbers.fixed(fit.bic, ",.1f")),
        )
    )


def _within_rsquared(fit: Fit) -> Iterator[tuple[Defined, str]]:
    if found := within(fit):
        # Translators: {groups} is a factor, such as "firm".
        label = tr("R² within {groups}", groups=group_names(fit, found))
        yield glossary.term("rsquared_within", label), numbers.fixed(found.rsquared, ".4f")


def group_names(fit: Fit, found: Within) -> str:
    return listing(names.variable(fit, *term.variables) for term in found.groups)


def _answer(fit: Fit) -> Finding:
    response = label_of(fit, fit.design.formula.response)
    if not fit.df_model:
        text = tr("The model has no predictor that varies.")
        return Finding(sentences(text, mean(fit, numbers.number(fit.params.iloc[0]))), lead=True)
    if not fit.ssr:
        text = (
            tr("The model fits every row exactly, because {response} follows from the predictors.", response=response)
            if fit.df_resid
            else tr("The model fits every row exactly, because it has as many coefficients as rows.")
        )
        return Finding(sentences(text, tr("With no error left, there is nothing to test.")), "caution", lead=True)
    text = sentences(
        probability_model(fit),
        wording.explained(fit),
        _against_chance(fit),
        None if fit.design.formula.intercept else tr("Without an intercept, variation is measured about zero."),
    )
    return Finding(text, lead=True)


def _against_chance(fit: Fit) -> str:
    p = fit.overall.pvalue
    if np.isnan(p):
        return tr("These standard errors cannot test all its terms at once.")
    if p < wording.alpha(fit):
        return tr("That is more than chance would explain ({p}).", p=numbers.p_phrase(p))
    return tr("That is no more than chance could explain ({p}).", p=numbers.p_phrase(p))


def _product(fit: Fit, place: int) -> str:
    column = fit.design.columns[place]
    name = names.name(fit, column) if column else ""
    # Side by side, 0.57 and a column called 2002 would read as one number.
    return f"× {name}" if re.match(r"[-−+.]?\d", name) else name


def interval_headings(fit: Fit) -> dict[str, str | Defined]:
    """`wording.interval`, with its meanings."""
    words = wording.interval(fit)
    return {**words, "estimate": glossary.term("estimate"), "lower": glossary.term("interval", words["lower"])}


def estimates(fit: Fit, tidy: pd.DataFrame, title: str = "") -> Table:
    """A frame with the columns of `Fit.tidy`, under the headings that readers know."""
    own_unit = tidy.filter(["estimate", "std_error", "lower", "upper"])
    formats = numbers.alike(own_unit, tidy.get("std_error", (tidy["upper"] - tidy["lower"]) / 4))
    if "standardized" in tidy:
        formats |= numbers.alike(tidy[["standardized"]], (tidy["standardized"] / tidy["t"]).abs().clip(upper=0.1))
    headings = glossary.terms("std_error", "t", "p_value", "standardized") | interval_headings(fit)
    return Table(tidy, title, formats | {"t": ",.2f", "p_value": "p"}, headings=headings, level=fit.inference.level)


def coefficients(fit: Fit) -> Iterator[Block]:
    tidy = fit.tidy()
    table = estimates(fit, tidy)
    slopes = tidy.iloc[int(fit.design.formula.intercept) :].dropna(subset="estimate")
    whole = [fit.design.names[place] for term in told_whole(fit) for place in fit.design.spans[term]]
    slopes = slopes.drop(whole, errors="ignore")
    yield _metrics(fit)
    chart: list[Block] = [_intervals(fit, slopes)] if len(slopes) else []
    if chart and max(map(len, slopes.rename(names.coefficients(fit, units=True)).index)) <= _LONGEST_BESIDE:
        yield Columns([[table], chart], (7, 4))
    else:
        yield table
        yield from chart
    if _spline_terms(fit):
        yield from _splines(fit)
    elif fit.rank <= _MOST_IN_EQUATION and not whole:
        terms = zip(fit.params.dropna(), (_product(fit, k) for k in fit.solution.kept), strict=True)
        yield Equation(modelled(fit), tuple(terms))
    if len(slopes) > _MOST_PLOTTED:
        yield Note(
            tr("The chart shows the first {shown} coefficients of {total}.", shown=_MOST_PLOTTED, total=len(slopes))
        )
    if fit.ssr and (tidy["std_error"].isna() & tidy["estimate"].notna()).any():
        yield Note(
            tr(
                "A blank standard error depends on a row with leverage one, whose variance {kind} "
                "cannot estimate. Exclude that row, or use HC1.",
                kind=fit.inference.cov_type,
            )
            if len(fit.covariance.leverage_one)
            else tr(
                "A blank standard error would be zero, because the residuals that measure it cancel. "
                "Use more clusters, or other standard errors."
            )
        )
    caveat = sentences(
        tr("Each coefficient holds the other terms fixed.") if len(fit.terms) > 1 else None,
        tr("A slope is not a cause, and a large p-value is no proof that a term does not matter."),
    )
    yield Note(sentences(caveat, tr("AIC and BIC take no account of robust errors.") if fit.inference.robust else None))


def told_whole(fit: Fit) -> list[Term]:
    """The terms whose coefficients say little one by one."""
    return [*_spline_terms(fit), *folded(fit)]


def _spline_terms(fit: Fit) -> list[Term]:
    return [term for term in fit.design.formula.terms if any(is_call(each, "ns") for each in term.variables)]


def _splines(fit: Fit) -> Iterator[Block]:
    """A spline's coefficients mean nothing one by one, so each is tested whole."""
    for term in _spline_terms(fit):
        if not any(map(term.is_margin_of, fit.design.spans)):
            label, test = names.variable(fit, *term.variables), f_test_along(fit, last_directions(fit, term))
            if not np.isnan(test.pvalue):
                yield Text(tr("{name} as a whole: {test}.", name=label, test=wording.f_phrase(test)))
    yield Note(tr("A spline's coefficients mean little one by one. Read its curve from the effect plot."))


def interval_tips(fit: Fit, named: str) -> list[Channel]:
    values = (charts.tip(field, heading) for field, heading in wording.interval(fit).items())
    return [charts.tip("term", named, None), *values]


def _scales(fit: Fit, coefficients: pd.Index) -> Array:
    """The SDs of each column's numeric variables, multiplied, over the response's. Dummies stay 0 and 1."""
    raw, design = fit.triangle.raw, fit.design
    sd = np.linalg.norm(raw[1:], axis=0) * np.sqrt(fit.nobs / (fit.nobs - 1)) / abs(raw[0, 0])
    scales = []
    for place in map(design.names.index, coefficients):
        alone = [design.place((part,)) for part in design.columns[place] if part[0] not in design.variables.factors]
        # A product whose variables are not in the model on their own takes its own SD.
        scales.append(np.prod([sd[fit.places[k]] for k in {place if k is None or None in alone else k for k in alone}]))
    return np.asarray(np.array(scales) / sd[-1])


def _intervals(fit: Fit, slopes: pd.DataFrame) -> Figure:
    """Each interval, scaled so that terms in different units can share an axis."""
    slopes = slopes.iloc[:_MOST_PLOTTED]
    scale = _scales(fit, slopes.index)
    slopes = slopes.rename(names.coefficients(fit))
    frame = slopes[["estimate", "lower", "upper"]].assign(term=slopes.index)
    frame = frame.assign(x=frame["estimate"] * scale, left=frame["lower"] * scale, right=frame["upper"] * scale)
    # Standardising also centres, which changes the terms within an interaction by more than a scale.
    same = np.allclose(frame["x"], slopes["standardized"])
    title = tr("Standardised coefficient") if same else tr("Scaled by SDs, but not centred")
    base = Layer("terms").encode(charts.down(slopes.index), tooltip=interval_tips(fit, tr("Term")))
    chart = [
        Layer("once").mark("rule", color=charts.RESIDUAL, strokeDash=[4, 3]).encode(x={"datum": 0}),
        base.mark("rule", color=charts.FIT, strokeWidth=3).encode(charts.x(title, "left"), x2="right"),
        base.mark("point", color=charts.FIT, filled=True, size=70, opacity=1).encode(charts.x(title)),
    ]
    description = tr("Coefficients with {level} intervals", level=wording.level(fit))
    once = pd.DataFrame({"x": [0]})  # a rule is drawn for each row
    height = charts.height_of_rows(len(frame))
    return charts.figure(chart, description, height, subject=["coefficients"], terms=frame, once=once)


def in_words(fit: Fit) -> Iterator[Block]:
    params = fit.params.iloc[:_MOST_SENTENCES]
    splines = {place: term for term in _spline_terms(fit) for place in fit.design.spans[term]}
    meanings = {}
    for place, (name, value) in enumerate(params.items()):
        if place not in splines:
            meanings[name] = sentence(fit, place, value)
        elif place == fit.design.spans[splines[place]].start:
            meanings[fit.design.formula.labels[splines[place]]] = spline(fit, splines[place])
    heading = tr("What it says, with the other terms held fixed")
    yield Table(pd.DataFrame({"meaning": meanings}), headings={"meaning": heading})
    yield Note(
        sentences(
            tr("These compare rows that differ in a predictor. They do not say what changing it would do."),
            tr("The first {shown} coefficients are shown.", shown=len(params))
            if len(params) < len(fit.params)
            else None,
        )
    )


def text_summary(fit: Fit) -> Iterator[Block]:
    yield Code(str(fit.summary()))
