"""An open file or example, with the fits and views made from it.

The caches belong to the dataset and die with it, so a visitor's results are as private as their file.
"""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any, Generic, TypeVar

import pandas as pd

from .. import limits
from ..data import examples
from ..data.extract import origin
from ..data.options import ReadOptions
from ..data.prepare import Preparation, Prepared, apply_steps
from ..data.read import Reading, read
from ..data.size import check_rows
from ..data.source import Source
from ..errors import HatmatrixError
from ..labels import shared
from ..model.fit import Fit
from ..model.lm import TooWide, fit_model
from ..model.spec import Inference, Model
from ..model.suggest import suggest
from ..progress import Progress
from ..text import language
from .caching import bounded
from .project import Project

Subject = TypeVar("Subject")
Result = TypeVar("Result")
_RESULTS = 48
_FITS_OF_A_FILE = 4
_FITS_OF_AN_EXAMPLE = 16 if limits.SMALL_HOST else 64  # a hall tries dozens of models at once


@dataclass(eq=False, repr=False)
class Memo(Generic[Subject]):
    """A table or a fit that remembers the latest results of `function(subject, *arguments)`, by language."""

    subject: Subject

    def __post_init__(self) -> None:
        # A page draws several results, and would work them out on every run if they did not all stay.
        self._call: Any = bounded(partial(_result, self.subject), limits.CACHE_BYTES // 4, 8, _RESULTS)

    def __call__(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        result: Result = self._call(language.current(), function, *arguments)
        return result


class Dataset:
    def __init__(self, source: Source, content: bytes, reading: Reading, fits: int) -> None:
        self.source, self.content, self.reading = source, content, reading
        versions = min(2, limits.TABLES_KEPT)  # before and after a step
        # None of these refers back to `self`, so memory is freed without waiting for the collector.
        self.prepared = bounded(partial(apply_steps, reading.table), limits.CACHE_BYTES, versions, 3)
        self.table = lru_cache(versions)(partial(_table, self.prepared))
        self.suggested = cache(partial(suggest, reading.table))
        self._fit = bounded(partial(_fitted, self.prepared), limits.CACHE_BYTES, 1, fits)
        self._inferred = bounded(partial(_inferred, self._fit), limits.CACHE_BYTES, 1, fits)
        self._too_wide = bounded(partial(_too_wide, self._fit), limits.CACHE_BYTES, 1, 2)
        self._problem = lru_cache(fits)(partial(_problem, self._inferred))

    def fit(self, project: Project) -> Memo[Fit]:
        return self._inferred(project.source.preparation, project.model, project.inference)

    def too_wide(self, project: Project) -> Memo[Fit] | None:
        """What ridge and lasso work on, if there is no fit for the reason that coefficients outnumber rows."""
        return self._too_wide(project.source.preparation, project.model, project.inference)

    def problem(self, project: Project) -> str | None:
        """Why there is no fit, if there is none."""
        return self._problem(language.current(), project.source.preparation, project.model, project.inference)


def digest(content: bytes) -> str:
    """An extract has that of the file it was taken from."""
    return origin(content) or hashlib.sha256(content).hexdigest()


@cache
def example_dataset(name: str) -> Dataset:
    """Shared by all visitors."""
    return Dataset(Source(name), examples.content(name), Reading(shared(examples.example(name))), _FITS_OF_AN_EXAMPLE)


def file_dataset(name: str, content: bytes, options: ReadOptions, progress: Progress | None = None) -> Dataset:
    reading = read(content, name, options, progress)
    check_rows(len(reading.table))
    options = reading.options
    for choice in reading.choices:
        if choice.option == "sheet" and len(choice.alternatives) > 1:  # each sheet has an analysis of its own
            options = replace(options, sheet=str(choice.value))
    return Dataset(Source(name, digest(content), options), content, reading, _FITS_OF_A_FILE)


def _result(subject: object, _language: str, function: Callable[..., Result], *arguments: Hashable) -> Result:
    return function(subject, *arguments)


def _table(prepared: Callable[[Preparation], Prepared], preparation: Preparation) -> Memo[pd.DataFrame]:
    return Memo(prepared(preparation).table)


def _fitted(
    prepared: Callable[[Preparation], Prepared],
    preparation: Preparation,
    model: Model,
    inference: Inference,
) -> Fit:
    data, recipes = prepared(preparation).table, prepared(preparation).recipes
    if preparation.steps:  # a row that is filtered out is not there to exclude
        model = model.within(data.index)
    return fit_model(model, data, inference, recipes)


def _inferred(fit: Callable[..., Fit], preparation: Preparation, model: Model, inference: Inference) -> Memo[Fit]:
    # Only clusters can change the rows, so any other standard errors share one factor.
    shared = inference if inference.cluster is not None else Inference()
    result = fit(preparation, model, shared).with_inference(inference)
    _ = result.covariance  # a refusal belongs to the change that caused it, not to a page
    return Memo(result)


def _too_wide(fit: Callable[..., Fit], *arguments: Hashable) -> Memo[Fit] | None:
    try:
        fit(*arguments)
    except HatmatrixError as error:
        return Memo(error.fit) if isinstance(error, TooWide) else None
    return None


def _problem(fit: Callable[..., Memo[Fit]], _language: str, *arguments: Hashable) -> str | None:
    try:
        fit(*arguments)
    except HatmatrixError as error:
        return str(error)
    return None
