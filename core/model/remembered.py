"""Results that several views of one fit share."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from .fit import Fit

Result = TypeVar("Result")


def per_fit(function: Callable[["Fit"], Result]) -> Callable[["Fit"], Result]:
    """Keeps a result as long as its fit lives. The result must not refer to the fit, nor be changed."""
    results: WeakKeyDictionary[Fit, Result] = WeakKeyDictionary()

    @wraps(function)
    def remembered(fit: "Fit") -> Result:
        if fit not in results:
            results[fit] = function(fit)
        return results[fit]

    return remembered
