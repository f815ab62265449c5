"""Drives JupyterLab and Notebook 7, served by the `coursekit` command, in Chromium."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]
VIEWPORT = {"width": 1300, "height": 1000}
TIMEOUT_SECONDS = 120  # For every wait on a condition. Long enough for a heavily loaded machine.
JUPYTER_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
SERVER_ARGUMENTS = [
    "--no-browser",
    "--LabApp.extension_manager=readonly",
    # These two define `window.jupyterapp`.
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
]
# The URL path of the notebook `name`.ipynb. One server serves both front ends.
NOTEBOOK_PATHS = {
    "jupyterlab": "lab/workspaces/{name}/tree/{name}.ipynb",
    "notebook7": "notebooks/{name}.ipynb",
}


@contextlib.contextmanager
def launch_chromium(**page_options):
    """Yield a Playwright page in a new headless Chromium."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_ARGUMENTS)
        page = browser.new_page(**{"viewport": VIEWPORT, **page_options})
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        yield page
        browser.close()


@contextlib.contextmanager
def start_jupyterlab(root_directory: Path):
    """Run `coursekit root_directory` with isolated settings, and yield the server's info file."""
    jupyter_directory = root_directory / ".jupyter-home"
    _write_settings(jupyter_directory)
    environment = os.environ | {
        f"JUPYTER_{kind}_DIR": str(jupyter_directory) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    command = [sys.executable, "-c", "from coursekit._cli import main; main()", str(root_directory)]
    log_path = jupyter_directory / "log.txt"
    with log_path.open("wb") as log:
        process = subprocess.Popen(
            command + SERVER_ARGUMENTS, env=environment, stdout=log, stderr=log
        )
    try:
        _wait_until_serving(process, log_path)
        info_path = next(jupyter_directory.glob("jpserver-*.json"))
        yield json.loads(info_path.read_text(encoding="utf-8"))
    finally:
        process.terminate()
        process.wait(TIMEOUT_SECONDS)


def _write_settings(jupyter_directory):
    """Write JUPYTER_SETTINGS as user settings, which both front ends read."""
    for plugin, settings in JUPYTER_SETTINGS.items():
        path = jupyter_directory / "lab" / "user-settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")


def _wait_until_serving(process, log_path):
    """Poll the server's log, and fail with its contents if the server exits or times out."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while "is running at" not in (log := log_path.read_text(errors="replace", encoding="utf-8")):
        assert process.poll() is None and time.monotonic() < deadline, log
        time.sleep(0.1)


def open_notebook(page, server, url_path=""):
    """Go to `url_path` on `server`, and wait until the notebook's kernel is idle."""
    page.goto(f"{server['url']}{url_path}?token={server['token']}")
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status === 'idle'")


def create_notebook(page, server, name, front_end="jupyterlab"):
    """Create and open the empty notebook `name`.ipynb, and return its path."""
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": [], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path = Path(server["root_dir"]) / f"{name}.ipynb"
    path.write_text(json.dumps(notebook), encoding="utf-8")
    open_notebook(page, server, NOTEBOOK_PATHS[front_end].format(name=name))
    return path


def run_command(page, command_id):
    """Run a front-end command, and wait until it has finished."""
    page.evaluate("id => jupyterapp.commands.execute(id).then(() => null)", command_id)


def shut_down_kernels(page):
    """Shut down every session on the server."""
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def add_cell(page, source, cell_type="code"):
    """Append a cell to the open notebook, make it the active cell, and return its locator."""
    cell_index = page.evaluate(
        """cell => {
          const notebook = jupyterapp.shell.currentWidget.content;
          notebook.model.sharedModel.addCell(cell);
          return notebook.activeCellIndex = notebook.widgets.length - 1;
        }""",
        {"cell_type": cell_type, "source": source, "metadata": {"trusted": True}},
    )
    return page.locator(".jp-Notebook .jp-Cell").nth(cell_index)


def run_cell(page, source, wait=True):
    """Append a code cell and run it, waiting for it to finish if `wait`. Return its locator."""
    cell = add_cell(page, source)
    if wait:
        run_command(page, "notebook:run-cell")
    else:
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    return cell
