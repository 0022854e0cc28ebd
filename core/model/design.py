"""The columns of the model matrix: which there are, what they are called, and their values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import product
from math import prod

import numpy as np

from .. import limits
from ..columns import Array
from ..errors import HatmatrixError
from ..formula.syntax import Expression
from ..formula.terms import Formula, Term
from ..lazy import cached_property
from .rows import Selector
from .variables import Variables, too_many_levels

# A variable, with which of its columns: a level's code, a place among a polynomial's, or None.
Part = tuple[Expression, int | None]
# A product of parts. The empty product is the intercept.
Column = tuple[Part, ...]
INTERCEPT = "(Intercept)"  # not translated
_times = partial(np.multiply, dtype=float)


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    variables: Variables
    columns: tuple[Column, ...]
    spans: dict[Term, range]  # each term's places among the columns

    @cached_property
    def names(self) -> list[str]:
        plain = [self._name(column, "label") for column in self.columns]
        if len(set(plain)) == len(plain):
            return plain
        return [self._name(column, "code") for column in self.columns]

    def _name(self, column: Column, spelling: str) -> str:
        words = (getattr(each, spelling) + self.variables.suffix(each, which) for each, which in column)
        return ":".join(words) or INTERCEPT

    @cached_property
    def _places(self) -> dict[frozenset[Part], int]:
        return {frozenset(column): place for place, column in enumerate(self.columns)}

    def place(self, column: Column) -> int | None:
        return self._places.get(frozenset(column))

    def express(self, column: Column) -> Array | None:
        """Weights w with `column` = X w, found from the rule that a factor's dummies sum to one."""
        weights, factors = np.zeros(len(self.columns)), self.variables.factors
        if (place := self.place(column)) is not None:
            weights[place] = 1.0
            return weights
        for each, found in factors.items():
            rest = tuple(part for part in column if part[0] != each)
            dummies = [(*rest, (each, code)) for code in range(len(found.levels))]
            if (each, 0) in column:
                pieces = [self.express(other) for other in (rest, *dummies[1:])]
                if all(piece is not None for piece in pieces):
                    return np.asarray(pieces[0] - np.sum(np.array(pieces[1:]), axis=0))
                return None
            places = [self.place(dummy) for dummy in dummies] if rest == column else [None]
            if None not in places:
                weights[np.array(places)] = 1.0
                return weights
        return None

    def places(self, terms: Sequence[Term]) -> list[int]:
        """The columns of these terms, after the intercept's."""
        places = [place for term in terms for place in self.spans[term]]
        return [0, *places] if self.formula.intercept else places

    @cached_property
    def hierarchical(self) -> bool:
        """Whether every factor comes with its margins, so that dropping a term recodes no other."""
        present = {term.key for term in self.formula.terms}
        if self.formula.intercept:
            present.add(frozenset())
        return all(
            term.key - {each.code} in present
            for term in self.formula.terms
            for each in term.variables
            if each in self.variables.factors
        )

    def on(self, variables: Variables) -> "Design":
        return replace(self, variables=variables)

    @cached_property
    def _plain(self) -> list[Array | None]:
        """For each column that is one of the table's, its numbers. Most are, and they skip the formula's machinery."""
        variables = self.variables
        return [
            variables.rows.numbers(each.head) if which is None and not others and each.kind == "name" else None
            for (each, which), *others in filter(None, self.columns)
        ]

    def fill(self, out: Array, chosen: Selector, shift: Array | None = None) -> None:
        """Write the model matrix of the `chosen` rows of the table, less `shift`, into `out`."""
        part, first = self.variables.reader(chosen), int(self.columns[:1] == ((),))
        less = np.zeros(len(self.columns)) if shift is None else shift
        out[:, :first] = 1.0 - less[:first]
        for place, plain in enumerate(self._plain, first):
            values = reduce(_times, map(part, self.columns[place])) if plain is None else plain[chosen]
            np.subtract(values, less[place], out[:, place])

    def matrix(self) -> Array:
        """The whole model matrix, without weights. Prefer chunks where there are many rows."""
        out = np.empty((len(self.variables.rows), len(self.columns)), order="F")
        self.fill(out, self.variables.rows.used)
        return out

    def recode(self, expand: Callable[[Part], Mapping[Part | None, float]]) -> Array | None:
        """T with (the columns, each part replaced by a sum of parts) = X T; None stands for the constant.

        None when the columns do not span a product, as happens when a lower-order term is absent.
        """
        change = np.zeros((len(self.columns), len(self.columns)))
        for place, column in enumerate(self.columns):
            for choice in product(*(expand(part).items() for part in column)):
                parts, weight = tuple(part for part, _ in choice if part), prod(weight for _, weight in choice)
                if (target := self.place(parts)) is not None:
                    change[place, target] += weight
                elif (targets := self.express(parts)) is not None:
                    change[place] += targets * weight
                else:
                    return None
        return change.T


def build_design(formula: Formula, variables: Variables) -> Design:
    columns: list[Column] = [()] if formula.intercept else []
    spans = {}
    for term, parts in zip(formula.terms, _coded(formula, variables), strict=True):
        width = prod(map(len, parts))
        if len(columns) + width > limits.MODEL_COLUMNS:
            raise _too_wide(formula, variables)
        spans[term] = range(len(columns), len(columns) + width)
        # As in R, the first variable's levels change fastest.
        columns += [column[::-1] for column in product(*parts[::-1])]
    return Design(formula, variables, tuple(columns), spans)


def _coded(formula: Formula, variables: Variables) -> Iterator[list[list[Part]]]:
    """R's rule: a factor loses its reference level if the rest of its term lies within an earlier term."""
    constant = formula.intercept
    for place, term in enumerate(formula.terms):
        parts = []
        for each in term.variables:
            contrast = False
            if each in variables.factors:
                rest = term.key - {each.code}
                spanned = not rest or any(rest <= earlier.key for earlier in formula.terms[:place])
                # Without an intercept, the first factor stands in for it.
                contrast, constant = spanned and constant, True
            parts.append(variables.parts(each, contrast))
        yield parts


def _too_wide(formula: Formula, variables: Variables) -> HatmatrixError:
    sizes = {each: len(variables.factors[each].levels) for each in formula.variables if each in variables.factors}
    widest = max(sizes, key=sizes.__getitem__, default=None)
    if widest is None or sizes[widest] < 20:
        return limits.too_many_columns()
    return too_many_levels(widest, sizes[widest])
