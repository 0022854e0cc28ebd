import numpy as np
import pyvista

from core.display import scenes
from core.reports.writers.mesh import ply


def test_a_scene_reads_back_in_its_colours_and_in_a_unit_cube(tmp_path):
    x, y = np.meshgrid([10.0, 15, 20], [0.0, 1], indexing="ij")
    grid = np.stack([x, y, 100 * x], axis=-1)
    grid[0, 0, 2] = np.nan
    middle = np.array([[15, 0.5, 1200.0]])
    traces = [
        scenes.surface(grid, "#ff0000"),
        scenes.points(middle, "#00ff00"),
        scenes.segments(middle, middle + np.array([0, 0, 300]), "#0000ff"),
        scenes.segments(middle, middle),
    ]
    content = ply(scenes.scene(traces, "xyz", "A plane", ranges=[(10, 20), (0, 1), (1000, 2000)]))
    assert b"comment z from 0 to 1 is 1000.0 to 2000.0" in content
    (tmp_path / "scene.ply").write_bytes(content)
    read = pyvista.read(tmp_path / "scene.ply")
    plane, dot, line = (read.points[read["RGB"][:, channel] == 255] for channel in range(3))
    assert len(plane) == 5
    np.testing.assert_allclose(plane[:, 2], plane[:, 0])
    np.testing.assert_allclose(dot.mean(axis=0), [0.5, 0.5, 0.2], atol=1e-6)
    np.testing.assert_allclose([line[:, 2].min(), line[:, 2].max()], [0.2, 0.5], atol=1e-6)
