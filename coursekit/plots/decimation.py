"""Decimation of scatter plots: one point per grid cell keeps the picture and its outliers."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .._validation import Array

CELL_SIZE = 2  # typographic points: about the radius of the smallest dot
MAX_UNDECIMATED_POINTS = 1000  # a browser paints this many dots within one screen frame


class DecimatedLine(Line2D):
    """Holds every point and decimates at each draw, so that zooming in shows more of them."""

    def draw(self, renderer: Any) -> None:
        axes: Any = self.axes
        indices, _ = decimate_points(axes, to_axes_coordinates(axes, self.get_xydata()))
        self.set_markevery(indices)
        super().draw(renderer)


def decimate_points(axes: Axes, coordinates: Array) -> tuple[Any, Array]:
    """Return the indices of the points to draw, and their axes coordinates snapped to the grid.

    Decimated points are ordered by grid column, and from bottom to top within a column.
    """
    if len(coordinates) <= MAX_UNDECIMATED_POINTS:
        return slice(None), coordinates
    grid_shape = np.ceil(np.divide(axes.bbox.size, CELL_SIZE * axes.figure.dpi / 72)).astype(int)
    cells = (coordinates * grid_shape).round()
    # A border of one cell collects the points outside the axes. fmax sends NaN there too.
    columns, rows = np.fmin(np.fmax(cells, -1), grid_shape + 1).astype(int).T + 1
    index_grid = np.full(grid_shape + 3, -1)
    index_grid[columns, rows] = np.arange(len(coordinates))
    indices = index_grid[index_grid >= 0]
    return indices, cells[indices] / grid_shape


def to_axes_coordinates(axes: Axes, points: Any) -> Array:
    """Convert rows of (x, y) from data coordinates to axes coordinates, which run from 0 to 1."""
    return np.asarray((axes.transScale + axes.transLimits).transform(points))
