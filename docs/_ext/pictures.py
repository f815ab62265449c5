"""Runs a lesson to make the pictures that it does not store: slider frames, and phone figures."""

import ast
import contextlib
import io
import warnings
from base64 import b64decode
from copy import deepcopy
from html import escape
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from nbformat import NotebookNode
from nbformat.v4 import new_output
from sliders import render_slider_html

from coursekit.plots.display import CSS_DPI, CourseFigure, Picture
from coursekit.plots.text import add_legend, set_axis_labels
from coursekit.plots.ticks import thin_x_ticks

PHONE_SIZE = 4.0, 3.2  # inches: text is then about 12 px high on a screen 375 px wide
MAX_PHONE_WIDTH = 560  # CSS pixels: below this, the text of a full-width figure is under 10 px


def add_pictures(cells: list[NotebookNode], lesson_path: Path, output_directory: Path) -> None:
    """Run `cells`, and replace their stored pictures by HTML for files in `output_directory`."""
    matplotlib.rcdefaults()  # the site must not depend on the builder's matplotlibrc
    matplotlib.use("agg")  # a lesson's plt.show() must not open a window
    warnings.filterwarnings("ignore", ".* is non-interactive")
    namespace: dict[str, Any] = {}
    with contextlib.chdir(lesson_path.parent), contextlib.redirect_stdout(io.StringIO()):
        for index, cell in enumerate(cells):
            if cell.cell_type == "code":
                value = run_cell(cell.source, namespace)
                if cell.outputs and "image/png" in cell.outputs[-1].get("data", {}):
                    stem = f"{lesson_path.name[:2]}-{index}"
                    replace_picture(cell, value, output_directory, stem)


def run_cell(source: str, namespace: dict[str, Any]) -> Any:
    """Run `source`, and return the value of its last statement if that is an expression."""
    statements = ast.parse(source).body
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(None)
    exec(compile(ast.Module(statements, []), "<lesson>", "exec"), namespace)
    return eval(ast.unparse(last), namespace)


def replace_picture(cell: NotebookNode, value: Any, output_directory: Path, stem: str) -> None:
    """Replace the cell's last output by HTML, if `value` is a slider or a figure of one panel.

    Several panels keep their layout, because the text refers to left and right. course.js
    scrolls them.
    """
    alt, figure = cell.metadata.mystnb.image.alt, getattr(value, "figure", None)
    if "slider" in cell.metadata.get("tags", []):
        html = render_slider_html(value, output_directory, stem, alt)
    elif isinstance(figure, CourseFigure) and len(figure.axes) == 1:
        stored_png = b64decode(cell.outputs[-1].data["image/png"])
        (output_directory / f"{stem}.png").write_bytes(stored_png)
        (output_directory / f"{stem}-phone.png").write_bytes(Picture(resize_for_phone(figure)).png)
        html = format_picture_html(figure, f"{output_directory.name}/{stem}", alt)
    else:
        return
    cell.outputs[-1] = new_output("display_data", {"text/html": html})


def resize_for_phone(figure: Figure) -> Figure:
    """Return a copy of a one-panel `figure` at PHONE_SIZE, with its text and ticks refitted."""
    figure = deepcopy(figure)
    figure.set_size_inches(PHONE_SIZE)
    [axes] = figure.axes
    thin_x_ticks(axes)
    set_axis_labels(axes, (axes.get_xlabel(), axes.get_ylabel()), axes.get_title())
    if figure.legends:
        add_legend(axes)
    return figure


def format_picture_html(figure: Figure, url_stem: str, alt: str) -> str:
    """Return a <picture> element that selects the phone image on a narrow screen."""
    width, height = (round(CSS_DPI * inches) for inches in figure.get_size_inches())
    phone_width, phone_height = (round(CSS_DPI * inches) for inches in PHONE_SIZE)
    return f"""<picture>
<source media="(max-width: {MAX_PHONE_WIDTH}px)" srcset="{url_stem}-phone.png"
 width="{phone_width}" height="{phone_height}">
<img src="{url_stem}.png" width="{width}" height="{height}" alt="{escape(alt)}">
</picture>"""
