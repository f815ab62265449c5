"""The latency of sliders, and the duration of whole lessons, in JupyterLab in Chromium.

`sliders` and `lessons` yield rows of (work, peer, coursekit's seconds, the peer's seconds).
"""

import contextlib
import re
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.browser import (
    add_cell,
    create_notebook,
    launch_chromium,
    open_notebook,
    run_cell,
    run_command,
    shut_down_kernels,
    start_jupyterlab,
)
from tests.support.frames import LESSONS_WITH_SLIDERS
from tests.support.lessons import LESSONS, ROOT, get_code_cells, get_tags

SCREEN_FRAME_SECONDS = 1 / 60
KEY_REPEAT_INTERVAL_MS = 33  # A typical keyboard repeats 30 times a second.
POINTER_INTERVAL_MS = 16
IDLE_DELAY_MS = 300  # Lets scrolling and earlier output finish before a measurement.
FIRST_PICTURE_REPEAT_COUNT = 11

# The last two lines warm up both implementations.
SETUP_SOURCE = f"""import sys
sys.path.insert(0, {str(ROOT)!r})
from benchmarks.slider_cells import *
from tests.support.frames import build_lesson_sliders
display_curve_interact(1)
create_curve_explorer(1)"""
BASELINE_SOURCE = """import ipywidgets, matplotlib.pyplot as plt, numpy as np
plt.plot(np.arange(9))
plt.show()"""
# Records the time of the last key or drag event, and the end of the last frame with a new picture.
RECORD_TIMES_SCRIPT = """() => {
  const recordInput = (event) => window.inputTime = event.timeStamp;
  const recordPaint = () =>
    requestAnimationFrame(() => setTimeout(() => window.paintTime = performance.now()));
  addEventListener("keydown", recordInput, true);
  addEventListener("pointermove", (event) => event.buttons && recordInput(event), true);
  const notebook = document.querySelector(".jp-Notebook");
  notebook.addEventListener("load", recordPaint, true);
  new MutationObserver(recordPaint)
    .observe(notebook, {subtree: true, attributeFilter: ["data-frame"]});
}"""
# The latency in seconds, once 100 ms have passed with no further picture. Until then, false.
GET_LATENCY_SCRIPT = """() => window.paintTime > window.inputTime
  && performance.now() > window.paintTime + 100 && (window.paintTime - window.inputTime) / 1000"""


@contextlib.contextmanager
def open_jupyterlab():
    """Yield a page with the empty notebook bench.ipynb, and a server that also has the lessons."""
    with (
        tempfile.TemporaryDirectory() as root_directory,
        start_jupyterlab(Path(root_directory)) as server,
        launch_chromium() as page,
    ):
        create_notebook(page, server, "bench")
        yield page, server


def read_latency(page):
    """Return the seconds from the last input to the last picture."""
    return page.wait_for_function(GET_LATENCY_SCRIPT, polling=100).json_value()


def read_final_latency(cell):
    """Return the latency after many moves, once the caption matches the handle's degree."""
    degree = float(cell.get_by_role("slider").get_attribute("aria-valuenow"))
    cell.get_by_text(f"Degree {degree:g}:").wait_for()
    cell.page.wait_for_timeout(IDLE_DELAY_MS)
    return read_latency(cell.page)


def focus_handle(cell, control_index):
    """Scroll to the cell's output, focus one of its sliders, and return the handle."""
    cell.locator(".jp-OutputArea").first.evaluate("output => output.scrollIntoView()")
    handle = cell.get_by_role("slider").nth(control_index)
    handle.focus()
    cell.page.wait_for_timeout(IDLE_DELAY_MS)
    return handle


