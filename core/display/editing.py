"""Edit figure, done once on the Vega-Lite spec, for the screen and for every file."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from ..model.remembered import remembered
from ..options import Settings
from ..text import language, trn
from . import figure_axes, vega
from .blocks import Block, Columns, Figure
from .figure_edits import UNEDITED, AxisEdits, Edits, Options, stored_id
from .greyscale import make_grey


@dataclass(frozen=True, eq=False)
class Edited:
    figure: Figure
    objections: tuple[str, ...] = ()  # to the edits that were left out
    remarks: tuple[str, ...] = ()


def options_of(figure: Figure, response: str, settings: Settings) -> Options:
    return Options(settings, stored_id(response, *(figure.subject or [figure.description])))


def with_edits(blocks: Iterable[Block], response: str, settings: Settings) -> Iterator[Block]:
    """Each figure carries the user's edits, for a writer to apply."""
    for block in blocks:
        if isinstance(block, Columns):
            yield replace(block, stacks=[list(with_edits(stack, response, settings)) for stack in block.stacks])
        elif isinstance(block, Figure):
            yield replace(block, edits=options_of(block, response, settings).edits)
        else:
            yield block


def edited(figure: Figure, edits: Edits) -> Edited:
    """Limits or a scale that cannot be drawn are left out, with the reason: the data may have changed since."""
    if edits == UNEDITED:
        return Edited(figure)
    kept, key = _latest(figure), (edits, language.current())
    if (found := kept.get(key)) is None:
        kept.clear()
        found = kept[key] = _edited(figure, edits)
    return found


@remembered
def _latest(figure: Figure) -> dict[tuple[Edits, str], Edited]:
    return {}


def _edited(figure: Figure, edits: Edits) -> Edited:
    spec, frames = deepcopy(dict(figure.spec)), dict(figure.data)
    objections, scaled = [], {}
    for channel, own in ("x", edits.x), ("y", edits.y):
        if (axis := figure_axes.axis_of(spec, frames, channel)) is None:
            continue
        for definition in figure_axes.definitions(spec, channel) if own.title else ():
            definition["title"] = vega.harmless(own.title)
        own = replace(own, title="", log=own.log and axis.kind == "quantitative" and not axis.log)
        if axis.has_limits and own != AxisEdits():
            if reason := figure_axes.objection(axis, own):
                objections.append(reason)
            else:
                scaled[channel] = axis, own
    shown = np.ones(len(frames.get("points", ())), bool)
    for channel, (_, own) in scaled.items() if len(shown) else ():
        shown &= figure_axes.within(frames["points"][channel], own)
    if len(shown) and not shown.any():
        objections.append(figure_axes.hides_all())
        scaled, shown = {}, ~shown
    for channel, (axis, own) in scaled.items():
        figure_axes.rescale(spec, frames, channel, axis, own)
    if edits.title:
        spec["title"] = vega.harmless(edits.title)
    if edits.grey:
        make_grey(spec)
    hidden = int((~shown).sum())
    remarks = (trn("{n} dot is outside the limits.", "{n} dots are outside the limits.", hidden),) if hidden else ()
    return Edited(Figure(spec, frames, figure.description), tuple(dict.fromkeys(objections)), remarks)
