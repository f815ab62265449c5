"""Rendering a slider: its background once, and the marks of each frame as SVG or as an image."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxTransformTo
from PIL import Image

from .._errors import InputError
from ..plots.arrowheads import build_arrowheads
from ..plots.decimation import decimate_points
from ..plots.description import describe_figure, describe_points
from ..plots.display import ignore_missing_glyphs, to_image
from ..plots.style import FONT_FAMILY, INK, Style, build_style, select_style
from ..plots.text import add_legend, set_literal_text
from .panel import Mark
from .svg import UNITS_PER_POINT, SvgRenderer

CAPTION_PADDING = 14  # pixels


class FrameRenderer:
    """Renders `figure` once as the background, with a legend that includes `initial_marks`."""

    def __init__(self, figure: Figure, initial_marks: list[Mark]) -> None:
        self.figure, self.legend_styles = figure, dict[str, Style]()
        for axes in dict.fromkeys(mark.axes for mark in initial_marks):
            if axes.get_autoscale_on() and not axes.has_data():
                raise InputError("An empty panel needs limits: ax.set(xlim=(0, 5), ylim=(0, 9)).")
            axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())  # turns autoscaling off
        self.background = self._render_background(initial_marks)
        self.size = figure.get_size_inches() * 72 * UNITS_PER_POINT
        self._positions = {axes: axes.get_position() for axes in figure.axes}

    def render_svg(self, marks: list[Mark]) -> list[str]:
        """Return the SVG elements that draw `marks` over the background."""
        renderer = SvgRenderer()
        self._draw_marks(marks, renderer, Bbox([(0, self.size[1]), (self.size[0], 0)]))
        return renderer.elements

    @ignore_missing_glyphs()
    def render_image(self, marks: list[Mark], caption_lines: list[str]) -> Image.Image:
        """Return the background with `marks` drawn on it, and a caption underneath."""
        width, height = self.background.size
        caption = Text(CAPTION_PADDING, CAPTION_PADDING, color=INK, size=9, family=FONT_FAMILY)
        caption.set(figure=self.figure, linespacing=1.4)
        set_literal_text(caption, "\n".join(caption_lines), width - 2 * CAPTION_PADDING, None)
        caption_height = round(caption.get_window_extent().y1) + CAPTION_PADDING
        renderer: Any = RendererAgg(width, height + caption_height, self.figure.dpi)  # type: ignore[no-untyped-call]
        pixels = np.asarray(renderer.buffer_rgba())
        pixels[:height], pixels[height:] = self.background.convert("RGBA"), 255
        self._draw_marks(marks, renderer, Bbox.from_bounds(0, caption_height, width, height))
        caption.draw(renderer)
        return Image.fromarray(pixels).convert("RGB")

    def describe_marks(self, marks: list[Mark]) -> str:
        """Describe the background and `marks` in text that nbval can compare."""
        lines = [*describe_figure(self.figure).splitlines()[1:], "Moving:"]
        for mark in marks:
            name = (
                f"{mark.name.lstrip('_') or mark.kind} in {self.figure.axes.index(mark.axes) + 1}"
            )
            coordinates = mark.coordinates
            lines += describe_points(name, coordinates[~np.isnan(coordinates).any(axis=1)])
        return "\n".join(lines)

    def format_alt_text(self) -> str:
        """Describe the picture for a screen reader."""
        panels = [f"{a.get_ylabel()} against {a.get_xlabel() or 'x'}" for a in self.figure.axes]
        names = ", ".join(self.legend_styles)
        return f"A plot of {'; '.join(panels)}." + (
            f" The controls move: {names}." if names else ""
        )

    def _render_background(self, marks: list[Mark]) -> Image.Image:
        """Render the figure with a temporary proxy artist for each named mark, for the legend."""
        proxies, original_legends = list[Any](), list(self.figure.legends)
        for mark in marks:
            if mark.in_legend and mark.name not in self.legend_styles:
                self.legend_styles[mark.name] = select_style(mark.axes, mark.kind, mark.name)
                draw: Any = mark.axes.fill_between if mark.kind == "band" else mark.axes.plot
                proxy = draw([], [], label=mark.name, **self._get_style(mark))
                proxies.extend(np.ravel(proxy))
        for axes in dict.fromkeys(proxy.axes for proxy in proxies):
            add_legend(axes)
        image = to_image(self.figure)
        # Restore the figure, which may also be the background of another slider.
        for proxy in proxies:
            proxy.remove()
        self.figure.legends[:] = original_legends
        return image

    def _draw_marks(self, marks: list[Mark], renderer: Any, figure_box: Bbox) -> None:
        """Draw `marks`. `figure_box` runs from the figure's bottom left to its top right."""
        for mark in marks:
            style, coordinates = self._get_style(mark), mark.coordinates
            axes_box = self._positions[mark.axes].transformed(BboxTransformTo(figure_box))
            placement: Style = {"transform": BboxTransformTo(axes_box), "clip_box": axes_box}
            if mark.kind == "band":
                Polygon(coordinates, closed=False, **placement, **style).draw(renderer)
                continue
            if mark.kind == "dots":
                _, coordinates = decimate_points(mark.axes, coordinates)
            x, y = coordinates.T
            Line2D(x, y, solid_capstyle="round", **placement, **style).draw(renderer)
            if mark.kind != "sticks":
                placement.update(
                    clip_box=figure_box, color=style["color"], alpha=style.get("alpha")
                )
                for arrowheads in build_arrowheads(coordinates, mark.kind != "dots", **placement):
                    arrowheads.draw(renderer)

    def _get_style(self, mark: Mark) -> Style:
        """Return the artist properties of `mark`. "_name" shares the base style of "name"."""
        base = self.legend_styles.get(mark.name.lstrip("_"))
        if mark.in_legend and base is None:
            raise InputError(
                f'"{mark.name}" is not in the legend, which is made for the first position. Draw '
                "the same names at every position, if only with empty lists, and put what changes "
                "in the caption."
            )
        if base is None or ("facecolor" in base) != (mark.kind == "band"):
            base = select_style(mark.axes, mark.kind, mark.name)
        return build_style(base, mark.kind, len(mark.x), **mark.style)
