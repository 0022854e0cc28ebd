"""The lesson "Dummies"."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...columns import Array
from ...data.examples import example
from ...display import charts, glossary
from ...display.blocks import Block, Columns, Table
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.lm import lm
from ...text import later, numbers, tr
from .board import Json, around, board, marks, panel, picture, readout
from .data import DataChoice, Points, points_of

FORMULAS = {"one": "y ~ x", "parallel": "y ~ x + g", "separate": "y ~ x * g"}
INSTRUCTION = later("Give the groups their own lines, then change the reference level.")
POINT = later(
    "A factor with s levels becomes s − 1 columns of 0 and 1, and each coefficient is a difference from the "
    "reference level. Another reference changes the coefficients, but not the lines or the fit."
)


def factors(fit: Fit, source: DataChoice) -> dict[str, tuple[str, ...]]:
    """The levels of each factor that has few enough to tell apart."""
    fit = _model(fit, source)
    found = {each.label: fit.design.variables.factors.get(each) for each in fit.design.formula.variables}
    return {label: each.levels for label, each in found.items() if each and len(each.levels) <= len(charts.GROUPS)}


def _model(fit: Fit, source: DataChoice) -> Fit:
    return fit if source.yours else lm("body_mass_g ~ bill_length_mm + species", example("penguins"))


def groups(fit: Fit, source: DataChoice, factor: str, lines: str, reference: str) -> Iterator[Block]:
    if not factor:
        raise HatmatrixError(
            tr(
                "This lesson needs a factor of up to {most} levels, and your model has none. "
                "Add one, or use the penguins.",
                most=len(charts.GROUPS),
            )
        )
    model = _model(fit, source)
    pair, variables = points_of(model, source.predictor or "bill_length_mm"), model.design.variables
    variable = next(each for each in variables.factors if each.label == factor)
    levels, codes = variables.factors[variable].levels, variables.values(variable)
    # Numbers stand for the levels, so that no name can clash with another.
    data = pd.DataFrame({"x": pair.x, "y": pair.y, "g": pd.Categorical.from_codes(codes, range(len(levels)))})
    base = levels.index(reference)
    own = lm(FORMULAS[lines], data, reference={"g": base})
    readouts = [
        readout(tr("Coefficients"), str(own.rank)),
        readout(glossary.term("rsquared"), numbers.fixed(own.rsquared, ".3f")),
        readout(glossary.term("sigma"), numbers.number(own.sigma)),
    ]
    notes = pair.notes + ([tr("A dash is a coefficient that the data cannot fix.")] if own.aliased else [])
    shown = picture([_lines(pair, own, codes, levels)], readouts)
    scatter = board(tr("Each group's points and line"), shown, notes=notes)
    dummies = pd.DataFrame(np.eye(len(levels), dtype=int), levels, levels).drop(columns=reference)
    title = tr("Levels: {levels}; columns: {columns}", levels=len(levels), columns=len(levels) - 1)
    coding = Table(dummies, title, marked=(base,))
    yield Columns([[scatter], [coding, _coefficients(own, levels, base, lines)]], (3, 2))


def _lines(pair: Points, own: Fit, codes: Array, levels: tuple[str, ...]) -> Json:
    dots, lines, names = [], [], []
    b, shared = own.params.fillna(0.0), len(own.terms) == 1
    for code, level in enumerate(levels):
        tone, across = f"group{code}", pair.x[codes == code]
        ends = np.array([across.min(), across.max()])
        heights = b.iloc[0] + b.get(f"g[{code}]", 0.0) + (b["x"] + b.get(f"x:g[{code}]", 0.0)) * ends
        dots.append(pair.dots(tone, pair.shade, pair.drawn[codes[pair.drawn] == code]))
        lines.append(marks("lines", "ink" if shared else tone, [np.c_[ends, heights]], "bold"))
        if shared:
            names.append(marks("labels", tone, [[across.mean(), pair.y[codes == code].mean()]], texts=[level]))
        else:
            end = int(across.mean() > pair.moments.mean_x)  # the outer one
            side = ("start", "end")[end] + (" above" if heights[end] == heights.max() else " below")
            names.append(marks("labels", tone, [[ends[end], heights[end]]], side, [level]))
    return panel(around(pair.x_title, pair.x, 0.04), around(pair.y_title, pair.y), *dots, *lines, *names)


def _coefficients(own: Fit, levels: tuple[str, ...], base: int, lines: str) -> Table:
    def cell(name: str) -> str:
        if name not in own.params:
            return ""
        value = own.params[name]
        return ("+" if "g[" in name and value > 0 else "") + numbers.number(value, 3)

    rows = {tr("All groups") if lines == "one" else levels[base]: (cell("(Intercept)"), cell("x"))}
    if lines != "one":
        rows |= {level: (cell(f"g[{k}]"), cell(f"x:g[{k}]")) for k, level in enumerate(levels) if k != base}
    frame = pd.DataFrame(rows.values(), list(rows), ["intercept", "slope"])
    return Table(frame, tr("Coefficients"), marked=(0,), headings=glossary.terms(*frame))
