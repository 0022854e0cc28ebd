"""Stepwise selection, as R's step does it, or by thresholds on t."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from ...columns import Array
from ...model.fit import Fit
from .add_drop import Move, Scope, moved
from .rules import Marginality, Rule, unvisited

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
    rule: Rule
    stages: list[Stage]
    fit: Fit  # the chosen model, on the rows of the largest

    @property
    def criterion(self) -> str:
        return self.rule.criterion

    @property
    def score(self) -> float:
        last = self.stages[-1].moves[0]
        return float(self.rule.score(last.rss, last.rank, self.fit.nobs))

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
            (_ACTIONS[m.sign], labels[m.term], m.df, m.sum_sq, m.rss, self.rule.score(m.rss, m.rank, n), m.fvalue)
            for m in moves
        ]
        table = pd.DataFrame(rows, columns=["action", "term", "df", "sum_sq", "rss", "score", "F"])
        return table.assign(t=np.sqrt(table["F"]))

    def __repr__(self) -> str:
        return f"{self.steps.to_string(na_rep='')}\nChosen: {self.fit.formula}"  # not translated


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

    >>> import hatmatrix.core as hm
    >>> hm.step(hm.lm("taste ~ Acetic + H2S + Lactic", hm.example("cheddar"))).fit.formula
    'taste ~ H2S + Lactic'
    """
    rule = Rule(direction, str(criterion).lower(), enter, enter if leave is None else leave)
    fit.require_residuals()
    scope, marginality = Scope(fit, robust=rule.criterion == "t"), Marginality(fit, keep)
    if start is not None:
        model = marginality.forced | marginality.with_margins(start)
    elif direction == "forward" or (direction == "both" and rule.criterion == "t"):
        model = marginality.forced.copy()
    else:
        model = np.ones_like(marginality.forced)
    terms = tuple(np.flatnonzero(model).tolist())  # in their order of entry, as R keeps them
    stages, earlier = list[Stage](), np.empty((0, len(model)), dtype=bool)
    while True:
        movable = marginality.movable(model, direction)
        drop, add = [k for k in terms if movable[k]], (movable & ~model).nonzero()[0].tolist()
        moves = scope.moves(terms, drop, add)
        if direction == "both":
            movable = movable & unvisited(model, earlier)
            earlier = np.concatenate([earlier, model[None]])
        taken = _taken(rule, moves, movable.take(drop + add), fit.nobs) if drop or add else moves[0]
        stages.append(Stage(terms, moves, taken))
        if not taken.sign:
            return Selection(scope, rule, stages, scope.model(terms))
        terms = moved(terms, taken.sign, taken.term)
        model[taken.term] = taken.sign > 0


def _taken(rule: Rule, moves: list[Move], allowed: Array, n: int) -> Move:
    """The first of the `moves` changes nothing, and `allowed` is about the rest."""
    sign, _, df, _, rss, rank, fvalue = np.fromiter(chain(*moves), float).reshape(len(moves), -1).T[:, None]
    scores = rule.score(rss, rank, n)
    gains = scores[:, :1] - scores[:, 1:]
    best, moving = rule.choose(allowed, sign[:, 1:] < 0, df[:, 1:], gains, fvalue[:, 1:], rank[:, :1] == 0)
    return moves[1 + best[0]] if moving[0] else moves[0]
