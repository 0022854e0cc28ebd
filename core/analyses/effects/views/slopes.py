"""Simple slopes, and the Johnson-Neyman plot."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from ....display import charts, glossary, wording
from ....display.blocks import Block, Columns, Figure, Finding, Note, Table
from ....display.names import label_of, labels_of
from ....formula.syntax import Expression
from ....model.fit import Fit
from ....text import later, listing, numbers, sentences, tr
from ...fit.views import model_fit
from ...scatter.views.row_plot import Axis
from ..combinations import all_equal, estimates
from ..predictors import Values, form, predictor
from ..slopes import moderators, regions, rows_at, slopes, undetermined
from ..surface import continuous
from . import bands, values

_POINTS, _HEIGHT = 120, 300
_SIGNS = {1: later("Positive"), -1: later("Negative"), 0: later("Not significant")}


def simple_slopes(fit: Fit, column: str, by: str, typed: str = "", second: str | None = None) -> Iterator[Block]:
    fit.require_residuals()
    variable = form(fit, column)
    outer = {} if second is None else {second: values.named(fit, second)}
    split = outer | {by: values.named(fit, by, typed)}
    bands.require_drawable(fit, by, len(split[by]))
    for name, each in outer.items():
        bands.require_drawable(fit, name, len(each), len(charts.GROUPS))
    rows, names = rows_at(fit, variable, split), list(product(*split.values()))
    table = estimates(fit, rows, pd.Index([" · ".join(each) for each in names], name=" · ".join(labels_of(fit, split))))
    if table["estimate"].isna().all():
        raise undetermined(label_of(fit, variable))
    title = _title(fit, variable)
    test = all_equal(fit, rows)
    equal = tr("The test that all are equal gives {p}.", p=numbers.p_phrase(test.pvalue)) if test else None
    yield Finding(sentences(_range(fit, variable, split, table["estimate"].to_numpy()), equal))

    shown = model_fit.estimates(fit, table, title)
    shown = replace(shown, headings={**shown.headings, "estimate": glossary.term("slope", tr("Estimate"))})
    if second is None and by in continuous(fit):
        found = regions(fit, variable.label, by) if table["std_error"].notna().all() else None
    else:
        found = None
    if found is None:
        yield Columns([[shown], [_at_values(fit, variable, table, split, title)]], (6, 5))
    else:
        yield Columns([[shown, _regions(fit, by, found)], [_johnson_neyman(fit, variable, by, found, title)]], (6, 5))
    others = [name for name in moderators(fit, variable) if name not in split]
    yield Note(
        sentences(
            _significance(fit, by, found) if found is not None else None,
            values.averaging(fit, others),
            tr("That is the change in one day.") if values.is_date(fit, column) else None,
            values.beyond(fit, split),
            values.missing(table["std_error"]),
            tr("Two slopes need not differ because only one is significant."),
        )
    )


def _title(fit: Fit, variable: Expression) -> str:
    own = predictor(fit, variable.columns[0])
    if own.is_factor:
        return f"{label_of(fit, variable)}: {own.levels[1]} − {own.levels[0]}"
    return tr("Slope of {name}", name=label_of(fit, variable))


def _range(fit: Fit, variable: Expression, split: Mapping[str, Values], found: np.ndarray) -> str:
    cases = list(product(*(each.values() for each in split.values())))
    first, last = sorted([int(np.nanargmin(found)), int(np.nanargmax(found))])
    start, end = (values.held_at(fit, dict(zip(split, cases[k], strict=True))) for k in (first, last))
    places = {"first": values.amount(fit, found[first]), "start": start}
    if predictor(fit, variable.columns[0]).is_factor:
        opening = tr("The difference {name} is {first} where {start}.", name=_title(fit, variable), **places)
    else:
        opening = tr("The slope of {name} is {first} where {start}.", name=label_of(fit, variable), **places)
    other = tr("It is {last} where {end}.", last=values.amount(fit, found[last]), end=end)
    return sentences(opening, other if first != last else None)


def _at_values(fit: Fit, variable: Expression, table: pd.DataFrame, split: Mapping[str, Values], title: str) -> Figure:
    *outer, by = split
    axis, groups = (
        Axis(wording.titled(fit.rows.table, by), levels=list(split[by])),
        [name for each in outer for name in split[each]],
    )
    zero, frame = bands.zero_line(title)
    chart = [zero, *bands.layers(fit, axis, title, bands.style(fit, axis, next(iter(outer), None), groups))]
    curve = bands.frame_of(table, axis, np.arange(len(axis.levels)), groups)
    return charts.figure(
        chart,
        tr("{y} against {x}", y=title, x=label_of(fit, by)),
        _HEIGHT,
        subject=["slopes", variable.label, *split],
        curve=curve,
        zero=frame,
    )


def _johnson_neyman(fit: Fit, variable: Expression, by: str, found: pd.DataFrame, title: str) -> Figure:
    axis, kinds, pieces = bands.axis_along(fit, by), [tr("Significant"), str(_SIGNS[0])], []
    for place, (start, end, sign) in enumerate(found[["start", "end", "sign"]].to_numpy()):
        along = np.unique(np.linspace(start, end, _POINTS // len(found) + 2))
        piece = bands.frame_of(slopes(fit, variable.label, by, {by: along}), axis, along)
        pieces.append(piece.assign(group=kinds[0 if sign else 1], piece=place))
    encodings = {"x": axis.encoding, "color": charts.by_kind(kinds, charts.RESIDUAL)[0], "detail": "piece:N"}
    zero, frame = bands.zero_line(title)
    band, centre = bands.layers(fit, axis, title, encodings)
    chart = [zero, band.encode(charts.y(title, "lwr", stack=None)), centre]
    description = tr("Johnson-Neyman plot: {y} against {x}", y=title, x=axis.title)
    return charts.figure(
        chart, description, _HEIGHT, subject=["johnson_neyman", variable.label, by], curve=pd.concat(pieces), zero=frame
    )


def _regions(fit: Fit, by: str, found: pd.DataFrame) -> Table:
    spans = [
        tr("{low} to {high}", low=values.spelled(fit, by, start), high=values.spelled(fit, by, end))
        for start, end in zip(found["start"], found["end"], strict=True)
    ]
    frame = found.assign(sign=[str(_SIGNS[sign]) for sign in found["sign"]])[["sign", "share"]]
    headings = {"sign": tr("Estimate"), "share": tr("Share of rows")}
    return Table(
        frame.set_axis(pd.Index(spans, name=wording.titled(fit.rows.table, by))),
        tr("Johnson-Neyman regions"),
        {"share": ".1%"},
        headings=headings,
    )


def _significance(fit: Fit, by: str, found: pd.DataFrame) -> str:
    level = wording.level(fit)
    if len(found) > 1:
        cuts = listing(values.spelled(fit, by, value) for value in found["start"].iloc[1:])
        return tr(
            "The {level} interval just touches zero where {name} is {values}.",
            level=level,
            name=label_of(fit, by),
            values=cuts,
        )
    if found["sign"].iloc[0]:
        return tr(
            "The {level} interval excludes zero over the whole range of {name}.", level=level, name=label_of(fit, by)
        )
    return tr("The {level} interval includes zero over the whole range of {name}.", level=level, name=label_of(fit, by))
