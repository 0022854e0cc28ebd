"""The lesson "Dummies"."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...columns import Array
from ...data.examples import example
from ...display import charts, wording
from ...display.blocks import Block, Columns, Table
from ...display.glossary import apart
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...model.lm import lm
from ...text import numbers
from .board import Part, around, board, marks, panel, picture, readout
from .data import Pair, Source, pair_of

SOURCES = {"penguins": "Penguins"}
FORMULAS = {"one": "y ~ x", "parallel": "y ~ x + g", "separate": "y ~ x * g"}
LINES = {"one": "One", "parallel": "Parallel", "separate": "Separate"}
INSTRUCTION = "Give the groups their own lines, then change the reference level."
POINT = (
    "A factor with s levels becomes s − 1 columns of 0 and 1, and each coefficient is a difference from the "
    "reference level. Another reference changes the coefficients, but not the lines or the fit."
)


def factors(fit: Fit, source: Source) -> dict[str, tuple[str, ...]]:
    """The levels of each factor that has few enough to tell apart."""
    fit = _model(fit, source)
    found = {each.label: fit.design.variables.factors.get(each) for each in fit.design.formula.variables}
    return {label: each.levels for label, each in found.items() if each and len(each.levels) <= len(charts.GROUPS)}


def _model(fit: Fit, source: Source) -> Fit:
    return fit if source.yours else lm("body_mass_g ~ bill_length_mm + species", example("penguins"))


def groups(fit: Fit, source: Source, factor: str, lines: str, reference: str) -> Iterator[Block]:
    if not factor:
        raise HatmatrixError(
            f"This lesson needs a factor of up to {len(charts.GROUPS)} levels, and your model has none. Add one, "
            "or use the penguins."
        )
    model = _model(fit, source)
    pair, variables = pair_of(model, source.predictor or "bill_length_mm"), model.design.variables
    variable = next(each for each in variables.factors if each.label == factor)
    levels, codes = variables.factors[variable].levels, variables.values(variable)
    # Numbers stand for the levels, so that no name can clash with another.
    data = pd.DataFrame({"x": pair.x, "y": pair.y, "g": pd.Categorical.from_codes(codes, range(len(levels)))})
    base = levels.index(reference)
    own = lm(FORMULAS[lines], data, reference={"g": base})
    readouts = [
        readout("Coefficients", str(own.rank)),
        readout("R²", numbers.fixed(own.rsquared, ".3f")),
        readout("Residual SD", numbers.number(own.sigma)),
    ]
    notes = pair.notes + ["A dash is a coefficient that the data cannot fix."] * bool(own.aliased)
    shown = picture([_lines(pair, own, codes, levels)], readouts)
    scatter = board("Each group's points and line", shown, notes=notes)
    dummies = pd.DataFrame(np.eye(len(levels), dtype=int), levels, levels).drop(columns=reference)
    coding = Table(
        dummies.rename(columns=apart),
        f"{len(levels)} levels, {wording.count(len(levels) - 1, 'column')}",
        marked=(base,),
    )
    yield Columns([[scatter], [coding, _coefficients(own, levels, base, lines)]], (3, 2))


def _lines(pair: Pair, own: Fit, codes: Array, levels: tuple[str, ...]) -> Part:
    dots, lines, names = [], [], []
    b, shared = own.params.fillna(0.0), len(own.terms) == 1
    for code, level in enumerate(levels):
        tone, across = f"group{code}", pair.x[codes == code]
        ends = np.array([across.min(), across.max()])
        heights = b.iloc[0] + b.get(f"g[{code}]", 0.0) + (b["x"] + b.get(f"x:g[{code}]", 0.0)) * ends
        dots.append(pair.dots(tone, "faint" * pair.crowded, pair.drawn[codes[pair.drawn] == code]))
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
        return "+" * bool("g[" in name and value > 0) + numbers.number(value, 3)

    rows = {"All groups" if lines == "one" else levels[base]: (cell("(Intercept)"), cell("x"))}
    if lines != "one":
        rows |= {level: (cell(f"g[{k}]"), cell(f"x:g[{k}]")) for k, level in enumerate(levels) if k != base}
    return Table(pd.DataFrame(rows.values(), list(rows), ["Intercept", "Slope"]), "Coefficients", marked=(0,))
