"""The last step of the lesson "The matrices": y projected on the plane of X."""

from collections.abc import Iterator

import numpy as np

from ...columns import Array
from ...display.blocks import Block
from ...model.resampling.batched import solve_samples
from ...text import later, numbers, tr
from .board import board, marks, picture, readout, space

INSTRUCTION = later("Change the three responses, and drag the picture to turn it.")


def projection(responses: tuple[float, ...]) -> Iterator[Block]:
    """A line through three points at x = -1, 0 and 1, seen in the space of the observations."""
    y, x = np.array(responses), np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 1.0]])
    b = solve_samples(x, y).params
    fitted = x @ b
    residuals, origin = y - fitted, np.zeros(3)
    # Coordinates in which the plane of X is the floor; lengths and angles stay as they are.
    basis = np.c_[x, [1, -2, 1]] / np.sqrt([3, 2, 6]) / 2.2
    tips = np.array([x[:, 0], x[:, 1], fitted, y]) @ basis
    toward = [0.1 * v / (np.linalg.norm(v) or 1.0) for v in (-tips[2], tips[3] - tips[2])]
    corner = tips[2] + np.array([toward[0], toward[0] + toward[1], toward[1]])
    floor = 1.1 * np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    arrows = (("ink", "1", tips[0]), ("ink", "x", tips[1]), ("fit", "ŷ", tips[2]), ("data", "y", tips[3]))
    panel = space(
        marks("areas", "residual", [floor]),
        marks("lines", "flagged", [corner]),
        marks("lines", "flagged", [tips[2:]], "bold"),
        marks("labels", "flagged", [tips[2:].mean(axis=0)], "start", ["\u2002e"]),
        *(marks("arrows", tone, [[origin, tip]], "" if tone == "ink" else "bold") for tone, _, tip in arrows),
        *(marks("labels", tone, [tip * (1 + 0.1 / (np.linalg.norm(tip) or 1))], "", [n]) for tone, n, tip in arrows),
        title=tr("The plane of the columns 1 = {ones} and x = {x}", ones=_vector(x[:, 0]), x=_vector(x[:, 1])),
        radius=max(0.85, float(np.linalg.norm(tips[3]))),
    )
    vectors = {"y": ("data", y), "= ŷ": ("fit", fitted), "+ e": ("flagged", residuals)}
    readouts = [readout(name, _vector(values), tone) for name, (tone, values) in vectors.items()]
    readouts.append(readout("X′e", _vector(x.T @ residuals)))
    yield board(tr("y projected on the plane of X"), picture([panel], readouts), turn=[12, 24])


def _vector(values: Array) -> str:
    separator = "; " if numbers.decimal_mark() == "," else ", "
    return f"({separator.join(numbers.short(round(value, 2)) for value in values)})"
