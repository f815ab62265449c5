"""Helpers that inspect an explorer's frames, and that build the lessons' explorers."""

import ast
import contextlib
import functools
import io
import re

import numpy as np
from PIL import Image

from coursekit import plots
from tests.support.lessons import LESSON_NUMBERS, ROOT, get_code_cells, get_tags

LESSONS_WITH_SLIDERS = [
    number
    for number in LESSON_NUMBERS
    if any("slider" in get_tags(cell) for cell in get_code_cells(number))
]
MAX_SPINE_BLUE = 200  # The blue channel of a spine is below this, and of a grid line above it.
MIN_MARKER_BLUE_EXCESS = 120  # Blue minus red: 178 in the palette's blue, and 0 in any grey.


def create_square_axes(**settings):
    """Return empty axes from 0 to 10 in x and y, with `settings` passed to `Axes.set`."""
    [axes] = plots.panels(1)
    axes.set(**{"xlim": (0, 10), "ylim": (0, 10)} | settings)
    return axes


def get_frame_index(slider, /, **position):
    """Return the frame index for values such as `w=5`. Other controls keep their initial value."""
    value_indices = [
        control.get_index(position.pop(control.name, control.values[control.initial_index]))
        for control in slider.controls
    ]
    assert not position, f"unknown controls: {position}"
    return slider.ravel_index(value_indices)


def parse_strokes(svg):
    """Return the vertices of each subpath of an SVG fragment, with the origin at the top left."""
    commands = re.findall(r"([ml])(-?\d+) (-?\d+)", re.search(r' d="(.*?)"', svg)[1])
    commands = [command for command in commands if command != ("l", "0", "0")]
    offsets = np.array([command[1:] for command in commands], dtype=int).reshape(-1, 2)
    move_indices = [index for index, command in enumerate(commands) if command[0] == "m"]
    return np.split(offsets.cumsum(axis=0), move_indices)[1:]


def locate_marker(locator):
    """Return the axes coordinates of the one blue marker in a screenshot of a one-panel explorer.

    The spines are located in the screenshot too, so an offset from the background is detected.
    """
    pixels = np.array(Image.open(io.BytesIO(locator.locator(".ck-picture").screenshot())))
    red, _, blue = pixels[..., :3].astype(int).transpose(2, 0, 1)
    is_dark = blue < MAX_SPINE_BLUE
    left, bottom = is_dark.sum(axis=0).argmax(), is_dark.sum(axis=1).argmax()
    top, right = np.flatnonzero(is_dark[:, left])[0], np.flatnonzero(is_dark[bottom])[-1]
    rows, columns = np.nonzero((blue - red > MIN_MARKER_BLUE_EXCESS)[top:])
    return (columns.mean() - left) / (right - left), 1 - rows.mean() / (bottom - top)


@functools.cache
def build_lesson_sliders(number):
    """Run lesson `number` as far as its last slider cell, and return its explorers in order."""
    cells, namespace, sliders = get_code_cells(number), {}, []
    last_index = max(index for index, cell in enumerate(cells) if "slider" in get_tags(cell))
    with contextlib.chdir(ROOT / "notebooks"), contextlib.redirect_stdout(io.StringIO()):
        for cell in cells[: last_index + 1]:
            statements = ast.parse(cell.source).body
            slider_expression = statements.pop() if "slider" in get_tags(cell) else None
            exec(ast.unparse(statements), namespace)
            if slider_expression:
                sliders.append(eval(ast.unparse(slider_expression), namespace))
    return sliders
