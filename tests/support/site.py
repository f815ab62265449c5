"""The web site, built once for all tests and served on the loopback interface."""

import contextlib
import functools
import importlib.util
import os
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.dependencies import import_optional, require_dependency
from tests.support.lessons import LESSONS, ROOT

LESSON_PAGES = {path.name[:2]: f"notebooks/{path.stem}.html" for path in LESSONS}
PAGES = [*LESSON_PAGES.values(), *(f"{path.stem}.html" for path in (ROOT / "docs").glob("*.md"))]
DESKTOP_VIEWPORT = {"width": 1300, "height": 800}
PHONE_VIEWPORT = {"width": 375, "height": 800}


def require_sphinx():
    require_dependency(importlib.util.find_spec("myst_nb"), "the docs group is not installed")


@functools.cache
def build_site(base_temp):
    """Return the built site's directory. $BUILT_SITE can name one that already exists."""
    require_sphinx()
    if "BUILT_SITE" in os.environ:
        return Path(os.environ["BUILT_SITE"]).absolute()
    # All xdist workers share one build, in the parent of their temporary directories.
    shared_directory = base_temp.parent if "PYTEST_XDIST_WORKER" in os.environ else base_temp
    output_directory, marker_path = shared_directory / "site", shared_directory / "site.done"
    with import_optional("filelock").FileLock(shared_directory / "site.lock"):
        if not marker_path.exists():
            command = [sys.executable, "-m", "sphinx", "-q", "-W", ROOT / "docs", output_directory]
            subprocess.run(command, check=True)
            marker_path.touch()
    return output_directory


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve_directory(directory):
    """Yield the directory's URL. As on GitHub Pages, it is below the host's root."""
    handler = functools.partial(QuietHandler, directory=directory.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{directory.name}/"
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The URL of the built site."""
    with serve_directory(build_site(tmp_path_factory.getbasetemp())) as url:
        yield url
