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
_FINE = 25  # steps to the pixel in an outline, whose numbers are written and read sooner if whole
_LINEAR = {"zero", "nice", "padding", "domain", "domainMin", "domainMax"}  # what leaves a scale so
_DOT = re.compile(r'<path transform="translate\(([^,]+),([^)]+)\)"([^>]*)/>')
_DISC = re.compile(r' d="M([\d.]+),0A[^"]*"( fill="[^"]*" fill-opacity="[^"]*")')  # without an outline


@dataclass(frozen=True, eq=False)
class Cloud:
    name: str  # of its layer, and of the frame of its outermost dots
    dots: Array  # (n, 2)

    @property
    def outermost(self) -> pd.DataFrame:
        """Left, bottom, right and top. They give the scales and the layout that all the dots would."""
        return pd.DataFrame(self.dots[[*self.dots.argmin(axis=0), *self.dots.argmax(axis=0)]], columns=["x", "y"])

    def filled_in(self, drawn: str, joined: bool) -> str:
        """The SVG with all the dots. `joined`, they look the same and are painted sooner, but cannot be picked out."""
        layer = re.search(rf' {self.name}_marks"[^>]*>(.*?)</g>', drawn)
        assert layer
        found, ends = _DOT.findall(layer[1]), self.outermost.to_numpy()
        pixels, look = np.array([each[:2] for each in found], float), found[0][2]
        x, y = (np.interp(self.dots[:, side], ends[side::2, side], pixels[side::2, side]) for side in (0, 1))
        if joined and (disc := _DISC.fullmatch(look)):
            outlines = _outlines(x, y, float(disc[1]))
            paths = (f'<path transform="scale({1 / _FINE})" d="{each}"{disc[2]}/>' for each in outlines)
        else:
            places = zip(x.tolist(), y.tolist(), strict=True)
            paths = (f'<path transform="translate({across:.3f},{down:.3f})"{look}/>' for across, down in places)
        return drawn[: layer.start(1)] + "".join(paths) + drawn[layer.end(1) :]


def take_out(spec: Spec, frames: Frames) -> Iterator[Cloud]:
    """Each cloud's layer is changed to draw a frame of the cloud's name."""
    if any(each.get("scale", {}).keys() - _LINEAR for side in "xy" for each in definitions(spec, side)):
        return
    for place, (layer, data) in enumerate(_plain_layers(spec)):
        if data in frames and len(frames[data]) >= _FEWEST and _is_cloud(layer):
            encoding = layer["encoding"]
            dots = np.column_stack([frames[data][encoding[side]["field"]].to_numpy(float) for side in "xy"])
            cloud = Cloud(f"cloud{place}", dots[np.isfinite(dots).all(axis=1)])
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


def _outlines(x: Array, y: Array, radius: float) -> Iterator[str]:
    """A few paths that hold all the discs. No two in one path overlap, so where dots do, the colour still deepens."""
    column, row = (np.floor(each / (2 * radius)).astype(int) for each in (x, y))
    cells = column * 2**32 + row
    order = np.argsort(cells)
    earlier = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])  # dots in the same cell
    paths = 4 * earlier + (column % 2 * 2 + row % 2)[order]  # two discs are apart if a whole cell lies between theirs
    # A curve for each half is within 2% of a circle, and is painted sooner than an arc.
    across, pull = round(2 * radius * _FINE), round(4 / 3 * radius * _FINE)
    disc = f"M%d,%dc0,{pull},-{across},{pull},-{across},0s{across},-{pull},{across},0"  # not translated
    starts = np.rint(_FINE * np.column_stack([x + radius, y])[order]).astype(int)
    for path in np.unique(paths):
        own = starts[paths == path]
        yield disc * len(own) % tuple(own.ravel().tolist())
