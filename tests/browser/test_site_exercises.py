"""The web site's editors, used in Chromium and checked by Python in the browser."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.dependencies import require_dependency
from tests.support.editor_keys import RELEASED_EDITOR_KEYS, STORAGE_PREFIX
from tests.support.lessons import LESSON_NUMBERS, ROOT, get_solutions
from tests.support.site import (
    LESSON_PAGES,
    PHONE_VIEWPORT,
    build_site,
    require_sphinx,
    serve_directory,
    site,
)

__all__ = ["site"]  # a fixture
pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("npm")]

SOLUTION = "def residuals(actual, predicted):\n    return actual - predicted"
PYTHON_TIMEOUT_MS = 180_000


@pytest.fixture
def npm():
    require_dependency(shutil.which("npm"), "npm is not installed")


@pytest.fixture
def editor(site, page):
    """Lesson 01's editor for `residuals`."""
    page.goto(site + LESSON_PAGES["01"])
    return locate_editor(page, "residuals")


def locate_editor(page, exercise_name):
    return page.locator(f'.editor[data-exercise="{exercise_name}"]')


def wait_for_status(editor):
    editor.locator(".stop").wait_for(state="hidden", timeout=PYTHON_TIMEOUT_MS)
    return editor.get_by_role("status").inner_text()


def run_editor(editor, code=None):
    """Run the editor, with `code` in place of its own if given, and return its status text."""
    if code:
        editor.get_by_role("textbox").fill(code)
    editor.locator(".run").click()
    return wait_for_status(editor)


@pytest.mark.parametrize("number", list(filter(get_solutions, LESSON_NUMBERS)))
def test_editor_accepts_every_solution_and_rejects_every_stub(site, page, number):
    urls = []
    page.context.on("request", lambda request: urls.append(request.url))
    page.goto(site + LESSON_PAGES[number])
    assert not any("/python" in url for url in urls), "Python must load on first use"
    for name, solution in get_solutions(number).items():
        editor = locate_editor(page, name)
        assert run_editor(editor).startswith("Not started yet."), name
        assert not editor.locator(".passed").count()
        assert run_editor(editor, solution).startswith("Correct"), name
        assert editor.locator(".passed").count()
    for editor in locate_editor(page, "").all():
        assert not re.search("Python stopped|printed nothing|installed course", run_editor(editor))
    assert any(url.endswith(".wasm") for url in urls)
    assert all(url.startswith(site) for url in urls)


def test_editor_reports_mistakes_and_escapes_output(editor):
    reversed_sign = SOLUTION.replace("actual - predicted", "predicted - actual")
    assert run_editor(editor, reversed_sign).startswith("Not yet.")
    assert "`minutes`" in run_editor(editor, SOLUTION.replace("actual -", "minutes -"))
    status = run_editor(editor, SOLUTION.replace(":", ""))
    assert "SyntaxError" in status and "line 1" in status and "in_browser" not in status
    assert "Keep the function's name" in run_editor(editor, SOLUTION.replace("residuals", "f"))
    assert "SystemExit" in run_editor(editor, "raise SystemExit")
    assert "RecursionError" in run_editor(editor, "def f(): f()\nf()")
    assert "no module named 'numpie'" in run_editor(editor, "import numpie")
    assert run_editor(editor, f"print('<b>hi</b>')\n{SOLUTION}").startswith("<b>hi</b>\nCorrect")
    status = run_editor(editor, f"for i in range(10**5): print(i)\n{SOLUTION}")
    assert len(status) < 11_000 and "Correct" in status

    assert "Correct" in run_editor(editor, f"helper = 1\n{SOLUTION}")
    assert "NameError" in run_editor(editor, f"helper\n{SOLUTION}"), "the namespace must be reset"
    editor.get_by_role("textbox").press("x")
    assert wait_for_status(editor) == "", "an edit must clear the verdict"


def test_editor_says_when_code_needs_installed_course(site, page, editor):
    page.set_viewport_size(PHONE_VIEWPORT)
    for statement in [
        "plots.curves(distance, minutes)",
        "ck.plots.curves(distance, minutes)",
        "from coursekit import plots",
        "plt.plot(distance, minutes)",
        "import matplotlib.pyplot as plt",
        "from sklearn.linear_model import Ridge",
        "input()",
    ]:
        for code in statement, SOLUTION.replace("return", f"{statement}\n    return"):
            assert "needs the installed course" in run_editor(editor, code), code
    assert run_editor(editor, f"plots = input = 1\nplots + input\n{SOLUTION}").startswith("Correct")

    run_editor(editor, "input()")
    editor.get_by_role("link", name="Install the course").click()
    assert page.url == site + "download.html"


def test_editor_calls_readers_earlier_answers(site, page):
    page.goto(site + LESSON_PAGES["03"])
    for name, solution in get_solutions("03").items():
        locate_editor(page, name).get_by_role("textbox").fill(solution)
    descend_editor = locate_editor(page, "descend")
    gradient_textbox = locate_editor(page, "gradient").get_by_role("textbox")
    assert run_editor(descend_editor).startswith("Correct")
    gradient_textbox.fill("def gradient(X, y, w, b):\n    return 0 * w, 0")
    assert run_editor(descend_editor).startswith("Not yet.")
    gradient_textbox.fill("def gradient(")
    assert run_editor(descend_editor).startswith("Your gradient, further up, has an error")


