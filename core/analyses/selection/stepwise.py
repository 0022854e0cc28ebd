"""Stepwise selection, as R's step does it, or by thresholds on t."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import HatmatrixError, unknown_choice
from ...formula.terms import parse
from ...model.fit import Fit
from .add_drop import Move, Scope, moved

DIRECTIONS = ("backward", "forward", "both")
CRITERIA = ("aic", "bic", "t")
_ACTIONS = {-1: "drop", 0: "none", 1: "add"}


@dataclass(frozen=True)
class Stage:
    """A model on the path, the moves open to it (no change comes first), and the one taken."""

    terms: tuple[int, ...]
    moves: list[Move]
    taken: Move


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """Scores are n log(RSS / n) + 2p, with log(n) for 2 under BIC. Selection by t reports the former."""

    scope: Scope
    criterion: str
    stages: list[Stage]
    fit: Fit  # the chosen model, on the rows of the largest

    @property
    def score(self) -> float:
        return _score(self.stages[-1].moves[0], self.fit.nobs, self.criterion)

    @property
    def steps(self) -> pd.DataFrame:
        """A row for the start, then one for each move taken."""
        table = self._table([self.stages[0].moves[0], *(stage.taken for stage in self.stages[:-1])])
        table.loc[0, "action"] = "start"
        return table.rename_axis("step")

    def candidates(self, stage: int) -> pd.DataFrame:
        """The moves that were open after this many steps, best score first."""
        return self._table(self.stages[stage].moves).sort_values("score", kind="stable", ignore_index=True)

    def _table(self, moves: list[Move]) -> pd.DataFrame:
        labels, n = [*self.scope.fit.terms, ""], self.fit.nobs
        rows = [
            (_ACTIONS[m.sign], labels[m.term], m.df, m.sum_sq, m.rss, _score(m, n, self.criterion), m.fvalue)
            for m in moves
        ]
        table = pd.DataFrame(rows, columns=["action", "term", "df", "sum_sq", "rss", "score", "F"])
        return table.assign(t=np.sqrt(table["F"]))

    def __repr__(self) -> str:
        return f"{self.steps.to_string(na_rep='')}\nChosen: {self.fit.formula}"


def step(
    fit: Fit,
    direction: str = "backward",
    criterion: str = "aic",
    *,
    start: str | Iterable[str] | None = None,
    keep: str | Iterable[str] = (),
    enter: float = 2.0,
    leave: float | None = None,
) -> Selection:
    """Choose among the terms of `fit`, one move at a time, always on its rows.

    Forward selection, and "both" by t, start from the intercept, and the others from `fit`. `start` and
    `keep` (terms that must stay) are lists of term labels, or formulas. By t, a term enters at |t| >= `enter`
    and leaves below `leave` (by default the same); for several columns, |t| is the root of the partial F.
    """
    criterion = str(criterion).lower()
    for kind, given, known in (("direction", direction, DIRECTIONS), ("criterion", criterion, CRITERIA)):
        if given not in known:
            raise unknown_choice(kind, given, known)
    leave = enter if leave is None else leave
    if criterion == "t" and (min(enter, leave) < 0 or (direction == "both" and leave > enter)):
        raise HatmatrixError(
            "The threshold to leave must lie between 0 and the threshold to enter, or a term could go in and "
            "out for ever. Lower it."
        )
    fit.require_residuals()
    scope = Scope(fit, robust=criterion == "t")
    kept = with_margins(scope, keep)
    if start is not None:
        terms = tuple(sorted(kept | with_margins(scope, start)))
    elif direction == "forward" or (direction == "both" and criterion == "t"):
        terms = tuple(sorted(kept))
    else:
        terms = tuple(range(len(scope.terms)))
    here = sum(1 << k for k in terms)  # a model as a bit for each term
    stages, seen = [], {here}
    while True:
        drop = [] if direction == "forward" else [k for k in scope.droppable(terms) if k not in kept]
        moves = scope.moves(terms, drop, [] if direction == "backward" else scope.addable(terms))
        fresh = [m for m in moves[1:] if here ^ (1 << m.term) not in seen]
        taken = _choose(moves[0], fresh, fit.nobs, criterion, enter, leave)
        stages.append(Stage(terms, moves, taken))
        if not taken.sign:
            return Selection(scope, criterion, stages, scope.model(terms))
        terms = moved(terms, taken.sign, taken.term)
        here ^= 1 << taken.term
        seen.add(here)


def _score(move: Move, n: int, criterion: str) -> float:
    return n * math.log(move.rss / n) + (math.log(n) if criterion == "bic" else 2) * move.rank


def _choose(stay: Move, moves: list[Move], n: int, criterion: str, enter: float, leave: float) -> Move:
    redundant = [move for move in moves if move.sign < 0 and not move.df]
    if redundant:
        return redundant[-1]
    moves = [move for move in moves if move.df]
    if not stay.rank:  # without an intercept, the empty model is no model
        return min(moves, key=lambda move: _score(move, n, criterion), default=stay)
    if criterion != "t":
        return min([stay, *moves], key=lambda move: _score(move, n, criterion))
    weak = [move for move in moves if move.sign < 0 and move.fvalue < leave**2]
    if weak:
        return min(weak, key=lambda move: move.fvalue)
    strong = [move for move in moves if move.sign > 0 and move.fvalue >= enter**2]
    return max(strong, key=lambda move: move.fvalue, default=stay)


def with_margins(scope: Scope, given: str | Iterable[str]) -> set[int]:
    formula = scope.fit.design.formula
    if isinstance(given, str) and ("~" in given or given.strip() == "1") and given not in scope.fit.terms:
        text = given if "~" in given else "~ 1"
        given = [term.code for term in parse(text, scope.fit.rows.table.columns.tolist(), formula).terms]
    places = {scope.terms.index(formula.term(label)) for label in ([given] if isinstance(given, str) else given)}
    return places.union(*(scope.margins[k] for k in places))
