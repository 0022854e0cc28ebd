"""A report's first section: what was found, and how far it can be trusted."""

from collections.abc import Iterator

import numpy as np

from ..analyses.brief import Brief
from ..analyses.diagnostics.views import verdicts
from ..analyses.diagnostics.views.evidence import judged
from ..analyses.fit.views import model_fit
from ..analyses.fit.views.sentences import is_comparison, sentence
from ..analyses.nested.anova import anova
from ..analyses.nested.views import anova_table
from ..analyses.paper import part
from ..display import wording
from ..display.blocks import Block, Finding, Text
from ..model.fit import Fit
from ..text import listing, numbers

_MOST_EFFECTS = 3


def opening(fit: Fit, brief: Brief) -> Iterator[Block]:
    formula = fit.design.formula
    answer, *cautions = (each for each in part(model_fit.lead(fit)) if isinstance(each, Finding))
    on = f" on {listing(formula.predictors, 8)}" * bool(fit.terms)
    excluded = f", after the analyst excluded {len(fit.rows.excluded):,}" * bool(len(fit.rows.excluded))
    start = (
        f"This is a linear regression of {formula.response.label}{on}, from {wording.count(fit.nobs, 'row')}{excluded}."
    )
    yield Text(f"{start} {answer.text}{_spread(fit)}")
    yield from cautions
    if not fit.ssr:
        return
    if fit.df_model:
        yield from part(_terms(fit))
        if not fit.f_pvalue >= wording.alpha(fit) and (clearest := " ".join(_clearest(fit))):
            yield Text(clearest)
    yield from part(_trust(fit, brief.flag("diagnostics.ordered")))


def _spread(fit: Fit) -> str:
    if not fit.ssr or fit.model.weights is not None:
        return ""
    unit = wording.unit(fit.rows.table, fit.design.formula.response)
    return f" The residual standard deviation is {numbers.with_unit(numbers.short(fit.sigma), unit)}."


def _terms(fit: Fit) -> Iterator[Block]:
    p = anova(fit)["p_value"].iloc[: len(fit.terms)]
    clear, unclear = p.index[p < wording.alpha(fit)], p.index[p >= wording.alpha(fit)]
    sentences = []
    if len(clear):
        given = "Allowing for the other terms, there" if len(p) > 1 else "There"
        sentences.append(f"{given} is evidence that {listing(clear, 8)} matter{'s' * (len(clear) == 1)}.")
        if fit.f_pvalue >= wording.alpha(fit):
            sentences.append("As the model as a whole does no better than chance could, that may well be a fluke.")
    if len(unclear):
        sentences.append(f"For {listing(unclear, 8)} there is no clear evidence of an effect, nor any proof of none.")
        if not len(clear) and fit.f_pvalue < wording.alpha(fit):
            sentences.append("Together the terms matter, but the data cannot tell which of them does.")
    if sentences:
        yield Text(" ".join([*sentences, *anova_table.against_zero(fit)]) + " None of this shows a cause.")


def _clearest(fit: Fit) -> Iterator[str]:
    """The coefficients with the largest t, of those that read as a comparison of two rows."""
    tidy = fit.tidy()
    order = np.argsort(-tidy["t"].abs().fillna(0).to_numpy(), kind="stable")
    clear = (k for k in order[:20].tolist() if tidy["p_value"].iloc[k] < wording.alpha(fit))
    chosen = [k for k in clear if is_comparison(fit, k)][:_MOST_EFFECTS]
    if chosen and fit.df_model > 1:
        which = "estimates follow, each" if chosen[1:] else "estimate follows,"
        yield f"The clearest {which} with the other terms held fixed."
    for k in chosen:
        row = tidy.iloc[k]
        text = sentence(fit, k, row["estimate"]).removesuffix(".")
        estimate, low, high = (numbers.short(row[name]) for name in ("estimate", "lower", "upper"))
        interval = f"{wording.level(fit)} interval {low} to {high}"
        yield f"{text} (coefficient {estimate}, {interval}, {numbers.p_phrase(row['p_value'])})."


def _trust(fit: Fit, ordered: bool) -> Iterator[Block]:
    if doubts := verdicts.doubts(fit, ordered):
        yield Text(f"The checks of the model give {'these reasons' if len(doubts) > 1 else 'one reason'} for care.")
        if len(verdicts.far_out(fit)):
            yield Text(verdicts.check_first(fit, ordered))
        yield from (judged(fit, name, ordered) for name in doubts)
    else:
        yield from verdicts.lead(fit, ordered)
    if not ordered:
        yield Text("Whether the rows are independent was not checked: that depends on how the data was collected.")
