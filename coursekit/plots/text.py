"""Titles, axis labels and legends. Their text is literal, and is wrapped to fit."""

import math
import textwrap
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.text import Text

from .._validation import check_pair
from .arrowheads import find_arrowheads
from .display import CourseFigure, ignore_missing_glyphs
from .style import FONT_FAMILY, GREY, INK

Labels = tuple[str, str]

# Fractions of the figure. A wrapped legend and x label can take the rest of the height, and a
# legend's handle takes the rest of the width.
MAX_Y_LABEL_LENGTH, MAX_LEGEND_LABEL_LENGTH, MAX_LEGEND_WIDTH = 0.53, 0.85, 0.98
MIN_LINE_WIDTH = 8  # characters: text in narrower lines is unreadable
LEGEND_STYLE: dict[str, Any] = {
    "loc": "outside upper center",
    "frameon": False,
    "prop": {"family": FONT_FAMILY, "size": 10},
    "labelcolor": INK,
    "borderpad": 0.1,
    "columnspacing": 1,
    "handletextpad": 0.4,
}


def set_axis_labels(axes: Axes, labels: Labels, title: str = "") -> None:
    """Set the x label, y label and title. An empty string leaves the existing text."""
    x_label, y_label = check_pair(labels, "labels", '("distance", "time")')
    height = min(1.1 * axes.bbox.height, MAX_Y_LABEL_LENGTH * axes.figure.bbox.height)
    for text, string, max_length, max_lines in [
        (axes.xaxis.label, x_label, axes.bbox.width, 3),
        (axes.yaxis.label, y_label, height, 4),
        (axes.title, title, axes.bbox.width, 3),
    ]:
        if string != "":
            set_literal_text(text, str(string), max_length, max_lines)


@ignore_missing_glyphs()
def add_legend(axes: Axes) -> None:
    """Add a legend. A course figure has one for all its panels, above them and clear of curves."""
    figure = axes.figure
    handles = _collect_handles(figure.axes if isinstance(figure, CourseFigure) else [axes])
    for row_count in range(1, len(handles) + 1):
        if isinstance(figure, CourseFigure):
            figure.legends.clear()
            column_count, width = math.ceil(len(handles) / row_count), figure.bbox.width
            legend = figure.legend(handles.values(), handles, ncols=column_count, **LEGEND_STYLE)
        else:
            legend, width = axes.legend(handles.values(), handles), axes.bbox.width
        for text in legend.get_texts():
            set_literal_text(text, text.get_text(), MAX_LEGEND_LABEL_LENGTH * width)
        if legend.axes or legend.get_window_extent().width <= MAX_LEGEND_WIDTH * width:
            return


@ignore_missing_glyphs()
def set_literal_text(text: Text, string: str, max_length: float, max_lines: int | None = 3) -> None:
    """Set `string` with no mathtext or TeX, wrapped to lines of at most `max_length` pixels."""
    fallbacks = [_find_font_family(character) for character in string if not character.isascii()]
    families = list(dict.fromkeys([*text.get_fontfamily(), *fallbacks]))
    text.set(text=string, parse_math=False, usetex=False, family=families)
    # Text's own wrap=True cannot be used: it wraps at the figure's edge, and parses "$".
    width = max(map(len, string.splitlines()), default=0)
    while (length := max(text.get_window_extent().size)) > max_length and width > MIN_LINE_WIDTH:
        width = max(MIN_LINE_WIDTH, int(width * max_length / length))
        lines = [part for line in string.splitlines() for part in textwrap.wrap(line, width)]
        text.set_text("\n".join(lines[:max_lines]) + ("" if lines[:max_lines] == lines else "…"))


def _collect_handles(panels: list[Axes]) -> dict[str, Any]:
    """Return one legend handle for each distinct label, and one for the arrowheads of points."""
    handles = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if any(not is_curve for axes in panels for _, is_curve in find_arrowheads(axes)):
        handles["outside the axes"] = Line2D([], [], color=GREY, marker="^", ms=6, ls="")
    return handles


@cache
def _find_font_family(character: str) -> str:
    """Name an installed font that has `character`, since matplotlib tries only named fonts."""
    fonts = sorted(fontManager.ttflist, key=lambda f: (f.name != FONT_FAMILY, "Sans" not in f.name))
    usable = (font for font in fonts if font.style == "normal" and "Last Resort" not in font.name)
    return next(
        (font.name for font in usable if get_font(font.fname).get_char_index(ord(character))),
        FONT_FAMILY,
    )