def test_stop_button_terminates_infinite_loop(editor):
    editor.get_by_role("textbox").fill("while True: print('again')")
    editor.get_by_role("button", name="Check").click()
    editor.get_by_role("progressbar").wait_for()
    editor.get_by_text("Running…").wait_for(timeout=PYTHON_TIMEOUT_MS)
    editor.get_by_role("button", name="Stop").click()
    assert wait_for_status(editor).startswith("Stopped.")
    assert run_editor(editor, SOLUTION).startswith("Correct")


@pytest.mark.parametrize("blocked_file", ["*.wasm", "*.whl", "pyodide.mjs"])
def test_editor_reports_failed_download_and_retries(editor, page, blocked_file):
    page.context.route(f"**/{blocked_file}", lambda route: route.abort())
    assert run_editor(editor, SOLUTION).startswith("Python could not load")
    page.context.unroute(f"**/{blocked_file}")
    assert run_editor(editor).startswith("Correct")


def test_editor_restores_code_saved_under_every_released_key(site, page):
    expected = {key: f'# {key}\nprint("<b>x²</b>")\n' for key in RELEASED_EDITOR_KEYS}
    page.goto(site)
    stored_items = {STORAGE_PREFIX + key: code for key, code in expected.items()}
    page.evaluate("items => void Object.assign(localStorage, items)", stored_items)
    actual = {}
    for url in LESSON_PAGES.values():
        page.goto(site + url)
        for editor in page.locator(".editor").all():
            actual[editor.get_attribute("data-key")] = editor.locator("textarea").input_value()
    assert {key: actual.get(key) for key in expected} == expected


def test_editor_keeps_code_in_released_format_until_reset(editor, page):
    textbox = editor.get_by_role("textbox")
    stub = textbox.input_value()
    textbox.fill(SOLUTION)
    assert page.evaluate("key => localStorage[key]", STORAGE_PREFIX + "01-residuals") == SOLUTION
    page.reload()
    assert textbox.input_value() == SOLUTION
    page.once("dialog", lambda dialog: dialog.dismiss())
    editor.get_by_role("button", name="Start again").click()
    assert textbox.input_value() == SOLUTION
    page.once("dialog", lambda dialog: dialog.accept())
    editor.get_by_role("button", name="Start again").click()
    page.reload()
    assert textbox.input_value() == stub


def test_editor_indents_without_trapping_keyboard_focus(editor, page):
    textbox, focused = editor.get_by_role("textbox"), page.locator(":focus")
    stub = textbox.input_value()
    textbox.press("Tab")
    assert (focused.inner_text(), textbox.input_value()) == ("Check", stub)

    textbox.fill("")
    page.keyboard.type("if a:\nb\n")
    for key in "Backspace", "c", "Enter", "Tab", "d":
        page.keyboard.press(key)
    assert textbox.input_value() == "if a:\n    b\nc\n    d"
    for key in "ControlOrMeta+a", "Tab", "Escape", "Tab":
        page.keyboard.press(key)
    assert textbox.input_value() == "    if a:\n        b\n    c\n        d"
    assert focused.inner_text() == "Check"

    textbox.fill(SOLUTION)
    textbox.press("Shift+Enter")
    assert wait_for_status(editor).startswith("Correct")


def test_editor_opened_from_disk_says_to_start_server(tmp_path_factory, page):
    page.goto((build_site(tmp_path_factory.getbasetemp()) / LESSON_PAGES["01"]).as_uri())
    assert "http.server" in wait_for_status(locate_editor(page, "residuals"))


def test_site_builds_without_npm_and_editor_says_so(tmp_path, page):
    require_sphinx()
    checkout = tmp_path / "checkout"
    checkout.mkdir()
    for name in "coursekit", "docs", "notebooks":
        # Another test may be building the site, and rewriting docs/notebooks.
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("notebooks"))
    for path in filter(os.path.isfile, ROOT.iterdir()):
        shutil.copy(path, checkout)
    # Build lesson 01 alone, for speed. Its links to other lessons are then unresolved.
    for path in (checkout / "notebooks").glob("*.ipynb"):
        if not path.name.startswith("01"):
            path.unlink()
    command = [sys.executable, "-m", "sphinx", "-q", "-W", "docs", "site"]
    command += ["-D", "suppress_warnings=myst.xref_missing"]
    subprocess.run(command, cwd=checkout, env=os.environ | {"PATH": ""}, check=True)
    with serve_directory(checkout / "site") as url:
        page.goto(url + LESSON_PAGES["01"])
        editor = locate_editor(page, "residuals")
        assert "npm" in wait_for_status(editor)
        assert editor.get_by_role("button", name="Check").is_disabled()
