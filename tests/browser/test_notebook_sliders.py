"""The sliders in JupyterLab and Notebook 7. Each front end's tests share one page and kernel."""

import contextlib
import json
import re
from pathlib import Path

import pytest

from tests.support.browser import (
    CHROMIUM,
    NOTEBOOK_PATHS,
    TIMEOUT_SECONDS,
    VIEWPORT,
    add_cell,
    create_notebook,
    launch_chromium,
    open_notebook,
    run_cell,
    run_command,
    shut_down_kernels,
    start_jupyterlab,
)
from tests.support.dependencies import import_optional, require_dependency
from tests.support.frames import locate_marker

require_dependency(CHROMIUM, "no Chromium on PATH or in $CHROMIUM")
import_optional("notebook")
expect = import_optional("playwright.sync_api").expect
expect.set_options(timeout=1000 * TIMEOUT_SECONDS)
pytestmark = pytest.mark.browser

SETUP_SOURCE = """import os, time, matplotlib, coursekit as ck

def create_axes():
    [axes] = ck.plots.panels(1)
    axes.set(xlim=(0, 10), ylim=(0, 10), xlabel="width", ylabel="height")
    return axes

def show_marker(panel, a, b):
    panel.dots(a, b + offset, "a marker")
    return f"{a} and {b + offset}"

offset = 0"""
SLIDER_SOURCE = (
    "ck.explorer(create_axes(), show_marker, a=range(1, 10), b=[2, 4, 6], start={'a': 3})"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with start_jupyterlab(tmp_path_factory.mktemp("my lessons")) as server:
        yield server


@pytest.fixture(scope="module", params=NOTEBOOK_PATHS)
def front_end(request):
    return request.param


@pytest.fixture(scope="module")
def shared_page(server, front_end):
    with launch_chromium() as page:
        create_notebook(page, server, front_end, front_end)
        yield page


@pytest.fixture
def page(shared_page):
    """The notebook, with its cells replaced by SETUP_SOURCE."""
    shared_page.set_viewport_size(VIEWPORT)
    run_command(shared_page, "notebook:select-all")
    run_command(shared_page, "notebook:delete-cell")
    run_cell(shared_page, SETUP_SOURCE)
    return shared_page


def get_handle(cell, name):
    return cell.get_by_role("slider", name=name, exact=True)


def press_keys(cell, name, *keys):
    for key in keys:
        get_handle(cell, name).press(key)


def expect_caption(cell, expected):
    expect(cell.get_by_role("status")).to_have_text(expected)


def click_track_centre(cell, name):
    """Click the middle of a slider's track, and wait for the handle's transition to end."""
    row = cell.locator(f".ck-row[data-name={name}]")
    row.locator(".noUi-base").click()
    expect(row.locator(".noUi-state-tap")).to_have_count(0)


def drag_to_end(cell, name):
    """Drag a slider's handle past the end of its track, without releasing the mouse button."""
    handle = get_handle(cell, name)
    handle.hover()
    cell.page.mouse.down()
    cell.page.mouse.move(VIEWPORT["width"] - 100, handle.bounding_box()["y"], steps=3)


def evaluate_in_kernel(page, expression):
    """Return what the kernel prints for `expression`, after it has handled all earlier messages."""
    output = run_cell(page, f"print({expression})").locator(".jp-OutputArea-output")
    expect(output).not_to_be_empty()  # The element is added one frame before its text.
    return output.inner_text().strip()


@contextlib.contextmanager
def keep_kernel_busy(page, server, loop_body="time.sleep(0.02)"):
    """Run `loop_body` repeatedly in a cell until the `with` block ends."""
    stop_path = Path(server["root_dir"]) / "stop"
    source = (
        f"print('running')\nwhile not os.path.exists('stop'):\n    {loop_body}\nos.remove('stop')"
    )
    run_cell(page, source, wait=False).locator(".jp-OutputArea-output").wait_for()
    try:
        yield
    finally:
        stop_path.touch()


def test_each_slider_updates_frame_label_and_accessible_value(page):
    cell = run_cell(page, SLIDER_SOURCE)
    press_keys(cell, "a", "ArrowRight")
    press_keys(cell, "b", "ArrowRight", "ArrowRight", "ArrowRight")
    expect_caption(cell, "4 and 6")
    assert locate_marker(cell) == pytest.approx((0.4, 0.6), abs=0.005)
    for name, label in ("a", "4"), ("b", "6"):
        expect(get_handle(cell, name)).to_have_attribute("aria-valuetext", label)
        row = cell.locator(f".ck-row[data-name={name}]")
        assert row.evaluate("row => getComputedStyle(row, '::after').content") == f'"{label}"'
    expect(cell.get_by_role("img")).to_have_count(1)  # The static image is hidden.
    expect(cell.get_by_role("img")).to_have_accessible_name(re.compile("height.*width.*a marker"))
    assert cell.locator(".jp-OutputArea [contenteditable=true]:visible").count() == 0


def test_every_slider_key_moves_slider_after_click_on_track(page):
    cell = run_cell(page, SLIDER_SOURCE)
    click_track_centre(cell, "a")
    expect_caption(cell, "5 and 2")
    for key, expected in [
        ("ArrowLeft", 4),
        ("ArrowUp", 5),
        ("Home", 1),
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("PageUp", 7),
        ("ArrowDown", 6),
        ("End", 9),
        ("PageDown", 4),
    ]:
        page.keyboard.press(key)
        expect_caption(cell, f"{expected} and 2")


@pytest.mark.parametrize(
    "selector, x_fraction, name, expected",
    [
        (".ck-row[data-name=b]", 0.02, "b", "3 and 4"),
        (".ck-row[data-name=b]", 0.85, "b", "3 and 4"),
        (".ck-picture", 0.5, "a", "2 and 6"),
        (".ck-caption", 0.02, "a", "2 and 6"),
    ],
    ids=["name", "number", "picture", "caption"],
)
def test_left_after_click_moves_slider_and_does_not_collapse_section(
    page, selector, x_fraction, name, expected
):
    add_cell(page, "# A heading", "markdown")
    run_command(page, "notebook:run-cell")
    cell = run_cell(page, SLIDER_SOURCE.replace("'a': 3", "'a': 3, 'b': 6"))
    get_handle(cell, name).wait_for()
    add_cell(page, "# The click must also activate the slider's cell.")
    target = cell.locator(selector)
    target.click(position={"x": x_fraction * target.bounding_box()["width"], "y": 10})
    page.keyboard.press("ArrowLeft")
    expect_caption(cell, expected)
    expect(get_handle(cell, name)).to_be_focused()
    expect(cell).to_be_visible()


def test_caption_text_can_be_selected(page):
    cell = run_cell(page, SLIDER_SOURCE)
    get_handle(cell, "a").wait_for()
    cell.get_by_role("status").click(position={"x": 5, "y": 10}, click_count=3, delay=50)
    assert page.evaluate("getSelection().toString()").strip() == "3 and 2"


def test_notebook_shortcuts_work_while_slider_has_focus(page):
    cell = run_cell(page, SLIDER_SOURCE)
    next_cell = add_cell(page, "pass")
    press_keys(cell, "a", "ArrowRight", "Shift+Enter")
    expect(next_cell).to_have_class(re.compile("jp-mod-active"))
    expect_caption(cell, "3 and 2")  # The cell has run again.


def test_drag_and_key_press_update_frame_without_kernel_message(page):
    cell = run_cell(page, "ck.explorer(create_axes(), lambda panel, a: a, a=range(3))")
    for key, expected in ("ArrowRight", "1"), ("End", "2"), ("Home", "0"):  # Caches every frame.
        press_keys(cell, "a", key)
        expect_caption(cell, expected)
    get_handle(cell, "a").hover()
    page.evaluate(
        """() => {
          window.messageCount = 0;
          const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
          kernel.anyMessage.connect((_, { direction, msg }) => {
            if (direction === "send" && msg.header.msg_type === "comm_msg") window.messageCount++;
          });
        }"""
    )
    page.keyboard.press("ArrowRight")
    expect_caption(cell, "1")
    drag_to_end(cell, "a")
    expect_caption(cell, "2")
    message_count = page.evaluate("window.messageCount")
    page.mouse.up()
    assert message_count == 0
    page.wait_for_function("window.messageCount > 0")  # The release is synced, and is counted.


def test_drag_works_while_text_is_selected(page):
    cell = run_cell(page, f"print('Text above the slider')\n{SLIDER_SOURCE}")
    get_handle(cell, "a").focus()
    cell.locator(".jp-OutputArea").evaluate("output => getSelection().selectAllChildren(output)")
    drag_to_end(cell, "a")
    page.mouse.up()
    expect_caption(cell, "9 and 2")
    press_keys(cell, "a", "ArrowLeft")
    expect_caption(cell, "8 and 2")


def test_track_is_usable_in_narrow_window(page, front_end):
    cell = run_cell(page, SLIDER_SOURCE)
    get_handle(cell, "a").wait_for()
    window_width = {"jupyterlab": 620, "notebook7": 320}[front_end]  # JupyterLab has a sidebar.
    page.set_viewport_size(VIEWPORT | {"width": window_width})
    page.wait_for_function("document.querySelector('.ck-slider').offsetWidth < 320")
    track_width = cell.locator(".noUi-base").first.bounding_box()["width"]
    assert track_width > 0.7 * cell.locator(".ck-slider").bounding_box()["width"]


def test_first_slider_works_while_kernel_is_busy_and_others_update_afterwards(page, server):
    cell = run_cell(page, SLIDER_SOURCE)
    for a in range(3, 9):  # On a loaded machine the initial prefetch can time out.
        expect_caption(cell, f"{a} and 2")
        press_keys(cell, "a", "ArrowRight")
    expect_caption(cell, "9 and 2")
    with keep_kernel_busy(page, server):
        click_track_centre(cell, "a")
        expect_caption(cell, "5 and 2")
        press_keys(cell, "a", "End")
        expect_caption(cell, "9 and 2")
        press_keys(cell, "b", "End")
    expect_caption(cell, "9 and 6")
    evaluate_in_kernel(page, 0)  # An echo of the click would have arrived by now.
    expect_caption(cell, "9 and 6")
    expect(cell.get_by_text("Waiting for")).to_be_hidden()


def test_moves_during_plotting_cell_do_not_modify_rcparams(page, server):
    """JupyterLab 4.4 to 4.6 has the kernel answer requests on another thread."""
    cell = run_cell(page, "ck.explorer(create_axes(), show_marker, a=range(10), b=range(1000))")
    run_cell(page, "import matplotlib.pyplot as plt\nplt.close(plt.figure())")
    run_cell(page, "expected = dict(plt.rcParams)")
    loop_body = "with plt.style.context('ggplot'): plt.plot([1, 2]); plt.close()"
    with keep_kernel_busy(page, server, loop_body):
        press_keys(cell, "b", "End", *["PageDown", "ArrowLeft"] * 5, "Home", "ArrowRight")
    expect_caption(cell, "0 and 1")
    assert evaluate_in_kernel(page, "dict(plt.rcParams) == expected") == "True"


def test_failed_frame_shows_exception_and_next_frame_recovers(page):
    cell = run_cell(page, "ck.explorer(create_axes(), lambda panel, a: 6 // a, a=[1, 0, 2])")
    press_keys(cell, "a", "ArrowRight")
    expect(cell.locator(".ck-failed")).to_contain_text("No picture at a = 0. ZeroDivisionError")
    press_keys(cell, "a", "ArrowRight")
    expect_caption(cell, "3")
    expect(cell.locator(".ck-failed")).to_have_count(0)


def test_slow_show_with_many_values_is_called_few_times(page):
    source = """def show_slowly(panel, a):
    time.call_count += 1  # A module is not copied into the snapshot.
    time.sleep(0.15)
    return f"at {a}"
time.call_count = 0
ck.explorer(create_axes(), show_slowly, a=range(50_000))"""
    cell = run_cell(page, source)
    press_keys(cell, "a", "End")
    expect_caption(cell, "at 49999")
    assert int(evaluate_in_kernel(page, "time.call_count")) < 12


def test_frame_index_above_largest_exact_javascript_number_selects_correct_frame(page):
    controls = "**{name: range(2000) for name in 'abcde'}"
    show = "lambda panel, **values: list(values.values())"
    cell = run_cell(page, f"ck.explorer(create_axes(), {show}, {controls})")
    press_keys(cell, "e", "End")
    press_keys(cell, "a", "ArrowRight")
    expect_caption(cell, "[1, 0, 0, 0, 1999]")


def test_pasted_slider_keeps_working_after_original_cell_runs_again(page):
    original = run_cell(page, SLIDER_SOURCE)
    press_keys(original, "a", "ArrowRight")
    run_command(page, "notebook:duplicate-below")
    pasted = page.locator(".jp-Notebook .jp-Cell").last
    expect(page.locator(".ck-slider")).to_have_count(2)
    expect_caption(pasted, "4 and 2")
    press_keys(original, "a", "Shift+Enter")
    expect_caption(original, "3 and 2")
    press_keys(pasted, "b", "End")
    expect_caption(pasted, "4 and 6")
    expect_caption(original, "3 and 2")


def test_after_kernel_restart_cached_frames_show_and_others_ask_for_run(page):
    cell = run_cell(page, SLIDER_SOURCE)
    press_keys(cell, "a", "ArrowRight")
    expect_caption(cell, "4 and 2")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    press_keys(cell, "a", "ArrowLeft")
    expect_caption(cell, "3 and 2")
    press_keys(cell, "a", "End")
    press_keys(cell, "b", "End")
    expect(cell.get_by_text("run the cells again")).to_be_visible()
    assert cell.locator(".jp-OutputArea-child").last.bounding_box()["height"] < 1
    press_keys(cell, "b", "Home")
    press_keys(cell, "a", "Home", "ArrowRight", "ArrowRight")
    expect(cell.get_by_text("run the cells again")).to_be_hidden()


def test_saved_slider_reopens_as_static_image(page, server, front_end):
    get_handle(run_cell(page, SLIDER_SOURCE), "a").wait_for()
    run_command(page, "docmanager:save")
    saved_path = Path(server["root_dir"]) / f"{front_end}.ipynb"
    [output] = json.loads(saved_path.read_bytes())["cells"][-1]["outputs"]
    assert output["data"].keys() == {"image/png", "text/plain"}
    shut_down_kernels(page)
    open_notebook(page, server, NOTEBOOK_PATHS[front_end].format(name=front_end))
    expect(page.locator(".jp-RenderedImage img")).to_be_visible()
    assert "model not found" not in page.content()
