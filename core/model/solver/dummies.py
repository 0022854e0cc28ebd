"""Terms with many dummies. A row has an entry in at most one of a term's columns, so sums skip the zeros."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...columns import Array
from ...formula.functions import is_basis
from ...formula.terms import Term
from ..design import Design
from ..rows import Selector
from . import chunks

_FEWEST_COLUMNS = 16  # below this, multiplying the zeros is as quick


class _Entries(NamedTuple):
    """A term's columns on some rows."""

    span: range  # in [1, X, y]
    places: Array  # for each row, which of the term's columns holds its entry
    values: Array


def sparse_terms(design: Design) -> list[Term]:
    """The terms wide enough to be summed by level. A polynomial's columns are not dummies."""
    return [
        term
        for term, span in design.spans.items()
        if len(span) >= _FEWEST_COLUMNS and not any(is_basis(each) for each in term.variables)
    ]


def sparse_gram(design: Design, terms: list[Term], shift: Array) -> Array:
    """A'A for A = [1, X, y] - shift, in a time that does not grow with the levels of these terms.

    With D the dense columns, and S and T the columns of two sparse terms: S'S is diagonal, S'D holds the sums of D
    by level, and S'T is the cross table of the two. The result is (p + 2, p + 2).
    """
    rows, start = design.variables.rows, int(not design.formula.intercept)
    is_sparse = np.zeros(len(shift), dtype=bool)
    is_sparse[[start + place for term in terms for place in design.spans[term]]] = True
    dense, sparse = np.flatnonzero(~is_sparse), np.flatnonzero(is_sparse)
    rest = replace(design, columns=tuple(design.columns[place - start] for place in dense[start:-1]))
    own, mixed = np.zeros((len(dense), len(dense))), np.zeros((len(dense), len(shift)))
    gram, squares = np.zeros((len(shift), len(shift))), np.zeros(len(shift))
    for chosen, chunk in zip(rows.chunks(chunks.CHUNK_ROWS), chunks.row_chunks(rest, shift[dense]), strict=True):
        own += chunk.T @ chunk
        found = [_entries(design, term, chosen, chunk[:, 0]) for term in terms]
        for span, places, values in found:
            squares[span.start : span.stop] += np.bincount(places, values * values, len(span))
            mixed[:, span.start : span.stop] += [np.bincount(places, values * each, len(span)) for each in chunk.T]
        for a, b in combinations(found, 2):
            np.add.at(gram, (a.span.start + a.places, b.span.start + b.places), a.values * b.values)
    gram[dense] += mixed
    gram += gram.T + np.diag(squares)
    gram[np.ix_(dense, dense)] = own
    # A shift would have filled in the zeros, so these columns get theirs now.
    gram[sparse] -= np.outer(shift[sparse], gram[0])
    gram[:, sparse] -= np.outer(gram[:, 0], shift[sparse])
    return gram


def _entries(design: Design, term: Term, chosen: Selector, values: Array) -> _Entries:
    """Those of the `chosen` rows of the table, times `values`. A reference level's entry is zero."""
    span, variables, start = design.spans[term], design.variables, int(not design.formula.intercept)
    places, stride = np.zeros(len(values), int), 1
    for variable, first_level in design.columns[span.start]:
        found = variables.values(variable, chosen)
        if first_level is None:
            values = values * found
        else:
            places += stride * np.maximum(found - first_level, 0)
            values = values * (found >= first_level)
            stride *= len(variables.factors[variable].levels) - first_level
    return _Entries(range(start + span.start, start + span.stop), places, values)
