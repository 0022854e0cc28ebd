"""What dropping or adding each term would do to a model: R's drop1 and add1, on the same rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...columns import Array
from ...model.fit import Fit
from ...model.hypothesis import f_test_along
from ...model.solver.algebra import independent, invert
from ..nested.anova import last_directions
from ..nested.nested import nested_tests
from .rules import Marginality


class Move(NamedTuple):
    sign: int  # -1 drops the term, +1 adds it, 0 changes nothing
    term: int  # its place in the largest model
    df: int
    sum_sq: float
    rss: float  # after the move
    rank: int  # after the move
    fvalue: float  # the term's partial F in the larger of the two models


class Scope:
    """The models that lie within `fit`. Each is a sequence of places among its terms."""

    def __init__(self, fit: Fit, robust: bool = False) -> None:
        self.fit, self.terms = fit, fit.design.formula.terms
        self._nobs = fit.nobs
        self._robust = robust and fit.inference.robust
        self._spans = list(fit.design.spans.values())
        self._upper = fit.triangle.reduce(fit.places)
        # One small QR gives every move at once, but for terms that are aliased or that recode others.
        refitted = fit.entangled if fit.design.hierarchical else set(self.terms)
        self._refitted = {k for k, term in enumerate(self.terms) if term in refitted}

    def model(self, terms: Sequence[int]) -> Fit:
        return self.fit.submodel(self.terms[k] for k in terms)

    def droppable(self, terms: Sequence[int]) -> list[int]:
        """Terms that no interaction in the model contains."""
        movable = Marginality(self.fit).movable(np.isin(np.arange(len(self.terms)), terms))
        return [k for k in terms if movable[k]]

    def moves(self, terms: Sequence[int], drop: Sequence[int], add: Sequence[int]) -> list[Move]:
        """No change, then each drop, then each addition."""
        plain = ([k for k in chosen if k not in self._refitted] for chosen in (drop, add))
        if self.fit.design.hierarchical:
            stay, *direct = self._at_once(terms, *plain)
        else:
            now = self.model(terms)
            stay, direct = Move(0, -1, 0, 0.0, now.ssr, now.rank, np.nan), []
        found, moves = {move.term: move for move in direct}, [stay]
        current = self.model(terms) if self._robust else None
        for sign, k in [(-1, k) for k in drop] + [(+1, k) for k in add]:
            move = found.get(k) or self._by_refitting(terms, sign, k, stay)
            if current is not None and move.df:
                move = move._replace(fvalue=self._robust_f(current, terms, move))
            moves.append(move)
        return moves

    def _at_once(self, terms: Sequence[int], drop: Sequence[int], add: Sequence[int]) -> list[Move]:
        inside = ([0] if self.fit.design.formula.intercept else []) + [c for k in terms for c in self._spans[k]]
        if not self._refitted.isdisjoint(terms):
            inside = [inside[k] for k in independent(self._upper[:, inside])]
        outside, rank = [c for k in add for c in self._spans[k]], len(inside)
        upper = np.asarray(np.linalg.qr(self._upper.take([*inside, *outside, -1], axis=1), mode="r"))
        effects, residual = upper[:rank, -1], upper[rank:, -1]
        rss = float(residual @ residual)
        moves = [Move(0, -1, 0, 0.0, rss, rank, np.nan)]
        # A term's columns of inverse(R)' span what it adds to the rest of the model.
        own = invert(upper[:rank, :rank]).T if drop else upper
        for sign, chosen, order, vectors, target in (
            (-1, drop, inside, own, effects),
            (+1, add, outside, upper[rank:, rank:-1], residual),
        ):
            if not chosen:
                continue
            at = {column: place for place, column in enumerate(order)}
            groups = [[at[column] for column in self._spans[k]] for k in chosen]
            for k, group, sum_sq in zip(chosen, groups, _projected(vectors, groups, target), strict=True):
                after = rss - sign * sum_sq
                if after < 1e-6 * rss:  # the subtraction has cancelled
                    after = self.model([*terms, k]).ssr
                moves.append(self._move(sign, k, len(group), sum_sq, after, moves[0]))
        return moves

    def _move(self, sign: int, term: int, df: int, sum_sq: float, rss: float, now: Move) -> Move:
        rank = now.rank + sign * df
        variance = min(rss, now.rss) / (self._nobs - max(rank, now.rank))
        return Move(sign, term, df, sum_sq, rss, rank, sum_sq / df / variance if df else np.nan)

    def _by_refitting(self, terms: Sequence[int], sign: int, term: int, now: Move) -> Move:
        other = self.model(moved(terms, sign, term))
        df = abs(other.rank - now.rank)
        move = self._move(sign, term, df, abs(other.ssr - now.rss) if df else 0.0, other.ssr, now)
        return move._replace(rank=other.rank)  # where margins are missing, R's coding can make a drop raise it

    def _robust_f(self, current: Fit, terms: Sequence[int], move: Move) -> float:
        """Wald's F under the larger model's own robust covariance."""
        if move.term in self._refitted:
            return nested_tests([current, self.model(moved(terms, move.sign, move.term))])[1][0].fvalue
        larger = current if move.sign < 0 else self.model([*terms, move.term])
        return f_test_along(larger, last_directions(larger, self.terms[move.term])).fvalue


def moved(terms: Sequence[int], sign: int, term: int) -> tuple[int, ...]:
    return (*terms, term) if sign > 0 else tuple(k for k in terms if k != term)


def _projected(vectors: Array, groups: list[list[int]], target: Array) -> list[float]:
    """The squared length of `target` projected on each group of columns."""
    single = ((target @ vectors) ** 2 / np.einsum("ij,ij->j", vectors, vectors)).tolist()
    return [
        single[group[0]] if len(group) == 1 else float(np.sum((target @ np.linalg.qr(vectors[:, group])[0]) ** 2))
        for group in groups
    ]
