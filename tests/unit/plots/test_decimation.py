import numpy as np
import pytest

import coursekit as ck
from coursekit import plots
from coursekit.plots.decimation import CELL_SIZE, MAX_UNDECIMATED_POINTS, decimate_points
from coursekit.plots.display import to_image
from tests.support.figures import get_axes


def test_decimate_points_leaves_small_input_unchanged():
    coordinates = np.random.default_rng(0).normal(0.5, 0.01, (MAX_UNDECIMATED_POINTS, 2))
    indices, decimated = decimate_points(plots.panels(1)[0], coordinates)
    assert np.array_equal(decimated, coordinates) and np.array_equal(
        decimated, coordinates[indices]
    )


def test_decimate_points_keeps_a_point_within_half_a_cell_of_every_point():
    [axes] = plots.panels(1)
    coordinates = np.random.default_rng(0).normal(0.5, 0.01, (3000, 2))
    coordinates[:2] = (0.9, 0.1), (np.nan, np.nan)
    _, decimated = decimate_points(axes, coordinates)
    offsets = (np.delete(coordinates, 1, axis=0)[:, None] - decimated) * axes.bbox.size
    distances = np.nanmin(abs(offsets).max(axis=2), axis=1) * 72 / axes.figure.dpi
    assert len(decimated) < 200 and distances.max() <= CELL_SIZE / 2


@pytest.mark.slow
def test_decimated_line_keeps_outlier_and_draws_more_points_after_zoom():
    x, y, _, _ = ck.noisy_quadratic(n_train=100_000)
    y[12345] = 400
    picture = plots.curves(x, y)
    [line] = get_axes(picture).lines
    to_image(picture.figure)
    count = len(line.get_markevery())
    assert 12345 in line.get_markevery() and count < 3000
    get_axes(picture).set_ylim(0, 10)
    to_image(picture.figure)
    assert 5 * count < len(line.get_markevery()) < 25_000
