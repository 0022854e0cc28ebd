"""A model's terms as groups of columns, in the form that searches through many models at once need."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...columns import Array
from ...errors import HatmatrixError
from ...lazy import cached_property
from ...model.design import build_design
from ...model.fit import Fit
from ...model.solver.algebra import added_directions
from ...text import listing
from ..nested.nested import coordinates
from .add_drop import Scope
from .stepwise import with_margins

# With a smaller singular value than this, a Gram matrix has too few digits left to rank models by.
_SOUND = 1e-5


class Candidates:
    """A model is a mask over the terms. Columns and the response are held by their coordinates in the fit's Q.

    Each term's columns are made orthonormal, and orthogonal to its margins. That changes no model that keeps
    marginality, and it takes out empty cells and the collinearity of products.
    """

    def __init__(self, fit: Fit, keep: str | Iterable[str] = ()) -> None:
        if not fit.terms:
            raise HatmatrixError("There are no terms to choose among. Put the candidates in the model.")
        scope, design = Scope(fit), fit.design
        self.fit, self.intercept, count = fit, int(design.formula.intercept), len(scope.terms)
        self.margins = np.array([[k in margins for k in range(count)] for margins in scope.margins])
        self.forced = np.isin(np.arange(count), list(with_margins(scope, keep)))
        columns = coordinates(fit, fit.places)
        own = [np.eye(fit.rank)[:, : self.intercept]]
        for term, margins in zip(scope.terms, scope.margins, strict=True):
            lower = [scope.terms[k] for k in sorted(margins)]
            if not design.hierarchical:
                alone = build_design(design.formula.with_terms([*lower, term]), design.variables)
                if len(alone.spans[term]) != len(design.spans[term]):
                    raise HatmatrixError(
                        f"The columns of {design.formula.labels[term]} depend on which other terms are in the model. "
                        "Put in the intercept and every term that an interaction contains."
                    )
            own.append(added_directions(columns[:, design.places(lower)], columns[:, design.spans[term]]))
        self.basis = np.hstack(own)
        self.widths = np.array([each.shape[1] for each in own[1:]])
        self.starts = self.intercept + np.cumsum(self.widths) - self.widths
        self.owners = np.repeat(np.arange(count), self.widths)  # of the columns after the intercept
        self.total = fit.ess + fit.ssr
        self.effects = np.where(np.arange(fit.rank) < self.intercept, 0.0, fit.solution.effects)

    @cached_property
    def root(self) -> Array:
        """[X, y] in the coordinates of [Q, residual], with y centred and of length one."""
        response = np.append(self.effects, np.sqrt(self.fit.ssr)) / np.sqrt(self.total)
        return np.column_stack([np.pad(self.basis, ((0, 1), (0, 0))), response])

    @cached_property
    def gram(self) -> Array:
        return np.asarray(self.root.T @ self.root)

    @cached_property
    def obstacle(self) -> str:
        """Why the Gram matrix cannot stand for the data, with the way out; empty if it can."""
        if self.basis.shape[1] > self.fit.rank:
            return f"Some terms repeat what others hold. Remove what is aliased: {listing(self.fit.aliased)}."
        if np.linalg.svd(self.root, compute_uv=False)[-1] < _SOUND:
            return (
                "The response or a term is almost exactly a combination of other terms. "
                "Remove one of them, or write powers with poly()."
            )
        return ""

    def columns(self, models: Array) -> Array:
        """Masks over the terms, as masks over the columns."""
        return np.concatenate([np.ones((*models.shape[:-1], self.intercept), bool), models[..., self.owners]], axis=-1)

    def labels(self, model: Array) -> tuple[str, ...]:
        return tuple(label for label, inside in zip(self.fit.terms, model, strict=True) if inside)

    def mask(self, places: Sequence[int]) -> Array:
        return np.isin(np.arange(len(self.widths)), places)

    def movable(self, models: Array) -> Array:
        """Which terms each model may drop or add, by the rules of `Scope`."""
        last = (models.sum(axis=-1, keepdims=True) == 1) & (not self.intercept)
        free = ~(models & last) & ~self.forced
        if not self.margins.any():
            return np.asarray(free)
        return np.asarray(free & ~np.where(models, models @ self.margins, ~models @ self.margins.T))

    def every_model(self) -> tuple[Array, Array]:
        """All masks, the kth being the binary digits of k, and which of them are allowed."""
        count = len(self.widths)
        models = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
        return models, (models | ~(models @ self.margins | self.forced)).all(axis=1)

    def span(self, model: Array) -> Array:
        """An orthonormal basis of a model, as accurate as the fit itself."""
        columns = self.basis[:, self.columns(model)]
        if self.obstacle and columns.size:
            return added_directions(columns[:, :0], columns)
        return np.asarray(np.linalg.qr(columns)[0])
