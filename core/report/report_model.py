"""The report's sections on the data and on the model, from the views and the settings of their pages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from ..analyses.brief import Brief
from ..analyses.diagnostics.views import diagnostics, verdicts
from ..analyses.diagnostics.views import residual_plots as plots
from ..analyses.effects import views as effects
from ..analyses.fit.bootstrap import RESAMPLES, bootstrap
from ..analyses.fit.views import model_fit, resampled, variation
from ..analyses.paper import captioned, in_pairs, part
from ..analyses.predict.views import cases, predict
from ..analyses.scatter.small_models import numeric_predictors
from ..analyses.scatter.views import plotted, scatter, scatter_matrix
from ..analyses.summary import views as summary
from ..display import selectable as choices
from ..display import wording
from ..display.blocks import Block, Figure, Heading, Note, Table, Text
from ..model.fit import Fit
from ..model.resampling.counts import expected_seconds
from .opening import judged

_MOST_EFFECTS, _MOST_PAIRED_LEVELS, _MOST_IN_WORDS, _HEIGHT = 6, 8, 20, 240


def variables(fit: Fit, brief: Brief) -> Iterator[Block]:
    table, own = fit.rows.table, list(fit.design.formula.columns)
    yield from part(summary.lead(table))
    if len(own) < table.shape[1] or len(own) > summary.VARIABLES_A_PAGE:
        first = f"first {summary.VARIABLES_A_PAGE} " * (len(own) > summary.VARIABLES_A_PAGE)
        yield Text(f"Only the {first}columns that the model uses are described.")
    measured = choices.measured_columns(table)
    kinds = ["Numeric variables", "Factors"][not any(table[name].dtype.kind in "fiumM" for name in own) :]
    yield from part(summary.variables(table[own]), *kinds)
    usual = [name for name in summary.usually_correlated(fit) if name in own]
    names = brief.several("summary.correlated", measured, usual)[: summary.MOST_CORRELATED]
    if len(names) > 2 or (len(names) == 2 and brief.has("summary.correlated", "summary.matrix")):
        yield from part(summary.matrix(table, names, brief.one_of("summary.matrix", summary.MATRICES)))
    columns = summary.model_first(fit)
    if columns[1:] and brief.has("summary.down", "summary.across", "summary.classes", "summary.share"):
        down = brief.one_of("summary.down", columns)
        across = brief.one_of("summary.across", [name for name in columns if name != down])
        about, share = brief.number("summary.classes", 5, 2, 20), brief.one_of("summary.share", summary.SHARES)
        yield from part(summary.two_way(table, down, across, about, share))


def scatter_plots(fit: Fit, brief: Brief) -> Iterator[Block]:
    if not numeric_predictors(fit) and not brief.has("scatter.x", "scatter.y", "scatter.matrix"):
        yield Text("The model has no numeric predictor to plot its response against.")
        return
    found = plotted.variables(fit)
    yield from part(plotted.lead(fit))
    names, usual = plotted.groupings(fit)
    y, group = found[brief.one_of("scatter.y", found)], brief.one_of("scatter.group", [None, *names], usual)
    if free := plotted.across(found, y):
        options = scatter.Options(
            brief.one_of("scatter.shape", scatter.SHAPES),
            group,
            **{name: brief.flag(f"scatter.{name}") for name in ("separate", "prediction", "residuals", "smoother")},
            confidence=brief.flag("scatter.confidence", True),
        )
        yield from part(scatter.two_variables(fit, found[brief.one_of("scatter.x", free)], y, options))
    if brief.has("scatter.matrix") or brief.text("scatter.tab") == "Scatter matrix":
        first = list(found)[: scatter_matrix.USUAL_VARIABLES]
        codes = brief.several("scatter.matrix", list(found), first)[: scatter_matrix.MOST_VARIABLES]
        yield from part(scatter_matrix.matrix(fit, [found[code] for code in codes], group))


def model(fit: Fit, brief: Brief) -> Iterator[Block]:
    yield from part(model_fit.lead(fit))
    yield from part(model_fit.coefficients(fit), "Coefficients")
    if len(fit.places) <= _MOST_IN_WORDS:
        yield from part(model_fit.in_words(fit), "The coefficients in words")
    yield from (block for block in part(variation.decomposition(fit)) if isinstance(block, Table))
    if len(fit.terms) > 1:
        yield from part(variation.term_correlations(fit))


def effect_plots(fit: Fit, brief: Brief) -> Iterator[Block]:
    predictors = fit.design.formula.predictors
    if not predictors:
        yield Text("The model has no predictor whose effect could be drawn.")
        return
    chosen = brief.one_of("fit.effect", predictors)
    columns = list(dict.fromkeys([chosen, *predictors]))[:_MOST_EFFECTS]
    count = f" {len(columns)} of the {len(predictors):,} predictors are shown." * (len(columns) < len(predictors))
    yield Text(f"Each plot follows the fitted {fit.design.formula.response.label} along one predictor.{count}")
    levels = {name: len(each) for name, each in choices.factor_levels(fit).items()}

    def plot(column: str) -> Iterator[Block]:
        by = brief.one_of(
            f"fit.by.{column}", [None, *effects.partners(fit, column)], effects.usual_partner(fit, column)
        )
        for block in effects.effect(fit, column, by):
            # The pairs of many levels would fill pages.
            if isinstance(block, Table) and levels.get(column, 0) > _MOST_PAIRED_LEVELS:
                return
            yield _lower(block)

    yield from in_pairs(map(plot, columns))


def _lower(block: Block) -> Block:
    return replace(block, spec={**block.spec, "height": _HEIGHT}) if isinstance(block, Figure) else block


def _resamples(brief: Brief) -> int:
    return brief.one_of("fit.resamples", resampled.RESAMPLES, RESAMPLES)


def bootstrap_seconds(fit: Fit, brief: Brief) -> float:
    return expected_seconds(fit, _resamples(brief))


def bootstrapped(fit: Fit, brief: Brief) -> Iterator[Block]:
    seed, name = brief.number("fit.seed", 0, 0, 10**9), brief.one_of("fit.coefficient", resampled.coefficients(fit))
    result = bootstrap(fit, _resamples(brief), seed)
    yield Text(f"The model was refitted to resamples of {resampled.drawn(fit)}, drawn with the seed {seed}.")
    yield from part(resampled.intervals(fit, result, name))


def checks(fit: Fit, brief: Brief) -> Iterator[Block]:
    fit.require_residuals()
    ordered = brief.flag("diagnostics.ordered")
    for name, verdict in verdicts.ranked(fit, ordered).items():
        yield verdict if name == "collinearity" else judged(fit, name, ordered)  # that has a section of its own
    yield Note("A verdict rests on the departure's size and on its test, allowing for the number of tests (Holm).")
    views = {
        "Residuals against fitted values": plots.against_fitted,
        "Spread against fitted values": plots.scale_location,
        "Q-Q plot of the residuals": plots.qq,
        "Residuals against leverage": plots.against_leverage,
    } | ({"Residuals in the order of the rows": plots.against_order} if ordered else {})
    drawn: list[Iterable[Block]] = [captioned(view(fit, _HEIGHT), caption) for caption, view in views.items()]
    if fit.df_model and brief.has("diagnostics.predictor", "diagnostics.added"):
        column = brief.one_of("diagnostics.predictor", fit.design.formula.predictors)
        drawn += [plots.against_predictor(fit, column, _HEIGHT), plots.component_residual(fit, column, _HEIGHT)]
        if names := plots.coefficients_of(fit, column):
            drawn.append(plots.added_variable(fit, brief.one_of("diagnostics.added", names), _HEIGHT))
    yield from in_pairs(drawn)
    yield from part(plots.thinning(fit))
    yield from part(diagnostics.tests(fit), "Tests of the assumptions")
    if influence := [each for each in part(diagnostics.rows(fit)) if isinstance(each, Table)]:
        frame = influence[0].frame
        frame = frame.loc[:, ~frame.columns.str.startswith("DFBETAS ")]
        yield replace(influence[0], frame=frame, title="The rows with the largest Cook's distance")
    if fit.model.exclude:
        yield Heading("The rows that were excluded")
        yield from part(diagnostics.with_and_without(fit), "Coefficients with and without them")


def prediction(fit: Fit, brief: Brief) -> Iterator[Block]:
    inputs, predictors = cases.inputs(fit), fit.design.formula.predictors
    asked = tuple(inputs)
    if len(asked) > cases.MOST_ASKED:
        asked = brief.several("predict.chosen", asked, asked[: cases.FIRST_ASKED])

    def value(name: str) -> str | float:
        key, wanted = f"predict.value.{name}", inputs[name]
        if wanted.levels:
            return brief.one_of(key, wanted.levels, str(wanted.default))
        return brief.text(key, wanted.default) if isinstance(wanted.default, str) else brief.number(key, wanted.default)

    case = tuple((name, value(name)) for name in asked)
    if case:
        values = {inputs[name].label: v if isinstance(v, str) else wording.short(v, 8) for name, v in case}
        others = ", with the other predictors at typical values" * (len(case) < len(inputs))
        yield Table(pd.Series(values).to_frame("Value").rename_axis("Predictor"), f"The case to predict{others}")
    yield from part(predict.answer(fit, case))
    for block in part(predict.intervals(fit, case)):
        yield replace(block, title=f"Predicted {block.title}") if isinstance(block, Table) else block
    if predictors:
        yield from part(predict.chart(fit, case, brief.one_of("predict.along", predictors)))
