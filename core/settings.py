"""The stored values of the pages' controls, which pages and reports read by the same rules."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

Scalar = str | int | float | bool | None
Setting = Scalar | tuple[Scalar | tuple[Scalar, ...], ...]
Option = TypeVar("Option", bound=Setting)
Number = TypeVar("Number", int, float)


class Settings:
    """A value that no longer fits, because the model has changed or a link was edited, gives way to the default."""

    settings: tuple[tuple[str, Setting], ...]

    def one_of(self, key: str, options: Iterable[Option], default: Option | None = None) -> Option:
        known, wanted = list(options), (dict(self.settings).get(key, default), default)
        return next((each for value in wanted for each in known if each == value), known[0])

    def flag(self, key: str, default: bool = False) -> bool:
        return self.one_of(key, (False, True), default)

    def several(self, key: str, options: Sequence[Option], default: Iterable[Option] = ()) -> tuple[Option, ...]:
        stored = dict(self.settings).get(key)
        if not isinstance(stored, tuple):
            return tuple(default)
        still = tuple(each for value in dict.fromkeys(stored) for each in options if each == value)
        return still if still or not stored else tuple(default)

    def number(self, key: str, default: Number, low: float | None = None, high: float | None = None) -> Number:
        stored = dict(self.settings).get(key)
        if not isinstance(stored, int | float) or not -1e300 < stored < 1e300:
            return default
        inside = (low is None or low <= stored) and (high is None or stored <= high)
        return type(default)(stored) if inside else default

    def text(self, key: str, default: str = "") -> str:
        stored = dict(self.settings).get(key)
        return stored if isinstance(stored, str) else default