def time_first_pictures(page, *sources):
    """Return each source's median latency from Ctrl+Enter, in a notebook with no other output.

    The runs are interleaved, so that a change in the machine's load affects all sources equally.
    """
    latencies = {source: [] for source in sources}
    for source in sources * FIRST_PICTURE_REPEAT_COUNT:
        run_command(page, "notebook:clear-all-cell-outputs")
        add_cell(page, source).locator(".jp-InputPrompt").click()
        page.wait_for_timeout(IDLE_DELAY_MS)
        page.keyboard.press("Control+Enter")
        latencies[source].append(read_latency(page))
        run_cell(page, "pass")  # Returns when the kernel is idle.
        for _ in range(2):
            run_command(page, "notebook:delete-cell")
    return [median(values) for values in latencies.values()]


def time_key_presses(cell, control_indices=(0,), step_count=3, round_count=4):
    """Return the median latency of single arrow-key presses, forwards and then back."""
    latencies = []
    for control_index in control_indices:
        handle = focus_handle(cell, control_index)
        value, maximum = (float(handle.get_attribute(f"aria-value{key}")) for key in ("now", "max"))
        forward, back = "ArrowRight", "ArrowLeft"
        if value >= maximum / 2:
            forward, back = back, forward
        for key in ([forward] * step_count + [back] * step_count) * round_count + [forward]:
            cell.page.keyboard.press(key)
            latencies.append(read_latency(cell.page))
    return median(latencies)


def time_held_key(cell):
    """Return the median latency of the last of ten key repeats."""
    focus_handle(cell, 0)
    latencies = []
    for key in "ArrowRight", "ArrowLeft", "ArrowRight":
        for _ in range(10):
            cell.page.wait_for_timeout(KEY_REPEAT_INTERVAL_MS)
            cell.page.keyboard.down(key)
        cell.page.keyboard.up(key)
        latencies.append(read_final_latency(cell))
    return median(latencies)


def time_drag(cell):
    """Return the median latency of the last move of a drag along the degree slider's track."""
    focus_handle(cell, 0).hover()
    page, track = cell.page, cell.locator(".noUi-base").first.bounding_box()
    page.mouse.down()
    latencies = []
    for degrees in range(10, -1, -1), range(1, 16), range(14, 1, -1):
        for degree in degrees:
            page.wait_for_timeout(POINTER_INTERVAL_MS)
            page.mouse.move(track["x"] + track["width"] * degree / 15, track["y"])
        latencies.append(read_final_latency(cell))
    page.mouse.up()
    return median(latencies)


def time_key_presses_with_busy_kernel(cell):
    """Return the median latency of key presses while another cell runs an infinite loop."""
    busy_cell = run_cell(cell.page, "while True: pass", wait=False)
    latency = time_key_presses(cell)
    run_command(cell.page, "notebook:interrupt-kernel")
    busy_cell.get_by_text("KeyboardInterrupt").first.wait_for()
    cell.page.wait_for_timeout(1000)  # The kernel aborts requests that arrive just after an error.
    return latency


def time_other_controls(cell):
    """Return the median latency of key presses on the second to fourth sliders."""
    return time_key_presses(cell, control_indices=(1, 2, 3), step_count=2, round_count=1)


def time_interactions(page, source, timers):
    """Run `source`, and return each timer's latency and the MSE values displayed at the end."""
    run_command(page, "notebook:clear-all-cell-outputs")
    cell = run_cell(page, source)
    cell.get_by_role("img").wait_for()
    latencies = [timer(cell) for timer in timers]
    return latencies, re.findall(r"MSE \D*(\d\.\d+)", cell.inner_text())


def compare_with_interact(page, name, source, peer_source, timers):
    """Yield a row for the first picture, and one for each of `timers`, a dict by row name."""
    yield f"{name}: first picture", "`@interact`", *time_first_pictures(page, source, peer_source)
    # `@interact` does not respond while the kernel is busy, so it is timed with an idle kernel.
    peer_timers = [
        time_key_presses if timer is time_key_presses_with_busy_kernel else timer
        for timer in timers.values()
    ]
    latencies, mse_values = time_interactions(page, source, timers.values())
    peer_latencies, peer_mse_values = time_interactions(page, peer_source, peer_timers)
    assert mse_values == peer_mse_values, (mse_values, peer_mse_values)
    assert mse_values or not timers, f"{source} displayed no MSE"
    for work, *pair in zip(timers, latencies, peer_latencies, strict=True):
        yield f"{name}: {work}", "`@interact`", *pair


