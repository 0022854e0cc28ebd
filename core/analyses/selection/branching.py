"""The least RSS for each number of columns, by branch and bound.

A node is a model with some columns still free to go. It holds [[V, b], [b', -RSS]], with V the inverse Gram
matrix and b the coefficients of those columns alone, so that dropping one is a step of elimination. With the
free columns in order of importance, child i drops the ith and fixes those before it. Nodes with equally
many free columns are worked on together.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...columns import Array
from . import sweeps
from .candidates import Candidates

_BATCH_CELLS = 250_000


class Records:
    """The best model so far of each size. The RSS is a share of the total, and -inf at an impossible size."""

    def __init__(self, candidates: Candidates) -> None:
        self.widths = candidates.widths
        possible = np.arange(self.widths.sum() + 1) == self.widths[candidates.forced].sum()
        for width in self.widths[~candidates.forced]:
            possible |= np.roll(possible, width)
        self.rss = np.where(possible, np.inf, -np.inf)
        self.models = np.zeros((len(possible), len(self.widths)), dtype=bool)

    def offer(self, models: Array, rss: Array) -> Array:
        """Keep the models that beat a record, and give their sizes."""
        sizes = models @ self.widths
        better = np.flatnonzero(rss < self.rss[sizes] * (1 - 1e-12))
        better = better[np.argsort(rss[better])]
        improved, first = np.unique(sizes[better], return_index=True)
        self.rss[improved], self.models[improved] = rss[better[first]], models[better[first]]
        return improved


class _Nodes(NamedTuple):
    matrices: Array
    free: Array  # the columns that the matrices are about
    models: Array  # without the terms of which any column has gone
    sizes: Array


def search(candidates: Candidates, go_on: Callable[[], bool]) -> tuple[Array, bool]:
    """The best model of each size, and whether the search got to its end before `go_on` said no."""
    records = Records(candidates)
    _seed(candidates, records, go_on)
    tree = _Tree(candidates, records)
    waiting: list[list[_Nodes]] = [[] for _ in tree.root.free[0]] + [[tree.root]]
    counts = np.array([len(each) for each in waiting])
    batch = _BATCH_CELLS // (np.arange(len(waiting)) + 2) ** 2
    while counts[1:].any() and go_on():
        # Wide nodes go first, so that batches fill; full batches go before them, so that memory stays small.
        full = np.flatnonzero(counts > batch)
        width = int(full[0] if len(full) else np.flatnonzero(counts)[-1])
        taken, before = [], counts[width]
        while waiting[width] and before - counts[width] <= batch[width]:
            taken.append(waiting[width].pop())
            counts[width] -= len(taken[-1].sizes)
        for children in tree.branch(_Nodes(*map(np.concatenate, zip(*taken, strict=True)))):
            waiting[children.free.shape[1]].append(children)
            counts[children.free.shape[1]] += len(children.sizes)
    return records.models[np.isfinite(records.rss)], not counts[1:].any()


def _seed(candidates: Candidates, records: Records, go_on: Callable[[], bool]) -> None:
    """Good records to prune by: backward elimination, then drops, additions and swaps until none helps."""
    model = np.ones((1, len(candidates.widths)), dtype=bool)
    matrix = sweeps.swept(candidates.gram[None], candidates.columns(model))
    path, rss = [model[0].copy()], [matrix[0, -1, -1]]
    while (allowed := candidates.marginality.movable(model, "backward")).any():
        cost = sweeps.changes(candidates, matrix) / np.maximum(candidates.widths, 1)
        term = np.where(allowed, cost, np.inf).argmin(axis=1)
        sweeps.move(candidates, matrix, term)
        model[0, term] = False
        path.append(model[0].copy())
        rss.append(matrix[0, -1, -1])
    fresh = set(records.offer(np.array(path), np.array(rss)).tolist())
    most = 1 + 4 * _BATCH_CELLS // candidates.gram.size
    while fresh and go_on():
        models = records.models[[fresh.pop() for _ in range(min(most, len(fresh)))]]
        for _ in range(2):
            grams = np.broadcast_to(candidates.gram, (len(models), *candidates.gram.shape))
            matrices = sweeps.swept(grams, candidates.columns(models))
            after = np.where(
                candidates.marginality.movable(models),
                matrices[:, -1:, -1] + sweeps.changes(candidates, matrices),
                np.inf,
            )
            beside = models[:, None] ^ np.eye(models.shape[1], dtype=bool)
            fresh.update(records.offer(np.concatenate(beside), after.ravel()).tolist())
            # A swap is the best drop or addition, and then any move from there.
            sides = np.stack([np.where(side, after, np.inf) for side in (models, ~models)])
            side, place = np.nonzero(np.isfinite(sides.min(axis=2)))
            models = beside[place, sides.argmin(axis=2)[side, place]]
            if not len(models):
                break


class _Tree:
    def __init__(self, candidates: Candidates, records: Records) -> None:
        self.records, self.owners = records, candidates.owners
        # needs[t, u]: term u cannot stay without term t.
        self.needs = candidates.margins.T | np.eye(len(candidates.widths), dtype=bool)
        self.tied = bool(candidates.margins.any() or candidates.widths.max() > 1)
        free = np.flatnonzero(~candidates.forced[self.owners])
        inverse = np.linalg.inv(candidates.basis)[candidates.intercept + free]
        inverse /= np.linalg.norm(inverse, axis=1, keepdims=True)
        rows = np.vstack([inverse, candidates.effects / np.sqrt(candidates.total)])
        matrix = rows @ rows.T
        matrix[-1, -1] = -candidates.fit.ssr / candidates.total
        # V only shrinks down the tree, so dropping any columns costs at least sum(b^2) / this.
        self.largest_eigenvalue = np.linalg.eigvalsh(matrix[:-1, :-1]).max(initial=1)
        everything = np.ones((1, len(self.needs)), dtype=bool)
        self.root = _Nodes(matrix[None], free[None], everything, np.array([len(self.owners)]))

    def branch(self, nodes: _Nodes) -> Iterator[_Nodes]:
        """Offer each child to the records, and give those below which a record could still fall."""
        matrices, free, models, sizes = nodes
        width, each = free.shape[1], np.arange(len(sizes))[:, None]
        costs = matrices[:, -1, :-1] ** 2 / np.einsum("bii->bi", matrices)[:, :-1]
        order, allowed = self._order(nodes, costs)
        free, rss = free[each, order], costs[each, order] - matrices[:, -1:, -1]
        # The records that child i is up against, if it drops 0, 1, ... more columns.
        targets = self.records.rss[sizes[:, None] - 1 - np.arange(width)]
        parent, place = np.nonzero(allowed & (rss < np.maximum.accumulate(targets, axis=1)[:, ::-1]))
        rss, targets = rss[parent, place], targets[parent]
        models = models[parent] & ~self.needs[self.owners[free[parent, place]]]
        whole = rss < targets[:, 0]
        if whole.any():
            whole &= models @ self.records.widths == sizes[parent] - 1
            self.records.offer(models[whole], rss[whole])
        hopeful = self._hopeful(matrices, order, parent, place, targets[:, 1:] - rss[:, None])
        order = np.column_stack([order, np.full(len(order), width)])
        for i in np.unique(place[hopeful]):
            chosen = hopeful & (place == i)
            rows = parent[chosen]
            at = order[rows, i:]
            block = matrices.take((rows[:, None] * (width + 1) + at)[:, :, None] * (width + 1) + at[:, None, :])
            edge = block[:, 0, 1:]
            rest = block[:, 1:, 1:] - np.einsum("bi,bj->bij", edge, edge / block[:, 0, :1])
            yield _Nodes(rest, free[rows, i + 1 :], models[chosen], sizes[rows] - 1)

    def _order(self, nodes: _Nodes, costs: Array) -> tuple[Array, Array]:
        """The free columns, costliest first, and which of them may be the next to go.

        A term's columns stay together, after its margins, so that those before its first can all be fixed.
        Once one column has gone, the rest of its term and of the terms that need it go before all else.
        """
        if not self.tied:
            return np.argsort(-costs, axis=1), np.ones(costs.shape, dtype=bool)
        each, terms = np.arange(len(costs))[:, None], self.owners[nodes.free]
        by_term = np.bincount((each * len(self.needs) + terms).ravel(), costs.ravel() + 1e-12, nodes.models.size)
        weights = np.where(nodes.models, by_term.reshape(nodes.models.shape) @ self.needs.T, np.inf)
        order = np.lexsort((terms, -weights[each, terms]))
        terms = terms[each, order]
        allowed = (np.diff(terms, axis=1, prepend=-1) != 0) & nodes.models[each, terms[:, :1]]
        allowed[:, 0] = True
        return order, allowed

    def _hopeful(self, matrices: Array, order: Array, parent: Array, place: Array, room: Array) -> Array:
        """Whether dropping some number d of a child's free columns could cost less than room[d - 1]."""
        pivot = order[parent, place]
        row = matrices[parent, pivot]
        ratios = row[:, :-1] / row[np.arange(len(row)), pivot, None]
        squares = (matrices[parent, -1, :-1] - ratios * row[:, -1:]) ** 2
        variances = np.einsum("bii->bi", matrices)[parent, :-1] - ratios * row[:, :-1]
        gone = np.argsort(order, axis=1)[parent] <= place[:, None]
        squares[gone], variances[gone] = np.inf, 1.0
        # Dropping d columns costs at least as much as the dth cheapest does alone.
        least = np.maximum(np.sort(squares / variances), np.sort(squares).cumsum(axis=1) / self.largest_eigenvalue)
        return np.asarray((least[:, :-1] < room).any(axis=1))
