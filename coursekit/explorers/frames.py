"""An explorer's frames: their indexing, their rendering, and their format for view.js."""

import math
import time
from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from .._functions import snapshot_function
from ..plots.display import Bundle, build_mime_bundle, to_png
from .controls import Control
from .panel import Mark, Panel
from .rendering import FrameRenderer

CSS_PIXELS_PER_INCH = 96


class Frame(NamedTuple):
    """What one combination of the controls' values shows: SVG fragments and a caption."""

    marks: list[str]
    caption: str
    failed: bool = False


class FrameSource:
    """Renders the frame for any combination of the controls' values.

    Frames are indexed from 0 to `frame_count - 1`, with the first control varying fastest.
    `last_show_seconds` is the duration of the most recent call to `show`.
    """

    def __init__(self, figure: Figure, show: Callable[..., Any], controls: list[Control]) -> None:
        self.figure = figure
        self.controls = controls
        self._show = snapshot_function(show)
        self.last_show_seconds = 0.0
        self.frame_count = math.prod(len(control.values) for control in controls)
        self.initial_frame_index = self.ravel_index([c.initial_index for c in controls])
        self._initial_marks, caption = self.record_marks(self.initial_frame_index)
        self.renderer = FrameRenderer(figure, self._initial_marks)
        self.initial_frame = Frame(self.renderer.render_svg(self._initial_marks), caption)

    def ravel_index(self, value_indices: list[int]) -> int:
        """Return the frame index for one value index per control."""
        frame_index = 0
        for control, value_index in zip(self.controls[::-1], value_indices[::-1], strict=True):
            frame_index = frame_index * len(control.values) + value_index
        return frame_index

    def unravel_index(self, frame_index: int) -> dict[Control, int]:
        """Return each control's value index at `frame_index`."""
        value_indices = {}
        for control in self.controls:
            frame_index, value_indices[control] = divmod(frame_index, len(control.values))
        return value_indices

    def format_position(self, frame_index: int) -> str:
        """Format the controls' values at `frame_index`, as in "w = 2, b = 5"."""
        return ", ".join(
            f"{control.name} = {control.labels[value_index]}"
            for control, value_index in self.unravel_index(frame_index).items()
        )

    def record_marks(self, frame_index: int) -> tuple[list[Mark], str]:
        """Call `show` for `frame_index`, and return the marks that it draws and its caption."""
        marks: list[Mark] = []
        panels = [Panel(axes, marks) for axes in self.figure.axes]
        arguments = {
            control.name: control.values[value_index]
            for control, value_index in self.unravel_index(frame_index).items()
        }
        start_time = time.monotonic()
        with np.errstate(all="ignore"):  # A curve that overflows is drawn leaving the panel.
            caption = self._show(*panels, **arguments)
        self.last_show_seconds = time.monotonic() - start_time
        return marks, "" if caption is None else str(caption)

    def render_frame(self, frame_index: int) -> Frame:
        """Render the frame at `frame_index` as SVG."""
        marks, caption = self.record_marks(frame_index)
        return Frame(self.renderer.render_svg(marks), caption)

    def render_static(self) -> Bundle:
        """Render the initial frame as a PNG, with a text description that nbval can compare."""
        position = self.format_position(self.initial_frame_index)
        caption = self.initial_frame.caption
        footer = [f"{position}. To move it, run the cells up to here.", caption]
        png = to_png(self.renderer.render_image(self._initial_marks, footer))
        ranges = [
            f"{c.name}: {len(c.labels)} values, {c.labels[0]} to {c.labels[-1]}"
            for c in self.controls
        ]
        description = self.renderer.describe_marks(self._initial_marks)
        text = "\n".join(["<Slider>", position, caption, *ranges, description])
        return build_mime_bundle(self.figure, png, text)

    def render_html(self, background_url: str, alt: str = "") -> str:
        """Render the initial frame as the HTML that view.js updates. It has no controls."""
        width, height = self.renderer.size
        max_width = CSS_PIXELS_PER_INCH * self.figure.get_figwidth()
        groups = "".join(f"<g>{mark}</g>" for mark in self.initial_frame.marks)
        return (
            f'<div class="ck-view"><div class="ck-picture" style="max-width: {max_width:.0f}px">'
            f'<img src="{background_url}" width="{width:.0f}" height="{height:.0f}" '
            f'alt="{escape(alt or self.renderer.format_alt_text())}">'
            f'<svg viewBox="0 0 {width:.0f} {height:.0f}" aria-hidden="true" '
            f'data-frame="{self.initial_frame_index}">{groups}</svg>'
            '<div class="ck-note" role="alert"></div></div>'
            f'<p class="ck-caption" role="status">{escape(self.initial_frame.caption)}</p></div>'
        )


def pack_frames(frames: dict[int, Frame]) -> dict[str, Any]:
    """Convert `frames` to a JSON batch for view.js, storing each distinct mark once."""
    mark_indices: dict[str, int] = {}
    packed_frames = {}
    for frame_index, frame in frames.items():
        marks = [mark_indices.setdefault(mark, len(mark_indices)) for mark in frame.marks]
        packed_frames[str(frame_index)] = frame._asdict() | {"marks": marks}
    return {"frames": packed_frames, "marks": list(mark_indices)}
