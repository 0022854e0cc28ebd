"""Clouds of dots that are all alike. Vega draws only the outermost, and the others are placed between them here.

A thousand dots would take Vega longer than all the rest of a figure.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...columns import Array
from ...display.figure_axes import Frames, Spec, definitions

_FEWEST = 300
_LINEAR = {"zero", "nice", "padding", "domain", "domainMin", "domainMax"}  # what leaves a scale so
_DOT = re.compile(r'<path transform="translate\(([^,]+),([^)]+)\)"([^>]*)/>')
_DISC = re.compile(r' d="M([\d.]+),0A[^"]*"( fill="[^"]*" fill-opacity="[^"]*")')  # without an outline


@dataclass(frozen=True, eq=False)
class Cloud:
    name: str  # of its layer, and of the frame of its outermost dots
    dots: pd.DataFrame  # x and y

    @property
    def outermost(self) -> pd.DataFrame:
        """Left, right, bottom and top. They give the scales and the layout that all the dots would."""
        return self.dots.iloc[[end(self.dots[side].to_numpy()) for side in "xy" for end in (np.argmin, np.argmax)]]

    def filled_in(self, drawn: str, joined: bool) -> str:
        """The SVG with all the dots. `joined`, they look the same and are painted sooner, but cannot be picked out."""
        layer = re.search(rf' {self.name}_marks"[^>]*>(.*?)</g>', drawn)
        assert layer
        found, ends = _DOT.findall(layer[1]), self.outermost.to_numpy()
        pixels, look = np.array([each[:2] for each in found], float), found[0][2]
        x = np.interp(self.dots["x"], ends[:2, 0], pixels[:2, 0])
        y = np.interp(self.dots["y"], ends[2:, 1], pixels[2:, 1])
        if joined and (disc := _DISC.fullmatch(look)):
            paths = (f'<path d="{outline}"{disc[2]}/>' for outline in _outlines(x, y, float(disc[1])))
        else:
            paths = (f'<path transform="translate({place})"{look}/>' for place in _places(x, y))
        return drawn[: layer.start(1)] + "".join(paths) + drawn[layer.end(1) :]


def take_out(spec: Spec, frames: Frames) -> Iterator[Cloud]:
    """Each cloud's layer is changed to draw a frame of the cloud's name."""
    if any(each.get("scale", {}).keys() - _LINEAR for side in "xy" for each in definitions(spec, side)):
        return
    for place, (layer, data) in enumerate(_plain_layers(spec)):
        if data in frames and len(frames[data]) >= _FEWEST and _is_cloud(layer):
            encoding = layer["encoding"]
            dots = np.column_stack([frames[data][encoding[side]["field"]].to_numpy(float) for side in "xy"])
            cloud = Cloud(f"cloud{place}", pd.DataFrame(dots[np.isfinite(dots).all(axis=1)], columns=["x", "y"]))
            if len(cloud.dots):
                layer["name"], layer["data"] = cloud.name, {"name": cloud.name}
                layer["encoding"] = encoding | {side: encoding[side] | {"field": side} for side in "xy"}
                yield cloud


def _plain_layers(spec: Spec, data: str = "") -> Iterator[tuple[Spec, str]]:
    """Those that draw a frame as it is, by their own encoding alone, with the frame's name."""
    data = spec.get("data", {}).get("name", data)
    if "mark" in spec and "transform" not in spec:
        yield spec, data
    for inner in () if spec.keys() & {"transform", "encoding"} else spec.get("layer", ()):
        yield from _plain_layers(inner, data)


def _is_cloud(layer: Spec) -> bool:
    mark, others = layer["mark"], dict(layer.get("encoding", {}))
    positions = [others.pop(side, {}) for side in "xy"]
    return (
        mark["type"] == "point"
        and not any(isinstance(each, dict) for each in mark.values())  # an expression
        and all(each.keys() == {"value"} for each in others.values())
        and all(each.get("type") == "quantitative" and "field" in each for each in positions)
    )


def _places(x: Array, y: Array) -> list[str]:
    return list(map("{:.2f},{:.2f}".format, x.tolist(), y.tolist()))


def _outlines(x: Array, y: Array, radius: float) -> Iterator[str]:
    """A few paths that hold all the discs. No two in one path overlap, so where dots do, the colour still deepens."""
    cells = pd.DataFrame({"x": x, "y": y}) // (2 * radius)
    # Two discs are apart if a whole cell lies between theirs.
    paths = (4 * cells.groupby(["x", "y"]).cumcount() + cells["x"] % 2 * 2 + cells["y"] % 2).to_numpy()
    disc = "".join(f"a{radius},{radius},0,1,1,{across},0" for across in (-2 * radius, 2 * radius))
    starts = np.array(_places(x + radius, y), object)
    return ("M" + f"{disc}M".join(starts[paths == path]) + disc for path in np.unique(paths))
