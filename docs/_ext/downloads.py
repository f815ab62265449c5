"""Adds the course's wheel, and a zip archive of its lessons, to the site."""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

ROOT = Path(__file__).parents[2]
LESSONS_IN_WHEEL = "coursekit/lessons/"


def find_wheel(app: Sphinx) -> Path:
    return next(Path(app.outdir, "downloads").glob("*.whl"))


def write_downloads(app: Sphinx) -> None:
    """Build the wheel, and copy the lessons out of it, so that pyproject.toml alone lists them."""
    output_directory = Path(app.outdir, "downloads")
    shutil.rmtree(output_directory, ignore_errors=True)
    builder = WheelBuilder(str(ROOT))
    [wheel_path] = builder.build(directory=str(output_directory), versions=["standard"])
    archive_path = output_directory / "lessons.zip"
    with ZipFile(wheel_path) as wheel, ZipFile(archive_path, "w", ZIP_DEFLATED) as archive:
        for name in wheel.namelist():
            if name.startswith(LESSONS_IN_WHEEL):
                archive.writestr(name.removeprefix("coursekit/"), wheel.read(name))


def substitute_wheel_name(app: Sphinx, page_name: str, source: list[str]) -> None:
    """Replace COURSE.whl with the wheel's file name: pip rejects a name without the version."""
    if page_name == "download":
        source[0] = source[0].replace("COURSE.whl", find_wheel(app).name)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_downloads, priority=100)  # before runtime.py reads it
    app.connect("source-read", substitute_wheel_name)
    app.connect("env-get-outdated", lambda *_: ["download"])
