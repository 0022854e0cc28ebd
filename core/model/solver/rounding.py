"""Dependencies that rounding hides, as when total = wage + bonus was stored in 4-byte floats.

R aliases any column within 1e-7 of the earlier ones, and so loses timestamps and high powers too. Here the
distance must also be no more than the rounding of the stored numbers explains.
"""

from functools import cache

import numpy as np
from scipy.linalg import solve_triangular

from ...columns import Array, kind
from ...formula.functions import is_basis
from ...formula.syntax import Expression
from ..design import Design
from .algebra import independent, invert, qr_triangle

R_TOLERANCE = 1e-7
_SAMPLE = 500
# Numbers with fewer digits than this leaves, such as counts, are not taken to be any rougher.
_ROUGHEST = 1e-6
# Against the last digit's step. Rounding gives 0.29, and a column of two neighbouring integers 0.5.
_TYPICAL_ERROR = 0.4


def rounding_errors(design: Design, raw: Array) -> Array:
    """What to take from each column of `raw`, the triangle of [1, X, y], to make its dependency exact; mostly zero.

    For a column x = Z w + e, with Z the earlier ones, that is e: if |e| is under both 1e-7 |x| and the rounding
    of x plus |w| times that of Z.
    """
    errors, norms = np.zeros_like(raw), np.linalg.norm(raw, axis=0)
    start = int(not design.formula.intercept)
    if (np.abs(np.diag(raw)) >= R_TOLERANCE * norms)[:-1].all():
        return errors
    variables = [[each for each, _ in column if each not in design.variables.factors] for column in design.columns]
    sources = [frozenset(name for each in own for name in each.columns) for own in variables]
    precision = cache(lambda variable: _precision(design, variable))
    matrix, norms = raw[:, start:-1].copy(), norms[start:-1]

    def rounding(place: int) -> float:
        return float(norms[place] * min(map(precision, variables[place]), default=0.0))

    def mend(place: int, earlier: list[int]) -> bool:
        # Powers of a column share its rounding, which therefore cannot have hidden a dependency among them.
        if not rounding(place) or any(sources[k] == sources[place] for k in earlier):
            return False
        weights, distance, needed = _regression(matrix, earlier, place)
        others = [0.0 if sources[k] <= sources[place] else rounding(k) for k in earlier]
        if distance >= min(R_TOLERANCE * norms[place], rounding(place) + np.abs(weights) @ others):
            return False
        # Rounding also gives small weights to columns that have no part in the sum.
        fewer = [k for k, loss in zip(earlier, needed, strict=True) if loss > 10 * distance]
        fewer_weights, further, _ = _regression(matrix, fewer, place)
        if further <= 100 * distance:
            earlier, weights = fewer, fewer_weights
        matrix[:, place] = matrix[:, earlier] @ weights
        errors[:, start + place] = raw[:, start + place] - matrix[:, place]
        return True

    mended: list[int] = []
    while True:  # again, for a column that was an exact copy of a mended one
        kept, before = independent(matrix), len(mended)
        for at in np.flatnonzero(np.diag(qr_triangle(matrix[:, kept])) < R_TOLERANCE * norms[kept]):
            if kept[at] not in mended and mend(kept[at], [k for k in kept[:at] if k not in mended]):
                mended.append(kept[at])
        if len(mended) == before:
            return errors


def _regression(matrix: Array, others: list[int], place: int) -> tuple[Array, float, Array]:
    """A column's weights on the others, its distance from them, and what each of them alone accounts for."""
    upper = qr_triangle(matrix[:, [*others, place]])
    weights = solve_triangular(upper[:-1, :-1], upper[:-1, -1])
    return weights, float(upper[-1, -1]), np.abs(weights) / np.linalg.norm(invert(upper[:-1, :-1]), axis=1)


def _precision(design: Design, variable: Expression) -> float:
    """The rounding error that a variable's digits show, relative to its size."""
    rows = design.variables.rows
    if is_basis(variable) or any(kind(rows.table[name]) == "date" for name in variable.columns):
        return 0.0
    values = np.asarray(design.variables.values(variable), dtype=float)
    size = np.sqrt(np.mean(values**2))
    values = values[values != 0]
    return min(_ROUGHEST, _TYPICAL_ERROR * _step(values[:: 1 + len(values) // _SAMPLE]) / size) if size else 0.0


def _step(values: Array) -> float:
    """The gap between neighbouring numbers in the format that these were stored in."""
    digits, step = _last_digit(values)
    with np.errstate(all="ignore"):
        single = values.astype(np.float32)
    # 4-byte floats come widened, or printed to some number of digits, or to as few as tell them apart.
    if (np.abs(values - single) <= 0.51 * step).all() or (single.astype(str).astype(float) == values).all():
        return max(step, _last_digit(single)[1], float(np.spacing(np.abs(single).max())))
    if digits <= 15:
        return min(step, 1.0)  # times in whole minutes end in zeros, yet are exact
    # Every digit is filled by a transform or a change of units, but what went into that may have been rounded.
    return max(step, _ROUGHEST * float(values.std()))


def _last_digit(values: Array) -> tuple[int, float]:
    """How many significant digits these need, and what the last is worth in the largest of them."""
    sizes = np.abs(values)
    digits = max(len(np.format_float_scientific(size).partition("e")[0]) - 1 for size in sizes)
    return digits, float(10.0 ** (np.floor(np.log10(float(sizes.max()))) - digits + 1))