def compare_lesson_sliders_with_screen_frame(page):
    """Yield rows for the median and the slowest first control among the lessons' sliders."""
    latencies = {}
    for number in LESSONS_WITH_SLIDERS:
        slider_count = sum("slider" in get_tags(cell) for cell in get_code_cells(number))
        for index in range(slider_count):
            run_command(page, "notebook:clear-all-cell-outputs")
            cell = run_cell(page, f"build_lesson_sliders({number!r})[{index}]")
            name = cell.locator(".ck-row[data-name]").first.get_attribute("data-name")
            latencies[f"{name}, slider {index + 1} of lesson {number}"] = time_key_presses(cell)
    slowest = max(latencies, key=latencies.get)
    summary = {"median": median(latencies.values()), f"slowest ({slowest})": latencies[slowest]}
    for work, latency in summary.items():
        yield f"Lessons' first controls: {work}", "one screen frame", latency, SCREEN_FRAME_SECONDS


# name: (the explorer's source, the peer's source, timers by row name)
SLIDER_CASES = {
    "Degree, 20 rows": (
        "create_degree_explorer(*SMALL_DATA)",
        "display_degree_interact(*SMALL_DATA)",
        {
            "key press": time_key_presses,
            "held key": time_held_key,
            "drag": time_drag,
            "key press while a cell runs": time_key_presses_with_busy_kernel,
        },
    ),
    "Degree, 100,000 rows": (
        "create_degree_explorer(*LARGE_DATA)",
        "display_degree_interact(*LARGE_DATA)",
        {"key press": time_key_presses},
    ),
    "Sample": (
        "ck.sample_explorer()",
        "display_sample_interact()",
        {"other controls": time_other_controls},
    ),
    "One curve": ("create_curve_explorer(1)", "display_curve_interact(1)", {}),
    "Thirty curves": ("create_curve_explorer(30)", "display_curve_interact(30)", {}),
}


def benchmark_sliders():
    """Yield the latency rows of SLIDER_CASES and of the lessons' sliders."""
    with open_jupyterlab() as (page, _):
        run_cell(page, SETUP_SOURCE)
        page.evaluate(RECORD_TIMES_SCRIPT)
        for name, case in SLIDER_CASES.items():
            yield from compare_with_interact(page, name, *case)
        yield from compare_lesson_sliders_with_screen_frame(page)


def time_run_all(page, server, file_name):
    """Return the seconds that Run All takes for a notebook, in a new workspace and kernel."""
    open_notebook(page, server, f"lab/workspaces/w{time.time_ns()}/tree/{file_name}")
    page.wait_for_timeout(IDLE_DELAY_MS)
    start_time = time.perf_counter()
    run_command(page, "notebook:run-all-cells")
    duration = time.perf_counter() - start_time
    errors = page.locator("[data-mime-type$='stderr'], [data-mime-type$='error']")
    assert errors.count() == 0, f"{file_name}: {errors.all_inner_texts()}"
    shut_down_kernels(page)
    return duration


def benchmark_lessons():
    """Yield Run All's duration for the median and the slowest lesson, beside BASELINE_SOURCE's."""
    with open_jupyterlab() as (page, server):
        add_cell(page, BASELINE_SOURCE)
        run_command(page, "docmanager:save")
        baseline = median(time_run_all(page, server, "bench.ipynb") for _ in range(3))
        durations = {path.name[:2]: time_run_all(page, server, path.name) for path in LESSONS}
    slowest = max(durations, key=durations.get)
    peer = "imports and one plot"
    yield "Run All, median lesson", peer, median(durations.values()), baseline
    yield f"Run All, slowest lesson ({slowest})", peer, durations[slowest], baseline
