"""Adjusted means beside the raw ones, and their differences."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from ....display import charts, wording
from ....display.blocks import Block, Columns, Figure, Finding, Note
from ....display.layers import Layer
from ....display.names import label_of, labels_of
from ....model.fit import Fit
from ....text import numbers, sentences, tr
from ...fit.views import model_fit
from ...fit.views.sentences import modelled
from ..combinations import all_equal, intervals
from ..effects import interacting
from ..means import pairwise, raw_means, rows_at
from ..predictors import Values, predictor
from ..slopes import undetermined
from . import bands, values


def adjusted_means(fit: Fit, column: str, by: str | None = None, typed: str = "") -> Iterator[Block]:
    split = _split(fit, by, typed) | {column: values.named(fit, column)}
    bands.require_drawable(fit, column, len(split[column]))
    rows, names = rows_at(fit, split), [" · ".join(each) for each in product(*split.values())]
    table = intervals(fit, rows, pd.Index(names, name=" · ".join(labels_of(fit, split))))
    if table["estimate"].isna().all():
        raise undetermined(label_of(fit, column))
    others = [name for name in fit.design.formula.predictors if name not in split]
    test = all_equal(fit, rows) if by is None else None
    equal = tr("The test that all are equal gives {p}.", p=numbers.p_phrase(test.pvalue)) if test else None
    yield Finding(sentences(_range(fit, split, table["estimate"].to_numpy()), equal))

    shown = model_fit.estimates(fit, table, tr("Adjusted means of {response}", response=modelled(fit)))
    headings = {**shown.headings, "estimate": tr("Adjusted"), "rows": tr("Rows"), "mean": tr("Raw mean")}
    if by is None or predictor(fit, by).levels:
        table = pd.concat([raw_means(fit, list(split)).set_axis(table.index), table], axis="columns")
    formats = {**shown.formats, "mean": shown.formats["estimate"]} if "estimate" in shown.formats else shown.formats
    shown = replace(shown, frame=table, formats=formats, headings=headings)
    yield Columns([[shown], [_chart(fit, table, split)]], (6, 5))
    yield Note(
        sentences(
            tr("Rings mark the raw means.") if "mean" in table else None,
            values.averaging(fit, others),
            values.beyond(fit, split),
            values.missing(table["estimate"]),
        )
    )


def _split(fit: Fit, by: str | None, typed: str) -> dict[str, Values]:
    if by is None:
        return {}
    groups = values.named(fit, by, typed)
    bands.require_drawable(fit, by, len(groups), len(charts.GROUPS))
    return {by: groups}


def _range(fit: Fit, split: Mapping[str, Values], found: np.ndarray) -> str:
    cases, ends = list(product(*(each.values() for each in split.values()))), [np.nanargmin(found), np.nanargmax(found)]
    lowest, highest = (values.held_at(fit, dict(zip(split, cases[k], strict=True))) for k in ends)
    low, high = (values.height(fit, found[k]) for k in ends)
    return sentences(
        tr(
            "The adjusted mean of {response} is lowest, {low}, where {values}.",
            response=modelled(fit),
            low=low,
            values=lowest,
        ),
        tr("It is highest, {high}, where {values}.", high=high, values=highest),
    )


def _chart(fit: Fit, table: pd.DataFrame, split: Mapping[str, Values]) -> Figure:
    *outer, column = split
    axis, title = bands.axis_along(fit, column), values.response_title(fit)
    groups = [name for each in outer for name in split[each]]
    curve = bands.frame_of(table, axis, np.arange(len(axis.levels)), groups)
    encodings = bands.style(fit, axis, next(iter(outer), None), groups)
    layers = list(bands.layers(fit, axis, title, encodings))
    if "mean" in table:
        curve["y"] = table["mean"].to_numpy()
        rings = Layer("curve").mark("point", size=70, strokeWidth=2, opacity=1)
        own = {"color": {"value": charts.DATA}, "tooltip": [charts.tip("y", tr("Raw mean"))]}
        layers.append(rings.encode(charts.y(title), **own | encodings))
    description = tr("Adjusted means of {response}", response=title)
    return charts.figure(layers, description, 250, subject=["means", *split], curve=curve)


def differences(fit: Fit, column: str, by: str | None = None, typed: str = "") -> Iterator[Block]:
    """Within each value of `by`, if they depend on it."""
    split = _split(fit, by if by in interacting(fit, column) else None, typed)
    table = pd.concat(
        [
            pairwise(fit, column, {name: value})
            .add_prefix(f"{label} · ", axis="index")
            .rename_axis(" · ".join(labels_of(fit, [name, column])))
            for name, groups in split.items()
            for label, value in groups.items()
        ]
        or [pairwise(fit, column).rename_axis(label_of(fit, column))]
    )
    shown = model_fit.estimates(fit, table, tr("Differences between the levels of {name}", name=label_of(fit, column)))
    yield replace(shown, headings={**shown.headings, "estimate": wording.interval(fit)["estimate"]})
    if len(predictor(fit, column).levels) > 2:
        yield Note(tr("Tukey's method adjusts the p-values and intervals for the number of pairs."))
