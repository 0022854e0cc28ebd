"""The layers of a chart, as Vega-Lite spells them. Altair would take longer to write one than a model takes to fit."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

_TYPES = {"Q": "quantitative", "N": "nominal", "O": "ordinal", "T": "temporal"}


@dataclass(frozen=True)
class Channel:
    name: str
    definition: dict[str, Any]


def channel(name: str, column: str, **options: Any) -> Channel:
    """A `column` may end in the initial of its type, as in "x:Q"."""
    column, _, kind = column.partition(":")
    return Channel(name, {"field": column} | ({"type": _TYPES[kind]} if kind else {}) | options)


@dataclass(frozen=True)
class Layer:
    data: str
    marks: dict[str, Any] = field(default_factory=dict)
    encoding: dict[str, Any] = field(default_factory=dict)
    selection: dict[str, Any] | None = None

    def mark(self, kind: str, **looks: Any) -> Self:
        return replace(self, marks={"type": kind, **looks})

    def encode(self, *channels: Channel, **named: Any) -> Self:
        """A named channel may also be given as a column, as Vega-Lite's definition, or as a list of them."""
        given = named | {each.name: each for each in channels}
        return replace(self, encoding=self.encoding | {name: _definition(each) for name, each in given.items()})


def _definition(given: Any) -> Any:
    match given:
        case str():
            return channel("", given).definition
        case Channel():
            return given.definition
        case list():
            return list(map(_definition, given))
    return given


def spec_of(layers: Sequence[Layer]) -> dict[str, Any]:
    """The first layer lies at the bottom."""
    parts: list[dict[str, Any]] = [
        {"data": {"name": each.data}, "mark": each.marks, "encoding": each.encoding} for each in layers
    ]
    spec: dict[str, Any] = parts[0] if len(parts) == 1 else {"layer": parts}
    for layer, part in zip(layers, parts, strict=True):
        if layer.selection:  # Streamlit looks for it at the top
            part["name"] = layer.data
            spec["params"] = [layer.selection | ({} if part is spec else {"views": [layer.data]})]
    plain: dict[str, Any] = json.loads(json.dumps(spec, default=lambda numbers: numbers.tolist()))
    return plain
