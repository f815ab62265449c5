"""Arrowheads on the edge of the axes, which mark the points and curves outside its limits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.lines import Line2D

from .._validation import Array
from .style import INK

EDGE = 0.5 + 1e-9  # distance from the centre in axes coordinates, with a tolerance for round-off


class Arrowheads(Artist):
    """Computes the arrowheads at each draw, so that they follow changes to the limits or lines."""

    def draw(self, renderer: Any) -> None:
        axes: Any = self.axes
        for arrowheads, _ in find_arrowheads(axes):
            arrowheads.draw(renderer)


def find_arrowheads(axes: Axes) -> Iterator[tuple[Line2D, bool]]:
    """Yield the arrowheads of each line and scatter plot, and whether they stand for a curve."""
    scatters = [artist for artist in axes.collections if isinstance(artist, PathCollection)]
    for artist in filter(Artist.get_visible, [*axes.lines, *scatters]):
        is_curve = isinstance(artist, Line2D) and artist.get_marker() in ("None", "")
        color = artist.get_color() if isinstance(artist, Line2D) else INK
        style = {"color": color, "alpha": artist.get_alpha(), "transform": axes.transAxes}
        for arrowheads in build_arrowheads(get_vertices(artist, axes), is_curve, **style):
            yield arrowheads, is_curve


def build_arrowheads(coordinates: Array, is_curve: bool, **style: Any) -> Iterator[Line2D]:
    """Yield each edge's arrowheads: one per point beyond it, or one per excursion of a curve."""
    x, y = (coordinates - 0.5).T
    is_x_inside = abs(x) <= EDGE
    masks = is_x_inside & (y > EDGE), is_x_inside & (y < -EDGE), x < -EDGE, x > EDGE
    for marker, indices in zip("^v<>", map(np.flatnonzero, masks), strict=True):
        if indices.size:
            selected = [run[len(run) // 2] for run in split_runs(indices)] if is_curve else indices
            xs, ys = np.unique(coordinates[selected].clip(0, 1).round(3), axis=0).T
            yield Line2D(xs, ys, marker=marker, ms=7, ls="", mew=0, mfc="auto", **style)


def split_runs(indices: Any) -> list[Any]:
    """Split sorted `indices` into runs of consecutive integers."""
    return np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)


def get_vertices(artist: Any, axes: Axes) -> Array:
    """Return the points of a line, scatter plot or shape in axes coordinates, without NaN rows."""
    if isinstance(artist, PathCollection):
        points, transform = artist.get_offsets(), artist.get_offset_transform()
    else:
        paths = artist.get_paths() if isinstance(artist, Collection) else [artist.get_path()]
        points = np.vstack([np.empty((0, 2)), *(path.vertices for path in paths)])
        transform = artist.get_transform()
    vertices = (transform + axes.transAxes.inverted()).transform(np.asarray(points))
    is_nan = np.isnan(vertices[:, 0]) | np.isnan(vertices[:, 1])
    return np.asarray(vertices.compress(~is_nan, axis=0))
