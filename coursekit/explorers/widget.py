"""An explorer in a running notebook: ipywidgets sliders above a widget that displays frames."""

import time
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets
from anywidget import AnyWidget
from IPython.display import display

from ..plots.display import to_png
from .controls import Control
from .frames import Frame, FrameSource, pack_frames
from .saving import SLIDER_METADATA_KEY, WIDGET_MIME_TYPE

ASSET_DIRECTORY = Path(__file__).parent
# Seconds for which prefetching may block the kernel: in the slider's own cell, and per request.
INITIAL_PREFETCH_TIMEOUT = 0.5
REQUEST_PREFETCH_TIMEOUT = 0.1
# Seconds for which the kernel yields the CPU, so that a two-core machine paints the first frame.
FIRST_PAINT_DELAY = 0.04
STALE_FRAME = Frame([], "Something that this slider uses has changed. Run the cell again.", True)


def _read_assets(*file_names: str) -> str:
    """Concatenate files of ASSET_DIRECTORY."""
    return "".join((ASSET_DIRECTORY / name).read_text(encoding="utf-8") for name in file_names)


class IndexSlider(ipywidgets.IntSlider):  # type: ignore[misc]
    """A slider over the indices of a control's values. Its current value is in the browser."""

    # Key presses are not synced, so the late echo of an earlier drag would undo them.
    value = traitlets.CInt().tag(sync=True, echo_update=False)

    def __init__(self, control: Control) -> None:
        max_index = len(control.values) - 1
        super().__init__(
            control.initial_index, max=max_index, readout=False, continuous_update=False
        )
        self.add_class("ck-row")


class FrameView(AnyWidget):
    """The widget that displays frames. It answers the browser's requests for uncached ones."""

    _esm = _read_assets("view.js", "notebook.js")
    _css = _read_assets("view.css")
    html = traitlets.Unicode().tag(sync=True)
    controls = traitlets.List(traitlets.Dict()).tag(sync=True)
    batch = traitlets.Dict().tag(sync=True)

    def __init__(self, source: FrameSource, sliders: list[IndexSlider]) -> None:
        background = b64encode(to_png(source.renderer.background)).decode()
        super().__init__(
            html=source.render_html(f"data:image/png;base64,{background}"),
            controls=[
                control.to_dict() | {"slider_id": slider.model_id}
                for control, slider in zip(source.controls, sliders, strict=True)
            ],
            batch=pack_frames({source.initial_frame_index: source.initial_frame}),
        )
        self._source = source
        self._is_deterministic = False
        self.on_msg(self._handle_request)

    def prefetch_first_control(self) -> None:
        """Send the frames along the first control, nearest to its initial value first."""
        initial_index, control = self._source.initial_frame_index, self._source.controls[0]
        offsets = [index - control.initial_index for index in range(len(control.values))]
        frame_indices = [initial_index + offset for offset in sorted(offsets, key=abs)]
        frames = self._render_frames(frame_indices, INITIAL_PREFETCH_TIMEOUT)
        self._is_deterministic = frames.get(initial_index) == self._source.initial_frame
        self.batch = pack_frames(frames | {initial_index: self._source.initial_frame})

    def _handle_request(self, _widget: Any, request: dict[str, Any], _buffers: Any) -> None:
        """Send the frame that the browser is waiting for, if any, then prefetch the others."""
        frame_indices = [int(key) for key in request["frame_keys"]]
        is_stale = self._is_stale()
        if request["is_waiting"]:
            frame_index = frame_indices.pop(0)
            frame = STALE_FRAME if is_stale else self._render_frame(frame_index)
            self.send(pack_frames({frame_index: frame}))
        frames = {} if is_stale else self._render_frames(frame_indices, REQUEST_PREFETCH_TIMEOUT)
        self.send(pack_frames(frames) | {"is_last": True})

    def _is_stale(self) -> bool:
        """Detect a change to state that `show`'s snapshot does not hold, such as a file."""
        return (
            self._is_deterministic
            and self._render_frame(self._source.initial_frame_index) != self._source.initial_frame
        )

    def _render_frames(self, frame_indices: Iterable[int], timeout: float) -> dict[int, Frame]:
        """Render frames in order, until the next one would end after `timeout` seconds."""
        deadline = time.monotonic() + timeout
        frames = {}
        for frame_index in frame_indices:
            if time.monotonic() + self._source.last_show_seconds > deadline:
                break
            frames[frame_index] = self._render_frame(frame_index)
        return frames

    def _render_frame(self, frame_index: int) -> Frame:
        """Render one frame. An exception in `show` becomes the caption of a failed frame."""
        try:
            return self._source.render_frame(frame_index)
        except (Exception, KeyboardInterrupt) as error:
            position = self._source.format_position(frame_index)
            caption = f"No picture at {position}. {type(error).__name__}: {error}"
            return Frame([], caption, failed=True)


def display_explorer(source: FrameSource) -> None:
    """Display two outputs: the sliders with their view, then the static image for saving.

    The image is second so that the sliders do not wait for it. Front ends prefer a widget to an
    image, so an empty widget in that output hides the image until saving.py removes the widgets.
    """
    sliders = [IndexSlider(control) for control in source.controls]
    view = FrameView(source, sliders)
    # In Colab, anywidget's output metadata selects the widget manager that can load it.
    _, view_metadata = view._repr_mimebundle_() or ({}, {})
    _display_widget(ipywidgets.VBox([*sliders, view]).add_class("ck-slider"), {}, view_metadata)
    time.sleep(FIRST_PAINT_DELAY)

    image_data, image_metadata = source.render_static()
    placeholder = ipywidgets.Box().add_class("ck-placeholder")
    _display_widget(placeholder, image_data, image_metadata | view_metadata)
    view.prefetch_first_control()


def _display_widget(widget: Any, fallback_data: dict[str, Any], metadata: dict[str, Any]) -> None:
    """Display `widget` and `fallback_data` as one output, marked for saving.py."""
    data = fallback_data | {WIDGET_MIME_TYPE: widget._repr_mimebundle_()[WIDGET_MIME_TYPE]}
    display(data, metadata=metadata | {SLIDER_METADATA_KEY: True}, raw=True)  # type: ignore[no-untyped-call]
