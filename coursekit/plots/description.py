"""The text form of a figure. nbval ignores images, so it compares this text in their place."""

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from .._validation import Array
from .arrowheads import get_vertices

ROUNDING_OFFSET = 0.503  # with 0.5, round-off would send a value such as 12.5 either way
ZERO_TOLERANCE = 1e-9  # a limit below this fraction of the axis length is round-off


def describe_figure(figure: Figure) -> str:
    """Describe each panel's labels, limits and artists, with positions in whole per cent.

    That precision detects a visible change, and is far too coarse to detect round-off.
    """
    lines = ["<Figure>"]
    for axes in figure.axes:
        title = "".join(axes.get_title(side) for side in ("left", "center", "right")) or "Panel"
        heading = f"{title}: {_describe_axis(axes.yaxis)} / {_describe_axis(axes.xaxis)}"
        lines.append(" ".join(heading.split()))
        vertices_by_name: dict[str, list[Array]] = {}
        for artist in [*axes.lines, *axes.collections, *axes.patches]:
            name = str(artist.get_label() or "_child")
            name = "other" if name.startswith(("_child", "_nolegend")) else name.lstrip("_")
            vertices_by_name.setdefault(name, []).append(get_vertices(artist, axes))
        for name, arrays in vertices_by_name.items():
            lines += describe_points(name, np.vstack(arrays))
    return "\n".join(lines)


def describe_points(name: str, coordinates: Array) -> list[str]:
    """Return a line with the count, five points in order of x, and min/mean/max y, if any."""
    if not len(coordinates):
        return []
    percentages = 100 * coordinates.clip(0, 1) + ROUNDING_OFFSET
    x, y = percentages.astype(int).T
    keys = np.sort(1000 * x + y)  # one integer key sorts much faster than two columns
    quartiles = keys[np.arange(5) * (len(x) - 1) // 4]
    points = " ".join(dict.fromkeys(f"{key // 1000},{key % 1000}" for key in quartiles))
    mean_y = int(percentages[:, 1].mean())
    return [f"  {name}: {len(x)} at {points}; y {y.min()}/{mean_y}/{y.max()}"]


def _describe_axis(axis: Axis) -> str:
    """Format an axis's label, limits and scale."""
    limits, is_linear = axis.get_view_interval(), axis.get_scale() == "linear"
    tolerance = ZERO_TOLERANCE * np.ptp(limits) if is_linear else 0
    # Rounding twice keeps round-off from sending a value such as 24.125 either way.
    low, high = (float(f"{limit:.7g}") if abs(limit) > tolerance else 0 for limit in limits)
    scale = "" if is_linear else f", {axis.get_scale()}"
    return f"{axis.get_label_text()} [{low:.4g}, {high:.4g}{scale}]"
