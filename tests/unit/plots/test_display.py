import io

import numpy as np
import pytest
from PIL import Image

from coursekit import plots
from coursekit.plots.display import to_image
from tests.support.figures import MODEL, X_TEST, Y_TEST, X, Y, get_axes, has_color_at


@pytest.mark.slow
def test_picture_displays_later_changes_to_figure():
    picture = plots.curves(X, Y)
    before, _ = picture._repr_mimebundle_()
    get_axes(picture).plot([0], [8], "s", color="red", label="mine")
    after, _ = picture.figure._repr_mimebundle_()
    assert has_color_at(picture, "red", (0, 8)) and "mine" in after["text/plain"]
    assert before["image/png"] != after["image/png"]


def test_picture_png_is_small_and_close_to_rendered_figure():
    picture = plots.curves(X, Y, MODEL, held_out=(X_TEST, Y_TEST))
    png = picture.png
    stored = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)
    assert len(png) < 35_000
    assert abs(stored - np.asarray(to_image(picture.figure))).mean() < 1


@pytest.mark.slow
def test_picture_leaves_display_of_pyplot_figure_to_pyplot():
    from matplotlib import pyplot

    figure, axes = pyplot.subplots()
    data, _ = plots.curves(X, Y, ax=axes)._repr_mimebundle_()
    pyplot.close(figure)
    assert "image/png" not in data and axes.has_data()


@pytest.mark.slow
def test_course_figure_saves_in_each_format(tmp_path):
    figure = plots.curves(X, Y).figure
    for suffix, signature in ("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"):
        figure.savefig(tmp_path / f"figure.{suffix}")
        assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(signature)


def test_course_figure_autoscales_axis_made_logarithmic_later():
    x = np.linspace(1, 10, 20)
    picture = plots.curves(x, x**2)
    get_axes(picture).set_yscale("log")
    to_image(picture.figure)
    low, high = get_axes(picture).get_ylim()
    assert 0.5 < low < 1 and 100 < high < 200
