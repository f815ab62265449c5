"""Bundles Python with the site, so that checking an exercise makes no request to another host.

Pyodide is downloaded with npm and NumPy with pip, once, into a git-ignored cache. If either
download fails, the site is built without them and its editors report that.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from downloads import LESSONS_IN_WHEEL, ROOT, find_wheel
from sphinx.application import Sphinx
from sphinx.util import logging

# Update these together: a NumPy wheel runs only on the Python and platform that it was built for.
PYODIDE_VERSION, NUMPY_VERSION = "314.0.8", "2.6.0"
PYTHON_VERSION, PLATFORM_TAG = "3.14", "pyemscripten_2026_0_wasm32"

PYODIDE_FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
CACHE_DIRECTORY = ROOT / ".site_cache" / f"pyodide-{PYODIDE_VERSION}-numpy-{NUMPY_VERSION}"


def download_runtime() -> None:
    """Download Pyodide and NumPy, and move them into CACHE_DIRECTORY atomically."""
    npm_command = [
        shutil.which("npm") or "npm",
        "pack",
        f"pyodide@{PYODIDE_VERSION}",
        "--fetch-retries=0",
    ]
    pip_command = [
        sys.executable,
        "-m",
        "pip",
        "download",
        f"numpy=={NUMPY_VERSION}",
        "--only-binary=:all:",
    ]
    pip_command += ["--platform", PLATFORM_TAG, "--python-version", PYTHON_VERSION]
    CACHE_DIRECTORY.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE_DIRECTORY.parent) as temporary_directory:
        staging_directory = Path(temporary_directory, "files")
        staging_directory.mkdir()
        subprocess.run(npm_command, cwd=temporary_directory, check=True, stdout=subprocess.DEVNULL)
        subprocess.run(pip_command, cwd=staging_directory, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(Path(temporary_directory, f"pyodide-{PYODIDE_VERSION}.tgz")) as package:
            for name in PYODIDE_FILES:
                (staging_directory / name).write_bytes(
                    package.extractfile(f"package/{name}").read()
                )
        staging_directory.rename(CACHE_DIRECTORY)


def write_package_archive(wheel_path: Path, archive_path: Path) -> None:
    """Write what the browser imports: coursekit without its lessons, and in_browser.py."""
    with ZipFile(wheel_path) as wheel, ZipFile(archive_path, "w", ZIP_DEFLATED) as archive:
        for name in wheel.namelist():
            if name.startswith("coursekit/") and not name.startswith(LESSONS_IN_WHEEL):
                archive.writestr(name, wheel.read(name))
        archive.write(Path(__file__).with_name("in_browser.py"), "in_browser.py")


def write_runtime(app: Sphinx) -> None:
    output_directory = Path(app.outdir, "python")
    shutil.rmtree(output_directory, ignore_errors=True)
    if not CACHE_DIRECTORY.exists():
        try:
            download_runtime()
        except (FileNotFoundError, subprocess.CalledProcessError) as error:
            message = "Exercises will not run on this site: that needs npm and a network. (%s)"
            logging.getLogger(__name__).info(message, error)  # a warning would fail a -W build
            return
    shutil.copytree(CACHE_DIRECTORY, output_directory / CACHE_DIRECTORY.name)
    write_package_archive(find_wheel(app), output_directory / "course.zip")
    contents = {
        "pyodide": f"{CACHE_DIRECTORY.name}/",
        "numpy": f"{CACHE_DIRECTORY.name}/{next(CACHE_DIRECTORY.glob('numpy-*.whl')).name}",
        # Modules are imported, not fetched, so the worker's progress bar does not see them.
        "bytes": sum(
            path.stat().st_size for path in CACHE_DIRECTORY.iterdir() if path.suffix != ".mjs"
        ),
    }
    (output_directory / "contents.json").write_text(json.dumps(contents), encoding="utf-8")


def add_runtime_meta_tag(
    app: Sphinx, page_name: str, template: str, context: dict, doctree: object
) -> None:
    """Add the tag from which editors.js learns that the site has Python."""
    if Path(app.outdir, "python").exists():
        context["metatags"] = context.get("metatags", "") + '<meta name="has-python" content="">'


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_runtime)
    app.connect("html-page-context", add_runtime_meta_tag)
