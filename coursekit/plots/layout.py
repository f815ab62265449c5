"""Creating a figure's panels, and finishing the figure."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._errors import InputError
from .._validation import check_integer
from .display import FIGURE_HEIGHT, CourseFigure, Picture
from .style import style_axes
from .text import Labels, add_legend, set_axis_labels

AxesArgument = Axes | Sequence[Axes] | None

MAX_PANELS = 36  # at three to a row, twelve rows already fill several screens
ROW_HEIGHT, LEGEND_HEIGHT = 2.3, 0.7  # inches


def panels(count: int = 1, *, across: int | None = None, height: float | None = None) -> list[Axes]:
    """Create a figure of empty panels, to pass as `ax` or to draw on with matplotlib.

    Parameters
    ----------
    count : int
        The number of panels, from 1 to 36.
    across : int, optional
        The number of columns. By default up to 3, or 2 for four panels.
    height : float, optional
        The height of the figure in inches. By default it grows with the number of rows.

    Returns
    -------
    list of matplotlib.axes.Axes
        The panels, row by row.

    Examples
    --------
    >>> from coursekit import plots
    >>> left, right = plots.panels(2)
    >>> plots.curves([1, 2, 3], [2, 4, 9], ax=left).figure is right.figure
    True
    """
    count = check_integer(count, "count", 1, MAX_PANELS)
    default_columns = 2 if count == 4 else min(count, 3)
    columns = check_integer(across or default_columns, "across", 1, MAX_PANELS)
    rows = math.ceil(count / columns)
    default_height = FIGURE_HEIGHT if count == 1 else LEGEND_HEIGHT + ROW_HEIGHT * rows
    figure = CourseFigure(height or default_height)
    return [style_axes(figure.add_subplot(rows, columns, index + 1)) for index in range(count)]


def finish(axes: Axes) -> Picture:
    """Add a legend of everything that has a label, and return the figure as a picture.

    Parameters
    ----------
    axes : matplotlib.axes.Axes
        Any panel of the figure.

    Returns
    -------
    Picture

    Examples
    --------
    >>> from coursekit import plots
    >>> [panel] = plots.panels(1)
    >>> bars = panel.bar([1, 2], [3, 5], label="orders")
    >>> plots.finish(panel).figure.legends[0].get_texts()[0].get_text()
    'orders'
    """
    add_legend(axes)
    figure: Any = axes.get_figure(root=True)
    return Picture(figure)


def prepare_panels(
    ax: AxesArgument, titles: list[str], labels: Labels, height: float | None = None
) -> list[Axes]:
    """Return a labelled panel for each of `titles`: those of `ax`, or new ones."""
    if not titles:
        raise InputError('There is nothing to draw. Give at least one, as in {"name": values}.')
    all_axes = panels(len(titles), height=height) if ax is None else list(np.ravel([ax]))
    if len(all_axes) != len(titles) or not all(isinstance(axes, Axes) for axes in all_axes):
        raise InputError(
            f"ax must be {len(titles)} matplotlib axes, one for each panel of this figure. "
            f"Leave it out, or write ax=plots.panels({len(titles)})."
        )
    for index, (axes, title) in enumerate(zip(all_axes, titles, strict=True)):
        set_axis_labels(axes, labels, title)
        if ax is None:  # label only the last panel of each column and the first of each row
            column_count = axes.get_gridspec().ncols  # type: ignore[union-attr]
            axes.xaxis.label.set_visible(index + column_count >= len(titles))
            axes.yaxis.label.set_visible(index % column_count == 0)
    return all_axes
