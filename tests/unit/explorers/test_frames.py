"""Frame indexing, and the static, HTML and JSON forms of a frame."""

import io
import json
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

import coursekit as ck
from coursekit.explorers.frames import Frame, pack_frames
from tests.support.frames import create_square_axes


def render_static_image(slider):
    data, _ = slider.render_static()
    return Image.open(io.BytesIO(b64decode(data["image/png"])))


def render_static_text(x=(1, 2, 4), y=(1, 5, 2), caption="caption", values=(0, 1)):
    slider = ck.explorer(
        create_square_axes(), lambda panel, a: panel.curve(x, y) or caption, a=values
    )
    return slider.render_static()[0]["text/plain"]


def test_ravel_index_varies_first_control_fastest_and_inverts_unravel_index():
    slider = ck.explorer(create_square_axes(), lambda panel, a, b: a + b, a=["x", "y"], b=[*"123"])
    frame_indices = list(range(slider.frame_count))
    captions = [slider.render_frame(index).caption for index in frame_indices]
    assert captions == ["x1", "y1", "x2", "y2", "x3", "y3"]
    value_indices = [list(slider.unravel_index(index).values()) for index in frame_indices]
    assert [slider.ravel_index(indices) for indices in value_indices] == frame_indices
    assert slider.format_position(3) == "a = y, b = 2"


def test_render_static_image_shows_initial_frame():
    axes = create_square_axes()
    slider = ck.explorer(
        axes,
        lambda panel, a, b: panel.dots(a, b, color="red"),
        a=[1, 2],
        b=[3, 8],
        start={"a": 2, "b": 8},
    )
    pixels = np.array(render_static_image(slider), dtype=int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 150)
    centre = columns.mean() + 0.5, axes.figure.bbox.height - rows.mean() - 0.5
    assert axes.transData.inverted().transform(centre) == pytest.approx([2, 8], abs=0.03)


def test_render_static_text_depends_on_marks_caption_and_controls():
    baseline = render_static_text()
    assert render_static_text() == baseline
    for change in {"x": (9, 8, 6)}, {"y": (1, 6, 2)}, {"caption": "other"}, {"values": (0, 2)}:
        assert render_static_text(**change) != baseline, change


def test_render_html_and_render_static_treat_user_text_as_plain_text():
    text = '<b>"$\\frac{$ 気温 \U0010fffd'  # No font has a glyph for the last character.
    slider = ck.explorer(create_square_axes(), lambda panel, **_: text, **{text: [1, 2]})
    assert render_static_image(slider).height > slider.renderer.background.height
    html = slider.render_html("", alt=text)
    assert "<b>" not in html
    assert html.count("&lt;b&gt;&quot;$") == 2  # The caption and the alt text.


def test_pack_frames_stores_shared_marks_once():
    frames = {0: Frame(["a", "b"], "first"), 7: Frame(["c", "a"], "second", failed=True)}
    assert json.loads(json.dumps(pack_frames(frames))) == {
        "marks": ["a", "b", "c"],
        "frames": {
            "0": {"marks": [0, 1], "caption": "first", "failed": False},
            "7": {"marks": [2, 0], "caption": "second", "failed": True},
        },
    }
