"""The lesson "Holding the others fixed"."""

from collections.abc import Iterator

import numpy as np

from ...display.blocks import Block
from ...text import later, numbers, tr
from .. import simulation
from ..line import line_sums
from .board import axis, board, marks, panel, picture, readout

INSTRUCTION = later("Bring in age, and watch the slope of exercise change sign.")
POINTS = {
    "alone": later(
        "Alone, the slope of exercise also carries the effect of whatever goes with it. "
        "Here age raises cholesterol, so the closer age and exercise are related, the more the slope misleads."
    ),
    "groups": later(
        "Among people of one age, more exercise goes with less cholesterol. "
        "That comparison is what a slope in a multiple regression means by holding the others fixed."
    ),
    "removed": later(
        "Take from both variables what age predicts, and you have the added-variable plot. "
        "Its slope is exactly the coefficient of exercise in the model with both predictors."
    ),
}
_YEARS = 30, 50, 70


def lurking(step: str, correlation: float, seed: int) -> Iterator[Block]:
    """Every step has the same marks in the same order, so that the points glide from one to the next."""
    exercise, age, cholesterol = simulation.lurking(correlation, seed)
    on_age = line_sums(age, exercise), line_sums(age, cholesterol)
    left = exercise - on_age[0].line(age), cholesterol - on_age[1].line(age)
    alone, held = line_sums(exercise, cholesterol), line_sums(*left)
    x, y = left if step == "removed" else (exercise, cholesterol)
    dots, lines, names = [], [], []
    for k, (years, level) in enumerate(zip(_YEARS, np.unique(age), strict=True)):
        tone, rows = "data" if step == "alone" else f"group{k}", age == level
        dots.append(marks("dots", tone, np.c_[x[rows], y[rows]]))
        if step == "groups":  # the model's line at this age
            ends = np.array([x[rows].min() - 0.3, x[rows].max() + 0.3])
            heights = on_age[1].line(level) + held.slope * (ends - on_age[0].line(level))
            lines.append(marks("lines", tone, [np.c_[ends, heights]], "bold"))
            names.append(marks("labels", tone, [[ends[0], heights[0]]], "above", [tr("Age {years}", years=years)]))
    ends = np.array([-2.5, 2.5])
    line = np.c_[ends, (held if step == "removed" else alone).line(ends)]
    overall = marks("lines", "ink", [line], "dashed" if step == "groups" else "bold")
    titles = tr("Exercise"), tr("Cholesterol")
    if step == "removed":
        titles = tr("Exercise, age taken out"), tr("Cholesterol, age taken out")
    readouts = [readout(tr("Slope alone"), numbers.fixed(alone.slope, ".2f"))]
    if step != "alone":
        readouts.append(readout(tr("Slope with age fixed"), numbers.fixed(held.slope, ".2f")))
    shown = panel(axis(titles[0], -2.8, 2.8), axis(titles[1], -2.8, 2.8), *dots, overall, *lines, *names)
    note = tr("Made-up people, on standard scales.")
    yield board(tr("Cholesterol against exercise"), picture([shown], readouts), notes=[note])
