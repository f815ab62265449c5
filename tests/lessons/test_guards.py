"""nbval, and the figure text that it compares, detect the faults that they are there to detect.

Each test injects one fault and expects a failure in exactly the artist or cell that has it.
"""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from matplotlib.lines import Line2D

from coursekit.plots.description import describe_figure
from tests.support.figures import FIGURES, USER_SETTINGS, find_artists, get_axes
from tests.support.lessons import LESSONS, ROOT

NEGATE_STEMS = """
from matplotlib.axes import Axes

def negate_stems(axes, x, start, end, vlines=Axes.vlines, **style):
    return vlines(axes, x, start, -end, **style)

Axes.vlines = negate_stems
"""


def reverse_x(x, y):
    return x[::-1], y


def negate_x(x, y):
    return -x, y


def negate_y(x, y):
    return x, -y


def swap_x_and_y(x, y):
    return y, x


def shift_rows(x, y):
    return x, np.roll(y, 1)


def halve_y_range(x, y):
    return x, (y + y.mean()) / 2


def increment_x(x, y):
    return x + 1, y


def mutate_artist(artist, mutation):
    """Replace the vertices of `artist` by `mutation(x, y)`."""
    if isinstance(artist, Line2D):
        artist.set_data(*mutation(*artist.get_xydata().T))
        return
    for path in artist.get_paths():
        path.vertices = np.column_stack(mutation(*path.vertices.T))


@pytest.mark.parametrize(
    ("figure_name", "label", "mutation"),
    [
        ("lines", "y", reverse_x),
        ("residuals", "stems", negate_y),
        ("residuals", "residuals", reverse_x),
        ("descent_path", "contours", negate_x),
        ("descent_path", "contours", negate_y),
        ("descent_path", "one dot for each step", swap_x_and_y),
        ("folds", "held-out data", reverse_x),
        ("curves", "training data", shift_rows),
        ("curves", "band", halve_y_range),
        ("curves", "band", negate_x),
        ("sweep", "error bars", halve_y_range),
        ("sweep", "simplest good degree", increment_x),
    ],
)
def test_describe_figure_changes_only_the_line_of_a_mutated_artist(figure_name, label, mutation):
    picture = FIGURES[figure_name]()
    before = describe_figure(picture.figure).splitlines()
    [artist] = find_artists(get_axes(picture), label)
    mutate_artist(artist, mutation)
    after = describe_figure(picture.figure).splitlines()
    changed = [new for old, new in zip(before, after, strict=True) if old != new]
    assert [line.split(":")[0].strip() for line in changed] == [label]


@pytest.fixture
def lesson(tmp_path):
    """Lesson 01, copied to `tmp_path` with the default_settings plugin as its conftest.py."""
    shutil.copy(ROOT / "tests" / "support" / "default_settings.py", tmp_path / "conftest.py")
    return shutil.copy(LESSONS[1], tmp_path / "lesson.ipynb")


def run_nbval(path, *options, **environment):
    """Return the indices, among the code cells, of those that fail; and pytest's output."""
    arguments = ["--nbval", "--nbval-current-env", "-rf", "--color=no", *options, path.name]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *arguments],
        cwd=path.parent,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert re.search(r"\d+ passed", result.stdout), result.stdout + result.stderr
    failed = re.findall(r"(?m)^FAILED .*::Cell (\d+)", result.stdout)
    return [int(index) for index in failed], result.stdout


def read_code_cells(path):
    notebook = nbformat.read(path, as_version=4)
    return notebook, [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.slow
def test_nbval_fails_only_the_cell_with_a_changed_digit(lesson):
    notebook, cells = read_code_cells(lesson)
    index, output = next(
        (index, output)
        for index, cell in enumerate(cells)
        for output in cell.outputs
        if re.search(r"\d", output.get("text", ""))
    )
    output.text = re.sub(r"\d", lambda digit: str(9 - int(digit[0])), output.text, count=1)
    nbformat.write(notebook, lesson)
    failed, log = run_nbval(lesson)
    assert failed == [index]
    assert "mismatch 'stdout'" in log


@pytest.mark.slow
def test_nbval_fails_only_the_cells_with_a_changed_figure(lesson):
    startup = lesson.with_name("startup.py")
    startup.write_text(NEGATE_STEMS, encoding="utf-8")
    _, cells = read_code_cells(lesson)
    expected = [index for index, cell in enumerate(cells) if "plots.residuals(" in cell.source]
    failed, log = run_nbval(lesson, PYTHONSTARTUP=str(startup))
    assert expected and failed == expected
    assert "mismatch 'text/plain'" in log


def test_default_settings_plugin_is_registered(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("tests.support.default_settings")


@pytest.mark.slow
@pytest.mark.parametrize("location", ["home", "beside the lesson"])
def test_nbval_passes_under_a_users_matplotlibrc_only_with_default_settings(lesson, location):
    notebook, _ = read_code_cells(lesson)
    last = next(index for index, cell in enumerate(notebook.cells) if "plt.show()" in cell.source)
    del notebook.cells[last + 1 :]
    nbformat.write(notebook, lesson)
    settings = {key: value for each in USER_SETTINGS.values() for key, value in each.items()}
    settings["text.latex.unicode"] = True  # a removed key, which makes matplotlib print a warning
    directory = lesson.parent / "config" if location == "home" else lesson.parent
    directory.mkdir(exist_ok=True)
    path = directory / "matplotlibrc"
    path.write_text("".join(f"{k}: {v}\n" for k, v in settings.items()), encoding="utf-8")
    assert run_nbval(lesson, MATPLOTLIBRC=str(path))[0] == []
    # The outer test run has its own clean IPython profile, which must not be inherited.
    unprotected = {"MATPLOTLIBRC": str(path), "IPYTHONDIR": str(lesson.parent / "ipython")}
    assert run_nbval(lesson, "--noconftest", **unprotected)[0] != []
