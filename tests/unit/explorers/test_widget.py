"""The kernel's side of a slider: its outputs, and its responses to the browser's requests."""

import sys
from types import SimpleNamespace

import pytest

import coursekit as ck
from coursekit.explorers import frames, widget
from coursekit.explorers.saving import WIDGET_MIME_TYPE, remove_widgets
from tests.support.frames import create_square_axes


@pytest.fixture
def outputs(monkeypatch):
    """The outputs that widget.py displays, in nbformat's structure."""
    displayed = []

    def record_output(data, metadata, raw):
        displayed.append({"data": data, "metadata": metadata})

    monkeypatch.setattr(widget, "display", record_output)
    return displayed


@pytest.fixture(autouse=True)
def patch_clock(monkeypatch):
    """Substitute a fake `time` module, whose clock advances only in `sleep`."""
    fake = SimpleNamespace(now=0.0)
    fake.monotonic = lambda: fake.now
    fake.sleep = lambda seconds: setattr(fake, "now", fake.now + seconds)
    for module in widget, frames:
        monkeypatch.setattr(module, "time", fake)


def create_view(show, **controls):
    source = ck.explorer(create_square_axes(), show, **controls)
    view = widget.FrameView(source, [widget.IndexSlider(control) for control in source.controls])
    view.prefetch_first_control()
    return view


def get_captions(batch):
    return {int(key): frame["caption"] for key, frame in batch["frames"].items()}


def request_frames(view, frame_indices, is_waiting):
    """Send `view` a request, and return the captions in each batch of its response."""
    batches = []
    view.send = batches.append
    request = {"frame_keys": [str(index) for index in frame_indices], "is_waiting": is_waiting}
    view._handle_request(view, request, [])
    assert batches[-1]["is_last"] and not any("is_last" in batch for batch in batches[:-1])
    return [get_captions(batch) for batch in batches]


def test_display_explorer_outputs_are_saved_as_one_static_image(outputs):
    source = ck.explorer(create_square_axes(), lambda panel, a: a, a=[1, 2])
    widget.display_explorer(source)
    assert [WIDGET_MIME_TYPE in output["data"] for output in outputs] == [True, True]
    remove_widgets({"outputs": outputs})
    expected_data, expected_metadata = source.render_static()
    assert outputs == [{"data": expected_data, "metadata": expected_metadata}]


def test_display_explorer_keeps_colab_metadata_from_anywidget(outputs, monkeypatch):
    colab_output = SimpleNamespace(
        enable_custom_widget_manager=lambda: None,
        _widgets=SimpleNamespace(_installed_url="manager.js"),
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab_output)
    widget.display_explorer(ck.explorer(create_square_axes(), lambda panel, a: a, a=[1]))
    expected = {"colab": {"custom_widget_manager": {"url": "manager.js"}}}
    assert [output["metadata"][WIDGET_MIME_TYPE] for output in outputs] == [expected, expected]


def test_prefetch_first_control_sends_its_frames_at_initial_values_of_others():
    view = create_view(lambda panel, a, b: a + b, a=[1, 2, 3], b=[10, 20], start={"a": 2, "b": 20})
    assert get_captions(view.batch) == {3: "21", 4: "22", 5: "23"}


def test_prefetch_first_control_sends_nearest_frames_within_timeout():
    view = create_view(lambda panel, a: frames.time.sleep(0.15), a=range(1000), start={"a": 500})
    assert get_captions(view.batch).keys() == {499, 500, 501}


def test_handle_request_sends_awaited_frame_before_prefetched_frames():
    view = create_view(lambda panel, a: a, a=range(10))
    assert request_frames(view, [7, 8, 6], is_waiting=True) == [{7: "7"}, {8: "8", 6: "6"}]
    assert request_frames(view, [8, 6], is_waiting=False) == [{8: "8", 6: "6"}]


def test_handle_request_sends_only_awaited_frame_when_show_is_slow():
    view = create_view(lambda panel, a: frames.time.sleep(0.15) or a, a=range(10))
    assert request_frames(view, [7, 8, 6], is_waiting=True) == [{7: "7"}, {}]


def test_handle_request_reports_exception_in_its_own_frame_only():
    view = create_view(lambda panel, a: 6 // a, a=[1, 0, 2])
    [captions] = request_frames(view, [1, 2], is_waiting=False)
    assert captions[1].startswith("No picture at a = 0. ZeroDivisionError")
    assert captions[2] == "3"


def test_handle_request_reports_change_to_external_state(tmp_path):
    path = tmp_path / "caption.txt"
    path.write_bytes(b"old")
    view = create_view(lambda panel, a: path.read_text(encoding="utf-8"), a=range(3))
    assert request_frames(view, [1], is_waiting=True) == [{1: "old"}, {}]
    path.write_bytes(b"new")
    assert request_frames(view, [1, 2], is_waiting=True) == [{1: widget.STALE_FRAME.caption}, {}]


def test_handle_request_does_not_report_nondeterministic_show_as_stale():
    counter = iter(range(100))
    view = create_view(lambda panel, a: next(counter), a=range(3))
    [awaited, _] = request_frames(view, [1], is_waiting=True)
    assert awaited[1].isdigit()
