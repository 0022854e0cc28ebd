"""Cross-validation. Rows are put in parts, and each fold trains on some parts and is tested on others.

A Gram matrix is a sum over rows, so once each part has its own, no fold needs the rows again.
"""

from dataclasses import dataclass

import numpy as np

from ...columns import Array

FOLDS = 10


@dataclass(frozen=True, eq=False)
class Folds:
    part: Array  # of each row, numbered from 0
    trains: Array  # (folds, parts)
    tests: Array  # (folds, parts)
    forward: bool = False  # the parts are in time order, and no fold trains on a later one than it tests

    def __len__(self) -> int:
        return len(self.trains)

    def within(self, fold: int) -> "Folds":
        """Folds inside this one's training rows, for choices that must not see its test rows."""
        return over(self.part, self.trains[fold], self.forward)

    def sums(self, by_part: Array) -> tuple[Array, Array]:
        """What the parts have (parts, ...), summed over each fold's training rows, and over its test rows."""
        return np.tensordot(self.trains, by_part, 1), np.tensordot(self.tests, by_part, 1)


def deal(rng: np.random.Generator, unit: Array, count: int = FOLDS) -> Array:
    """Each row's part, out of at most `count`. A unit, such as a cluster, stays whole."""
    return np.asarray((rng.permutation(int(unit.max()) + 1) % count)[unit])


def over(part: Array, used: Array | None = None, forward: bool = False) -> Folds:
    """Each `used` part is tested on the others. Going `forward`, each of the later half is, on those before it."""
    used = np.ones(int(part.max()) + 1, dtype=bool) if used is None else used
    places, tested = np.arange(len(used)), np.flatnonzero(used)[:, None]
    if forward:
        tested = tested[len(tested) // 2 :]
    return Folds(part, used & (places < tested if forward else places != tested), places == tested, forward)


def squared_errors(grams: Array, params: Array) -> Array:
    """Of predicting y by X params, from Gram matrices of [X, y] (..., p + 1, p + 1) and params (..., p, models)."""
    weights = np.concatenate([params, np.full((*params.shape[:-2], 1, params.shape[-1]), -1.0)], axis=-2)
    return np.asarray(np.maximum(np.sum(weights * (grams @ weights), axis=-2), 0))
