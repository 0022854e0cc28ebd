"""Caches that are bounded by the bytes that they hold."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from threading import Condition
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from ..display.blocks import Figure
from ..model.fit import Fit

Result = TypeVar("Result")
_SPEC = 20_000  # bytes, which would take long to count
_SAMPLE = 20  # items that stand for a long list


def bounded(function: Callable[..., Result], room: int, least: int, most: int) -> Callable[..., Result]:
    """Keeps the latest results that fit in `room` bytes: `least` of them if each fits, and `most` however small.

    A result that alone overfills the room displaces all others, since their keys may hold on to earlier ones like it.
    Callers who want the same result at once, as a class does, wait for the first of them.
    """
    results = _Results(room, lambda result: min(max(size(result), room // most), room // least))
    return cached(results, condition=Condition())(function)


class _Results(LRUCache[Any, Any]):
    def __setitem__(self, key: Any, result: Any) -> None:
        if size(result, with_fits=False) > self.maxsize:  # many results refer to a fit that is kept anyway
            self.clear()
        super().__setitem__(key, result)


def size(value: object, with_fits: bool = True) -> int:
    """Roughly the bytes that it keeps alive."""
    match value:
        case str() | bytes():
            return len(value)
        case np.ndarray() | pd.Series() | pd.DataFrame():
            return 8 * int(value.size)
        case Fit() if not with_fits:
            return 16 * value.nobs  # its residuals and leverage alone, which add up in a table of models
        case Fit():
            # What it will hold once every page has looked at it: vectors by row, and square matrices.
            vectors, columns = 20 + len(value.design.formula.variables), len(value.design.columns)
            return 8 * (len(value.rows.table) * vectors + 10 * columns**2)
        case Figure():
            return _SPEC + size(value.data)
        case Mapping():
            return size(list(value.values()), with_fits)
        case list() | tuple() if value:
            sample = value[:: len(value) // _SAMPLE or 1]
            return sum(size(each, with_fits) for each in sample) * len(value) // len(sample)
    if is_dataclass(value):
        return size([getattr(value, each.name) for each in fields(value)], with_fits)
    return 32
