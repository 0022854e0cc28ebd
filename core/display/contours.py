"""Contour lines of a surface, for charts and scenes alike."""

import numpy as np

from ..columns import Array


def contours(grid: Array, about: int = 9) -> list[Array]:
    """Paths of points (n, 3) at round heights, across a grid of shape (rows, columns, 3) that may have holes."""
    import pyvista

    heights = grid[..., 2]
    known = heights[np.isfinite(heights)]
    if not len(known) or np.ptp(known) <= 1e-12 * np.abs(known).max():
        return []
    # VTK merges points that are close and computes in single precision, so it gets the grid's places, not its units.
    rows, columns = np.indices(heights.shape, dtype=float)
    sheet = pyvista.StructuredGrid(rows, columns, np.zeros_like(rows))
    sheet["height"] = heights.ravel(order="F")
    sheet = sheet.extract_points(np.isfinite(sheet["height"]), adjacent_cells=False)
    paths = []
    for level in _round_levels(known.min(), known.max(), about) if sheet.n_cells else ():
        found = sheet.contour([level], "height")
        if not found.n_cells:
            continue
        for line in found.strip(join=True).cell:
            x, y = (np.interp(line.points[:, k], np.arange(len(ticks)), ticks) for k, ticks in enumerate(_ticks(grid)))
            paths.append(np.column_stack([x, y, np.full(len(x), level)]))
    return paths


def _ticks(grid: Array) -> tuple[Array, Array]:
    return grid[:, 0, 0], grid[0, :, 1]


def _round_levels(low: float, high: float, about: int) -> Array:
    steps = 10 ** np.floor(np.log10((high - low) / about)) * np.array([1, 2, 5, 10])
    step = steps[np.argmin(np.abs(np.log((high - low) / steps / about)))]
    return np.asarray(step * np.arange(np.floor(low / step) + 1, np.ceil(high / step)))
