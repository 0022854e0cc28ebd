"""A call of a function in an expression, with its arguments matched to the function's parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import HatmatrixError
from ..text import tr
from . import values
from .syntax import Expression
from .values import Value


@dataclass(frozen=True)
class Function:
    apply: Callable[["Call"], Value]
    usage: str  # an example with every parameter
    least: int = 1  # arguments without a name
    most: int | None = 1
    options: tuple[str, ...] = ()  # given by name; the first may also go without its name, unless it is ""


@dataclass(frozen=True, eq=False)
class Call:
    node: Expression
    function: Function
    value: Callable[[Expression], Value]
    learned: dict[Expression, Any]

    def __post_init__(self) -> None:
        function, named = self.function, [part.head for part in self.node.parts if part.kind == "keyword"]
        spare = len(self.node.parts) - len(named) - len(self.arguments)
        named += function.options[:1] if spare else ()
        if (
            len(self.arguments) < function.least
            or spare > any(function.options[:1])
            or len(set(named)) < len(named)
            or not set(named) <= set(function.options)
        ):
            raise self.misused()

    @property
    def _unnamed(self) -> list[Expression]:
        return [part for part in self.node.parts if part.kind != "keyword"]

    @property
    def arguments(self) -> list[Expression]:
        return self._unnamed[: self.function.most]

    def option(self, name: str) -> Expression | None:
        given = [part.parts[0] for part in self.node.parts if part.kind == "keyword" and part.head == name]
        if name == self.function.options[0]:
            given += self._unnamed[len(self.arguments) :]
        return given[0] if given else None

    def number(self, node: Expression) -> Any:
        return values.number(self.value(node), node)

    def whole(self, name: str, default: int, low: int, high: int) -> int:
        if (given := self.option(name)) is None:
            return default
        if given.columns or not low <= (found := float(self.number(given))) <= high or found % 1:
            raise HatmatrixError(
                tr(
                    "In {name}, {option} must be a whole number from {low} to {high}.",
                    name=self.node.label,
                    option=name,
                    low=low,
                    high=high,
                )
            )
        return int(found)

    def learn(self, from_data: Callable[[], Any]) -> Any:
        """Worked out on the first rows that the expression meets, and reused on new ones."""
        if self.node not in self.learned:
            self.learned[self.node] = from_data()
        return self.learned[self.node]

    def misused(self) -> HatmatrixError:
        return HatmatrixError(
            tr(
                "{name} has the wrong arguments. Write it as in {usage}.",
                name=self.node.label,
                usage=self.function.usage,
            )
        )


def members(node: Expression) -> tuple[Expression, ...]:
    """Those of `c(a, b)`. Anything else is a list of one."""
    return node.parts if node.kind == "call" and node.head == "c" else (node,)
