"""A scene as a coloured PLY mesh, which ParaView, MeshLab and Blender open."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ...columns import Array
from ...display import charts
from ...display.blocks import Scene

_DOT, _LINE = 0.008, 0.0012  # radii, in a cube of side one


def ply(scene: Scene) -> bytes:
    """Each axis is scaled to run from 0 to 1, as on screen; the file's header gives their ranges."""
    import pyvista

    ranges = np.array([scene.layout["scene"][f"{axis}axis"]["range"] for axis in "xyz"], dtype=float)
    parts = []
    for trace in scene.traces:
        at = (np.array([trace[axis] for axis in "xyz"], dtype=float).T - ranges[:, 0]) / np.ptp(ranges, axis=1)
        shape, colour = _shape(trace, at)
        if shape.n_cells:
            shape.clear_data()
            rgb = pyvista.Color(charts.RESIDUAL if colour == charts.INK else colour).int_rgb
            shape.point_data["RGB"] = np.tile(np.array(rgb, dtype=np.uint8), (shape.n_points, 1))
            parts.append(shape)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "scene.ply"
        pyvista.merge(parts, merge_points=False).save(path, texture="RGB")
        content = path.read_bytes()
    notes = (
        f"comment {axis} from 0 to 1 is {low!r} to {high!r}\n"  # not translated
        for axis, (low, high) in zip("xyz", ranges.tolist(), strict=True)
    )
    return content.replace(b"element vertex", "".join(notes).encode() + b"element vertex", 1)


def _shape(trace: Mapping[str, Any], at: Array) -> tuple[Any, str]:
    """Dots become small solids and lines thin tubes, since most viewers draw only faces."""
    import pyvista

    if trace["type"] == "mesh3d":
        return pyvista.PolyData.from_regular_faces(at, np.array([trace[k] for k in "ijk"], dtype=int).T), trace["color"]
    if trace["mode"] == "lines":
        pairs = np.stack([at[:-1], at[1:]], axis=1)
        pairs = pairs[np.linalg.norm(pairs[:, 1] - pairs[:, 0], axis=1) > 1e-6]
        if not len(pairs):
            return pyvista.PolyData(), charts.INK
        tubes = pyvista.line_segments_from_points(pairs.reshape(-1, 3)).tube(radius=_LINE, n_sides=3, capping=False)
        return tubes.triangulate(), trace["line"]["color"]
    dots = pyvista.PolyData(at[np.isfinite(at).all(axis=1)])
    solids = dots.glyph(geom=pyvista.Icosahedron(radius=_DOT), orient=False, scale=False)
    return solids, trace.get("marker", {}).get("color", charts.INK)
