"""Rendering a figure to PNG, and displaying it in a notebook."""

import io
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .description import describe_figure

Bundle = tuple[dict[str, Any], dict[str, Any]]  # Jupyter's MIME data and metadata

FIGURE_WIDTH, FIGURE_HEIGHT = 7.6, 3.6  # inches; the width is that of a lesson's page
CSS_DPI, FIGURE_DPI = 96, 144  # rendering at 1.5 times the displayed size keeps text sharp


class Picture:
    """A figure that displays itself when it is the last expression in a cell.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        Kept as `.figure`. Change it and display the picture again, or save it with `savefig`.

    Examples
    --------
    >>> from coursekit import plots
    >>> picture = plots.curves([1, 2, 3], [2, 4, 9])
    >>> line = picture.figure.axes[0].axvline(2.5)
    >>> picture.png[1:4]
    b'PNG'
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure

    @property
    def png(self) -> bytes:
        """The figure in its current state, as the contents of a PNG file."""
        return to_png(quantize_image(to_image(self.figure)))

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        if self.figure.canvas.manager:  # pyplot displays the figures that it manages
            return {"text/plain": repr(self.figure)}, {}
        return build_mime_bundle(self.figure, self.png, describe_figure(self.figure))


class CourseFigure(Figure):
    """An empty figure as wide as a lesson's page, and `height` inches high."""

    def __init__(self, height: float = FIGURE_HEIGHT) -> None:
        super().__init__((FIGURE_WIDTH, height), FIGURE_DPI, facecolor="white", frameon=True)
        self.set_layout_engine("constrained", w_pad=0.1, h_pad=0.07)
        FigureCanvasAgg(self)

    def draw(self, renderer: Any) -> None:
        """Draw, after autoscaling any axis that was made logarithmic with a limit below zero."""
        for axes in self.axes:
            for axis in axes.xaxis, axes.yaxis:
                if axis.get_scale() == "log" and min(axis.get_view_interval()) <= 0:
                    axes.autoscale(axis="x" if axis is axes.xaxis else "y")
        super().draw(renderer)

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return Picture(self)._repr_mimebundle_()


@contextmanager
def ignore_missing_glyphs() -> Iterator[None]:
    """Suppress the warning for a character that no font has. It is drawn as a box."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@ignore_missing_glyphs()
def to_image(figure: Figure) -> Image.Image:
    """Lay out and render `figure`. Afterwards its transforms match the image's pixels."""
    canvas: Any = figure.canvas
    canvas = canvas if isinstance(canvas, FigureCanvasAgg) else FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def quantize_image(image: Image.Image) -> Image.Image:
    """Reduce `image` to 256 colours. That halves the PNG, but is too slow for a live slider."""
    return image.quantize(method=Image.Quantize.MAXCOVERAGE)


def to_png(image: Image.Image) -> bytes:
    """Encode `image` as a PNG file."""
    buffer = io.BytesIO()
    image.save(buffer, "png")
    return buffer.getvalue()


def build_mime_bundle(figure: Figure, png: bytes, text: str) -> Bundle:
    """Return the data and metadata with which Jupyter displays `png` at the size of `figure`."""
    size = {"width": round(CSS_DPI * figure.get_figwidth())}
    return {"image/png": b64encode(png).decode(), "text/plain": text}, {"image/png": size}
